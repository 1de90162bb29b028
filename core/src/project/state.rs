//! What the store knows that the agent's commands need. `state.db` holds it, and `state.json` is a
//! copy for commands that cannot reach the store.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Config, Deed, Impacts, Receipt, Token, plans::Wreck};
use crate::{
    base::files,
    plan::{Edit, Goalposts, TaskId},
    proof::Record,
    store::Notice,
};

pub const STATE: &str = ".p0g/state.json";
const LARGEST_STATE: u64 = 256 << 20;

/// Whether the host's hooks fire, which is all that protects the project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "HookHealth")]
pub enum Hooks {
    /// No agent has worked here yet.
    #[default]
    NotYet,
    Firing,
    /// An agent left receipts, and no hook fired around them.
    Silent,
}

impl Hooks {
    /// Longer than any command of Ballast's should take after the hook that comes before it.
    pub(super) const SILENCE: Duration = Duration::from_secs(60 * 60);
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// Stays first: see [`Token`].
    pub token: Token,
    /// A `state.json` that names another folder came with a copy or a clone, and counts for nothing.
    pub root: PathBuf,
    /// The config in force.
    pub config: Config,
    /// The config as an agent changed it, until the lead answers.
    pub proposed_config: Option<Config>,
    /// The accepted version of what an agent changed in the plan, until the lead answers.
    pub goalposts: Goalposts,
    /// The lead's edits that a stale writer undid.
    pub undone: Vec<Edit>,
    pub wreck: Option<Wreck>,
    pub records: BTreeMap<TaskId, Record>,
    /// The task that was started last, until it is passed or blocked.
    pub current: Option<TaskId>,
    /// The task that the runner's agent is at work on.
    pub launched: Option<TaskId>,
    /// Whether any task has been started or verified.
    pub executing: bool,
    pub hooks: Hooks,
    pub impacts: Impacts,
    /// What is wrong with the plan or the config, as the store last saw them.
    pub warnings: Vec<String>,
    pub notices: Vec<Notice>,
    /// The receipts taken in last, whose files may still be there.
    pub taken: Vec<Token>,
}

impl State {
    pub(super) fn in_workspace(root: &Path) -> Option<Self> {
        let state: Self =
            serde_json::from_slice(&files::read(&root.join(STATE), LARGEST_STATE).ok()??).ok()?;
        (state.root == root).then_some(state)
    }

    pub(super) fn notices_for_anyone(&self) -> Vec<&Notice> {
        self.notices.iter().filter(|notice| notice.conversation.is_none()).collect()
    }

    pub fn record(&mut self, task: &TaskId) -> &mut Record {
        self.records.entry(task.clone()).or_default()
    }

    /// The one account of what a receipt means, for the store and for commands that cannot reach it.
    pub(super) fn apply(&mut self, receipt: &Receipt) {
        let most_attempts = self.config.max_attempts;
        match &receipt.deed {
            Deed::Started { task, baseline } => {
                // The runner's start ran no check, so this one may still be the first.
                let launched = self.launched.as_ref() == Some(task);
                let record = self.record(task);
                record.started &= !launched;
                record.start(baseline.as_ref());
                self.current = Some(task.clone());
                self.executing = true;
            }
            Deed::Launched { task } => {
                self.record(task).start(None);
                (self.current, self.launched) = (Some(task.clone()), Some(task.clone()));
                self.executing = true;
            }
            Deed::Returned { task, setback } => {
                self.record(task).end_attempt(setback.as_deref(), most_attempts);
                self.launched = None;
                self.put_down(task);
            }
            Deed::Checked { tasks, run } => {
                for task in tasks {
                    let launched = self.launched.as_ref() == Some(task);
                    let record = self.record(task);
                    match launched {
                        true => record.judge_within_attempt(run),
                        false => record.judge(run, most_attempts),
                    }
                    if run.passed() || record.blocked.is_some() {
                        self.put_down(task);
                    }
                }
                self.executing = true;
            }
            Deed::Submitted { task } => {
                let record = self.record(task);
                record.submitted = true;
                record.started = false;
                self.put_down(task);
                self.executing = true;
            }
            Deed::Attested { task, evidence } => {
                self.record(task).attest(evidence.clone());
                self.put_down(task);
            }
            Deed::Aimed { .. } => {}
            Deed::Edited { moved } => self.goalposts.extend(moved),
            Deed::Blocked { task, reason } => {
                self.record(task).block(reason.clone());
                self.put_down(task);
            }
            Deed::Analysed { paths, .. } => self.impacts.add(paths, receipt.at),
            Deed::Heard { notices } => self.notices.retain(|notice| !notices.contains(&notice.id)),
            Deed::Noted { .. } | Deed::Backup { .. } | Deed::Rollback { .. } => {}
        }
    }

    /// The task is no longer the one being worked on.
    pub fn put_down(&mut self, task: &TaskId) {
        self.current.take_if(|current| current == task);
    }
}
