//! Info strings, such as `\name\Gordon\model\gina`, in buffers that the libraries point into.

use std::cell::Cell;
use std::ffi::c_char;

use racc_ffi::MAX_INFO_STRING;

fn pairs(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut parts = text.split(|&byte| byte == b'\\').skip(1);
    std::iter::from_fn(move || Some((parts.next()?, parts.next()?)))
}

/// Empty if the key is absent.
pub fn value<'a>(text: &'a [u8], key: &[u8]) -> &'a [u8] {
    pairs(text)
        .find(|pair| pair.0 == key)
        .map_or(b"", |pair| pair.1)
}

fn before_zero(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

pub struct Info(Cell<[u8; MAX_INFO_STRING]>);

impl Default for Info {
    fn default() -> Self {
        Self(Cell::new([0; MAX_INFO_STRING]))
    }
}

impl Info {
    pub fn raw(&self) -> *mut c_char {
        self.0.as_ptr().cast()
    }

    pub fn bytes(&self) -> [u8; MAX_INFO_STRING] {
        self.0.get()
    }

    pub fn clear(&self) {
        self.0.set([0; MAX_INFO_STRING]);
    }

    pub fn get(&self, key: &str) -> String {
        String::from_utf8_lossy(value(before_zero(&self.bytes()), key.as_bytes())).into()
    }

    /// An empty value removes the key. False if nothing changed, as when the text would not fit or
    /// has a character that the engines refuse.
    pub fn set(&self, key: &str, new: &str) -> bool {
        let is_refused = |text: &str| text.contains(['\\', '"']) || text.contains("..");
        if is_refused(key) || is_refused(new) {
            return false;
        }
        let (old, key, new) = (self.bytes(), key.as_bytes(), new.as_bytes());
        let old = before_zero(&old);
        let kept = pairs(old)
            .filter(|pair| pair.0 != key)
            .chain((!new.is_empty()).then_some((key, new)));
        let text: Vec<u8> = kept
            .flat_map(|(key, value)| [b"\\", key, b"\\", value].concat())
            .collect();
        if value(old, key) == new || text.len() >= MAX_INFO_STRING {
            return false;
        }
        let mut bytes = [0; MAX_INFO_STRING];
        bytes[..text.len()].copy_from_slice(&text);
        self.0.set(bytes);
        true
    }
}
