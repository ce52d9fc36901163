//! Measures each sound file once, when it is first heard, and away from the server's frames.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};

use super::shelf::read_bounded;
use super::worker::{Worker, collect};
use crate::sensing::{Playing, Sample, Sound, Soundscape, Text, WavError};

/// Twice what an engine can precache.
const MOST_FILES: usize = 1024;

/// `None` if the file is not in the game's own folder.
type Answer = Option<Result<Sample, WavError>>;

pub struct Acoustics {
    /// The game's `sound` folder.
    folder: PathBuf,
    /// Each is an estimate until its file has been measured.
    samples: BTreeMap<Text, Sample>,
    awaited: VecDeque<(Text, Receiver<Answer>)>,
}

/// What measuring takes.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    /// Reads a file through the engine.
    pub load: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    pub worker: &'a Worker,
    /// Hold the frame for the answer, so that a seed replays exactly.
    pub waits: bool,
}

impl Acoustics {
    pub fn new(folder: PathBuf) -> Acoustics {
        Acoustics {
            folder,
            samples: BTreeMap::new(),
            awaited: VecDeque::new(),
        }
    }

    /// `None` for a sound that is silent. `loops` is what to assume if there is no file.
    pub fn play(
        &mut self,
        sound: &Sound,
        loops: bool,
        means: Means,
        soundscape: &mut Soundscape,
        now: f64,
    ) -> Option<Playing> {
        let file = Text::from(sound.file()?).ok()?;
        let estimate = || Sample {
            loops,
            ..sound.kind().estimate()
        };
        if !self.samples.contains_key(&file) && self.samples.len() < MOST_FILES {
            self.samples.insert(file, estimate());
            // A name that starts with `!` is a sentence, which has no file of its own.
            let stays_inside = Path::new(file.as_str())
                .components()
                .all(|part| matches!(part, Component::Normal(_)));
            if stays_inside && !file.starts_with('!') {
                let path = self.folder.join(file.as_str());
                let answer = means
                    .worker
                    .ask(move || Some(Sample::measure(&read_bounded(&path).ok()?)));
                self.awaited.push_back((file, answer));
            }
            while means.waits && !self.awaited.is_empty() {
                self.update(means, soundscape);
            }
        }
        let sample = self.samples.get(&file).copied().unwrap_or_else(estimate);
        Some(Playing {
            sound: *sound,
            sample,
            since: now,
            withheld: 0,
        })
    }

    /// Takes one answer. Only the server's thread may ask the engine for a file that lies in an
    /// archive or another folder, so it does that for one file a frame at most.
    pub fn update(&mut self, means: Means, soundscape: &mut Soundscape) {
        let Some(&(file, ref answers)) = self.awaited.front() else {
            return;
        };
        match collect(answers, means.waits) {
            Err(TryRecvError::Empty) => return,
            Err(TryRecvError::Disconnected) => {}
            Ok(Some(Ok(sample))) => {
                log::debug!(
                    "sound/{file} lasts {:.2} s at a loudness of {:.3}",
                    sample.seconds,
                    sample.loudness
                );
                self.samples.insert(file, sample);
                soundscape.revise(&file, sample);
            }
            Ok(Some(Err(cause))) => log::debug!("sound/{file} {cause}, so bots go by an estimate"),
            Ok(None) => {
                if let Some(bytes) = (means.load)(&format!("sound/{file}")) {
                    self.awaited.push_back((
                        file,
                        means.worker.ask(move || Some(Sample::measure(&bytes))),
                    ));
                }
            }
        }
        self.awaited.pop_front();
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::sensing::SoundOrigin;

    /// One second at a quarter of full scale: four 8-bit samples, at 4 Hz.
    const FILE: &[u8] = b"RIFF(\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x04\0\0\0\x04\0\0\0\x01\0\x08\0data\x04\0\0\0\xa0\x60\xa0\x60";

    #[test]
    fn the_engine_is_asked_once_for_a_file_that_is_not_in_the_folder_and_never_for_one_outside() {
        let (folder, asked) = (tempfile::tempdir().unwrap(), RefCell::new(Vec::new()));
        let load = |path: &str| {
            asked.borrow_mut().push(path.to_owned());
            Some(FILE.to_vec())
        };
        let means = Means {
            load: &load,
            worker: &Worker::start(),
            waits: true,
        };
        let mut acoustics = Acoustics::new(folder.path().into());
        let loudness = ["*packed.wav", "packed.wav", "../outside.wav", "!SENTENCE"].map(|name| {
            let sound = Sound {
                origin: SoundOrigin::Entity,
                name: Text::from(name).unwrap(),
                at: glam::Vec3::ZERO,
                by: None,
                volume: 1.0,
                attenuation: 0.8,
                stops: false,
            };
            let playing = acoustics.play(&sound, false, means, &mut Soundscape::default(), 0.0);
            playing.unwrap().sample.loudness
        });
        assert_eq!(loudness, [0.25, 0.25, 0.15, 0.15]);
        assert_eq!(asked.take(), ["sound/packed.wav"]);
    }
}
