//! Measures each sound file once, when it is first heard, and away from the server's frames.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::sync::{Arc, LazyLock};

use racc_base::limits::{InputLimit, stays_inside};
use racc_base::worker::{Worker, collect};
use racc_bot::senses::{PlayingSound, PlayingSounds};
use racc_games::{Sound, Text, WavSample};

use super::search_paths::SearchPaths;

/// Twice what Xash3D can precache, and eight times what GoldSrc can.
const MOST_FILES: usize = 4096;

/// `None` if the file is not in the game's own folder, and the engine may have it.
type Answer = Option<Result<WavSample, String>>;

pub struct SoundFiles {
    /// The game's `sound` folder.
    folder: PathBuf,
    /// For the worker alone.
    search_paths: Arc<LazyLock<SearchPaths, Box<dyn FnOnce() -> SearchPaths + Send>>>,
    /// Each is an estimate until its file has been measured.
    samples: BTreeMap<Text, WavSample>,
    awaited: VecDeque<(Text, Receiver<Answer>)>,
}

/// What measuring takes.
#[derive(Clone, Copy)]
pub struct SoundSources<'a> {
    /// Reads a file through the engine.
    pub load: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    pub worker: &'a Worker,
    /// Hold the frame for the answer, so that a seed replays exactly.
    pub waits: bool,
}

impl SoundFiles {
    pub fn new(folder: PathBuf, map: &str) -> SoundFiles {
        let (game, map) = (
            folder.parent().unwrap_or(&folder).to_owned(),
            format!("maps/{map}.bsp"),
        );
        SoundFiles {
            folder,
            search_paths: Arc::new(LazyLock::new(Box::new(move || {
                SearchPaths::list(&game, &map)
            }))),
            samples: BTreeMap::new(),
            awaited: VecDeque::new(),
        }
    }

    /// `None` for a sound that is silent. `loops` is what to assume if there is no file.
    pub fn play(
        &mut self,
        sound: &Sound,
        loops: bool,
        sources: SoundSources,
        playing_sounds: &mut PlayingSounds,
        now: f64,
    ) -> Option<PlayingSound> {
        let file = Text::from(sound.file()?).ok()?;
        let kind = sound.kind();
        let estimate = || WavSample {
            loops,
            ..kind.estimate()
        };
        let known = self.samples.get(&file).copied();
        if known.is_none() && self.samples.len() < MOST_FILES {
            self.samples.insert(file, estimate());
            // A name that starts with `!` is a sentence, which has no file of its own.
            if stays_inside(&file) && !file.starts_with('!') {
                let path = self.folder.join(file.as_str());
                let search_paths = Arc::clone(&self.search_paths);
                let answer = sources.worker.ask(move || {
                    let is_missing = || !search_paths.may_hold(&format!("sound/{file}"));
                    measure(InputLimit::SOUND.read(&path))
                        .or_else(|| is_missing().then(|| Err("is missing".into())))
                });
                self.awaited.push_back((file, answer));
            }
            while sources.waits && !self.awaited.is_empty() {
                self.update(sources, playing_sounds);
            }
        }
        let sample = known
            .or_else(|| self.samples.get(&file).copied())
            .unwrap_or_else(estimate);
        Some(PlayingSound {
            sound: *sound,
            kind,
            sample,
            since: now,
            withheld: 0,
        })
    }

    /// Takes one answer. Only the server's thread may ask the engine for a file that lies in an
    /// archive or another folder, so it does that for one file a frame at most.
    pub fn update(&mut self, sources: SoundSources, playing_sounds: &mut PlayingSounds) {
        let Some(&(file, ref answers)) = self.awaited.front() else {
            return;
        };
        let answer = collect(answers, sources.waits);
        if matches!(answer, Err(TryRecvError::Empty)) {
            return;
        }
        self.awaited.pop_front();
        match answer {
            Err(_) => {}
            Ok(Some(Ok(sample))) => {
                log::debug!(
                    "sound/{file} lasts {:.2} s at a loudness of {:.3}",
                    sample.seconds,
                    sample.loudness
                );
                self.samples.insert(file, sample);
                playing_sounds.revise(&file, sample);
            }
            Ok(Some(Err(cause))) => log::debug!("sound/{file} {cause}, so bots go by an estimate"),
            Ok(None) => {
                if let Some(bytes) = (sources.load)(&format!("sound/{file}")) {
                    let content = InputLimit::SOUND.admit(bytes.len()).map(|()| bytes);
                    // At the front, so that only one file at a time is held in memory.
                    let answer = sources.worker.ask(move || measure(content));
                    self.awaited.push_front((file, answer));
                }
            }
        }
    }
}

fn measure(file: io::Result<Vec<u8>>) -> Answer {
    match file {
        Ok(bytes) => Some(WavSample::measure(&bytes).map_err(|error| error.to_string())),
        // Only then is the engine asked, since it would read a file of any size, or a pipe.
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            None
        }
        Err(error) => Some(Err(format!("cannot be read: {error}"))),
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::fs;
    use std::io::Write;

    use racc_games::SoundOrigin;

    use super::*;

    /// One second at a quarter of full scale: four 8-bit samples, at 4 Hz.
    const FILE: &[u8] = b"RIFF(\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x04\0\0\0\x04\0\0\0\x01\0\x08\0data\x04\0\0\0\xa0\x60\xa0\x60";

    #[test]
    fn the_engine_is_asked_once_for_a_file_that_is_not_in_the_folder_and_never_for_a_refused_one() {
        let (folder, asked) = (tempfile::tempdir().unwrap(), RefCell::new(Vec::new()));
        let load = |path: &str| {
            asked.borrow_mut().push(path.to_owned());
            Some(FILE.to_vec())
        };
        let sources = SoundSources {
            load: &load,
            worker: &Worker::start(),
            waits: true,
        };
        let sounds = folder.path().join("sound");
        fs::create_dir(&sounds).unwrap();
        fs::write(folder.path().join("outside.wav"), FILE).unwrap();
        let mut huge = fs::File::create(sounds.join("huge.wav")).unwrap();
        huge.write_all(FILE).unwrap();
        huge.set_len(InputLimit::SOUND.largest as u64 + 1).unwrap();
        let mut sound_files = SoundFiles::new(sounds, "packed");
        let loudness = [
            "*packed.wav",
            "packed.wav",
            "../outside.wav",
            "..\\outside.wav",
            "c:outside.wav",
            "nul.wav",
            "!SENTENCE",
            "huge.wav",
        ]
        .map(|name| {
            let sound = Sound {
                origin: SoundOrigin::Entity,
                name: Text::from(name).unwrap(),
                at: glam::Vec3::ZERO,
                by: None,
                volume: 1.0,
                attenuation: 0.8,
                stops: false,
            };
            let playing =
                sound_files.play(&sound, false, sources, &mut PlayingSounds::default(), 0.0);
            playing.unwrap().sample.loudness
        });
        assert_eq!(loudness, [0.25, 0.25, 0.15, 0.15, 0.15, 0.15, 0.15, 0.15]);
        assert_eq!(asked.take(), ["sound/packed.wav"]);
    }
}
