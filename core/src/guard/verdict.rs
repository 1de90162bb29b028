//! What the guard answers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    base::{secrets, text},
    shell::{Command, UNKNOWN},
};

/// In order of strictness.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "GuardDecision")]
pub enum Decision {
    #[default]
    Pass,
    /// Only with the lead's approval.
    Ask,
    Deny,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[ts(rename = "GuardVerdict")]
pub struct Verdict {
    #[serde(rename = "verdict")]
    pub decision: Decision,
    /// What would be harmed, then the safer way. Empty for a pass.
    pub reason: String,
    /// What would be harmed, alone.
    #[serde(skip)]
    pub harm: String,
    /// The protected paths that would be written.
    pub paths: Vec<String>,
    /// Nothing but those paths stands in the way.
    #[serde(skip)]
    pub only_paths: bool,
}

/// What one rule has against a command or a write.
#[derive(Clone, Debug)]
pub(super) struct Finding {
    pub decision: Decision,
    /// A sentence without its full stop. It starts with "it" until it is tied to a command.
    harm: String,
    safer: String,
    pub protected: Option<String>,
    /// It rests on something unknown.
    pub guessed: bool,
}

impl Finding {
    pub fn new(decision: Decision, harm: impl Into<String>, safer: impl Into<String>) -> Self {
        Self { decision, harm: harm.into(), safer: safer.into(), protected: None, guessed: false }
    }

    pub fn ask(harm: impl Into<String>, safer: impl Into<String>) -> Self {
        Self::new(Decision::Ask, harm, safer)
    }

    pub fn deny(harm: impl Into<String>, safer: impl Into<String>) -> Self {
        Self::new(Decision::Deny, harm, safer)
    }

    pub fn too_deep() -> Self {
        Self::ask("A path is too many folders deep to judge", "Use a shorter path.")
    }

    /// Names the command that "it" is, or that starts the one already named.
    pub fn by(self, command: &Command) -> Self {
        let source = text::line(&secrets::mask(&command.source), 100);
        let harm = match self.harm.strip_prefix("it ") {
            Some(rest) => format!("`{source}` {rest}"),
            None if self.harm.starts_with('`') => {
                format!("`{source}` is judged by what it runs: {}", self.harm)
            }
            None => self.harm,
        };
        Self { harm, ..self }
    }
}

impl Verdict {
    pub(super) fn of(mut findings: Vec<Finding>) -> Self {
        let Some(decision) = findings.iter().map(|finding| finding.decision).max() else {
            return Self::default();
        };
        findings.retain(|finding| finding.decision == decision);
        let only_paths = findings.iter().all(|finding| finding.protected.is_some());
        let mut paths: Vec<_> =
            findings.iter().filter_map(|finding| finding.protected.clone()).collect();
        paths.sort();
        paths.dedup();
        findings.dedup_by(|a, b| a.harm == b.harm);
        let mut harms: Vec<_> = findings
            .iter()
            .take(3)
            .map(|finding| text::head(&finding.harm, 500).into_owned())
            .collect();
        if findings.len() > harms.len() {
            harms.push(format!("There are {} more like these", findings.len() - harms.len()));
        }
        let harm = text::printable(&(harms.join(". ") + ".").replace(UNKNOWN, "…")).into_owned();
        Self { decision, reason: format!("{harm} {}", findings[0].safer), harm, paths, only_paths }
    }
}
