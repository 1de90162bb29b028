//! A JSON object whose values are decoded only when asked for, so that a field which is large,
//! new or of a surprising type spoils nothing.

use std::{collections::BTreeMap, path::PathBuf};

use serde_json::value::RawValue;

use crate::{Error, Result};

const LONGEST_ID: usize = 200;

#[derive(Default)]
pub(super) struct Fields<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Fields<'a> {
    pub fn parse(json: &'a str) -> Result<Self> {
        Ok(Self(serde_json::from_str(json)?))
    }

    fn raw(&self, name: &str) -> Option<&'a str> {
        self.0.get(name).map(|value| value.get())
    }

    /// Empty when the field is missing or is no object.
    pub fn object(&self, name: &str) -> Self {
        self.raw(name).and_then(|json| Self::parse(json).ok()).unwrap_or_default()
    }

    /// A string that is not empty.
    pub fn text(&self, name: &str) -> Option<String> {
        self.raw(name).and_then(string).filter(|text| !text.is_empty())
    }

    /// The first of `names` that holds a tool's argument. Some hosts encode arguments twice.
    pub fn argument(&self, names: &[&str]) -> Option<String> {
        let text = names.iter().find_map(|name| self.text(name))?;
        Some(serde_json::from_str(&text).unwrap_or(text))
    }

    pub fn list(&self, name: &str) -> Vec<&'a RawValue> {
        self.raw(name).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    /// A number or a boolean, quoted or not.
    pub fn scalar<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.raw(name)?.trim_matches('"').parse().ok()
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.text(name).map(path)
    }

    pub fn id(&self, name: &str) -> Result<String> {
        let id = self.text(name).filter(|id| id.len() <= LONGEST_ID);
        id.ok_or_else(|| Error::invalid(format!("The payload has no usable {name}.")))
    }
}

/// Read as bytes, because output that was cut inside a character leaves half a surrogate pair,
/// which serde refuses in a `String`.
pub(super) fn string(json: &str) -> Option<String> {
    struct Lossy;
    impl serde::de::Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(String::from_utf8_lossy(bytes).into_owned())
        }
    }
    serde::Deserializer::deserialize_bytes(&mut serde_json::Deserializer::from_str(json), Lossy)
        .ok()
}

/// A path, or the one that a `file://` URI names.
pub(super) fn path(text: String) -> PathBuf {
    let Some(uri) = text.strip_prefix("file://") else { return text.into() };
    let uri = uri.strip_prefix("localhost").unwrap_or(uri);
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    match decoded.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => decoded[1..].into(),
        _ => decoded.as_ref().into(),
    }
}
