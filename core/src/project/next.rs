//! `next`: the task to do, with all that a fresh context needs to do it.

use std::fmt::Write;

use serde::Serialize;

use super::{Deed, Situation, TaskName, TaskStatus, Workspace};
use crate::{
    Actor, Error, Result,
    base::text,
    plan::Feature,
    proof::{Obstacle, Phase, Standing, Standings},
    shell,
    store::Notice,
};

const MOST_LESSONS: usize = 5;
const MOST_REASONS: usize = 10;

#[derive(Debug, Serialize)]
pub struct Next {
    pub task: Option<Brief>,
    pub phase: Phase,
    /// With no task: why the unfinished ones cannot be worked on.
    pub waiting: Vec<String>,
    /// The lead's answers, and what else the agent has not heard yet.
    pub messages: Vec<String>,
    /// A sentence for each of the newest unfinished goals.
    pub goals: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Brief {
    #[serde(flatten)]
    pub status: TaskStatus,
    pub description: String,
    pub context: String,
    pub criteria: Vec<String>,
    pub files: Vec<String>,
    /// The check in force.
    pub check: Option<String>,
    pub max_attempts: u32,
    pub part_of: Option<Feature>,
    pub builds_on: Vec<TaskName>,
    pub last_failure: Option<String>,
    /// How the runner's last agents failed at it, oldest first.
    pub setbacks: Vec<String>,
    /// For a goal's story, that goal's title.
    pub goal: Option<String>,
    /// The lead's note on this task.
    pub guidance: Option<String>,
    /// The latest notes in `progress.txt`.
    pub lessons: Vec<String>,
}

impl Brief {
    /// The command that hands the work in.
    pub fn verify_command(&self) -> String {
        let id = shell::quote(self.status.id.as_str());
        match (&self.goal, &self.check) {
            (Some(_), None) => format!("ballast goal verify {id} --evidence \"WHAT YOU SAW\""),
            _ => format!("ballast verify {id}"),
        }
    }

    /// As an agent reads it.
    pub fn text(&self) -> String {
        let bullets =
            |items: &[String]| items.iter().map(|item| format!("- {item}\n")).collect::<String>();
        let feature = self.part_of.iter().map(|feature| {
            format!(
                "{}: {}\n{}\n{}",
                feature.id,
                feature.title,
                feature.description,
                bullets(&feature.criteria)
            )
        });
        let builds_on: Vec<String> =
            self.builds_on.iter().map(|it| format!("{}: {}", it.id, it.title)).collect();
        let flags: Vec<String> =
            self.status.flags.iter().map(|flag| flag.message.clone()).collect();
        let attempts = format!(
            "Last failure ({} of {} attempts used)",
            self.status.attempts, self.max_attempts
        );
        let no_check = if self.goal.is_some() {
            "None: say what you saw."
        } else {
            "None: the lead will sign it off."
        };
        let sections = [
            ("The lead's guidance", self.guidance.clone().unwrap_or_default()),
            ("Description", self.description.clone()),
            ("Context", self.context.clone()),
            ("Criteria", bullets(&self.criteria)),
            ("Files", bullets(&self.files)),
            ("Check", self.check.clone().unwrap_or_else(|| no_check.to_owned())),
            ("Flags", bullets(&flags)),
            ("Feature", feature.collect::<String>().replace("\n\n", "\n")),
            ("Goal", self.goal.clone().unwrap_or_default()),
            ("Builds on", bullets(&builds_on)),
            (&attempts, self.last_failure.clone().unwrap_or_default()),
            ("Earlier agents", bullets(&self.setbacks)),
            ("Lessons so far", bullets(&self.lessons)),
        ];
        let mut all =
            format!("Task {}: {} ({})\n", self.status.id, self.status.title, self.status.words());
        for (heading, body) in sections.iter().filter(|(_, body)| !body.trim().is_empty()) {
            let _ = write!(all, "\n{heading}\n{}", text::indent(body));
        }
        all
    }
}

impl Workspace {
    /// When an agent asks, the messages count as delivered.
    pub fn next(&self) -> Result<Next> {
        let situation = self.situation()?;
        self.next_in(&situation, &situation.standings())
    }

    pub(super) fn next_in(&self, situation: &Situation, standings: &Standings<'_>) -> Result<Next> {
        let task = standings.next().map(|standing| self.brief(situation, standings, standing));
        let waiting = if task.is_none() { waiting(standings)? } else { Vec::new() };
        let for_anyone = situation.state.notices_for_anyone();
        self.heard(&for_anyone)?;
        let messages = for_anyone.iter().map(|notice| notice.text.clone()).collect();
        Ok(Next {
            task,
            phase: standings.phase(),
            waiting,
            messages,
            goals: situation.goal_reminders(),
        })
    }

    /// What an agent was shown counts as delivered.
    pub(super) fn heard(&self, notices: &[&Notice]) -> Result<()> {
        if self.env.actor == Actor::Agent && !notices.is_empty() {
            let notices = notices.iter().map(|notice| notice.id).collect();
            self.enact(None, |_| Ok(Deed::Heard { notices }))?;
        }
        Ok(())
    }

    /// Any task or story, as [`Workspace::next`] would give it.
    pub fn brief_of(&self, id: &str) -> Result<Brief> {
        let situation = self.situation()?;
        let standings = situation.standings_for(id, self.tree_for(&situation)?);
        Ok(self.brief(&situation, &standings, standings.require(id)?))
    }

    pub fn brief(
        &self,
        situation: &Situation,
        standings: &Standings<'_>,
        standing: &Standing<'_>,
    ) -> Brief {
        let (task, plan) = (standing.task, standings.plan);
        Brief {
            status: TaskStatus::of(standings, standing),
            description: task.description.clone(),
            context: task.context.clone(),
            criteria: task.criteria.clone(),
            files: task.files.clone(),
            check: standing.check.map(str::to_owned),
            max_attempts: situation.config().max_attempts,
            part_of: plan.feature_of(task).cloned(),
            builds_on: task
                .depends_on
                .iter()
                .filter_map(|id| plan.task(id))
                .map(TaskName::from)
                .collect(),
            last_failure: standing.record.last_failure().map(str::to_owned),
            setbacks: standing.record.setbacks.clone(),
            goal: situation.goal_of(&task.id).map(|goal| goal.title().to_owned()),
            guidance: standing.record.guidance.clone(),
            lessons: self.lessons(MOST_LESSONS),
        }
    }
}

/// The causes come before the tasks that only wait for them.
pub(super) fn waiting(standings: &Standings<'_>) -> Result<Vec<String>> {
    let open = standings.tasks.iter().filter(|standing| standings.is_open(standing));
    let mut held: Vec<_> = open
        .filter_map(|standing| Some((&standing.task.id, standings.obstacle(standing)?)))
        .collect();
    if let Some((id, missing)) =
        held.iter().find(|(_, obstacle)| matches!(obstacle, Obstacle::Missing(_)))
    {
        return Err(Error::invalid(format!("Task {id} {missing}"))
            .hint("`ballast lint` lists what to mend in the plan."));
    }
    held.sort_by_key(|(_, obstacle)| matches!(obstacle, Obstacle::WaitsFor(_)));
    Ok(held
        .iter()
        .take(MOST_REASONS)
        .map(|(id, obstacle)| format!("Task {id} {obstacle}"))
        .collect())
}
