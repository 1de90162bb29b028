//! Goals: work outside the PRD, split into stories that the same engine judges.
//!
//! A goal is a small plan in `.p0g/goals/g1.json`. Its stories are called `g1.1`, `g1.2` and so on, so
//! an id says which plan it is in, and records, evidence and requests need nothing more. The last
//! story closes the goal: it waits for all the others, and only a passing check finishes it.

mod edit;
mod status;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, fs, path::Path};

pub use edit::NewStory;
pub use status::{GoalState, GoalStatus, Goals, Story};

use super::Situation;
use crate::{
    Error, Result,
    base::files,
    plan::{Edit, Plan, PlanFile, Task},
    proof::{Judge, Standings},
    snapshot::Digest,
};

const GOALS: &str = ".p0g/goals";

pub struct Goal {
    number: u32,
    file: PlanFile,
    /// The file's stories, with the closing one waiting for the others however the file was edited.
    plan: Plan,
    unsaved: bool,
}

/// The goals of a workspace, oldest first, and why any file among them cannot be used.
#[derive(Default)]
pub struct GoalFiles {
    goals: Vec<Goal>,
    damaged: BTreeMap<u32, Error>,
}

impl Goal {
    fn new(number: u32, file: PlanFile) -> Result<Self> {
        let mut stories = file.plan().tasks.clone();
        if let Some(stray) =
            stories.iter().find(|story| goal_number(story.id.as_str()) != Some(number))
        {
            return Err(Error::invalid(format!(
                "{}: the id of the story {} must start with \"g{number}.\".",
                path(number),
                stray.id
            )));
        }
        if let Some((closing, others)) = stories.split_last_mut() {
            let needed = others.iter().filter(|story| !story.skipped);
            closing.depends_on = needed.map(|story| story.id.clone()).collect();
        }
        let mut plan = Plan::new(stories, Vec::new());
        plan.name.clone_from(&file.plan().name);
        Ok(Self { number, file, plan, unsaved: false })
    }

    pub fn id(&self) -> String {
        format!("g{}", self.number)
    }

    pub fn title(&self) -> &str {
        &self.plan.name
    }

    fn is_closed_by(&self, story: &Task) -> bool {
        self.plan.tasks.last().is_some_and(|last| last.id == story.id)
    }

    fn edited(&self, edits: &[Edit]) -> Result<Self> {
        Ok(Self { unsaved: true, ..Self::new(self.number, self.file.apply(edits)?.file)? })
    }

    fn write(&self, root: &Path) -> Result<()> {
        if root.join(GOALS).is_symlink() || root.join(path(self.number)).is_symlink() {
            return Err(Error::refused(format!("{} is behind a link.", path(self.number)))
                .hint("Replace the link with a file or a folder."));
        }
        files::replace(&root.join(path(self.number)), &self.file.bytes())
    }
}

impl GoalFiles {
    /// A damaged goal stops neither the others nor the PRD.
    pub(super) fn read(root: &Path) -> Self {
        let entries = fs::read_dir(root.join(GOALS)).into_iter().flatten().flatten();
        let mut numbers: Vec<u32> = entries
            .filter_map(|entry| number(entry.file_name().to_str()?.strip_suffix(".json")?))
            .collect();
        numbers.sort_unstable();
        numbers.dedup();
        let mut read = Self::default();
        for number in numbers {
            let file = PlanFile::read(&root.join(path(number)));
            match file.and_then(|file| file.map(|file| Goal::new(number, file)).transpose()) {
                Ok(goal) => read.goals.extend(goal),
                Err(error) => drop(read.damaged.insert(number, error)),
            }
        }
        read
    }
}

fn path(number: u32) -> String {
    format!("{GOALS}/g{number}.json")
}

/// 3 for `g3`.
fn number(goal: &str) -> Option<u32> {
    goal.strip_prefix('g')?.parse().ok()
}

/// 3 for `g3.1`.
fn goal_number(story: &str) -> Option<u32> {
    number(story.split_once('.')?.0)
}

impl Situation {
    /// The goal that `id` is, or would be, a story of. A task of the PRD with the same id comes first.
    pub fn goal_of(&self, id: impl AsRef<str>) -> Option<&Goal> {
        let number = goal_number(id.as_ref()).filter(|_| self.plan().task(&id).is_none())?;
        self.goals.goals.iter().find(|goal| goal.number == number)
    }

    /// The plan to look for `id` in: its goal's, else the PRD.
    pub fn plan_of(&self, id: impl AsRef<str>) -> &Plan {
        self.goal_of(id).map_or_else(|| self.plan(), |goal| &goal.plan)
    }

    /// A task of the PRD or a story of a goal.
    pub fn task(&self, id: impl AsRef<str>) -> Option<&Task> {
        self.plan_of(&id).task(&id)
    }

    /// The standings of [`Situation::plan_of`].
    pub fn standings_for(&self, id: impl AsRef<str>, tree: Option<Digest>) -> Standings<'_> {
        match self.goal_of(id) {
            Some(goal) => self.goal_standings(goal, tree),
            None => self.standings_on(tree),
        }
    }

    /// The PRD's, then each goal's.
    pub fn all_standings(&self) -> Vec<Standings<'_>> {
        let goals = self.goals.goals.iter().map(|goal| self.goal_standings(goal, None));
        std::iter::once(self.standings()).chain(goals).collect()
    }

    /// The project-wide check says nothing about a story, so only a story's own check counts.
    fn goal_standings<'a>(&'a self, goal: &'a Goal, tree: Option<Digest>) -> Standings<'a> {
        Standings::of(&goal.plan, &Judge { default_check: None, ..self.judge(tree) })
    }

    /// Makes the marks that are on stories in memory, and gives the others back.
    pub(super) fn mark_stories(&mut self, marks: &[Edit]) -> Result<Vec<Edit>> {
        let mut others = Vec::new();
        for mark in marks {
            let goal = match mark {
                Edit::Mark { id, .. } => self.goal_of(id).map(|goal| goal.number),
                _ => None,
            };
            match self.goals.goals.iter_mut().find(|found| Some(found.number) == goal) {
                Some(goal) => *goal = goal.edited(std::slice::from_ref(mark))?,
                None => others.push(mark.clone()),
            }
        }
        Ok(others)
    }

    pub(super) fn write_goals(&mut self, root: &Path) -> Result<()> {
        for goal in self.goals.goals.iter_mut().filter(|goal| goal.unsaved) {
            goal.write(root)?;
            goal.unsaved = false;
        }
        Ok(())
    }
}
