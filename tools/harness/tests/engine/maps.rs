//! Damaged and unusual map files.

use std::fs;

use racc_harness::{BspError, Error, Server, our_map};
use rand::RngExt;
use rand_pcg::Pcg32;

use crate::game_alone;

const PLANES: usize = 1;
const CLIPNODES: usize = 9;

/// Starts a server on a changed copy of a small map.
fn start_on(change: impl FnOnce(&mut Vec<u8>)) -> Result<Server, Error> {
    let mut content = fs::read(our_map("rooms_senses")).unwrap();
    change(&mut content);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, content).unwrap();
    game_alone().map(file.path()).start()
}

fn refusal(change: impl FnOnce(&mut Vec<u8>)) -> String {
    match start_on(change) {
        Err(Error::Map { cause, .. }) => cause.to_string(),
        _ => panic!("the map was not refused"),
    }
}

fn lump_start(content: &[u8], lump: usize) -> usize {
    u32::from_le_bytes(*content[4 + 8 * lump..].first_chunk().unwrap()) as usize
}

fn overwrite(lump: usize, at: usize, bytes: &[u8]) -> impl FnOnce(&mut Vec<u8>) {
    move |content| {
        let start = lump_start(content, lump) + at;
        content[start..][..bytes.len()].copy_from_slice(bytes);
    }
}

#[test]
fn each_kind_of_damage_is_explained() {
    assert!(refusal(|content| content.truncate(50)).starts_with("truncated"));
    assert!(refusal(|content| content[..4].copy_from_slice(b"BSP2")).contains("BSP2"));
    assert!(refusal(|content| content[8 + 8 * PLANES] ^= 1).contains("planes lump does not hold"));
    assert!(refusal(overwrite(CLIPNODES, 0, &[0xFF; 4])).contains("record -1 of the planes lump"));
    assert!(refusal(overwrite(CLIPNODES, 4, &[0; 2])).contains("clipnodes lump has a loop"));
    assert!(refusal(overwrite(0, 0, b" ")).contains("entity 0 has no opening brace"));
    assert_eq!(
        refusal(|content| content[0] = 31),
        BspError::NotBsp.to_string()
    );
}

#[test]
fn a_map_with_blue_shifts_swapped_lumps_plays() {
    let server = start_on(|content| content[4..20].rotate_left(8)).unwrap();
    assert_eq!(server.find("func_recharge").len(), 1);
}

#[test]
fn random_damage_is_refused_or_played_but_never_crashes() {
    let mut chance = Pcg32::new(1, 0);
    let (mut played, mut refused) = (0, 0);
    for _ in 0..60 {
        let outcome = start_on(|content| {
            let at = lump_start(content, chance.random_range(0..15)) + chance.random_range(0..64);
            content
                .iter_mut()
                .skip(at)
                .take(8)
                .for_each(|byte| *byte = chance.random());
        });
        match outcome {
            Ok(server) => {
                let _ = server.attempt(|| (server.join_bot("Bot"), server.run(0.2)));
                played += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(played > 0 && refused > 0);
}
