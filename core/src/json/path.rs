//! The way from one value down to another.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(untagged)]
#[ts(rename = "PathStep")]
pub enum Step {
    Index(usize),
    Key(String),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A path of keys: `path(&["hooks", "Stop"])`.
pub fn path(keys: &[&str]) -> Vec<Step> {
    keys.iter().copied().map(Step::from).collect()
}

/// Reads `vision.target_users[0].persona`. A key that holds a dot goes in brackets: `a["b.c"]`.
pub fn parse_path(text: &str) -> Option<Vec<Step>> {
    let (mut steps, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        if let Some(inner) = rest.strip_prefix('[') {
            let mut values = serde_json::Deserializer::from_str(inner).into_iter::<Step>();
            steps.push(values.next()?.ok()?);
            rest = inner[values.byte_offset()..].strip_prefix(']')?;
        } else {
            let inner = rest.strip_prefix('.').unwrap_or(rest);
            let key;
            (key, rest) = inner.split_at(inner.find(['.', '[']).unwrap_or(inner.len()));
            steps.push(Step::from(Some(key).filter(|key| !key.is_empty())?));
        }
    }
    Some(steps)
}

/// The form that [`parse_path`] reads.
pub fn show_path(path: &[Step]) -> String {
    let mut text = String::new();
    for step in path {
        let _ = match step {
            Step::Index(index) => write!(text, "[{index}]"),
            Step::Key(key) if key.is_empty() || key.contains(['.', '[']) => {
                write!(text, "[{}]", serde_json::Value::from(&**key))
            }
            Step::Key(key) if text.is_empty() => write!(text, "{key}"),
            Step::Key(key) => write!(text, ".{key}"),
        };
    }
    text
}
