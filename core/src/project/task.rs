//! One task in full: its fields, where it stands, and every run of its check.

use serde::Serialize;
use ts_rs::TS;

use super::{Project, Situation, TaskName, TaskStatus, Workspace};
use crate::{
    Result,
    plan::{Graph, Task},
    proof::Run,
};

const MOST_RUNS: u32 = 30;

#[derive(Debug, Serialize, TS)]
pub struct TaskDetail {
    /// As the plan has it.
    pub task: Task,
    pub status: TaskStatus,
    /// The check in force: its own, the project's, or the last one that the lead accepted.
    pub check: Option<String>,
    /// Why it cannot be worked on, as a sentence.
    pub obstacle: Option<String>,
    /// What was seen, for a goal's story that was closed in words.
    pub evidence: Option<String>,
    pub guidance: Option<String>,
    pub max_attempts: u32,
    pub depends_on: Vec<TaskStatus>,
    pub dependents: Vec<TaskName>,
    /// Newest first. Empty without the store.
    pub runs: Vec<Run>,
}

impl Workspace {
    /// With the runs, where the store can be reached.
    pub fn task(&self, id: &str) -> Result<TaskDetail> {
        match Project::open(self.clone()) {
            Ok(project) if project.sync().is_ok() => project.task(id),
            _ => self.task_in(&self.read_situation()?, id),
        }
    }

    fn task_in(&self, situation: &Situation, id: &str) -> Result<TaskDetail> {
        let standings = situation.standings_for(id, self.tree_for(situation)?);
        let (plan, standing) = (standings.plan, standings.require(id)?);
        let task = standing.task;
        let dependents =
            plan.position(id).map(|at| Graph::of(plan).dependents(at)).unwrap_or_default();
        let needed = task.depends_on.iter().filter_map(|id| standings.get(id));
        Ok(TaskDetail {
            task: task.clone(),
            status: TaskStatus::of(&standings, standing),
            check: standing.check.map(str::to_owned),
            obstacle: standings
                .obstacle(standing)
                .map(|obstacle| format!("Task {} {obstacle}", task.id)),
            evidence: standing.attested.map(str::to_owned),
            guidance: standing.record.guidance.clone(),
            max_attempts: situation.config().max_attempts,
            depends_on: needed.map(|standing| TaskStatus::of(&standings, standing)).collect(),
            dependents: dependents.into_iter().map(|at| TaskName::from(&plan.tasks[at])).collect(),
            runs: Vec::new(),
        })
    }
}

impl Project {
    pub fn task(&self, id: &str) -> Result<TaskDetail> {
        let detail = self.workspace.task_in(&self.situation()?, id)?;
        Ok(TaskDetail { runs: self.store.evidence(detail.task.id.as_str(), MOST_RUNS)?, ..detail })
    }
}
