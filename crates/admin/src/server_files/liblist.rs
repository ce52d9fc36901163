//! The lines of `liblist.gam`, or of Xash's `gameinfo.txt`, and where in the file each part lies.

use std::ops::Range;

use super::BinaryPlatform;

/// In the order in which Xash writes them: it makes the second from a newer first.
pub const NAMES: [&str; 2] = ["liblist.gam", "gameinfo.txt"];
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The key of the line that names the game library.
pub fn key(platform: BinaryPlatform) -> &'static str {
    if platform.is_linux() {
        "gamedll_linux"
    } else {
        "gamedll"
    }
}

/// A line with two words or more. Metamod's files have such lines too.
pub struct LiblistEntry {
    /// From 1.
    pub number: usize,
    /// Without its line end, and without a byte order mark.
    pub line: Range<usize>,
    pub is_comment: bool,
    pub key_at: usize,
    /// In lower case.
    pub key: String,
    /// Without its quotes.
    pub value_at: Range<usize>,
    /// With `/` for `\`.
    pub value: String,
}

impl LiblistEntry {
    /// The value's last part, up to its first dot or underscore and in lower case: `hl` for `dlls/hl_i386.so`.
    pub fn library(&self) -> String {
        let name = self.value.rsplit('/').next().unwrap_or_default();
        name.split(['.', '_'])
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase()
    }

    pub fn is_racc(&self) -> bool {
        self.library() == "racc"
    }
}

pub fn entries(file: &[u8]) -> Vec<LiblistEntry> {
    let mut start = if file.starts_with(BYTE_ORDER_MARK) {
        BYTE_ORDER_MARK.len()
    } else {
        0
    };
    let (mut entries, mut number) = (Vec::new(), 1);
    while start < file.len() {
        let end = skip(file, start, |byte| !b"\r\n".contains(&byte));
        entries.extend(entry(&file[..end], start, number));
        number += usize::from(file.get(end..end + 2) != Some(b"\r\n"));
        start = end + 1;
    }
    entries
}

/// Where the bytes from `start` stop being `wanted`.
fn skip(text: &[u8], start: usize, wanted: impl Fn(u8) -> bool) -> usize {
    start
        + text[start..]
            .iter()
            .take_while(|&&byte| wanted(byte))
            .count()
}

/// `text` ends with the line.
fn entry(text: &[u8], start: usize, number: usize) -> Option<LiblistEntry> {
    let first = skip(text, start, |byte| byte <= b' ');
    let is_comment = matches!(text[first..], [b'/', b'/', ..] | [b';' | b'#', ..]);
    let key_at = skip(text, first, |byte| is_comment && b"/;# \t".contains(&byte));
    let (key, after_key) = word(text, key_at)?;
    let (value_at, _) = word(text, skip(text, after_key, |byte| byte <= b' '))?;
    Some(LiblistEntry {
        number,
        line: start..text.len(),
        is_comment,
        key_at,
        key: String::from_utf8_lossy(&text[key]).to_ascii_lowercase(),
        value: String::from_utf8_lossy(&text[value_at.clone()]).replace('\\', "/"),
        value_at,
    })
}

/// The word at `start` without its quotes, and where it ends with them.
fn word(text: &[u8], start: usize) -> Option<(Range<usize>, usize)> {
    match text[start..] {
        [] | [b'/', b'/', ..] => None,
        [b'"', ..] => {
            let end = skip(text, start + 1, |byte| byte != b'"');
            Some((start + 1..end, text.len().min(end + 1)))
        }
        _ => {
            let end = skip(text, start, |byte| byte > b' ' && byte != b'"');
            Some((start..end, end))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_however_they_were_typed() {
        let file = b"\xef\xbb\xbfGAMEDLL \"dlls\\a b.dll\" // why\r\n\r\n\t// \"k\"\tdlls/RACC_i386.so\rx\nk // v\nk\"v";
        let entries = entries(file);
        let read: Vec<_> = (entries.iter())
            .map(|entry| {
                (
                    entry.number,
                    entry.is_comment,
                    &*entry.key,
                    &*entry.value,
                    entry.is_racc(),
                )
            })
            .collect();
        let expected = [
            (1, false, "gamedll", "dlls/a b.dll", false),
            (3, true, "k", "dlls/RACC_i386.so", true),
            (6, false, "k", "v", false),
        ];
        assert_eq!(read, expected);
        assert_eq!(&file[entries[0].value_at.clone()], b"dlls\\a b.dll");
        assert_eq!(
            &file[entries[0].line.clone()],
            b"GAMEDLL \"dlls\\a b.dll\" // why"
        );
    }
}
