//! Text from plans, agents and file names: decoded, shortened, and made safe to print.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// UTF-8, or what a byte-order mark says; the mark is dropped.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// `text` for a file in `encoding`, with no mark added. The library writes no UTF-16.
pub fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
}

/// At most `limit` bytes from the start, ending in `…` when something was cut.
pub fn head(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(limit.saturating_sub('…'.len_utf8()))]).into()
}

/// At most `limit` bytes from the end, starting with `…` when something was cut.
pub fn tail(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let kept = limit.saturating_sub('…'.len_utf8());
    format!("…{}", &text[text.ceil_char_boundary(text.len() - kept)..]).into()
}

/// One line of at most `limit` bytes, with each run of white space as one space.
pub fn line(text: &str, limit: usize) -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_graphic());
    if text.split(' ').all(is_plain) {
        return head(text, limit).into_owned();
    }
    head(&text.split_whitespace().collect::<Vec<_>>().join(" "), limit).into_owned()
}

/// Spells out the characters that would drive a terminal or reorder what it shows.
pub fn printable(text: &str) -> Cow<'_, str> {
    let drives = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t'))
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(drives) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if drives(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe.into()
}

/// Indents every line by two spaces.
pub fn indent(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// `1 file`, `2 files`.
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// `a, b, c and 4 more`.
pub fn list(items: &[impl AsRef<str>], most: usize) -> String {
    let shown = items.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(most) {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_between_characters_and_within_the_limit() {
        assert_eq!(head("한국어입니다", 10), "한국…");
        assert_eq!(tail("한국어입니다", 10), "…니다");
        assert_eq!(line(" a\n\tb ", 10), "a b");
    }

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\r\nb\u{202e}"), "a\\u{1b}[2J\nb\\u{202e}");
    }
}
