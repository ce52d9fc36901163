//! The measuring of WAV files, against another decoder.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use racc_games::WavSample;
use racc_harness::test_data;

/// An 8-bit file whose samples are all `height` from the middle, of 128.
pub fn square_wave(seconds: f32, height: i8) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 11025,
        bits_per_sample: 8,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    for index in 0..(seconds * 11025.0) as u32 {
        writer
            .write_sample(if index % 2 == 0 { height } else { -height })
            .unwrap();
    }
    writer.finalize().unwrap();
    file.into_inner()
}

fn wavs(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| wavs(&entry.unwrap().path()))
            .collect(),
        Err(_) => Vec::from_iter(
            path.extension()
                .filter(|it| it.eq_ignore_ascii_case("wav"))
                .map(|_| path.into()),
        ),
    }
}

#[test]
fn every_real_file_agrees_with_hound_on_duration_and_loudness() {
    let Some(data) = test_data() else { return };
    let paths = wavs(&data.join("sound"));
    assert!(paths.len() > 300);
    let mut loops = 0;
    for path in &paths {
        let (bytes, name) = (fs::read(path).unwrap(), path.display());
        let ours = WavSample::measure(&bytes).unwrap_or_else(|error| panic!("{name} {error}"));
        let mut reader =
            hound::WavReader::new(&bytes[..]).unwrap_or_else(|error| panic!("{name}: {error}"));
        let (spec, frames) = (reader.spec(), reader.duration());
        let scale = f64::from(1 << (spec.bits_per_sample - 1));
        let squares: Vec<_> = reader
            .samples::<i32>()
            .map(|level| (f64::from(level.unwrap()) / scale).powi(2))
            .collect();
        let loudness = (squares.iter().sum::<f64>() / squares.len() as f64).sqrt();
        assert!(
            (ours.seconds - frames as f32 / spec.sample_rate as f32).abs() < 1e-5,
            "{name}"
        );
        assert!((f64::from(ours.loudness) - loudness).abs() < 1e-6, "{name}");
        loops += usize::from(ours.loops);
    }
    println!("{} files agree, and {loops} of them loop", paths.len());
}

#[test]
fn a_damaged_file_is_refused_or_gives_sane_figures() {
    let whole = square_wave(0.01, 64);
    assert_eq!(WavSample::measure(&whole).unwrap().loudness, 0.5);
    let cut = (0..whole.len()).map(|length| whole[..length].to_vec());
    let changed = (0..48)
        .flat_map(|at| [0, 255].map(|byte| [&whole[..at], &[byte], &whole[at + 1..]].concat()));
    for sample in cut
        .chain(changed)
        .filter_map(|file| WavSample::measure(&file).ok())
    {
        assert!(
            sample.seconds.is_finite() && (0.0..=1.0).contains(&sample.loudness),
            "{sample:?}"
        );
    }
}
