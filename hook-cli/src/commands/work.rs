//! The agent's loop: `start`, `verify`, `block` and `note`.

use std::fmt::Write;

use ballast_core::{
    Result,
    base::text,
    project::{Started, Verified, VerifiedAll},
};
use clap::Subcommand;

use super::status::task_table;
use crate::{
    context::{Answer, Context},
    terminal::{self, indent},
};

#[derive(Subcommand)]
pub enum Command {
    /// Begin a task, running its check once to see that it fails before the work
    #[command(after_help = "Example:\n  ballast start 3")]
    Start { id: String },
    /// Run a task's check, record it, and pass or fail the task
    #[command(after_help = "Example:\n  ballast verify 3\n  ballast verify --all")]
    Verify {
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        id: Option<String>,
        /// Run the check of every passed task again, to find regressions
        #[arg(long)]
        all: bool,
    },
    /// Hand a task to the lead
    #[command(after_help = "Example:\n  ballast block 3 --reason \"The plan gives no size limit\"")]
    Block {
        id: String,
        /// What the lead must decide or provide
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: String,
    },
    /// Append a lesson to progress.txt
    #[command(
        after_help = "Example:\n  ballast note \"Dates are stored in UTC\"\n  ballast note --no-check \"Only a comment changed\""
    )]
    Note {
        #[arg(
            required_unless_present = "no_check",
            conflicts_with = "no_check",
            allow_hyphen_values = true
        )]
        text: Option<String>,
        /// Say instead why no check applies to this turn; the lead sees it
        #[arg(long, value_name = "REASON", allow_hyphen_values = true)]
        no_check: Option<String>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        let workspace = context.workspace()?;
        match self {
            Self::Start { id } => {
                context.show(&workspace.start(&id, &terminal::progress())?, started)
            }
            Self::Verify { id: Some(id), .. } => {
                let result = workspace.verify(&id, &terminal::progress())?;
                context.show(&result, verified).map(|_| result.passed.into())
            }
            Self::Verify { id: None, .. } => {
                let result = workspace.verify_all(&terminal::progress())?;
                context.show(&result, verified_all).map(|_| result.passed.into())
            }
            Self::Block { id, reason } => context.show(&workspace.block(&id, &reason)?, |done| {
                let request = if done.queued { "is queued for" } else { "is in" };
                format!(
                    "Task {id} is blocked, and a request {request} the lead's inbox. \
                     Go on with `ballast next`."
                )
            }),
            Self::Note { text, no_check } => {
                let waives_check = no_check.is_some();
                let noted = workspace.note(&no_check.or(text).unwrap_or_default(), waives_check)?;
                context.show(&noted, |_| "Noted in progress.txt.".to_owned())
            }
        }
    }
}

fn started(started: &Started) -> String {
    let task = &started.task.status;
    let check = match &started.baseline {
        Some(run) if run.passed() => {
            " Its check already passes, so a pass will not show that the work was done."
        }
        Some(_) => " Its check fails before the work, as it should.",
        None => "",
    };
    let backup = if started.queued { " A backup is queued." } else { "" };
    format!(
        "Started task {}: {}.{check}{backup}\nWhen it is done, run `{}`.",
        task.id,
        task.title.trim_end_matches('.'),
        started.task.verify_command()
    )
}

fn verified(result: &Verified) -> String {
    let task = &result.task;
    let Some(run) = &result.run else {
        return format!(
            "Task {} has no check, so it waits for the lead to sign it off. Go on with `ballast next`.",
            task.id
        );
    };
    let mut text = format!("Task {}: the check {}.", task.id, run.outcome());
    let _ = match &result.blocked {
        Some(reason) => writeln!(
            text,
            "\nThe task is blocked. {reason} The lead will answer; go on with `ballast next`."
        ),
        None if result.passed => writeln!(text, " The task is {}.", task.words()),
        None if run.passed() => {
            writeln!(text, " The task stays claimed until this is mended or the lead signs it off:")
        }
        None => writeln!(
            text,
            " {} of {} attempts used. Mend the cause, then verify again.",
            task.attempts, result.max_attempts
        ),
    };
    if run.passed() {
        if !run.changed.is_empty() {
            let _ = writeln!(text, "Files changed while it ran: {}.", text::list(&run.changed, 10));
        }
        text.extend(task.flags.iter().map(|flag| indent(&flag.message)));
    }
    text
}

fn verified_all(result: &VerifiedAll) -> String {
    let mut text = task_table(&result.tasks);
    let (checks, tasks) =
        (text::count(result.runs.len(), "check"), text::count(result.tasks.len(), "task"));
    let _ = match result.failed.len() {
        0 => writeln!(text, "Ran {checks} for {tasks}, and none failed."),
        _ => {
            writeln!(text, "Ran {checks} for {tasks}. Failed: {}.", text::list(&result.failed, 20))
        }
    };
    if !result.unchecked.is_empty() {
        let _ =
            writeln!(text, "Passed, with no check to run: {}.", text::list(&result.unchecked, 20));
    }
    text
}
