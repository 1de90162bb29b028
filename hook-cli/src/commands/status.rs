//! `status` and `next`.

use std::fmt::Write;

use ballast_core::{
    Result, kit,
    plan::Moscow,
    project::{Next, Status, Tally, TaskStatus},
    proof::TaskState,
    shell,
};
use clap::Subcommand;

use crate::{
    context::{Answer, Context},
    terminal::{indent, table},
};

#[derive(Subcommand)]
pub enum Command {
    /// Show the phase, and what is proven, claimed, blocked and left
    #[command(after_help = "Example:\n  ballast status --json")]
    Status,
    /// Show the next task, with all that is needed to do it
    #[command(after_help = "Example:\n  ballast next")]
    Next,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        let workspace = context.workspace()?;
        match self {
            Self::Status => {
                let found = kit::status(&workspace)?;
                let answer = context.show(&found, status)?;
                found.damage.map_or(Ok(answer), Err)
            }
            Self::Next => context.show(&workspace.next()?, next),
        }
    }
}

fn status(status: &Status) -> String {
    let mut text = format!(
        "{}: {}\n{}\n",
        status.name,
        status.phase.to_string().replace('_', " "),
        tally(&status.tally)
    );
    if !status.features.is_empty() {
        let rows = status.features.iter().map(|feature| {
            [
                feature.id.to_string(),
                Moscow::label(feature.moscow).to_owned(),
                feature.title.clone(),
                tally(&feature.tally),
            ]
        });
        let _ = write!(text, "\nFeatures\n{}", indent(&table(rows)));
    }
    if !status.tasks.is_empty() {
        let _ = write!(text, "\nTasks\n{}", indent(&task_table(&status.tasks)));
    }
    text.push('\n');
    for warning in &status.warnings {
        let _ = writeln!(text, "Warning: {warning}");
    }
    if status.damage.is_some() {
        return text + "The plan is damaged, so this is its last good version.";
    }
    if let Some(next) = &status.next {
        let _ = write!(text, "Next is task {next}. ");
    }
    text + if status.initialized {
        status.advice
    } else {
        "Ballast is not set up here yet: run `ballast init`."
    }
}

pub fn task_table(tasks: &[TaskStatus]) -> String {
    table(tasks.iter().map(|task| {
        let flags: Vec<&str> = task.flags.iter().map(|flag| flag.code.words()).collect();
        let flags =
            if flags.is_empty() { String::new() } else { format!(" [{}]", flags.join(", ")) };
        [
            task.id.to_string(),
            task.words().to_owned(),
            format!("{}{flags}", ballast_core::base::text::line(&task.title, 100)),
        ]
    }))
}

fn tally(tally: &Tally) -> String {
    let parts = [
        (tally.proven, "proven"),
        (tally.signed_off, "signed off"),
        (tally.claimed, "claimed"),
        (tally.in_progress, "in progress"),
        (tally.failed, "failed"),
        (tally.blocked, "blocked"),
        (tally.pending, "pending"),
        (tally.skipped, "skipped"),
    ];
    let parts: Vec<String> = parts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, words)| format!("{count} {words}"))
        .collect();
    if parts.is_empty() { "no tasks".to_owned() } else { parts.join(", ") }
}

fn next(next: &Next) -> String {
    let mut text: String = next.messages.iter().map(|message| format!("{message}\n\n")).collect();
    match &next.task {
        Some(task) => {
            let id = shell::quote(task.status.id.as_str());
            let start = if task.status.state == TaskState::Pending {
                format!("Run `ballast start {id}`, do")
            } else {
                "Do".to_owned()
            };
            let _ =
                write!(text, "{}\n{start} the work, then run `ballast verify {id}`.", task.text());
        }
        None => {
            let _ = write!(
                text,
                "There is no task to do now.\n{}{}",
                indent(&next.waiting.join("\n")),
                next.phase.advice()
            );
        }
    }
    text.extend(next.goals.iter().map(|goal| format!("\n{goal}")));
    text
}
