//! Bytes into text, however an editor saved them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Text with `\n` for every kind of line end, and no byte order marks.
///
/// UTF-8 and UTF-16 are recognised. Lines in neither are read in the code page that a comment such
/// as `// encoding: windows-1251` names, or else in the one that makes most sense of them.
pub fn decode(file: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = file.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match file {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => by_line(file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file)),
    };
    // DOS tools end a file with Ctrl-Z.
    text.trim_end_matches(['\0', '\x1a'])
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{feff}', "")
}

/// The code page that [`decode`] would have to guess, if it has to.
pub fn guessed_code_page(file: &[u8]) -> Option<&'static str> {
    let is_unicode = file.starts_with(&[0xff, 0xfe]) || file.contains(&0) || is_utf8(file);
    (!is_unicode && declared(file).is_none()).then(|| guess(file).name())
}

fn is_utf8(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok()
}

fn lines(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    file.split_inclusive(|byte| b"\r\n".contains(byte))
}

/// A file that has been through two editors may hold lines of both kinds.
fn by_line(file: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(file) {
        return text.into();
    }
    let code_page = declared(file).unwrap_or_else(|| guess(file));
    lines(file)
        .map(|line| match str::from_utf8(line) {
            Ok(line) => line.into(),
            Err(_) => code_page.decode_without_bom_handling(line).0,
        })
        .collect()
}

fn declared(file: &[u8]) -> Option<&'static Encoding> {
    lines(file).find_map(|line| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        let line = line.trim_start_matches('\u{feff}').trim();
        let comment = line.strip_prefix("//").or(line.strip_prefix('#'))?;
        let label = comment.trim().strip_prefix("encoding:")?;
        Encoding::for_label(label.as_bytes()).filter(|it| it.is_ascii_compatible())
    })
}

fn guess(file: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines(file).filter(|line| !is_utf8(line)) {
        detector.feed(line, false);
    }
    detector.feed(b"\n", true);
    detector.guess(None, Utf8Detection::Deny)
}

/// The lines that are neither blank nor a comment, trimmed, each with its number.
pub fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !(line.is_empty() || line.starts_with('#') || line.starts_with("//")))
}

/// Word processors and chat programs bend quotes.
pub fn straighten(line: &str) -> String {
    if line.contains('"') {
        return line.into();
    }
    let straight = line.replace(['“', '”', '„'], "\"");
    if straight.matches('"').count().is_multiple_of(2) {
        straight
    } else {
        line.into()
    }
}
