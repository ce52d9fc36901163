//! Which of a map's textures have holes.

use crate::bsp::Lumps;

const TEXTURES: usize = 2;
/// The colour that is left out of a texture whose name begins with a brace.
const HOLE: u8 = 255;
/// Of a texture's texels, so many are looked at. It bounds the work that a damaged map can cause.
const MOST_TEXELS: usize = 1 << 16;
/// A texture info names no texture after these in any map that an engine loads.
const MOST_TEXTURES: usize = 1 << 12;

/// For each texture. One whose texels are in a WAD is judged by its name.
pub(super) fn have_holes(lumps: &Lumps) -> Vec<bool> {
    let lump: &[u8] = lumps.records(TEXTURES).unwrap_or_default();
    let number = |bytes: &[u8], at: usize| {
        Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
    };
    let has_holes = |index: usize| {
        let texture = lump.get(number(lump, 4 + 4 * index)?..)?;
        let [width, height, start] = [16, 20, 24].map(|at| number(texture, at));
        let (count, start) = (width?.saturating_mul(height?), start?);
        let texels = texture.get(start..).and_then(|rest| rest.get(..count));
        let texels = texels.filter(|_| start > 0 && count <= MOST_TEXELS);
        Some(texture[0] == b'{' && texels.is_none_or(|texels| texels.contains(&HOLE)))
    };
    let count = number(lump, 0).unwrap_or(0).min(MOST_TEXTURES);
    (0..count).map(|it| has_holes(it) == Some(true)).collect()
}
