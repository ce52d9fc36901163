//! The entity text of a map. It is bytes, and not always UTF-8.

use std::ffi::{CStr, CString};

use super::lumps::{BspError, BspLumps, Lump};

/// One entity's keys and values, in order. Keys may repeat.
#[derive(Clone, Debug, Default)]
pub struct Pairs(pub Vec<(CString, CString)>);

impl Pairs {
    pub fn get(&self, key: &CStr) -> Option<&CStr> {
        self.0
            .iter()
            .find(|pair| *pair.0 == *key)
            .map(|pair| &*pair.1)
    }
}

enum Token<'a> {
    Open,
    Close,
    Word(&'a [u8]),
}

fn take_until<'a>(text: &mut &'a [u8], ends: fn(u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *text) = text.split_at(
        text.iter()
            .position(|&byte| ends(byte))
            .unwrap_or(text.len()),
    );
    taken
}

/// A quote inside a bare word is part of the word, so one stray quote spoils only one value.
fn next_token<'a>(text: &mut &'a [u8]) -> Option<Token<'a>> {
    take_until(text, |byte| byte > b' ');
    while text.starts_with(b"//") {
        take_until(text, |byte| byte == b'\n');
        take_until(text, |byte| byte > b' ');
    }
    if !b"{}\"".contains(text.first()?) {
        return Some(Token::Word(take_until(text, |byte| byte <= b' ')));
    }
    Some(match text.split_off_first()? {
        b'{' => Token::Open,
        b'}' => Token::Close,
        _ => {
            let word = take_until(text, |byte| byte == b'"');
            text.split_off_first();
            Token::Word(word)
        }
    })
}

fn parse_one(text: &mut &[u8], models: usize) -> Result<Pairs, &'static str> {
    let owned = |word: &[u8]| CString::new(word).expect("the text was cut at its first zero");
    let mut pairs = Pairs::default();
    loop {
        let key = match next_token(text) {
            Some(Token::Close) => return Ok(pairs),
            Some(Token::Word(key)) => key.trim_ascii_end(),
            _ => return Err("has no closing brace"),
        };
        let Some(Token::Word(value)) = next_token(text) else {
            return Err("has a key without a value");
        };
        if let (b"model", [b'*', number @ ..]) = (key, value) {
            let number = String::from_utf8_lossy(number).parse();
            if !number.is_ok_and(|number| (1..models).contains(&number)) {
                return Err("names a brush model that the map lacks");
            }
        }
        pairs.0.push((owned(key), owned(value)));
    }
}

pub fn parse(lumps: &BspLumps) -> Result<Vec<Pairs>, BspError> {
    let (lump, models) = (
        lumps.bytes(Lump::Entities),
        lumps.records(Lump::Models).len(),
    );
    let mut text = lump.split(|&byte| byte == 0).next().unwrap_or_default();
    let mut entities = Vec::new();
    while let Some(token) = next_token(&mut text) {
        let entity = match token {
            Token::Open => parse_one(&mut text, models),
            _ => Err("has no opening brace"),
        };
        let index = entities.len();
        entities.push(entity.map_err(|problem| BspError::Entity { index, problem })?);
    }
    match entities.first().and_then(|world| world.get(c"classname")) {
        Some(class) if class == c"worldspawn" => Ok(entities),
        _ => Err(BspError::Entity {
            index: 0,
            problem: "is not worldspawn",
        }),
    }
}
