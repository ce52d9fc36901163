//! Measures a WAV file: how long it plays, how loud it is, and whether it loops.

/// What hearing needs to know of a sound file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WavSample {
    pub seconds: f32,
    /// The root mean square of its samples, where full scale is 1.
    pub loudness: f32,
    /// It has a cue point, from which clients repeat it until it is stopped.
    pub loops: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum WavError {
    #[error("is not a WAV file")]
    NotWav,
    #[error("has no `{0}` chunk")]
    Lacks(&'static str),
    #[error("is not 8-bit or 16-bit PCM")]
    Encoding,
}

impl WavSample {
    pub fn measure(file: &[u8]) -> Result<WavSample, WavError> {
        if !file.starts_with(b"RIFF") || file.get(8..12) != Some(b"WAVE") {
            return Err(WavError::NotWav);
        }
        let chunk = |name: &'static str| {
            let found = chunks(&file[12..]).find(|chunk| chunk.0 == name.as_bytes());
            found.map(|chunk| chunk.1).ok_or(WavError::Lacks(name))
        };
        let format: &[u8; 16] = chunk("fmt ")?.first_chunk().ok_or(WavError::Encoding)?;
        let word = |at: usize| u32::from(u16::from_le_bytes([format[at], format[at + 1]]));
        let (encoding, channels, rate, bits) =
            (word(0), word(2), word(4) | word(6) << 16, word(14));
        let data = chunk("data")?;
        let square = |level: i64| (level * level) as u64;
        let (count, energy): (usize, u64) = match (encoding, channels, rate, bits) {
            (1, 1.., 1.., 8) => (
                data.len(),
                data.iter()
                    .map(|&byte| square((i64::from(byte) - 128) << 8))
                    .sum(),
            ),
            (1, 1.., 1.., 16) => {
                let levels = data
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&pair| i16::from_le_bytes(pair));
                (
                    data.len() / 2,
                    levels.map(|level| square(level.into())).sum(),
                )
            }
            _ => return Err(WavError::Encoding),
        };
        Ok(WavSample {
            seconds: (count / channels as usize) as f32 / rate as f32,
            loudness: ((energy as f64 / count.max(1) as f64).sqrt() / 32768.0) as f32,
            loops: chunk("cue ").is_ok_and(|cues| cues.len() > 4),
        })
    }
}

/// Each chunk's name and content. Lengths are often wrong, so a chunk ends with the file at the latest.
fn chunks(mut rest: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let (name, after) = rest.split_at_checked(4)?;
        let (length, after) = after.split_first_chunk()?;
        let (content, after) =
            after.split_at((u32::from_le_bytes(*length) as usize).min(after.len()));
        // Some editors leave out the byte that pads an odd length.
        let is_padded = content.len() % 2 == 1
            && after
                .first()
                .is_some_and(|byte| !byte.is_ascii_alphabetic());
        rest = &after[usize::from(is_padded)..];
        Some((name, content))
    })
}
