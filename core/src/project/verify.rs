//! `verify`: running checks and recording what they showed.

use std::{collections::HashMap, time::Duration};

use serde::Serialize;
use ts_rs::TS;

use super::{Config, Deed, Project, Situation, TaskStatus, Workspace, work::require_clear};
use crate::{
    Actor, Error, Result,
    base::{Progress, text},
    plan::TaskId,
    proof::{CheckId, Obstacle, Proof, Purpose, Run, run_check},
    store::Key,
};

/// The checks that the lead has seen in the app and let it run.
const SHOWN_CHECKS: Key<Vec<CheckId>> = Key::new("shown_checks");

#[derive(Debug, Serialize, TS)]
pub struct Verified {
    /// The check passed, and nothing holds the task.
    pub passed: bool,
    pub task: TaskStatus,
    /// None for a task with no check, which now waits for the lead.
    pub run: Option<Run>,
    pub max_attempts: u32,
    pub blocked: Option<String>,
    /// The store was out of reach, so the receipt waits in the outbox.
    pub queued: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct VerifiedAll {
    /// No check failed.
    pub passed: bool,
    pub tasks: Vec<TaskStatus>,
    /// One for each distinct command.
    pub runs: Vec<Run>,
    /// The tasks whose check failed.
    pub failed: Vec<TaskId>,
    /// Passed tasks that have no check to run.
    pub unchecked: Vec<TaskId>,
    pub queued: bool,
}

/// Each distinct command, with the tasks that it judges.
type Batch = Vec<(String, Vec<TaskId>)>;

impl Workspace {
    /// Runs a task's check, and passes or fails the task.
    pub fn verify(&self, id: &str, progress: &Progress) -> Result<Verified> {
        self.verify_in(&self.initialized_situation()?, id, Purpose::Attempt, progress)
    }

    /// Runs the check of every passed or regressed task again, each distinct command once.
    pub fn verify_all(&self, progress: &Progress) -> Result<VerifiedAll> {
        self.verify_all_in(self.initialized_situation()?, progress)
    }

    fn verify_in(
        &self,
        before: &Situation,
        id: &str,
        purpose: Purpose,
        progress: &Progress,
    ) -> Result<Verified> {
        before.require_verifiable(id)?;
        let standings = before.standings_for(id, None);
        let standing = standings.require(id)?;
        let by_agent = self.env.actor == Actor::Agent;
        require_clear(&standings, standing, |obstacle| {
            by_agent && matches!(obstacle, Obstacle::Blocked(_) | Obstacle::Skipped)
        })?;
        let task = standing.task.id.clone();
        let run = standing
            .check
            .map(|check| self.run(before.config(), check, purpose, progress))
            .transpose()?;
        let (tree, deed) = match run.clone() {
            Some(run) => (run.tree_after, Deed::Checked { tasks: vec![task.clone()], run }),
            None if standing.done || purpose == Purpose::Recheck => {
                return Err(Error::refused(format!("Task {task} has no check to run."))
                    .hint(format!("Give it one with `ballast task set {task} --check COMMAND`.")));
            }
            None => (
                self.fingerprint(before.config())?.digest(),
                Deed::Submitted { task: task.clone() },
            ),
        };
        let done = self.enact(Some(tree), |_| Ok(deed))?;
        let standings = done.situation.standings_for(id, Some(tree));
        let standing = standings.require(&task)?;
        Ok(Verified {
            passed: standing.done && run.as_ref().is_some_and(Run::passed),
            task: TaskStatus::of(&standings, standing),
            run,
            max_attempts: done.situation.config().max_attempts,
            blocked: standing.blocked_reason(),
            queued: done.queued,
        })
    }

    fn verify_all_in(&self, mut situation: Situation, progress: &Progress) -> Result<VerifiedAll> {
        let (batch, unchecked) = batch(&situation);
        let (mut runs, mut failed, mut queued) = (Vec::new(), Vec::new(), false);
        for (index, (check, tasks)) in batch.iter().enumerate() {
            progress.count(&text::line(check, 60), index, batch.len());
            let run = self.run(situation.config(), check, Purpose::Recheck, progress)?;
            let done = self.enact(Some(run.tree_after), |_| {
                Ok(Deed::Checked { tasks: tasks.clone(), run: run.clone() })
            })?;
            (situation, queued) = (done.situation, done.queued);
            failed.extend(tasks.iter().filter(|_| !run.passed()).cloned());
            runs.push(run);
        }
        let standings = situation.standings_on(runs.last().map(|run| run.tree_after));
        let checked =
            batch.iter().flat_map(|(_, tasks)| tasks).filter_map(|task| standings.get(task));
        let tasks = checked.map(|standing| TaskStatus::of(&standings, standing)).collect();
        Ok(VerifiedAll { passed: failed.is_empty(), tasks, runs, failed, unchecked, queued })
    }

