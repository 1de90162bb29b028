//! Where each task stands: the plan's claims joined with Ballast's records.

use std::{collections::BTreeMap, sync::LazyLock};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{CheckId, Flag, Record, record::Latest};
use crate::{
    Result,
    plan::{Card, Graph, Plan, Task, TaskId, show_cycle},
    snapshot::Digest,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    Pending,
    InProgress,
    Failed,
    Blocked,
    Passed,
    Skipped,
}

impl TaskState {
    pub fn words(self) -> &'static str {
        ["pending", "in progress", "failed", "blocked", "passed", "skipped"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Proof {
    None,
    /// The file says passed, and no valid run backs it.
    Claimed,
    /// The accepted check passed on the tree as it is now.
    Proven,
    /// It passed, and the tree has changed since.
    Earlier,
    /// It passed once, and its latest run failed.
    Regressed,
    SignedOff,
}

impl Proof {
    pub fn words(self) -> &'static str {
        ["no proof", "claimed", "proven", "proven earlier", "regressed", "signed off"]
            [self as usize]
    }
}

/// All that a plan is judged by.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub records: &'a BTreeMap<TaskId, Record>,
    /// The config's project-wide check.
    pub default_check: Option<&'a str>,
    /// Before `init`, every claim is one that Ballast would adopt.
    pub adopts_claims: bool,
    /// Without the tree's digest a pass shows as `earlier`. What is done is the same either way.
    pub tree: Option<Digest>,
}

pub struct Standing<'a> {
    pub task: &'a Task,
    pub record: &'a Record,
    /// The check in force.
    pub check: Option<&'a str>,
    pub state: TaskState,
    pub proof: Proof,
    pub done: bool,
    /// The words that it was closed on, for a goal's story that has no check.
    pub attested: Option<&'a str>,
    /// The dependency cycle that blocks it.
    pub cycle: Option<String>,
    /// The latest run, if it was of the check in force.
    latest: Option<&'a Latest>,
}

static NO_RECORD: LazyLock<Record> = LazyLock::new(Record::default);

impl<'a> Standing<'a> {
    fn of(task: &'a Task, plan: &'a Plan, judge: &Judge<'a>) -> Self {
        let record = judge.records.get(&task.id).unwrap_or(&NO_RECORD);
        let check = task.check.as_deref().or(plan.check.as_deref()).or(judge.default_check);
        let latest = record
            .latest
            .as_ref()
            .filter(|latest| check.is_some_and(|check| *latest.check() == CheckId::of(check)));
        let held = record.flags.iter().any(|flag| flag.holds);
        let proof = match latest {
            _ if task.passed && record.signed_off => Proof::SignedOff,
            Some(Latest::Failed { regressed: true, .. }) => Proof::Regressed,
            Some(Latest::Passed { tree, .. }) if task.passed && !held => {
                if tree.is_some() && *tree == judge.tree { Proof::Proven } else { Proof::Earlier }
            }
            _ if task.passed => Proof::Claimed,
            _ => Proof::None,
        };
        let closing = plan.tasks.last().is_some_and(|last| std::ptr::eq(last, task));
        let attested =
            record.attested.as_deref().filter(|_| check.is_none() && !closing && task.passed);
        let done = match proof {
            Proof::Proven | Proof::Earlier | Proof::SignedOff => true,
            Proof::Claimed => record.adopted || attested.is_some() || judge.adopts_claims,
            Proof::None | Proof::Regressed => false,
        };
        let state = if done {
            TaskState::Passed
        } else if task.skipped {
            TaskState::Skipped
        } else if task.blocked || record.blocked.is_some() {
            TaskState::Blocked
        } else if proof == Proof::Claimed {
            TaskState::Passed
        } else if record.started {
            TaskState::InProgress
        } else if task.failed || matches!(latest, Some(Latest::Failed { .. })) {
            TaskState::Failed
        } else if task.in_progress || record.submitted {
            TaskState::InProgress
        } else {
            TaskState::Pending
        };
        Self { task, record, check, state, proof, done, attested, cycle: None, latest }
    }

    pub fn flags(&self) -> Vec<Flag> {
        let mut flags = self.record.flags.clone();
        if self.latest.is_none() {
            flags.retain(|flag| !flag.code.is_about_check());
            flags.extend(self.check.and_then(Flag::of_check));
        }
        flags
    }

    /// The flags that keep it at `claimed` although its check passed.
    pub fn holding_flags(&self) -> impl Iterator<Item = &'a Flag> {
        let waits = self.proof == Proof::Claimed
            && !self.done
            && matches!(self.latest, Some(Latest::Passed { .. }));
        self.record.flags.iter().filter(move |flag| waits && flag.holds)
    }

    /// It is said to be finished, and has no check that could show it.
    pub fn lacks_check(&self) -> bool {
        self.check.is_none()
            && !self.done
            && !self.task.skipped
            && (self.task.passed || self.record.submitted)
    }

    /// The lead has been asked to sign it off.
    pub fn awaits_signoff(&self) -> bool {
        self.lacks_check() || self.holding_flags().next().is_some()
    }

    pub fn blocked_reason(&self) -> Option<String> {
        let given = self.record.blocked.as_ref().or(self.task.blocker_reason.as_ref());
        (self.state == TaskState::Blocked).then(|| match (&self.cycle, given) {
            (Some(cycle), _) => format!("It is in a dependency cycle: {cycle}."),
            (None, Some(reason)) => reason.clone(),
            (None, None) => "The plan marks it blocked, and gives no reason.".to_owned(),
        })
    }
}

pub struct Standings<'a> {
    pub plan: &'a Plan,
    /// In the plan's order.
    pub tasks: Vec<Standing<'a>>,
    /// For each feature: it has tasks, and none of them is left to do.
    pub features_done: Vec<bool>,
}

impl<'a> Standings<'a> {
    pub fn of(plan: &'a Plan, judge: &Judge<'a>) -> Self {
        let mut tasks: Vec<_> =
            plan.tasks.iter().map(|task| Standing::of(task, plan, judge)).collect();
        for cycle in Graph::of(plan).cycles() {
            let members: Vec<usize> = cycle
                .iter()
                .filter(|card| matches!(card, Card::Task(_)))
                .filter_map(|card| plan.position(card.id()))
                .collect();
            // A cycle with a finished task in it unwinds by itself.
            if members.iter().all(|&member| !tasks[member].done && !tasks[member].task.skipped) {
                let shown = crate::base::text::head(&show_cycle(&cycle), 300).into_owned();
                for member in members {
                    tasks[member].state = TaskState::Blocked;
                    tasks[member].cycle = Some(shown.clone());
                }
            }
        }
        let settled = |&member: &usize| tasks[member].done || tasks[member].task.skipped;
        let features_done = plan
            .tasks_by_feature()
            .iter()
            .map(|members| !members.is_empty() && members.iter().all(settled))
            .collect();
        Self { plan, tasks, features_done }
    }

    pub fn get(&self, id: impl AsRef<str>) -> Option<&Standing<'a>> {
        self.tasks.get(self.plan.position(id)?)
    }

    /// The task, or an error that suggests the nearest id.
    pub fn require(&self, id: impl AsRef<str>) -> Result<&Standing<'a>> {
        let task = self.plan.require_task(id)?;
        Ok(self.get(&task.id).expect("every task has a standing"))
    }
}
