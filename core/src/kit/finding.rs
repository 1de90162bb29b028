//! What a check found, how to mend it, and whether Ballast can do the mending.

use serde::Serialize;
use ts_rs::TS;

use crate::base::Error;

/// In rising order of gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "FindingStatus")]
pub enum Status {
    Ok,
    Warn,
    Fail,
}

/// The command that mends a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Mend {
    Init,
    /// `init --fix-hooks`.
    FixHooks,
    Convert,
    Repair,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "SetupFinding")]
pub struct Finding {
    /// The check. One check can find several things.
    pub name: String,
    pub status: Status,
    pub message: String,
    /// How to mend it, as a sentence. Every finding that is not ok has one.
    pub fix: Option<String>,
    pub mend: Option<Mend>,
}

/// Makes the findings of one check.
#[derive(Clone, Copy)]
pub struct Check(pub &'static str);

impl Check {
    pub fn ok(self, message: impl Into<String>) -> Finding {
        let name = self.0.to_owned();
        Finding { name, status: Status::Ok, message: message.into(), fix: None, mend: None }
    }

    pub fn warn(self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding { status: Status::Warn, fix: Some(fix.into()), ..self.ok(message) }
    }

    pub fn fail(self, message: impl Into<String>, fix: impl Into<String>) -> Finding {
        Finding { status: Status::Fail, ..self.warn(message, fix) }
    }

    /// `fix` serves where the error has no hint.
    pub fn error(self, error: Error, fix: &str) -> Finding {
        self.fail(error.message, error.hint.unwrap_or_else(|| fix.to_owned()))
    }

    /// The problems, or else one finding that says all is well.
    pub fn or_ok(self, problems: Vec<Finding>, message: impl Into<String>) -> Vec<Finding> {
        if problems.is_empty() { vec![self.ok(message)] } else { problems }
    }
}

impl Finding {
    #[must_use]
    pub(super) fn mended_by(self, mend: Mend) -> Self {
        Self { mend: Some(mend), ..self }
    }
}
