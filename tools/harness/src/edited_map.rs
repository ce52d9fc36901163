//! One of our maps, with its entities changed for a test.

use std::fs;

use crate::data::our_map;

/// Keys are written `key=value; key=value`, and each of their characters stands for one byte.
#[derive(Clone)]
pub struct EditedMap {
    bsp: Vec<u8>,
    /// The lines of each entity.
    entities: Vec<Vec<String>>,
}

fn set_keys(entity: &mut Vec<String>, keys: &str) {
    for pair in keys.split("; ") {
        let (key, value) = pair.split_once('=').expect("a key has a value");
        entity.retain(|line| !line.starts_with(&format!("\"{key}\" ")));
        if !value.is_empty() {
            entity.push(format!("\"{key}\" \"{value}\""));
        }
    }
}

fn has_value(entity: &[String], value: &str) -> bool {
    let ending = format!(" \"{value}\"");
    (entity.iter()).any(|line| line.ends_with(&ending) && !line.starts_with("\"target\""))
}

impl EditedMap {
    /// Starts from one of the project's compiled maps, such as `rooms_doors`.
    pub fn new(name: &str) -> Self {
        let bsp = fs::read(our_map(name)).expect("the map is one of ours");
        let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| bsp[at + byte])) as usize;
        let text = String::from_utf8_lossy(&bsp[word(4)..][..word(8)]);
        let pairs = |block: &str| {
            let lines = block.lines().filter(|line| line.starts_with('"'));
            lines.map(String::from).collect()
        };
        Self {
            entities: text.split("{\n").skip(1).map(pairs).collect(),
            bsp,
        }
    }

    /// Sets keys of the first entity that has `value`, such as a model or a name. Empty ones go.
    pub fn edit(mut self, value: &str, keys: &str) -> Self {
        let entity = self.entities.iter_mut().find(|it| has_value(it, value));
        set_keys(entity.expect("the map has that entity"), keys);
        self
    }

    pub fn with(mut self, class: &str, keys: &str) -> Self {
        let mut entity = Vec::new();
        set_keys(&mut entity, &format!("classname={class}; {keys}"));
        self.entities.push(entity);
        self
    }

    /// Removes every entity that has `value`, such as a class.
    pub fn without(mut self, value: &str) -> Self {
        self.entities.retain(|it| !has_value(it, value));
        self
    }

    /// The content of its file.
    pub fn bytes(&self) -> Vec<u8> {
        let block = |lines: &Vec<String>| format!("{{\n{}\n}}\n", lines.join("\n"));
        let text = String::from_iter(self.entities.iter().map(block)) + "\0";
        let byte = |letter| u8::try_from(letter).expect("a character stands for a byte");
        let mut bsp = self.bsp.clone();
        bsp.extend(text.chars().map(byte));
        let lump = [self.bsp.len(), bsp.len() - self.bsp.len()];
        bsp[4..12].copy_from_slice(lump.map(|word| (word as u32).to_le_bytes()).as_flattened());
        bsp
    }
}
