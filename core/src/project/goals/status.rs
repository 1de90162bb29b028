//! Where the goals stand, and which story comes next.

use serde::Serialize;
use ts_rs::TS;

use super::{Goal, number};
use crate::{
    Error, Result,
    base::text,
    plan::TaskId,
    project::{Next, Project, Situation, Tally, TaskStatus, Workspace},
    proof::{Phase, Standings},
    snapshot::Digest,
};

const MOST_IN_BOOT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GoalState {
    Open,
    /// Nothing in it can run until the lead answers.
    Blocked,
    Closed,
    /// Its closing story was skipped.
    Dropped,
}

impl GoalState {
    fn of(standings: &Standings<'_>) -> Self {
        match (standings.tasks.last(), standings.phase()) {
            (Some(closing), Phase::Completed) if closing.done => Self::Closed,
            (_, Phase::Completed) => Self::Dropped,
            (_, Phase::Blocked) => Self::Blocked,
            _ => Self::Open,
        }
    }

    pub fn is_finished(self) -> bool {
        matches!(self, Self::Closed | Self::Dropped)
    }

    pub fn words(self) -> &'static str {
        ["open", "blocked", "closed", "dropped"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Goals {
    /// Newest first.
    pub goals: Vec<GoalStatus>,
    /// Why a file among the goals cannot be used.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct GoalStatus {
    pub id: String,
    pub title: String,
    pub state: GoalState,
    pub tally: Tally,
    pub next: Option<TaskId>,
    pub stories: Vec<Story>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "GoalStory")]
pub struct Story {
    #[serde(flatten)]
    pub status: TaskStatus,
    pub check: Option<String>,
    /// What was seen, for a story that was closed in words. Its proof is then `claimed`.
    pub evidence: Option<String>,
    /// It is the last one, which closes the goal.
    pub closing: bool,
}

impl Situation {
    pub(super) fn goal_status(&self, goal: &Goal, tree: Option<Digest>) -> GoalStatus {
        let standings = self.goal_standings(goal, tree);
        let stories = standings.tasks.iter().map(|standing| Story {
            status: TaskStatus::of(&standings, standing),
            check: standing.check.map(str::to_owned),
            evidence: standing.attested.map(str::to_owned),
            closing: goal.is_closed_by(standing.task),
        });
        GoalStatus {
            id: goal.id(),
            title: goal.plan.name.clone(),
            state: GoalState::of(&standings),
            tally: Tally::of(&standings.tasks),
            next: standings.next().map(|standing| standing.task.id.clone()),
            stories: stories.collect(),
        }
    }

    fn goals_on(&self, tree: Option<Digest>) -> Goals {
        Goals {
            goals: self.goals.goals.iter().rev().map(|goal| self.goal_status(goal, tree)).collect(),
            warnings: self.goals.damaged.values().map(Error::to_string).collect(),
        }
    }

    /// Newest first.
    fn unfinished_goals(&self) -> impl Iterator<Item = (&Goal, Standings<'_>)> {
        let all = self.goals.goals.iter().rev().map(|goal| (goal, self.goal_standings(goal, None)));
        all.filter(|(_, standings)| !GoalState::of(standings).is_finished())
    }

    pub(in crate::project) fn has_story_to_do(&self) -> bool {
        self.unfinished_goals().any(|(_, standings)| standings.next().is_some())
    }

    /// A short sentence for each of the newest unfinished goals.
    pub(in crate::project) fn goal_reminders(&self) -> Vec<String> {
        let sentence = |(goal, standings): (&Goal, Standings<'_>)| {
            let (id, title) = (goal.id(), text::line(&goal.plan.name, 80));
            let done = standings.tasks.iter().filter(|standing| standing.done).count();
            let advice = match GoalState::of(&standings) {
                GoalState::Blocked => "It waits for the lead.".to_owned(),
                _ => format!("`ballast goal next {id}` goes on with it."),
            };
            format!("Goal {id} ({title}): {done} of {} done. {advice}", standings.tasks.len())
        };
        self.unfinished_goals().take(MOST_IN_BOOT).map(sentence).collect()
    }

    pub(in crate::project) fn stories_of(&self, goal: &str) -> Result<Standings<'_>> {
        Ok(self.goal_standings(self.goal(Some(goal))?, None))
    }

    /// The goal called `id`; without one, the goal being worked on, else the newest unfinished one.
    pub(super) fn goal(&self, id: Option<&str>) -> Result<&Goal> {
        let Some(id) = id else {
            let current = self.state.current.as_ref().and_then(|story| self.goal_of(story));
            let unfinished: Vec<&Goal> = self.unfinished_goals().map(|(goal, _)| goal).collect();
            let current = current.filter(|goal| unfinished.iter().any(|g| g.number == goal.number));
            return current.or(unfinished.first().copied()).ok_or_else(|| {
                Error::refused("No goal is open.").hint("`ballast goal create TITLE` makes one.")
            });
        };
        if let Some(damage) = number(id).and_then(|number| self.goals.damaged.get(&number)) {
            return Err(damage.clone());
        }
        self.goals.goals.iter().find(|goal| goal.id() == id).ok_or_else(|| {
            let known: Vec<String> = self.goals.goals.iter().map(Goal::id).collect();
            Error::unknown("goal", id, known.iter().map(String::as_str))
        })
    }
}

impl Workspace {
    /// All the goals, or only the one called `id`.
    pub fn goals(&self, id: Option<&str>) -> Result<Goals> {
        let situation = self.situation()?;
        let Some(id) = id else { return self.goals_in(&situation) };
        let goal = situation.goal_status(situation.goal(Some(id))?, self.tree_for(&situation)?);
        Ok(Goals { goals: vec![goal], warnings: Vec::new() })
    }

    fn goals_in(&self, situation: &Situation) -> Result<Goals> {
        let none = situation.goals.goals.is_empty();
        Ok(situation.goals_on(if none { None } else { self.tree_for(situation)? }))
    }

    /// The next story of a goal, as [`Workspace::next`] gives a task. With no goal named and none
    /// unfinished there is no story, which is no error.
    pub fn next_story(&self, goal: Option<&str>) -> Result<Next> {
        let situation = self.situation()?;
        let goal = match (goal, situation.goal(goal)) {
            (None, Err(none)) => situation.goals.goals.last().ok_or(none)?,
            (_, goal) => goal?,
        };
        let next = self.next_in(&situation, &situation.goal_standings(goal, None))?;
        Ok(Next { goals: Vec::new(), ..next })
    }
}

impl Project {
    pub fn goals(&self) -> Result<Goals> {
        self.workspace.goals_in(&self.situation()?)
    }
}
