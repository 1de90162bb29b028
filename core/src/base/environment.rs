//! The machine as `core` is handed it: folders, the clock, and who is calling.

use std::{env, ffi::OsString, path::PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{At, Clock, Error, Result, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    Lead,
    Agent,
}

#[derive(Clone, Debug)]
pub struct Environment {
    pub home: PathBuf,
    /// The folder of every project's store.
    pub data: PathBuf,
    pub temp: PathBuf,
    /// The `ballast` binary: what `init` installs and what background work runs.
    pub cli: PathBuf,
    /// The `PATH` that this process was given.
    pub search_path: OsString,
    pub actor: Actor,
    pub clock: Clock,
}

impl Environment {
    /// The only place where `core` reads the process's environment.
    pub fn of_process() -> Result<Self> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty());
        let folders = etcetera::base_strategy::choose_native_strategy()
            .map_err(|_| Error::invalid("The home folder is unknown.").hint("Set HOME."))?;
        // On Windows the data folder roams with the user, and the cache folder is the local one.
        let local = if cfg!(windows) { folders.cache_dir() } else { folders.data_dir() };
        let data = match set("BALLAST_HOME") {
            Some(folder) => std::path::absolute(&folder).at("resolve", &folder)?,
            None => local.join("ballast"),
        };
        let clock = match env::var("BALLAST_NOW") {
            Ok(text) => text
                .parse()
                .map(|moment: jiff::Timestamp| Clock::Fixed(Time(moment.as_millisecond())))
                .map_err(|error| Error::invalid(format!("BALLAST_NOW is not a time: {error}.")))?,
            Err(_) => Clock::System,
        };
        let running = env::current_exe().at("find", "the running program")?;
        let cli = if running.file_stem().is_some_and(|stem| stem == "ballast-app") {
            // The two can be installed apart.
            let beside = running.with_file_name(format!("ballast{}", env::consts::EXE_SUFFIX));
            which::which(&beside).or_else(|_| which::which("ballast")).unwrap_or(beside)
        } else {
            running
        };
        let by_agent = set("ANTIGRAVITY_AGENT").or_else(|| set("CLAUDECODE")).is_some();
        Ok(Self {
            home: folders.home_dir().to_owned(),
            data,
            temp: env::temp_dir(),
            cli,
            search_path: set("PATH").unwrap_or_default(),
            actor: if by_agent { Actor::Agent } else { Actor::Lead },
            clock,
        })
    }

    pub fn now(&self) -> Time {
        self.clock.now()
    }

    /// Where `ballast` is installed, since the host's sandbox shows this folder.
    pub fn programs(&self) -> PathBuf {
        self.home.join(".local").join("bin")
    }

    /// Refuses an agent. `action` completes "Only the lead can …".
    pub fn require_lead(&self, action: &str) -> Result<()> {
        match self.actor {
            Actor::Lead => Ok(()),
            Actor::Agent => Err(Error::refused(format!("Only the lead can {action}."))
                .hint("Ask the lead to do it in the Ballast app or in their own terminal.")),
        }
    }

    /// A machine inside `folder`, for tests.
    #[cfg(test)]
    pub(crate) fn scratch(folder: &std::path::Path) -> Self {
        let home = folder.join("home");
        std::fs::create_dir_all(&home).unwrap();
        Self {
            data: home.join(".local/share/ballast"),
            temp: folder.join("tmp"),
            cli: folder.join("ballast"),
            search_path: OsString::new(),
            actor: Actor::Lead,
            clock: Clock::System,
            home,
        }
    }
}
