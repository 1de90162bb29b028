//! The names of tasks and features. In a file `3`, `"3"` and `3.0` are the same id.

use std::{borrow::Borrow, fmt};

use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};
use serde_json::Value;
use ts_rs::TS;

use crate::json::{Kind, Node};

macro_rules! id {
    ($name:ident) => {
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
        pub struct $name(String);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id)
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.to_owned())
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                match Value::deserialize(from)? {
                    Value::String(id) => Ok(Self(id)),
                    Value::Number(id) => Ok(Self(whole(&id.to_string()).to_owned())),
                    _ => Err(D::Error::custom("an id is a string or a number")),
                }
            }
        }

        impl ToSql for $name {
            fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
                self.0.to_sql()
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                String::column_result(value).map(Self)
            }
        }
    };
}

id!(TaskId);
id!(FeatureId);

/// A task or a feature.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "kind", content = "id", rename_all = "snake_case")]
#[ts(rename = "CardId")]
pub enum Card {
    Task(TaskId),
    Feature(FeatureId),
}

impl Card {
    pub fn id(&self) -> &str {
        match self {
            Self::Task(id) => id.as_str(),
            Self::Feature(id) => id.as_str(),
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Task(_) => "task",
            Self::Feature(_) => "feature",
        }
    }

    /// For the start of a sentence.
    pub fn capitalised(&self) -> String {
        format!("{} {}", if matches!(self, Self::Task(_)) { "Task" } else { "Feature" }, self.id())
    }

    /// The card of the same kind that is called `id`.
    pub(super) fn sibling(&self, id: &str) -> Self {
        match self {
            Self::Task(_) => Self::Task(id.into()),
            Self::Feature(_) => Self::Feature(id.into()),
        }
    }
}

/// `task 3`, `feature F-001`.
impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.noun(), self.id())
    }
}

/// `3.0` as `3`; anything else as it is.
pub(super) fn whole(id: &str) -> &str {
    match id.split_once('.') {
        Some((whole, zeros))
            if zeros.bytes().all(|b| b == b'0') && whole.parse::<i64>().is_ok() =>
        {
            whole
        }
        _ => id,
    }
}

pub(super) fn read_id(node: Node) -> Option<String> {
    match node.kind() {
        Kind::Number => Some(whole(node.raw()).to_owned()),
        Kind::Object => node.get("id").filter(|id| !id.is_container()).and_then(read_id),
        _ => Some(node.as_str()?.trim().to_owned()).filter(|id| !id.is_empty()),
    }
}

/// An id made from a title, so that it stays when other tasks come and go.
pub(super) fn derived_id(title: &str) -> String {
    const MOST_WORDS: usize = 4;
    let lower = title.to_lowercase();
    let mut words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug = words.by_ref().take(MOST_WORDS).collect::<Vec<_>>().join("-");
    let short = &slug[..slug.floor_char_boundary(40)];
    if !slug.is_empty() && short == slug && words.next().is_none() {
        return slug;
    }
    let digest = blake3::hash(title.as_bytes()).to_hex();
    format!("{}-{}", if short.is_empty() { "untitled" } else { short }, &digest[..4])
}