    pub(super) fn run(
        &self,
        config: &Config,
        check: &str,
        purpose: Purpose,
        progress: &Progress,
    ) -> Result<Run> {
        let limit = Duration::from_secs(config.check_timeout_seconds.into());
        run_check(
            &self.env,
            &self.root,
            check,
            purpose,
            limit,
            || self.fingerprint(config),
            progress,
        )
    }
}

/// What `verify --all` runs, and the tasks that it would cover but that have no check.
fn batch(situation: &Situation) -> (Batch, Vec<TaskId>) {
    let (mut batch, mut unchecked, mut places) = (Batch::new(), Vec::new(), HashMap::new());
    for standing in situation
        .standings()
        .tasks
        .iter()
        .filter(|standing| standing.proof != Proof::None && !standing.task.skipped)
    {
        let id = standing.task.id.clone();
        let Some(check) = standing.check else {
            unchecked.push(id);
            continue;
        };
        let place = *places.entry(check).or_insert(batch.len());
        if place == batch.len() {
            batch.push((check.to_owned(), Vec::new()));
        }
        batch[place].1.push(id);
    }
    (batch, unchecked)
}

impl Situation {
    /// The tasks that `verify --all` covers, a group for each distinct command.
    pub(super) fn tasks_by_check(&self) -> impl Iterator<Item = Vec<TaskId>> {
        batch(self).0.into_iter().map(|(_, tasks)| tasks)
    }

    /// The commands that verifying `task`, or else all tasks, would run.
    pub fn checks(&self, task: Option<&str>) -> Result<Vec<String>> {
        Ok(match task {
            Some(task) => self
                .standings_for(task, None)
                .require(task)?
                .check
                .map(str::to_owned)
                .into_iter()
                .collect(),
            None => batch(self).0.into_iter().map(|(check, _)| check).collect(),
        })
    }
}

/// The app runs checks outside any sandbox, so it shows the lead each command before its first run.
impl Project {
    /// The commands to show before running the check of `task`, or else all checks.
    pub fn unseen_checks(&self, task: Option<&str>) -> Result<Vec<String>> {
        self.unseen(&self.situation()?, task)
    }

    /// Runs a task's check without using an attempt. `shown` is what the lead has just agreed to.
    pub fn recheck(&self, task: &str, shown: &[String], progress: &Progress) -> Result<Verified> {
        self.workspace.verify_in(&self.agreed(Some(task), shown)?, task, Purpose::Recheck, progress)
    }

    pub fn recheck_all(&self, shown: &[String], progress: &Progress) -> Result<VerifiedAll> {
        self.workspace.verify_all_in(self.agreed(None, shown)?, progress)
    }

    fn unseen(&self, situation: &Situation, task: Option<&str>) -> Result<Vec<String>> {
        let known: std::collections::HashSet<CheckId> =
            self.store.get(&SHOWN_CHECKS)?.into_iter().flatten().collect();
        Ok(situation
            .checks(task)?
            .into_iter()
            .filter(|check| !known.contains(&CheckId::of(check)))
            .collect())
    }

    fn agreed(&self, task: Option<&str>, shown: &[String]) -> Result<Situation> {
        self.env().require_lead("run a check from the app")?;
        self.store.write(|| {
            let mut known = self.store.get(&SHOWN_CHECKS)?.unwrap_or_default();
            known.extend(shown.iter().map(|check| CheckId::of(check)));
            self.store.set(&SHOWN_CHECKS, &known)
        })?;
        let situation = self.workspace.initialized_situation()?;
        match self.unseen(&situation, task)?.first() {
            Some(check) => {
                Err(Error::refused(format!("You have not seen this command yet: {check}"))
                    .hint("Try again to see it first."))
            }
            None => Ok(situation),
        }
    }
}
