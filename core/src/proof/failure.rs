//! Why a check failed, as far as its exit code and output tell.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CheckFailure")]
pub enum Failure {
    SyntaxError,
    MissingFile,
    TestFailure,
    PermissionDenied,
    /// The check itself was not allowed to start. Retrying cannot mend that.
    NotPermitted,
    TimedOut,
}

/// The first kind with a phrase in the lower-cased output wins.
const PHRASES: &[(Failure, &[&str])] = &[
    (
        Failure::SyntaxError,
        &[
            "syntaxerror",
            "syntax error",
            "indentationerror",
            "parse error",
            "unexpected token",
            "unclosed delimiter",
            "error: expected",
            "error ts1",
        ],
    ),
    (
        Failure::PermissionDenied,
        &[
            "permission denied",
            "eacces",
            "operation not permitted",
            "read-only file system",
            "access is denied",
        ],
    ),
    (
        Failure::MissingFile,
        &[
            "no such file",
            "enoent",
            "cannot find module",
            "no module named",
            "command not found",
            "file not found",
            "cannot open",
            "can't open",
            "missing script",
        ],
    ),
];

impl Failure {
    /// `None` for a pass. `only_looks` is true for a check that only tests for files and words.
    pub fn of(ending: Ending, output: &str, only_looks: bool) -> Option<Self> {
        let lower = output.to_lowercase();
        let told =
            PHRASES.iter().find(|(_, phrases)| phrases.iter().any(|phrase| lower.contains(phrase)));
        match (ending, told) {
            (Ending::Exited(0), _) => None,
            (Ending::TimedOut | Ending::Cancelled, _) => Some(Self::TimedOut),
            (Ending::Exited(126), _) => Some(Self::NotPermitted),
            (Ending::Exited(127), _) => Some(Self::MissingFile),
            (_, Some((failure, _))) => Some(*failure),
            _ if only_looks => Some(Self::MissingFile),
            _ => Some(Self::TestFailure),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SyntaxError => "syntax error",
            Self::MissingFile => "missing file",
            Self::TestFailure => "test failure",
            Self::PermissionDenied => "permission denied",
            Self::NotPermitted => "permission denied: the check could not start",
            Self::TimedOut => "timed out",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_are_classified_by_code_and_then_by_output() {
        let cases = [
            (0, "Permission denied", None),
            (1, "2 failed, 3 passed", Some(Failure::TestFailure)),
            (1, "SyntaxError: invalid syntax", Some(Failure::SyntaxError)),
            (2, "sh: 0: cannot open tests/a.sh: No such file", Some(Failure::MissingFile)),
            (127, "", Some(Failure::MissingFile)),
            (1, "Error: EACCES, open '/etc/x'", Some(Failure::PermissionDenied)),
            (126, "./t.sh: Permission denied", Some(Failure::NotPermitted)),
        ];
        for (code, output, wanted) in cases {
            assert_eq!(Failure::of(Ending::Exited(code), output, false), wanted, "{output}");
        }
    }
}
