//! Lifts here-documents out of a text before it is parsed.
//!
//! The grammar rejects two on a line, or one before a `;`, and is slow on long ones. Each becomes a
//! redirection from a numbered placeholder, so a body of any size costs one scan.

use std::borrow::Cow;

pub const PLACEHOLDER: &str = "/ballast-heredoc/";

#[derive(Clone, Copy)]
pub struct Heredoc<'a> {
    pub body: &'a str,
    /// The delimiter was not quoted, so `$` and backticks work in the body.
    pub expands: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Parentheses,
    Arithmetic,
    Quotes,
}

pub fn lift(text: &str) -> (Cow<'_, str>, Vec<Heredoc<'_>>) {
    if !text.contains("<<") {
        return (text.into(), Vec::new());
    }
    let bytes = text.as_bytes();
    let (mut rest, mut found, mut waiting) = (String::new(), Vec::new(), Vec::new());
    let (mut at, mut copied, mut stack) = (0, 0, Vec::new());
    let find = |byte, from: usize| {
        memchr::memchr(byte, &bytes[from..]).map_or(bytes.len(), |offset| from + offset)
    };
    while let Some(&byte) = bytes.get(at) {
        let before = at.checked_sub(1).map_or(b'\n', |at| bytes[at]);
        let inside = stack.last().copied();
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'"' if inside == Some(Inside::Quotes) => drop(stack.pop()),
            b'"' => stack.push(Inside::Quotes),
            b'(' if inside != Some(Inside::Quotes) || before == b'$' => {
                let sum = before == b'(' || inside == Some(Inside::Arithmetic);
                stack.push(if sum { Inside::Arithmetic } else { Inside::Parentheses });
            }
            _ if inside == Some(Inside::Quotes) => {}
            b')' => drop(stack.pop()),
            b'\'' => at = find(b'\'', at) + 1,
            b'#' if before.is_ascii_whitespace() => at = find(b'\n', at),
            b'<' if bytes[at..].starts_with(b"<<") => at += 2,
            b'<' if bytes.get(at) == Some(&b'<') && inside != Some(Inside::Arithmetic) => {
                let Some((delimiter, length)) = Delimiter::read(&text[at + 1..]) else { continue };
                rest.push_str(&text[copied..at]);
                rest.push_str(&format!("{PLACEHOLDER}{} ", found.len() + waiting.len()));
                waiting.push(delimiter);
                at += 1 + length;
                copied = at;
            }
            b'\n' if !waiting.is_empty() => {
                rest.push_str(&text[copied..at]);
                for delimiter in waiting.drain(..) {
                    let (body, length) = delimiter.body(&text[at..]);
                    found.push(Heredoc { body, expands: delimiter.expands });
                    at += length;
                }
                copied = at;
            }
            _ => {}
        }
    }
    rest.push_str(&text[copied..]);
    (rest.into(), found)
}

struct Delimiter {
    word: String,
    expands: bool,
    strips_tabs: bool,
}

impl Delimiter {
    /// Reads what follows `<<`, and says how long it is.
    fn read(text: &str) -> Option<(Self, usize)> {
        let written = text.strip_prefix('-').unwrap_or(text).trim_start_matches([' ', '\t']);
        let mut quote = None;
        let ends = |c: char| {
            match quote {
                None if c == '\'' || c == '"' => quote = Some(c),
                Some(open) if open == c => quote = None,
                _ => {}
            }
            c == '\n' || (quote.is_none() && " \t;&|()<>".contains(c))
        };
        let length = written.find(ends).unwrap_or(written.len());
        let word = written[..length].replace(['\'', '"', '\\'], "");
        let delimiter =
            Self { expands: word.len() == length, strips_tabs: text.starts_with('-'), word };
        (length > 0).then_some((delimiter, text.len() - written.len() + length))
    }

    /// The body at the start of `text`, and its length with the closing line.
    fn body<'a>(&self, text: &'a str) -> (&'a str, usize) {
        let mut at = 0;
        for line in text.split_inclusive('\n') {
            let content = if self.strips_tabs { line.trim_start_matches('\t') } else { line };
            match content.strip_prefix(&self.word) {
                Some("" | "\n") => return (&text[..at], at + line.len()),
                Some(after) if after.starts_with(')') => {
                    return (&text[..at], at + line.len() - after.len());
                }
                _ => at += line.len(),
            }
        }
        (text, text.len())
    }
}

/// A piece of a body that expands.
pub enum Piece<'a> {
    Text(&'a str),
    Variable(&'a str),
    Commands(&'a str),
}

pub fn pieces(mut body: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some(at) = body.find(['$', '`', '\\']) {
        pieces.push(Piece::Text(&body[..at]));
        let (mark, after) = body[at..].split_at(1);
        let until = |end: Option<usize>| end.unwrap_or(after.len());
        let (piece, length) = match (mark, after.as_bytes().first()) {
            ("\\", Some(b'$' | b'`' | b'\\')) => (Piece::Text(&after[..1]), 1),
            ("`", _) => {
                let end = until(after.find('`'));
                (Piece::Commands(&after[..end]), end + 1)
            }
            ("$", Some(b'(')) => {
                let mut open = 0;
                let end = until(after.find(|c| {
                    open += i64::from(c == '(') - i64::from(c == ')');
                    open == 0
                }));
                (Piece::Commands(&after[1..end]), end + 1)
            }
            ("$", Some(b'{')) => {
                let end = until(after.find('}'));
                (Piece::Variable(&after[1..end]), end + 1)
            }
            ("$", Some(b'a'..=b'z' | b'A'..=b'Z' | b'_')) => {
                let end = until(after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
                (Piece::Variable(&after[..end]), end)
            }
            _ => (Piece::Text(mark), 0),
        };
        pieces.push(piece);
        body = after.get(length..).unwrap_or_default();
    }
    pieces.push(Piece::Text(body));
    pieces
}
