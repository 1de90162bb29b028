//! Making and changing goals, and closing a story in words.

use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

use super::{Goal, GoalStatus, goal_number, path};
use crate::{
    Actor, Error, Result,
    base::text,
    plan::{Card, Edit, Mark, Patch, PlanFile, TaskId},
    project::{
        Deed, Situation, Workspace,
        work::{require_clear, words},
    },
    proof::{Obstacle, Standing, Standings},
    shell,
};

const MOST_STORIES: usize = 200;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct NewStory {
    pub title: String,
    pub check: Option<String>,
}

impl Workspace {
    pub fn create_goal(&self, title: &str, stories: &[NewStory]) -> Result<GoalStatus> {
        let title = text::line(&words(title, "title")?, 300);
        self.change_goal(|situation| {
            let number = situation.unused_goal_number()?;
            let empty = format!("{:#}\n", json!({ "goal": title, "stories": [] }));
            let goal = Goal::new(number, PlanFile::parse(&path(number), empty)?)?;
            Ok((situation.with_stories(&goal, stories)?, "was set.".to_owned()))
        })
    }

    /// The new story is the last, so it is now the one that closes the goal.
    pub fn add_story(&self, goal: Option<&str>, story: &NewStory) -> Result<GoalStatus> {
        self.change_goal(|situation| {
            let goal =
                situation.with_stories(situation.goal(goal)?, std::slice::from_ref(story))?;
            Ok((goal, format!("got the story \"{}\".", text::line(&story.title, 100))))
        })
    }

    /// A goal's checks are its author's own, so a change needs no approval. The lead sees it in the
    /// activity, and a pass of the old check no longer counts.
    pub fn set_story(
        &self,
        id: &str,
        title: Option<&str>,
        check: Option<&str>,
    ) -> Result<GoalStatus> {
        let fields = fields(title, check)?;
        self.change_goal(|situation| {
            let (goal, standings) = situation.story(id)?;
            let standing = self.changeable(&standings, id)?;
            let what = match (check, standing.check) {
                (Some(new), Some(old)) if new != old => {
                    format!("had the check of story {id} changed from `{old}` to `{new}`.")
                }
                _ => format!("had story {id} changed."),
            };
            Ok((goal.edited(&[Edit::change(Card::Task(id.into()), fields)])?, what))
        })
    }

    pub fn remove_story(&self, id: &str) -> Result<GoalStatus> {
        self.change_goal(|situation| {
            let (goal, standings) = situation.story(id)?;
            let standing = self.changeable(&standings, id)?;
            if self.env.actor == Actor::Agent && standing.record.last_failure().is_some() {
                return Err(Error::refused(format!(
                    "The check of story {id} has failed, so only the lead can take the story out."
                ))
                .hint(format!("Mend the cause, or run `ballast block {id} --reason TEXT`.")));
            }
            let delete = Edit::Delete { card: Card::Task(id.into()), force: true };
            Ok((goal.edited(&[delete])?, format!("lost {}.", situation.name_of(&id.into()))))
        })
    }

    /// Gives a goal up by skipping what is left of it. It shows as dropped, never as closed.
    pub fn drop_goal(&self, goal: &str, reason: &str) -> Result<GoalStatus> {
        let reason = words(reason, "reason")?;
        self.change_goal(|situation| {
            let mut goal = situation.goal(Some(goal))?;
            let placeholder;
            if goal.plan.tasks.is_empty() {
                let story = NewStory { title: goal.plan.name.clone(), check: None };
                placeholder = situation.with_stories(goal, &[story])?;
                goal = &placeholder;
            }
            let standings = situation.goal_standings(goal, None);
            let open = standings.tasks.iter().filter(|standing| standings.is_open(standing));
            let marks: Vec<Edit> =
                open.map(|standing| Edit::mark(&standing.task.id, Mark::Skipped)).collect();
            if marks.is_empty() {
                return Err(Error::refused(format!("Goal {} is already finished.", goal.id())));
            }
            Ok((goal.edited(&marks)?, format!("was dropped: {reason}")))
        })
    }

    /// Closes a story that has no check, on an account of what was seen.
    pub fn attest(&self, id: &str, evidence: &str) -> Result<GoalStatus> {
        let evidence = text::head(&words(evidence, "evidence")?, 2000).into_owned();
        let tree = self.fingerprint(&self.config()?)?.digest();
        let done = self.enact(Some(tree), |situation| {
            let (goal, standings) = situation.story(id)?;
            let standing = standings.require(id)?;
            if standing.check.is_some() {
                return Err(Error::refused(format!(
                    "Story {id} has a check, so words do not close it."
                ))
                .hint(format!("Run `ballast verify {id}`.")));
            } else if goal.is_closed_by(standing.task) {
                return Err(needs_check(&standing.task.id));
            }
            require_clear(&standings, standing, |_| true)?;
            Ok(Deed::Attested { task: standing.task.id.clone(), evidence })
        })?;
        Ok(done.situation.goal_status(done.situation.story(id)?.0, Some(tree)))
    }

