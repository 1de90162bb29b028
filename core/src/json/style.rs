//! How a file lays its text out, and new values written the same way.

use serde_json::Value;

use super::{Document, Kind, Node, NodeId};

/// The longest list of plain values that is written on one line.
const SHORT_LIST: usize = 60;

pub(super) struct Style<'a> {
    newline: &'static str,
    unit: &'a str,
    colon: &'a str,
    /// What follows a comma within a line.
    pub space: &'static str,
    /// Whether the file has more than one line to a container at all.
    indented: bool,
    short_lists_inline: bool,
    escapes_non_ascii: bool,
}

impl<'a> Style<'a> {
    pub fn of(document: &'a Document) -> Self {
        let (text, root) = (document.text(), document.root());
        let mut nodes = (0..document.index.0.len() as u32).map(|id| document.node(NodeId(id)));
        let colon = nodes
            .clone()
            .map(|node| &text[node.slot().key_end as usize..node.span().start])
            .find(|colon| colon.trim_matches(' ') == ":")
            .unwrap_or(": ");
        let short_list = |node: &Node| {
            node.kind() == Kind::Array
                && node.children().len() > 0
                && !node.children().any(Node::is_container)
                && node.children().map(|item| item.raw().len() + 2).sum::<usize>() <= SHORT_LIST
        };
        let first_line = root.raw().lines().skip(1).map(indent_of).find(|unit| !unit.is_empty());
        Self {
            newline: if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) {
                "\r\n"
            } else {
                "\n"
            },
            unit: first_line.unwrap_or("  "),
            colon,
            space: if colon == ":" { "" } else { " " },
            indented: root.children().len() == 0 || root.raw().contains('\n'),
            short_lists_inline: nodes
                .find(short_list)
                .is_none_or(|list| !list.raw().contains('\n')),
            escapes_non_ascii: text.is_ascii() && has_wide_escape(text),
        }
    }

    /// The indentation to write a whole document at; `None` is all on one line.
    pub fn top(&self) -> Option<&'static str> {
        self.indented.then_some("")
    }

    pub fn entry(&self, key: Option<&str>, value: &Value, indent: Option<&str>) -> String {
        let value = self.value(value, indent);
        match key {
            Some(key) => [&self.value(&key.into(), None), self.colon, &value].concat(),
            None => value,
        }
    }

    /// `indent` is that of the line on which the value starts; `None` keeps it on that line.
    pub fn value(&self, value: &Value, indent: Option<&str>) -> String {
        let entries: Vec<(Option<&str>, &Value)> = match value {
            Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
            Value::Object(map) => map.iter().map(|(key, value)| (Some(&**key), value)).collect(),
            _ if self.escapes_non_ascii => return escape_non_ascii(&value.to_string()),
            _ => return value.to_string(),
        };
        let (open, close) = if value.is_array() { ('[', ']') } else { ('{', '}') };
        let short = self.short_lists_inline
            && entries.iter().all(|(key, v)| key.is_none() && !v.is_array() && !v.is_object())
            && value.to_string().len() <= SHORT_LIST;
        let indent = indent.filter(|_| !short && !entries.is_empty());
        let inner = indent.map(|indent| format!("{indent}{}", self.unit));
        let parts: Vec<_> =
            entries.iter().map(|(key, value)| self.entry(*key, value, inner.as_deref())).collect();
        let newline = self.newline;
        match indent.zip(inner) {
            Some((indent, inner)) => {
                let body = parts.join(&format!(",{newline}{inner}"));
                format!("{open}{newline}{inner}{body}{newline}{indent}{close}")
            }
            None => format!("{open}{}{close}", parts.join(&format!(",{}", self.space))),
        }
    }

    /// Comments, then white space. A `//` comment would swallow whatever stayed on its line.
    pub fn write_gap(&self, out: &mut String, comments: &str, space: &str) {
        out.push_str(comments);
        if !comments.is_empty() && !comments.ends_with("*/") && !space.contains('\n') {
            out.push_str(self.newline);
        }
        out.push_str(space);
    }

    /// A line break and the indentation of what stands inside a container indented by `outer`.
    pub fn line_inside(&self, outer: &str) -> String {
        [self.newline, outer, self.unit].concat()
    }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn has_wide_escape(text: &str) -> bool {
    let code = |at: usize| u16::from_str_radix(text.get(at + 2..at + 6)?, 16).ok();
    memchr::memmem::find_iter(text.as_bytes(), "\\u").any(|at| code(at).is_some_and(|c| c > 0x7f))
}

fn escape_non_ascii(text: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    text.encode_utf16().map(escape).collect()
}
