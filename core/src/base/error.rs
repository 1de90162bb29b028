//! The one error type: a code to branch on, the cause, and what to do about it.

use std::{fmt, io, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ErrorCode")]
pub enum Code {
    /// An argument or a file's content is wrong.
    Invalid,
    NotFound,
    /// `ballast init` has not been run here.
    NotInitialized,
    /// The plan does not parse, or lost its content.
    PlanDamaged,
    /// Somebody else changed the value meanwhile.
    Conflict,
    Cycle,
    /// A plain "no": the request was understood and is not allowed.
    Refused,
    /// Past a stated limit of size or nesting.
    TooLarge,
    Busy,
    Cancelled,
    /// The store cannot be opened, read or written.
    Store,
    /// The store was written by a later Ballast.
    StoreTooNew,
    Io,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "BallastError")]
pub struct Error {
    pub code: Code,
    /// The cause, as a sentence.
    pub message: String,
    /// What to do next, as a sentence.
    pub hint: Option<String>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::Invalid, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(Code::Refused, message)
    }

    pub fn damaged_store(cause: impl fmt::Display) -> Self {
        Self::new(Code::Store, format!("Ballast's store cannot be used: {cause}."))
            .hint("`ballast repair` mends a damaged one, and keeps all that can be read.")
    }

    /// There is no `noun` called `name`; the hint suggests the nearest of `known`.
    pub fn unknown<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let lower = name.to_lowercase();
        let nearest = known
            .into_iter()
            .map(|known| {
                (strsim::normalized_damerau_levenshtein(&lower, &known.to_lowercase()), known)
            })
            .filter(|(likeness, _)| *likeness >= 0.5)
            .min_by(|a, b| b.0.total_cmp(&a.0));
        Self {
            hint: nearest.map(|(_, known)| format!("Did you mean {known}?")),
            ..Self::new(Code::NotFound, format!("There is no {noun} {name}."))
        }
    }

    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " {hint}"))
    }
}

impl std::error::Error for Error {}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseBusy, DatabaseLocked, DiskFull};
        match error.sqlite_error_code() {
            Some(DatabaseBusy | DatabaseLocked) => {
                Self::new(Code::Busy, "Another process is holding Ballast's store.")
                    .hint("Try again in a moment.")
            }
            Some(DiskFull) => {
                Self::new(Code::Store, "The disk that holds Ballast's store is full.")
                    .hint("Free some space, then try again.")
            }
            _ => Self::damaged_store(error),
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::invalid(format!("Unexpected JSON: {error}."))
    }
}

/// Names the action and the file in an I/O error: `fs::read(path).at("read", path)?`.
pub trait At<T> {
    fn at(self, action: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, action: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| {
            let code =
                if error.kind() == io::ErrorKind::NotFound { Code::NotFound } else { Code::Io };
            Error::new(code, format!("Cannot {action} {}: {error}.", path.as_ref().display()))
        })
    }
}
