//! `goal`: the same loop on a small plan of its own.

use std::fmt::Write;

use ballast_core::{
    Result,
    project::{GoalState, GoalStatus, Goals, NewStory, Next},
    proof::Phase,
};
use clap::Subcommand;

use super::work;
use crate::{
    context::{Answer, Context},
    terminal::{indent, table},
};

#[derive(Subcommand)]
pub enum Command {
    /// Split work outside the PRD into stories that each need evidence
    #[command(
        after_help = "Example:\n  ballast goal create \"Start without a config file\"\n  ballast goal add --title \"Find why it crashes\"\n  ballast goal add --title \"Fall back to defaults\" --check \"sh tests/start.sh\"\n  ballast goal next"
    )]
    Goal {
        #[command(subcommand)]
        action: Option<Action>,
    },
}

#[derive(Subcommand)]
pub enum Action {
    /// Show the goals and their stories
    #[command(
        alias = "list",
        after_help = "Example:\n  ballast goal status\n  ballast goal status g1"
    )]
    Status { goal: Option<String> },
    /// Make a goal
    #[command(after_help = "Example:\n  ballast goal create \"Start without a config file\"")]
    Create { title: String },
    /// Add a story. The last one closes the goal, and needs a check
    #[command(
        after_help = "Example:\n  ballast goal add --title \"Use defaults\" --check \"sh tests/start.sh\""
    )]
    Add {
        /// [default: the goal being worked on, else the newest open one]
        goal: Option<String>,
        #[arg(long)]
        title: String,
        /// A command that fails until the story is done
        #[arg(long, value_name = "COMMAND")]
        check: Option<String>,
    },
    /// Change a story's title or check
    #[command(after_help = "Example:\n  ballast goal set g1.2 --check \"sh tests/start.sh\"")]
    Set {
        id: String,
        #[arg(long, required_unless_present = "check")]
        title: Option<String>,
        #[arg(long, value_name = "COMMAND")]
        check: Option<String>,
    },
    /// Take a story out
    #[command(after_help = "Example:\n  ballast goal remove g1.2")]
    Remove { id: String },
    /// Show the next story
    #[command(after_help = "Example:\n  ballast goal next")]
    Next {
        /// [default: the goal being worked on, else the newest open one]
        goal: Option<String>,
    },
    /// Begin a story, as `ballast start` does
    #[command(after_help = "Example:\n  ballast goal start g1.1")]
    Start { id: String },
    /// Close a story: by its check, or in words if it has none
    #[command(
        after_help = "Example:\n  ballast goal verify g1.1 --evidence \"load() opens the file unchecked\"\n  ballast goal verify g1.2"
    )]
    Verify {
        id: String,
        /// What was seen. The story then shows as claimed, never as proven
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        evidence: Option<String>,
    },
    /// Hand a story to the lead, as `ballast block` does
    #[command(
        after_help = "Example:\n  ballast goal block g1.1 --reason \"It does not crash here\""
    )]
    Block {
        id: String,
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: String,
    },
    /// Give a goal up
    #[command(after_help = "Example:\n  ballast goal drop g1 --reason \"The config is required\"")]
    Drop {
        goal: String,
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: String,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        let Self::Goal { action } = self;
        let workspace = context.workspace()?;
        let changed = match action.unwrap_or(Action::Status { goal: None }) {
            Action::Status { goal } => {
                return context.show(&workspace.goals(goal.as_deref())?, goals);
            }
            Action::Next { goal } => {
                return context.show(&workspace.next_story(goal.as_deref())?, next);
            }
            Action::Start { id } => return work::Command::Start { id }.run(context),
            Action::Block { id, reason } => {
                return work::Command::Block { id, reason }.run(context);
            }
            Action::Verify { id, evidence: None } => {
                return work::Command::Verify { id: Some(id), all: false }.run(context);
            }
            Action::Verify { id, evidence: Some(evidence) } => workspace.attest(&id, &evidence),
            Action::Create { title } => workspace.create_goal(&title, &[]),
            Action::Add { goal, title, check } => {
                workspace.add_story(goal.as_deref(), &NewStory { title, check })
            }
            Action::Set { id, title, check } => {
                workspace.set_story(&id, title.as_deref(), check.as_deref())
            }
            Action::Remove { id } => workspace.remove_story(&id),
            Action::Drop { goal, reason } => workspace.drop_goal(&goal, &reason),
        };
        context.show(&changed?, goal)
    }
}

/// Finished goals take one line each, unless there is only one to show.
fn goals(all: &Goals) -> String {
    let shown = all.goals.iter().map(|one| match one.state.is_finished() && all.goals.len() > 1 {
        true => heading(one),
        false => goal(one),
    });
    let mut text: String = shown.collect();
    if all.goals.is_empty() {
        text.push_str("There are no goals. `ballast goal create TITLE` makes one.\n");
    }
    text.extend(all.warnings.iter().map(|warning| format!("Warning: {warning}\n")));
    text
}

fn heading(goal: &GoalStatus) -> String {
    format!("Goal {}: {} ({})\n", goal.id, goal.title, goal.state.words())
}

fn goal(goal: &GoalStatus) -> String {
    let rows = goal.stories.iter().map(|story| {
        let (standing, evidence) = match (&story.evidence, &story.check) {
            (Some(words), _) => ("in words", format!("\"{words}\"")),
            (None, check) => (story.status.words(), check.clone().unwrap_or_default()),
        };
        [story.status.id.to_string(), standing.to_owned(), story.status.title.clone(), evidence]
    });
    let mut text = heading(goal) + &indent(&table(rows));
    let _ = match goal.stories.last().filter(|closing| closing.check.is_none()) {
        _ if goal.state != GoalState::Open => Ok(()),
        Some(closing) => writeln!(
            text,
            "The last story closes the goal and needs a check: add one more, or give {} one.",
            closing.status.id
        ),
        None if goal.stories.is_empty() => writeln!(text, "{ADD_STORIES}"),
        None => Ok(()),
    };
    text
}

const ADD_STORIES: &str =
    "Add its stories in order: `ballast goal add --title TITLE --check COMMAND`.";

fn next(next: &Next) -> String {
    let mut text: String = next.messages.iter().map(|message| format!("{message}\n\n")).collect();
    let _ = match (&next.task, next.phase) {
        (Some(story), _) => {
            let id = &story.status.id;
            let (brief, verify) = (story.text(), story.verify_command());
            write!(
                text,
                "{brief}
Run `ballast start {id}`, do the work, then run `{verify}`."
            )
        }
        (None, Phase::Completed) => write!(text, "No story is left."),
        (None, Phase::Blocked) => {
            write!(text, "There is no story to do now.\n{}", indent(&next.waiting.join("\n")))
        }
        (None, _) => write!(text, "The goal has no stories. {ADD_STORIES}"),
    };
    text
}
