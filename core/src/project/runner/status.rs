//! What a runner shows of itself, and the orders that it takes. Both go through the store.

use std::{
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::RunOptions;
use crate::{
    Code, Error, Result, Time,
    base::files::Lock,
    project::{Books, Project, TaskName},
    store::Key,
};

pub(super) const STATUS: Key<RunnerStatus> = Key::new("runner");
pub(super) const ORDER: Key<Order> = Key::new("runner_order");
const LOCK: &str = "runner.lock";

/// Whoever asks whether a runner is alive holds its lock for a moment.
const CONTENTION: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "RunOrder")]
pub enum Order {
    /// Once the agent at work has ended.
    Pause,
    Resume,
    /// At once. It costs no attempt, and the agent's changes stay.
    Stop,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunStage {
    /// No runner is alive.
    #[default]
    Idle,
    Working,
    Paused,
    /// All that is left needs the lead.
    Waiting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunEnd {
    /// Nothing is left to do, and every check passed again.
    Completed,
    /// What is left needs the lead.
    Blocked,
    TaskLimit,
    TimeLimit,
    Stopped,
    /// No agent ran the checks again at the end.
    Unverified,
    Failed,
    /// Its process died.
    Interrupted,
}

/// What came of one agent, by the records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum RunOutcome {
    Passed,
    Failed,
    Blocked,
    /// The task has no check, or a flag holds it.
    AwaitsLead,
    /// It was cut short or could not work, and used no attempt.
    Void,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct AgentRun {
    /// `None` for the agent that runs every check again.
    pub task: Option<TaskName>,
    pub attempt: u32,
    pub began: Time,
    pub ended: Option<Time>,
    pub conversation: Option<String>,
    /// `None` while it works.
    pub outcome: Option<RunOutcome>,
    /// The outcome as sentences.
    pub account: String,
}

/// The run that is under way, or else the last one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct RunnerStatus {
    pub stage: RunStage,
    /// What it has been told and has yet to do.
    pub order: Option<Order>,
    pub end: Option<RunEnd>,
    /// It did all that it was asked to.
    pub succeeded: bool,
    /// What it is doing, or how it ended, as sentences.
    pub summary: String,
    pub options: RunOptions,
    /// `None` when there has been no run.
    pub began: Option<Time>,
    pub ended: Option<Time>,
    /// The latest, oldest first.
    pub runs: Vec<AgentRun>,
    /// The latest agent's last steps, oldest first.
    pub steps: Vec<String>,
}

impl Books<'_> {
    /// Once a runner has died, its task's failed checks use attempts again.
    pub(in crate::project) fn outlive_runner(&mut self) -> Result<()> {
        if self.situation.state.launched.is_some() && !self.project.runner_is_alive()? {
            self.state().launched = None;
        }
        Ok(())
    }
}

impl Project {
    pub fn runner(&self) -> Result<RunnerStatus> {
        // Asked first: a runner saves its end before it lets go.
        let alive = self.runner_is_alive()?;
        let mut status = self.store.get(&STATUS)?.unwrap_or_default();
        if alive {
            status.order = self.store.get(&ORDER)?;
        } else if status.stage != RunStage::Idle {
            status.stage = RunStage::Idle;
            status.end = Some(RunEnd::Interrupted);
            status.summary = "The runner was cut off. A new run goes on where it was.".to_owned();
            for run in status.runs.iter_mut().filter(|run| run.outcome.is_none()) {
                run.outcome = Some(RunOutcome::Void);
                run.account = "It was cut off with the runner.".to_owned();
            }
        }
        Ok(status)
    }

    /// Whom the lead's approval of a path is for. The runner's agents of one task are one worker,
    /// since each has ended by the time that the lead answers it.
    pub(in crate::project) fn worker(&self, conversation: &str) -> String {
        let runs = self.runner().map(|status| status.runs).unwrap_or_default();
        let own = runs.into_iter().rfind(|run| match &run.conversation {
            Some(known) => known == conversation,
            None => run.outcome.is_none(),
        });
        let task = own.and_then(|run| run.task);
        task.map_or_else(|| conversation.to_owned(), |task| format!("task {}", task.id))
    }

    /// Reaches the runner in whichever process it is.
    pub fn order_runner(&self, order: Order) -> Result<RunnerStatus> {
        self.env().require_lead("give the runner orders")?;
        if !self.runner_is_alive()? {
            return Err(Error::refused("No runner is at work in this project."));
        }
        self.store.write(|| match self.store.get(&ORDER)? {
            Some(Order::Stop) => Ok(()),
            _ => self.store.set(&ORDER, &order),
        })?;
        self.runner()
    }

    pub(in crate::project) fn runner_is_alive(&self) -> Result<bool> {
        Lock::is_held(&self.store.folder().join(LOCK))
    }

    pub(super) fn runner_lock(&self) -> Result<Lock> {
        let asked = Instant::now();
        loop {
            if let Some(lock) = Lock::attempt(&self.store.folder().join(LOCK))? {
                return Ok(lock);
            } else if asked.elapsed() > CONTENTION {
                return Err(Error::new(
                    Code::Refused,
                    "A runner is already at work in this project.",
                )
                .hint("`ballast run status` shows it, and `ballast run stop` ends it."));
            }
            thread::sleep(CONTENTION / 50);
        }
    }
}
