//! Sounds, names of places, `liblist.gam` and game libraries, damaged.

use std::fs;

use racc_admin::server_files::{Binary, liblist};
use racc_games::{Locations, WavSample};
use racc_harness::Library;
use rand::RngExt;

use crate::damage::{corrupt, edited};
use crate::fuzz::fuzz;

/// 16 bits and two channels, with a chunk of odd length and a cue point.
const WAV: &[u8] =
    b"RIFF\x50\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x22\x56\0\0\x88\x58\x01\0\x04\0\x10\0\
    LIST\x03\0\0\0abc\0data\x10\0\0\0\0\x80\xff\x7f\0\x80\0\x80\x01\x02\x03\x04\x05\x06\x07\x08\
    cue \x08\0\0\0\x01\0\0\0\x01\0\0\0";
const PLACES: &str = "Yard#0#0#0#Pump Hall#500.5#-20#36#\r\nRoof#1e3#7,5#400#";
const LIBLIST: &str = "// A mod\r\ngame \"Half-Life\"\r\ngamedll \"dlls\\hl.dll\"\r\n\
    // gamedll_linux \"dlls/hl_i386.so\"\r\ngamedll_linux\tdlls/racc.so // 1\r\n";

#[test]
fn a_sound_is_refused_or_gives_sane_figures() {
    assert!(WavSample::measure(WAV).unwrap().loops);
    fuzz(|random, tally| {
        for _ in 0..20_000 {
            let mut file = WAV.to_vec();
            (0..random.random_range(1..4)).for_each(|_| corrupt(&mut file, random));
            let sample = WavSample::measure(&file);
            tally.note(sample.is_ok());
            let is_sane = |it: &WavSample| {
                it.seconds <= file.len() as f32 && (0.0..=1.0).contains(&it.loudness)
            };
            assert!(sample.iter().all(is_sane), "{sample:?}");
        }
    });
}

#[test]
fn names_of_places_are_refused_in_a_short_line_or_each_is_somewhere() {
    fuzz(|random, tally| {
        for _ in 0..3000 {
            let locations = Locations::parse(&edited(PLACES, random));
            tally.note(locations.is_ok());
            match locations {
                Ok(all) => assert!(all.iter().all(|(_, at)| all.name_at(at).is_some())),
                Err(fault) => assert!(fault.len() < 1000 && !fault.contains('\n'), "{fault}"),
            }
        }
    });
}

#[test]
fn each_part_of_a_liblist_lies_in_its_own_line() {
    fuzz(|random, tally| {
        for _ in 0..3000 {
            let file = edited(LIBLIST, random);
            let entries = liblist::entries(&file);
            tally.note(entries.iter().any(|entry| entry.is_racc()));
            for entry in entries {
                let (line, value) = (entry.line, entry.value_at);
                assert!([line.start, entry.key_at, value.start, value.end, line.end].is_sorted());
                assert!(!file[line].contains(&b'\n'));
            }
        }
    });
}

#[test]
fn a_library_is_refused_or_its_exports_are_listed() {
    /// The headers and the symbols are at the start.
    const TABLES: usize = 4096;
    fuzz(|random, tally| {
        let mut file = match racc_libraries::game() {
            Library::File(path) => fs::read(path).unwrap(),
            Library::Image(image) => image.to_vec(),
            Library::Linked(_) => panic!("it is not a file"),
        };
        let original = file[..2 * TABLES].to_vec();
        for _ in 0..300 {
            let mut start = original[..1 << random.random_range(6..=TABLES.ilog2())].to_vec();
            (0..random.random_range(1..4)).for_each(|_| corrupt(&mut start, random));
            file[..2 * TABLES].copy_from_slice(&original);
            file[..start.len()].copy_from_slice(&start);
            tally.note(Binary::parse(&file).is_ok_and(|it| it.has("GiveFnptrsToDll")));
        }
    });
}
