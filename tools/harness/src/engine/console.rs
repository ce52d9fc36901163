//! The console: its output, its buffer of commands, and how a line is split into words.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::ffi::{CString, c_char};
use std::rc::Rc;

use super::FakeEngine;
use crate::border::{EngineEdict, Handler, c_string};

/// Outside quotes, GoldSrc makes a word of each of these.
const BREAKS: [char; 7] = ['{', '}', '(', ')', '\'', ',', ':'];
/// A file that executes itself would otherwise never end.
const MOST_COMMANDS_AT_ONCE: usize = 100_000;

/// Splits at newlines, and at semicolons outside quotes.
fn commands_in(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| {
        let mut is_quoted = false;
        line.split(move |character| {
            is_quoted ^= character == '"';
            character == ';' && !is_quoted
        })
    })
}

fn next_word<'a>(text: &mut &'a str) -> Option<&'a str> {
    let is_space = |character| character <= ' ';
    let line = text.trim_start_matches(is_space);
    let word;
    (word, *text) = match line.strip_prefix('"') {
        _ if line.is_empty() || line.starts_with("//") => return None,
        Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
        None => {
            let end = line.find(|character| is_space(character) || BREAKS.contains(&character));
            line.split_at(end.unwrap_or(line.len()).max(1))
        }
    };
    Some(word)
}

/// The command that is being run.
#[derive(Default)]
pub struct Words {
    words: Vec<CString>,
    /// All after the first word, with a zero. The game writes to it.
    rest: Option<Vec<Cell<u8>>>,
}

impl Words {
    fn new(mut line: &str) -> Self {
        let mut words = Vec::from_iter(next_word(&mut line).map(c_string));
        let rest = c_string(line.trim_start());
        words.extend(std::iter::from_fn(|| next_word(&mut line).map(c_string)));
        let rest = (words.len() > 1).then(|| {
            rest.into_bytes_with_nul()
                .into_iter()
                .map(Cell::new)
                .collect()
        });
        Self { words, rest }
    }

    pub fn count(&self) -> i32 {
        self.words.len() as i32
    }

    pub fn raw(&self, index: i32) -> *const c_char {
        self.words
            .get(index as usize)
            .map_or(c"".as_ptr(), |word| word.as_ptr())
    }

    /// Null if there is only one word, as on GoldSrc.
    pub fn rest(&self) -> *const c_char {
        self.rest
            .as_ref()
            .map_or(std::ptr::null(), |rest| rest.as_ptr().cast())
    }

    fn get(&self, index: usize) -> &str {
        self.words
            .get(index)
            .and_then(|word| word.to_str().ok())
            .unwrap_or_default()
    }
}

struct Command {
    handler: Handler,
    goes_with_plugin: bool,
}

#[derive(Default)]
pub struct Console {
    pub output: RefCell<String>,
    buffer: RefCell<VecDeque<String>>,
    words: RefCell<Rc<Words>>,
    commands: RefCell<BTreeMap<String, Command>>,
}

impl Console {
    pub fn words(&self) -> Rc<Words> {
        self.words.borrow().clone()
    }

    pub fn queue(&self, text: &str) {
        self.buffer
            .borrow_mut()
            .extend(commands_in(text).map(String::from));
    }

    pub fn lose_queue(&self) {
        self.buffer.take();
    }

    pub fn forget_plugin_commands(&self) {
        self.commands
            .borrow_mut()
            .retain(|_, command| !command.goes_with_plugin);
    }
}

impl FakeEngine {
    pub fn print(&self, text: &str) {
        self.console.output.borrow_mut().push_str(text);
    }

    pub fn add_command(&self, name: &str, handler: Option<Handler>, goes_with_plugin: bool) {
        let Some(handler) = handler else {
            return self.fault(format!("the command {name} has no function"));
        };
        let mut commands = self.console.commands.borrow_mut();
        commands
            .entry(name.to_ascii_lowercase())
            .or_insert(Command {
                handler,
                goes_with_plugin,
            });
    }

    pub fn server_command(&self, text: &str) {
        match text.ends_with(['\n', ';']) {
            true => self.console.queue(text),
            false => self.fault(format!(
                "the server command {text:?} does not end in a newline or a semicolon"
            )),
        }
    }

    pub fn run_commands(&self) {
        let next = || self.console.buffer.borrow_mut().pop_front();
        for line in std::iter::from_fn(next).take(MOST_COMMANDS_AT_ONCE) {
            self.run_command(&line);
        }
    }

    fn set_words(&self, line: &str) -> Rc<Words> {
        self.console.words.replace(Rc::new(Words::new(line)));
        self.console.words()
    }

    pub fn run_client_command(&self, player: EngineEdict, line: &str) {
        let _kept = self.set_words(line);
        self.call_client_command(player);
    }

    fn run_command(&self, line: &str) {
        let words = self.set_words(line);
        let (name, argument) = (words.get(0).to_ascii_lowercase(), words.get(1));
        let handler = self
            .console
            .commands
            .borrow()
            .get(&name)
            .map(|command| command.handler);
        match (name.as_str(), handler) {
            ("", _) => {}
            ("changelevel", _) => self.change_map(argument, true),
            ("map", _) => self.change_map(argument, false),
            ("kick", _) => self.kick(argument, words.get(2)),
            ("pause", _) if self.setup.flavour == crate::Flavour::Xash => {
                self.clock.is_paused.update(|is_paused| !is_paused);
            }
            ("exec", _) => self.exec(argument),
            ("echo", _) => {
                let said: Vec<_> = (1..words.words.len())
                    .map(|index| words.get(index))
                    .collect();
                self.print(&format!("{}\n", said.join(" ")));
            }
            (_, Some(handler)) => self.call_handler(handler),
            (_, None) => match self.cvars.text(&name) {
                Some(_) if words.count() > 1 => _ = self.cvars.set(&name, argument),
                Some(value) => self.print(&format!("\"{name}\" is \"{value}\"\n")),
                None => self.print(&format!("Unknown command: {name}\n")),
            },
        }
    }

    /// A file's commands go ahead of those that are waiting.
    fn exec(&self, path: &str) {
        let Some(content) = self.folder.read(path) else {
            return self.print(&format!("couldn't exec {path}\n"));
        };
        let waiting = self.console.buffer.take();
        self.console.queue(&String::from_utf8_lossy(&content));
        self.console.buffer.borrow_mut().extend(waiting);
    }

    /// Takes `NAME`, `#ID` or `# ID`.
    fn kick(&self, who: &str, next_word: &str) {
        let id = who
            .strip_prefix('#')
            .and_then(|id| if id.is_empty() { next_word } else { id }.parse().ok());
        let is_meant = |&player: &EngineEdict| match id {
            Some(id) => self.client(player).user_id.get() == id,
            None => self.name(player).eq_ignore_ascii_case(who),
        };
        if let Some(player) = self.players().find(is_meant) {
            self.drop_client(player);
        }
    }
}
