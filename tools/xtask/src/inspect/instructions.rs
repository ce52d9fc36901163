//! Finds the instructions that a Pentium 4 would not run.

use std::collections::BTreeSet;

use goblin::elf::Elf;
use iced_x86::{CpuidFeature, Decoder, DecoderOptions, Instruction, Mnemonic};

const UP_TO_SSE2: &[CpuidFeature] = &[
    CpuidFeature::INTEL8086,
    CpuidFeature::INTEL186,
    CpuidFeature::INTEL286,
    CpuidFeature::INTEL386,
    CpuidFeature::INTEL486,
    CpuidFeature::X64,
    CpuidFeature::CMOV,
    CpuidFeature::CPUID,
    CpuidFeature::CX8,
    CpuidFeature::FPU,
    CpuidFeature::FPU287,
    CpuidFeature::FPU387,
    CpuidFeature::MULTIBYTENOP,
    CpuidFeature::PAUSE,
    CpuidFeature::MMX,
    CpuidFeature::SSE,
    CpuidFeature::SSE2,
];
/// Older processors run the first as `bsf`, which compilers count on, and the others as `nop`.
const HARMLESS: [Mnemonic; 3] = [Mnemonic::Tzcnt, Mnemonic::Endbr32, Mnemonic::Endbr64];

/// One line for each function and each extension that it uses.
pub fn past_sse2_in_elf(elf: &Elf, file: &[u8]) -> Vec<String> {
    let function_at = |address: u64| {
        let symbol = elf.syms.iter().find(|symbol| {
            symbol.is_function()
                && (symbol.st_value..symbol.st_value + symbol.st_size).contains(&address)
        });
        let name = symbol.and_then(|symbol| elf.strtab.get_at(symbol.st_name));
        name.map_or(format!("the code at {address:#x}"), str::to_owned)
    };
    let mut found = BTreeSet::new();
    for section in elf
        .section_headers
        .iter()
        .filter(|section| section.is_executable())
    {
        let code = section.file_range().and_then(|range| file.get(range));
        let bits = if elf.is_64 { 64 } else { 32 };
        let decoder = Decoder::with_ip(
            bits,
            code.unwrap_or_default(),
            section.sh_addr,
            DecoderOptions::NONE,
        );
        for instruction in decoder {
            if let Some(extension) = extension_of(&instruction) {
                found.insert(format!(
                    "uses {extension:?} in {}",
                    function_at(instruction.ip())
                ));
            }
        }
    }
    Vec::from_iter(found)
}

fn extension_of(instruction: &Instruction) -> Option<CpuidFeature> {
    let mut features = instruction.cpuid_features().iter().copied();
    let newer = features.find(|feature| !UP_TO_SSE2.contains(feature));
    newer.filter(|_| !HARMLESS.contains(&instruction.mnemonic()))
}
