//! `plan history`, `show`, `diff`, `restore` and `accept`: the plan's revisions, and its repair.

use std::fmt::Write;

use ballast_core::{
    Result,
    base::text,
    plan::{Card, Change, summarise},
    project::PlanRestore,
    store::{Revision, RevisionId},
};
use clap::Subcommand;
use serde_json::json;

use crate::{
    context::{Answer, Context},
    terminal::table,
};

#[derive(Subcommand)]
pub enum Command {
    /// List the plan's revisions, newest first
    #[command(after_help = "Example:\n  ballast plan history --limit 10")]
    History {
        /// How many to list
        #[arg(long, default_value_t = 50, value_name = "COUNT")]
        limit: u32,
        /// Start below this revision
        #[arg(long, value_name = "REVISION")]
        before: Option<RevisionId>,
    },
    /// Print the file as it was at a revision
    #[command(after_help = "Example:\n  ballast plan show 4")]
    Show { revision: RevisionId },
    /// Show what a revision changed, or what changed between two
    #[command(after_help = "Example:\n  ballast plan diff 4\n  ballast plan diff 2 4")]
    Diff { revision: RevisionId, later: Option<RevisionId> },
    /// Put a revision back, by default the last good one
    #[command(after_help = "Example:\n  ballast plan restore\n  ballast plan restore 4")]
    Restore { revision: Option<RevisionId> },
    /// Keep the file as it is, although it looked like damage
    #[command(after_help = "Example:\n  ballast plan accept")]
    Accept,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        match self {
            Self::History { limit, before } => {
                context.show(&context.project()?.plan_history(before, limit)?, |all| history(all))
            }
            Self::Show { revision } => {
                let detail = context.project()?.plan_revision(revision)?;
                context.show(&detail, |detail| detail.text.replace("\r\n", "\n"))
            }
            Self::Diff { revision, later } => {
                let project = context.project()?;
                let found = match later {
                    Some(_) => project.plan_changes(revision, later)?,
                    None => project.plan_revision(revision)?.changes,
                };
                context.show(&found, |found| changes(found))
            }
            Self::Restore { revision } => {
                context.env.require_lead("restore the plan")?;
                let project = context.project()?;
                let preview = project.preview_plan_restore(revision)?;
                if preview.overwrites {
                    context.confirm(&overwriting(&preview), "Restore it?")?;
                }
                context.show(&project.restore_plan(revision)?, restored)
            }
            Self::Accept => {
                context.env.require_lead("accept a damaged plan")?;
                let accepted = context.project()?.accept_plan()?;
                let said = match accepted {
                    true => "The plan is accepted as it is.",
                    false => "The plan is not damaged.",
                };
                context.show(&json!({ "accepted": accepted }), |_| said.to_owned())
            }
        }
    }
}

fn history(revisions: &[Revision]) -> String {
    if revisions.is_empty() {
        return "Ballast has seen no plan here yet.".to_owned();
    }
    table(revisions.iter().map(|Revision { id, at, author, summary, damage, .. }| {
        let damaged = if damage.is_some() { "Damaged: " } else { "" };
        [id.to_string(), at.to_string(), author.to_string(), format!("{damaged}{summary}")]
    }))
}

fn changes(changes: &[Change]) -> String {
    let mut text = String::new();
    for change in changes {
        let kind = change.kind.verb();
        let name = change.card.as_ref().map_or_else(|| "the plan".to_owned(), Card::to_string);
        let _ = writeln!(text, "{name} {kind}: {}", text::line(&change.title, 160));
        for field in &change.fields {
            for (sign, side) in [('-', &field.before), ('+', &field.after)] {
                for line in side.iter().flat_map(|side| side.lines()) {
                    let _ = writeln!(text, "  {sign} {}: {line}", field.field);
                }
            }
        }
    }
    if text.is_empty() { "No field changed.".to_owned() } else { text }
}

fn overwriting(restore: &PlanRestore) -> String {
    let what = if restore.changes.is_empty() { String::new() } else { changes(&restore.changes) };
    format!("{what}This replaces the plan as it is now, which stays in `ballast plan history`.")
}

fn restored(restore: &PlanRestore) -> String {
    match &restore.revision {
        _ if !restore.needed => "The plan is already so.".to_owned(),
        Some(revision) => format!("Restored revision {}, of {}.", revision.id, revision.at),
        None => format!("Made the reverted edit again. {}.", summarise(&restore.changes)),
    }
}
