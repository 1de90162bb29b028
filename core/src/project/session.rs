//! The boot context, and `session start`, `status` and `end` for a host whose hooks do not fire.

use serde::Serialize;

use super::{Hooks, Situation, Summary, TaskName, Workspace};
use crate::{
    Result,
    base::{files, text},
    proof::Phase,
    snapshot::git,
    turn::{self, Boot, BootTask},
};

const CHANGELOGS: [&str; 2] = ["CHANGELOG.md", "docs/CHANGELOG.md"];
const LARGEST_CHANGELOG: u64 = 4 << 20;
const LESSONS: usize = 3;

#[derive(Debug, Serialize)]
pub struct Session {
    /// What a new conversation is told.
    pub context: String,
    pub phase: Phase,
    /// The task that was started and is not finished.
    pub task: Option<TaskName>,
    /// The important files that changed with no task or note.
    pub drift: Vec<String>,
    pub unreleased: Vec<String>,
    pub hooks: Hooks,
}

impl Workspace {
    /// When an agent asks, the answers in the context count as delivered.
    pub fn start_session(&self) -> Result<Session> {
        let situation = self.initialized_situation()?;
        self.watch_without_hooks(situation.config())?;
        let notices = situation.state.notices_for_anyone();
        let answers = notices.iter().map(|notice| notice.text.clone()).collect();
        let (session, told) = self.session(&situation, answers)?;
        self.heard(&notices[..told])?;
        Ok(session)
    }

    /// Changes nothing.
    pub fn session_status(&self) -> Result<Session> {
        Ok(self.session(&self.initialized_situation()?, Vec::new())?.0)
    }

    fn session(&self, situation: &Situation, answers: Vec<String>) -> Result<(Session, usize)> {
        let summary = Summary::of(self, situation, &situation.standings());
        let boot = self.boot(&summary, answers)?;
        let (context, told) = boot.text();
        let Summary { phase, current: task, hooks, .. } = summary;
        let Boot { unrecorded: drift, unreleased, .. } = boot;
        Ok((Session { context, phase, task, drift, unreleased, hooks }, told))
    }

    pub(super) fn boot(&self, summary: &Summary, answers: Vec<String>) -> Result<Boot> {
        let task = summary.current.as_ref().or(summary.next.as_ref()).map(|task| BootTask {
            id: task.id.to_string(),
            title: task.title.clone(),
            started: summary.current.is_some(),
        });
        let changelog = (CHANGELOGS.iter())
            .find_map(|name| files::read(&self.root.join(name), LARGEST_CHANGELOG).ok()?);
        Ok(Boot {
            name: summary.name.clone(),
            phase: summary.phase.to_string(),
            progress: (summary.done, summary.total),
            task,
            goals: summary.goals.clone(),
            answers,
            lessons: self.lessons(LESSONS),
            branch: git::head(&self.root).branch,
            unreleased: turn::unreleased(&text::decode(&changelog.unwrap_or_default())),
            unrecorded: self.drift_under(&summary.config, summary.current.is_some())?,
        })
    }
}