    /// `change` gives the goal as it is to be, and words that complete "Goal g1 (its title) …".
    fn change_goal(
        &self,
        change: impl FnOnce(&Situation) -> Result<(Goal, String)>,
    ) -> Result<GoalStatus> {
        let mut changed = String::new();
        self.enact(None, |situation| {
            let (goal, what) = change(situation)?;
            goal.write(&self.root)?;
            changed = goal.id();
            let summary = format!("Goal {changed} ({}) {what}", text::line(&goal.plan.name, 80));
            Ok(Deed::Aimed { summary: words(&text::head(&summary, 2000), "summary")? })
        })?;
        let situation = self.read_situation()?;
        Ok(situation.goal_status(situation.goal(Some(&changed))?, self.tree_for(&situation)?))
    }

    /// A story that waits for the lead is no longer the agent's to change.
    fn changeable<'a>(&self, standings: &'a Standings<'a>, id: &str) -> Result<&'a Standing<'a>> {
        let standing = standings.require(id)?;
        require_clear(standings, standing, |obstacle| {
            self.env.actor == Actor::Agent && matches!(obstacle, Obstacle::Blocked(_))
        })?;
        Ok(standing)
    }
}

impl Situation {
    /// Refuses a `verify` that cannot finish a story. A task of the PRD is never refused here.
    pub(in crate::project) fn require_verifiable(&self, id: &str) -> Result<()> {
        let Some(goal) = self.goal_of(id) else { return Ok(()) };
        let standings = self.goal_standings(goal, None);
        let standing = standings.require(id)?;
        match standing.check {
            Some(_) => require_clear(&standings, standing, |obstacle| {
                matches!(obstacle, Obstacle::WaitsFor(_))
            }),
            None if goal.is_closed_by(standing.task) => Err(needs_check(&standing.task.id)),
            None => Err(Error::refused(format!("Story {id} has no check to run."))
                .hint(format!("Say what you saw: `ballast goal verify {id} --evidence TEXT`."))),
        }
    }

    fn story(&self, id: &str) -> Result<(&Goal, Standings<'_>)> {
        let Some(goal) = self.goal_of(id) else {
            let damage = goal_number(id).and_then(|number| self.goals.damaged.get(&number));
            let stories = self.goals.goals.iter().flat_map(|goal| &goal.plan.tasks);
            return Err(damage.cloned().unwrap_or_else(|| {
                Error::unknown("story", id, stories.map(|story| story.id.as_str()))
            }));
        };
        Ok((goal, self.goal_standings(goal, None)))
    }

    /// Ids that the PRD has or that have a record: a new story must not inherit another's proof.
    fn used_ids(&self) -> impl Iterator<Item = &str> {
        let stories = self.goals.goals.iter().flat_map(|goal| &goal.plan.tasks);
        let planned = self.plan().tasks.iter().chain(stories).map(|task| &task.id);
        planned.chain(self.state.records.keys()).map(TaskId::as_str)
    }

    fn unused_goal_number(&self) -> Result<u32> {
        let files = self.goals.goals.iter().map(|goal| goal.number);
        let used = self.used_ids().filter_map(goal_number);
        let highest = files.chain(self.goals.damaged.keys().copied()).chain(used).max();
        highest.unwrap_or(0).checked_add(1).ok_or_else(|| Error::invalid("No goal number is left."))
    }

    fn with_stories(&self, goal: &Goal, stories: &[NewStory]) -> Result<Goal> {
        if goal.plan.tasks.len() + stories.len() > MOST_STORIES {
            return Err(Error::invalid(format!("A goal holds at most {MOST_STORIES} stories."))
                .hint("Work of that size belongs in the PRD."));
        }
        let prefix = format!("{}.", goal.id());
        let numbers =
            self.used_ids().filter_map(|id| id.strip_prefix(&prefix)?.parse::<u32>().ok());
        let first = numbers.max().map_or(1, |highest| u64::from(highest) + 1);
        let additions = stories.iter().zip(first..).map(|(story, number)| {
            let fields = fields(Some(&story.title), story.check.as_deref())?;
            Ok(Edit::AddTask { id: Some(format!("{prefix}{number}").into()), fields })
        });
        goal.edited(&additions.collect::<Result<Vec<_>>>()?)
    }
}

fn fields(title: Option<&str>, check: Option<&str>) -> Result<Patch> {
    if let Some(Err(cause)) = check.filter(|check| !check.trim().is_empty()).map(shell::check) {
        return Err(Error::invalid(format!("The check is not valid shell: {cause}.")));
    }
    let title = title.map(|title| words(title, "title")).transpose()?;
    Ok(Patch { title, check: check.map(str::to_owned), ..Patch::default() })
}

fn needs_check(story: &TaskId) -> Error {
    Error::refused(format!("Story {story} closes its goal, so it needs a check that passes."))
        .hint(format!("Give it one with `ballast goal set {story} --check COMMAND`."))
}
