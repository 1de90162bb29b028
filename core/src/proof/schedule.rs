//! Which task comes next, why the others cannot, and the phase that this puts the project in.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Standing, Standings, TaskState};
use crate::plan::{Card, Moscow};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    #[default]
    NeedsContext,
    NeedsFeatures,
    NeedsTasks,
    ReadyForExecution,
    InProgress,
    Blocked,
    Completed,
}

impl Phase {
    /// The next thing to do.
    pub fn advice(self) -> &'static str {
        match self {
            Self::NeedsContext => "Write the vision, or have the agent run /p0g-context.",
            Self::NeedsFeatures => "Add features, or have the agent run /p0g-features.",
            Self::NeedsTasks => "Add tasks, or have the agent run /p0g-tasks.",
            Self::ReadyForExecution => "Have the agent run /p0g-loop.",
            Self::InProgress => "Have the agent go on with /p0g-loop.",
            Self::Blocked => "Nothing can run until the lead answers the inbox or mends the plan.",
            Self::Completed => {
                "Every task is done. Verifying them all finds any that have regressed."
            }
        }
    }
}

/// The word that plans and JSON use.
impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why an unfinished task cannot be worked on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Skipped,
    Wont,
    Blocked(String),
    AwaitsSignoff,
    WaitsFor(Card),
    Missing(Card),
}

/// Completes "Task 3 …".
impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Skipped => write!(f, "is skipped."),
            Self::Wont => write!(f, "is in the Won't column."),
            Self::Blocked(reason) => write!(f, "is blocked. {reason}"),
            Self::AwaitsSignoff => {
                write!(f, "has no check, and waits for the lead to sign it off.")
            }
            Self::WaitsFor(card) => write!(f, "waits for {card}, which is not done."),
            Self::Missing(card) => write!(f, "depends on {card}, which does not exist."),
        }
    }
}

impl<'a> Standings<'a> {
    /// Whether it is still to be done: not done, skipped or Won't.
    pub fn is_open(&self, standing: &Standing<'_>) -> bool {
        !standing.done
            && !standing.task.skipped
            && self.plan.moscow_of(standing.task) != Some(Moscow::Wont)
    }

    pub fn is_ready(&self, standing: &Standing<'_>) -> bool {
        !standing.done && self.obstacle(standing).is_none()
    }

    pub fn obstacle(&self, standing: &Standing<'_>) -> Option<Obstacle> {
        let task = standing.task;
        if standing.done {
            return None;
        } else if task.skipped {
            return Some(Obstacle::Skipped);
        } else if self.plan.moscow_of(task) == Some(Moscow::Wont) {
            return Some(Obstacle::Wont);
        } else if let Some(reason) = standing.blocked_reason() {
            return Some(Obstacle::Blocked(reason));
        } else if standing.record.submitted && standing.check.is_none() {
            return Some(Obstacle::AwaitsSignoff);
        }
        let unmet = |done: Option<bool>, card: &dyn Fn() -> Card| match done {
            Some(true) => None,
            Some(false) => Some(Obstacle::WaitsFor(card())),
            None => Some(Obstacle::Missing(card())),
        };
        let tasks = task.depends_on.iter().filter_map(|id| {
            unmet(self.get(id).map(|other| other.done), &|| Card::Task(id.clone()))
        });
        let features = self
            .plan
            .feature_of(task)
            .into_iter()
            .flat_map(|feature| &feature.depends_on)
            .filter_map(|id| {
                unmet(self.plan.feature_position(id).map(|at| self.features_done[at]), &|| {
                    Card::Feature(id.clone())
                })
            });
        tasks.chain(features).min_by_key(|obstacle| !matches!(obstacle, Obstacle::Missing(_)))
    }

    pub fn next(&self) -> Option<&Standing<'a>> {
        self.first_of(|standing| self.is_ready(standing))
    }

    /// Of the tasks that are `fit`, the one that the plan puts first.
    pub fn first_of(&self, fit: impl Fn(&Standing<'a>) -> bool) -> Option<&Standing<'a>> {
        self.tasks.iter().filter(|standing| fit(standing)).min_by_key(|standing| {
            let task = standing.task;
            let rank = |rank: Option<i32>| rank.unwrap_or(i32::MAX);
            let feature_rank = self.plan.feature_of(task).and_then(|feature| feature.rank);
            (
                self.plan.moscow_of(task).unwrap_or(Moscow::Should),
                rank(task.rank),
                rank(feature_rank),
            )
        })
    }

    pub fn phase(&self) -> Phase {
        let begun = |standing: &Standing<'_>| {
            matches!(standing.state, TaskState::InProgress | TaskState::Failed | TaskState::Passed)
                || standing.record.blocked.is_some()
        };
        if self.tasks.is_empty() {
            match (self.plan.features.is_empty(), self.plan.has_vision) {
                (false, _) => Phase::NeedsTasks,
                (true, true) => Phase::NeedsFeatures,
                (true, false) => Phase::NeedsContext,
            }
        } else if !self.tasks.iter().any(|standing| self.is_open(standing)) {
            Phase::Completed
        } else if !self.tasks.iter().any(|standing| self.is_ready(standing)) {
            Phase::Blocked
        } else if self.tasks.iter().any(begun) {
            Phase::InProgress
        } else {
            Phase::ReadyForExecution
        }
    }
}
