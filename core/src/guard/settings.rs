//! The config's `guard` section.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Decision, Finding, pattern};
use crate::{
    base::{Error, Result},
    shell::{self, Command},
};

/// Protected in every project: the hook wiring and Ballast's config.
const WIRING: &str = ".p0g/config.json .agents/hooks.json .agents/bin/ballast-hook.cmd \
    .agent/hooks.json _agents/hooks.json _agent/hooks.json .claude/settings.json .claude/settings.local.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "GuardSettings")]
pub struct Settings {
    /// Globs of paths that need an impact note before they are written.
    pub high_risk: Vec<String>,
    /// Globs of paths that need the lead's approval, besides the hook wiring and the config.
    /// A later `!glob` takes paths out again.
    pub protected: Vec<String>,
    /// Source files cannot be written until the plan is ready for execution.
    pub plan_first: bool,
    /// The lead's own rules for commands.
    pub rules: Vec<Rule>,
    /// Commands that need no approval. Each word may hold `*`, and a last `**` is any further words.
    pub allow: Vec<String>,
    /// Whole command lines that need no approval, letter for letter. "Always allow" adds to it.
    pub always_allow: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "GuardRule")]
pub struct Rule {
    /// A program, then the subcommands and options that it must have: `fly deploy --prod`.
    pub command: String,
    pub verdict: Decision,
    #[serde(default)]
    pub reason: String,
}

/// Why a path cannot simply be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Gated {
    Protected,
    HighRisk,
}

impl Settings {
    /// Refuses a glob or a rule that would silently match nothing.
    pub fn validate(&self) -> Result<()> {
        for (key, globs) in [("high_risk", &self.high_risk), ("protected", &self.protected)] {
            for glob in globs {
                fast_glob::validate(glob)
                    .map_err(|error| Error::invalid(format!("guard.{key}: `{glob}`: {error}.")))?;
            }
        }
        for rule in &self.rules {
            if rule.command.trim().is_empty() {
                return Err(Error::invalid("guard.rules: a rule has no command."));
            }
            if rule.verdict == Decision::Pass {
                let message =
                    format!("guard.rules: the verdict for `{}` must be ask or deny.", rule.command);
                return Err(Error::invalid(message).hint("Exceptions go in guard.allow."));
            }
        }
        Ok(())
    }

    /// Whether `path`, from the project's root, is gated in this way.
    pub fn gates(&self, gated: Gated, path: &str) -> bool {
        let last =
            self.globs(gated).filter(|glob| covers(glob.trim_start_matches('!'), path)).last();
        last.is_some_and(|glob| !glob.starts_with('!'))
    }

    pub(super) fn globs(&self, gated: Gated) -> impl Iterator<Item = &str> {
        let (built_in, own) = match gated {
            Gated::Protected => (WIRING, &self.protected),
            Gated::HighRisk => ("", &self.high_risk),
        };
        built_in.split_ascii_whitespace().chain(own.iter().map(String::as_str))
    }
}

/// Whether `path` is the config or a file through which a host calls Ballast.
pub fn is_wiring(path: &str) -> bool {
    shell::among(WIRING, path)
}

/// A command as [`Settings::always_allow`] has it: `rm -r *` is another command in another folder.
pub fn exact_line(command: &str, folder: &str) -> String {
    match folder {
        "" => command.trim().to_owned(),
        _ => format!("cd {} && {}", shell::quote(folder), command.trim()),
    }
}

/// Whether `glob` names `path` or a folder above it. As in `.gitignore`, a glob with no folder in
/// it matches at any depth.
pub fn covers(glob: &str, path: &str) -> bool {
    let fold = |text: &str| {
        if cfg!(any(windows, target_os = "macos")) { text.to_lowercase() } else { text.into() }
    };
    let (glob, path) = (fold(glob.trim_end_matches('/')), fold(path));
    let depth = if glob.contains('/') { "" } else { "**/" };
    let glob = glob.trim_start_matches("./").trim_start_matches('/');
    let pattern = format!("{depth}{glob}");
    let mut ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    // Brackets are a class in a glob, and also a folder's name in `app/[id]/page.tsx`.
    ends.any(|end| path[..end] == *glob || fast_glob::glob_match(&pattern, &path[..end]))
}

impl Rule {
    pub(super) fn judge(&self, command: &Command) -> Option<Finding> {
        let written = self.command.trim().to_lowercase();
        let (program, terms) = written.split_once(' ').unwrap_or((&written, ""));
        let program = shell::program_name(program);
        let wrapped = command.via.contains(&program) && terms.is_empty();
        (wrapped || (pattern::word(&program, &command.program) && pattern::matches(terms, command)))
            .then(|| {
                let harm = format!("it falls under the lead's rule for `{}`", self.command);
                let reason = if self.reason.is_empty() {
                    "Find another way, or ask the lead."
                } else {
                    &self.reason
                };
                Finding::new(self.verdict, harm, reason)
            })
    }
}
