//! What the lead chooses: the agent, kept in the user's own settings, and the limits of one run.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Code, Environment, Error, Result,
    base::{files, text},
    host::headless,
};

/// In Ballast's data folder: a project must not be able to name the program that is run.
const SETTINGS: &str = "agent.json";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct AgentSettings {
    /// A name to look for on the `PATH`, or a path.
    pub program: String,
    pub model: Option<String>,
    /// Passed to the program after Ballast's own.
    pub arguments: Vec<String>,
    /// How long one agent may work.
    pub timeout_seconds: u32,
}

impl Default for AgentSettings {
    fn default() -> Self {
        let program = headless::PROGRAM.to_owned();
        Self { program, model: None, arguments: Vec::new(), timeout_seconds: 30 * 60 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct RunOptions {
    pub agent: AgentSettings,
    /// Work on this goal's stories instead of the PRD's tasks.
    pub goal: Option<String>,
    pub max_tasks: Option<u32>,
    pub max_seconds: Option<u32>,
    /// Pause after each task.
    pub step: bool,
    /// When all that is left needs the lead, wait for the answer instead of ending.
    pub wait: bool,
    /// This is never saved: the lead says so for each run.
    pub skip_permissions: bool,
}

impl RunOptions {
    pub(super) fn validate(&self) -> Result<()> {
        if [self.max_tasks, self.max_seconds].contains(&Some(0)) {
            return Err(Error::invalid("A limit of zero would let nothing run."));
        }
        self.agent.validate()
    }
}

impl AgentSettings {
    pub fn read(env: &Environment) -> Result<Self> {
        let path = env.data.join(SETTINGS);
        let Some(bytes) = files::read(&path, 1 << 20)? else { return Ok(Self::default()) };
        serde_json::from_str(&text::decode(&bytes)).map_err(|error| {
            Error::invalid(format!("{}: {error}.", path.display()))
                .hint("Mend the file, or delete it to get the defaults.")
        })
    }

    /// For every project of this user.
    pub fn save(&self, env: &Environment) -> Result<()> {
        env.require_lead("choose the agent")?;
        self.validate()?;
        let mut saved = self.clone();
        if self.is_path() {
            saved.program = self.locate(env, None)?.display().to_string();
        }
        files::make_private_folder(&env.data)?;
        files::replace(
            &env.data.join(SETTINGS),
            format!("{:#}\n", serde_json::to_value(saved)?).as_bytes(),
        )
    }

    fn validate(&self) -> Result<()> {
        if self.timeout_seconds == 0 {
            return Err(Error::invalid("An agent needs at least a second."));
        }
        if headless::skips_permissions(&self.arguments) {
            return Err(Error::invalid("The agent's arguments would skip the host's permissions.")
                .hint("Say so for one run, with --skip-permissions or in the Run dialog."));
        }
        Ok(())
    }

    fn is_path(&self) -> bool {
        self.program.contains(std::path::is_separator)
    }

    /// A bare name is never looked for inside `project`, whatever tools have put on the `PATH`.
    pub(super) fn locate(&self, env: &Environment, project: Option<&Path>) -> Result<PathBuf> {
        let inside = |found: &PathBuf| {
            let real = dunce::canonicalize(found);
            project.is_some_and(|root| {
                found.starts_with(root) || real.is_ok_and(|real| real.starts_with(root))
            })
        };
        let found = match self.is_path() {
            true => which::which(&self.program).ok(),
            false => which::which_in_global(&self.program, Some(search_path(env)))
                .ok()
                .and_then(|mut all| all.find(|found| found.is_absolute() && !inside(found))),
        };
        found.ok_or_else(|| {
            Error::new(
                Code::NotFound,
                format!("The agent's program, {}, was not found.", self.program),
            )
            .hint(
                "Install Antigravity's CLI, or name the program with --agent or in the Run dialog.",
            )
        })
    }
}

/// An app started from the desktop often lacks the folder that holds both `agy` and `ballast`.
pub(super) fn search_path(env: &Environment) -> OsString {
    let folders = env::split_paths(&env.search_path).chain([env.programs()]);
    env::join_paths(folders).unwrap_or_else(|_| env.search_path.clone())
}

/// `90s`, `30m` or `1h30m`, as seconds.
pub fn seconds(text: &str) -> Result<u32> {
    let seconds = text.parse::<jiff::SignedDuration>().ok().map(|duration| duration.as_secs());
    seconds.and_then(|seconds| u32::try_from(seconds).ok()).ok_or_else(|| {
        Error::invalid(format!("{text} is not a length of time.")).hint("Write 90s, 30m or 1h30m.")
    })
}

/// The inverse of [`seconds`].
pub(super) fn in_words(seconds: u32) -> String {
    format!("{:#}", jiff::SignedDuration::from_secs(seconds.into()))
}
