//! Where each value stands in a text. serde_json judges the syntax; the index only finds the edges.

use std::{borrow::Cow, ops::Range};

use jsonc_parser::{Scanner, ScannerOptions, tokens::Token};
use serde::de::IgnoredAny;

use super::{ENDS_EARLY, IS_EMPTY, MAX_DEPTH, NodeId, Syntax};
use crate::base::{Code, Error, Result};

/// Offsets into the text. An entry is a value together with its key, if it has one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    pub entry_start: u32,
    /// Equal to `entry_start` when there is no key.
    pub key_end: u32,
    pub start: u32,
    pub end: u32,
    /// The comma that follows the value, or 0.
    pub comma: u32,
    first_child: u32,
    child_count: u32,
}

impl Slot {
    pub fn children(&self) -> Range<u32> {
        self.first_child..self.first_child + self.child_count
    }
}

/// A container's children lie side by side, and the root comes last.
#[derive(Clone, Debug)]
pub(super) struct Index(pub Vec<Slot>);

impl Index {
    pub fn of(name: &str, text: &str, syntax: Syntax) -> Result<Self> {
        let (bare, strict): (Cow<str>, Cow<str>) = match syntax {
            Syntax::Strict => (text.into(), text.into()),
            Syntax::Commented => {
                let (comments, commas) = extras(text);
                let bare = blank(text, &comments);
                let strict = blank(&bare, &commas);
                (bare.into(), strict.into())
            }
        };
        if let Err(error) = serde_json::from_str::<IgnoredAny>(&strict) {
            return Err(syntax_error(name, &strict, &error));
        }
        Self::of_valid(bare.as_bytes()).map_err(|offset| {
            let cause = format!("nested deeper than the limit of {MAX_DEPTH} levels");
            Error { code: Code::TooLarge, ..error_at(name, text, offset, &cause) }
        })
    }

    pub fn root(&self) -> NodeId {
        NodeId(self.0.len() as u32 - 1)
    }

    /// Fails with the offset at which the text nests too deeply.
    fn of_valid(bytes: &[u8]) -> Result<Self, usize> {
        let mut done = Vec::with_capacity(bytes.len() / 24);
        // The values whose container has not closed yet, and where each open container is among them.
        let (mut waiting, mut open) = (Vec::<Slot>::new(), Vec::<usize>::new());
        let mut key = None;
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let start = at as u32;
            at += 1;
            match byte {
                b' ' | b'\t' | b'\n' | b'\r' => {}
                b':' => key = waiting.pop(),
                b',' => waiting.last_mut().into_iter().for_each(|slot| slot.comma = start),
                b'}' | b']' => {
                    let parent = open.pop().unwrap_or_default();
                    waiting[parent].end = at as u32;
                    waiting[parent].first_child = done.len() as u32;
                    waiting[parent].child_count = (waiting.len() - parent - 1) as u32;
                    done.extend(waiting.drain(parent + 1..));
                }
                _ => {
                    match byte {
                        b'{' | b'[' if open.len() == MAX_DEPTH => return Err(at - 1),
                        b'{' | b'[' => open.push(waiting.len()),
                        b'"' => at = string_end(bytes, at),
                        _ => at += bytes[at..].iter().take_while(|b| in_word(**b)).count(),
                    }
                    let (entry_start, key_end) =
                        key.take().map_or((start, start), |key: Slot| (key.start, key.end));
                    let end = at as u32;
                    waiting.push(Slot { entry_start, key_end, start, end, ..Slot::default() });
                }
            }
        }
        done.append(&mut waiting);
        Ok(Self(done))
    }
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-')
}

fn string_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = memchr::memchr2(b'"', b'\\', &bytes[at..]) {
        at += found + 1;
        if bytes[at - 1] == b'"' {
            break;
        }
        at += 1;
    }
    at
}

/// The comments and the trailing commas, up to the first thing that is no token.
fn extras(text: &str) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let (mut comments, mut commas) = (Vec::new(), Vec::new());
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut comma, mut after_value) = (None, false);
    while let Ok(Some(token)) = scanner.scan() {
        let range = scanner.token_start()..scanner.token_end();
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => comments.push(range),
            Token::Comma => comma = std::mem::take(&mut after_value).then_some(range),
            Token::OpenBrace | Token::OpenBracket | Token::Colon => {
                (comma, after_value) = (None, false);
            }
            Token::CloseBrace | Token::CloseBracket => {
                commas.extend(comma.take());
                after_value = true;
            }
            _ => (comma, after_value) = (None, true),
        }
    }
    (comments, commas)
}

/// Spaces in place of `ranges`, so that every offset and line number stays.
fn blank(text: &str, ranges: &[Range<usize>]) -> String {
    let mut blanked = String::with_capacity(text.len());
    for range in ranges {
        blanked.push_str(&text[blanked.len()..range.start]);
        blanked.extend(text[range.clone()].bytes().map(|b| if b == b'\n' { '\n' } else { ' ' }));
    }
    blanked.push_str(&text[blanked.len()..]);
    blanked
}

fn syntax_error(name: &str, text: &str, error: &serde_json::Error) -> Error {
    if text.chars().all(|c| c.is_whitespace() || c == '\0') {
        return error_at(name, text, 0, IS_EMPTY);
    }
    if error.is_eof() {
        return error_at(name, text, text.trim_end().len(), ENDS_EARLY);
    }
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = (lines.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
    let (before, after) = text.split_at(text.floor_char_boundary(offset));
    let described = error.to_string();
    let cause = if after.starts_with(['}', ']']) && before.trim_end().ends_with(',') {
        "trailing comma"
    } else if after.starts_with("//") || after.starts_with("/*") {
        "JSON has no comments"
    } else if after.starts_with("```") {
        "a Markdown code fence is not JSON"
    } else if after.starts_with(['\'', '“', '”']) {
        "JSON needs straight double quotes"
    } else if ["NaN", "Infinity", "True", "False", "None"]
        .iter()
        .any(|word| after.starts_with(word))
    {
        "JSON has no such word, only true, false and null"
    } else if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| after.starts_with(marker)) {
        "a merge conflict is not resolved"
    } else {
        described.rsplit_once(" at line ").map_or(&*described, |(cause, _)| cause)
    };
    error_at(name, text, before.len(), cause)
}

/// `prd.json line 14, column 3: trailing comma.`
pub(super) fn error_at(name: &str, text: &str, offset: usize, cause: &str) -> Error {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
    Error::invalid(format!("{name} line {line}, column {column}: {cause}."))
}
