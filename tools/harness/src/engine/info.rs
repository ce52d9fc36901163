//! Info strings, such as `\name\Gordon\model\gina`, in buffers that the libraries point into.

use std::cell::Cell;
use std::ffi::c_char;

use racc_ffi::MAX_INFO_STRING;

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut parts = text.split('\\').skip(1);
    std::iter::from_fn(move || Some((parts.next()?, parts.next()?)))
}

/// Empty if the key is absent.
pub fn value<'a>(text: &'a str, key: &str) -> &'a str {
    pairs(text)
        .find(|pair| pair.0 == key)
        .map_or("", |pair| pair.1)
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

    fn text(&self) -> String {
        String::from_utf8_lossy(
            self.bytes()
                .split(|&byte| byte == 0)
                .next()
                .unwrap_or_default(),
        )
        .into()
    }

    pub fn get(&self, key: &str) -> String {
        value(&self.text(), key).into()
    }

    /// An empty value removes the key. False if nothing changed, as when the text would not fit or
    /// has a character that the engines refuse.
    pub fn set(&self, key: &str, new: &str) -> bool {
        let old = self.text();
        let is_refused = |text: &str| text.contains(['\\', '"']) || text.contains("..");
        let kept = pairs(&old)
            .filter(|pair| pair.0 != key)
            .chain((!new.is_empty()).then_some((key, new)));
        let text: String = kept
            .flat_map(|(key, value)| ["\\", key, "\\", value])
            .collect();
        if value(&old, key) == new
            || is_refused(key)
            || is_refused(new)
            || text.len() >= MAX_INFO_STRING
        {
            return false;
        }
        let mut bytes = [0; MAX_INFO_STRING];
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        self.0.set(bytes);
        true
    }
}
