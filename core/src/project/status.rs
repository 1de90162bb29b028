//! `status`: the phase, and where every feature and task stands.

use serde::Serialize;
use ts_rs::TS;

use super::{Hooks, Project, Situation, Workspace};
use crate::{
    Actor, Code, Error, Result,
    plan::{FeatureId, Moscow, TaskId},
    proof::{Flag, Phase, Proof, Standing, Standings, TaskState},
};

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ProjectStatus")]
pub struct Status {
    pub name: String,
    pub phase: Phase,
    /// The next thing to do.
    pub advice: &'static str,
    pub initialized: bool,
    pub hooks: Hooks,
    /// The plan's path from the root, when there is a plan.
    pub plan: Option<String>,
    /// Why the plan on disk cannot be used. The rest is then about its last good version.
    pub damage: Option<Error>,
    pub warnings: Vec<String>,
    pub current: Option<TaskId>,
    pub next: Option<TaskId>,
    pub tally: Tally,
    pub features: Vec<FeatureStatus>,
    pub tasks: Vec<TaskStatus>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FeatureStatus {
    pub id: FeatureId,
    pub title: String,
    pub moscow: Option<Moscow>,
    pub tally: Tally,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TaskStatus {
    pub id: TaskId,
    pub title: String,
    pub state: TaskState,
    pub proof: Proof,
    pub flags: Vec<Flag>,
    pub done: bool,
    /// Nothing stands in the way of working on it.
    pub ready: bool,
    pub attempts: u32,
    pub feature: Option<FeatureId>,
    /// The priority that counts for it.
    pub moscow: Option<Moscow>,
}

/// Each task is counted once besides `total`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Tally {
    pub total: usize,
    /// Now or earlier.
    pub proven: usize,
    pub signed_off: usize,
    pub claimed: usize,
    pub failed: usize,
    pub blocked: usize,
    pub in_progress: usize,
    pub pending: usize,
    pub skipped: usize,
}

impl Tally {
    pub fn of<'a>(tasks: impl IntoIterator<Item = &'a Standing<'a>>) -> Self {
        let mut tally = Self::default();
        for standing in tasks {
            tally.total += 1;
            *match (standing.state, standing.proof) {
                (TaskState::Passed, Proof::Proven | Proof::Earlier) => &mut tally.proven,
                (TaskState::Passed, Proof::SignedOff) => &mut tally.signed_off,
                (TaskState::Passed, _) => &mut tally.claimed,
                (TaskState::Failed, _) => &mut tally.failed,
                (TaskState::Blocked, _) => &mut tally.blocked,
                (TaskState::InProgress, _) => &mut tally.in_progress,
                (TaskState::Pending, _) => &mut tally.pending,
                (TaskState::Skipped, _) => &mut tally.skipped,
            } += 1;
        }
        tally
    }
}

impl TaskStatus {
    pub fn of(standings: &Standings<'_>, standing: &Standing<'_>) -> Self {
        let task = standing.task;
        Self {
            id: task.id.clone(),
            title: task.title.clone(),
            state: standing.state,
            proof: standing.proof,
            flags: standing.flags(),
            done: standing.done,
            ready: standings.is_ready(standing),
            attempts: standing.record.attempts,
            feature: standings.plan.feature_of(task).map(|feature| feature.id.clone()),
            moscow: standings.plan.moscow_of(task),
        }
    }

    /// The one word that says most about it.
    pub fn words(&self) -> &'static str {
        match (self.state, self.proof) {
            (TaskState::Blocked | TaskState::Skipped, _) | (_, Proof::None) => self.state.words(),
            (_, proof) => proof.words(),
        }
    }
}

impl Workspace {
    pub fn status(&self) -> Result<Status> {
        // To a sandboxed agent a sound store can look just as broken.
        let fault = self.store_fault().filter(|fault| {
            self.env.actor == Actor::Lead && matches!(fault.code, Code::Store | Code::StoreTooNew)
        });
        let situation = self.read_situation().or_else(|_| self.last_good_situation())?;
        let mut status = self.status_of(&situation)?;
        status.warnings.extend(fault.map(|fault| format!("No backups are being taken. {fault}")));
        Ok(status)
    }

    pub fn status_of(&self, situation: &Situation) -> Result<Status> {
        let standings = situation.standings_on(self.tree_for(situation)?);
        let plan = situation.plan();
        let features =
            plan.features.iter().zip(plan.tasks_by_feature()).map(|(feature, members)| {
                FeatureStatus {
                    id: feature.id.clone(),
                    title: feature.title.clone(),
                    moscow: feature.moscow,
                    tally: Tally::of(members.iter().map(|&member| &standings.tasks[member])),
                }
            });
        let phase = standings.phase();
        Ok(Status {
            name: self.title(situation),
            phase,
            advice: phase.advice(),
            initialized: situation.initialized,
            hooks: situation.state.hooks,
            plan: situation.file.as_ref().map(|_| situation.plan_path.clone()),
            damage: situation.damage.clone(),
            warnings: warnings(situation),
            current: situation
                .state
                .current
                .clone()
                .filter(|id| standings.get(id).is_some_and(|task| standings.is_open(task))),
            next: standings.next().map(|standing| standing.task.id.clone()),
            tally: Tally::of(&standings.tasks),
            features: features.collect(),
            tasks: standings
                .tasks
                .iter()
                .map(|standing| TaskStatus::of(&standings, standing))
                .collect(),
        })
    }

    /// The plan's name for the project, else the folder's.
    pub(super) fn title(&self, situation: &Situation) -> String {
        Some(situation.plan().name.clone())
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| self.name())
    }
}

impl Project {
    pub fn status(&self) -> Result<Status> {
        self.workspace.status_of(&self.situation()?)
    }
}

fn warnings(situation: &Situation) -> Vec<String> {
    let mut warnings = situation.state.warnings.clone();
    if let Some(file) = situation.file.as_ref().filter(|file| !file.has_task_list()) {
        let cause = file.damage_since(None).unwrap_or_default();
        let warning =
            format!("{} has no tasks that Ballast recognises. {cause}", situation.plan_path);
        warnings.push(warning.trim_end().to_owned());
    }
    warnings.extend(situation.reversion().map(|reversion| reversion.error.to_string()));
    warnings.extend(situation.goalpost_warning());
    if situation.state.hooks == Hooks::Silent {
        let warning = "This project is not protected: an agent ran commands, and no hook fired. \
                       `ballast doctor` looks for the cause.";
        warnings.push(warning.to_owned());
    }
    warnings
}
