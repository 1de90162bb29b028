//! Getting work back: `rollback`, and the preview and question that it shares with `backup restore`.

use std::path::Path;

use ballast_core::{
    Result,
    base::text::{count, list},
    project::{
        Project,
        backups::{RestoreOutcome, RestoreRequest},
    },
    snapshot::ChangeKind,
};
use clap::Args;

use crate::{
    context::{Answer, Context},
    terminal::{self, indent},
};

/// `--json` lists them all.
const PATHS_SHOWN: usize = 200;

#[derive(Args)]
#[command(after_help = "Example:\n  ballast rollback 3")]
pub struct Rollback {
    /// The task's id
    id: String,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
}

impl Rollback {
    pub fn run(self, context: &Context) -> Result<Answer> {
        let workspace = context.workspace()?;
        if self.dry_run || !workspace.rolls_back_by_receipt() {
            return restore(context, RestoreRequest::Task { task: self.id }, self.dry_run);
        }
        context.show(&workspace.ask_rollback(&self.id)?, |asked| {
            asked.told.clone().unwrap_or_else(|| {
                "The rollback is queued. Change no file until you are told how it went.".to_owned()
            })
        })
    }
}

/// A path on the command line leads from the working directory, or with `-C` from the project.
pub fn in_project(context: &Context, path: &Path) -> String {
    let here = std::env::current_dir().ok().filter(|_| context.directory.is_none());
    here.unwrap_or_default().join(path).to_string_lossy().into_owned()
}

pub fn restore(context: &Context, mut request: RestoreRequest, dry_run: bool) -> Result<Answer> {
    if !dry_run {
        context.env.require_lead("restore a backup")?;
    }
    let project = context.project()?;
    if dry_run || !context.yes {
        let preview = project.preview_restore(&request, &terminal::progress())?;
        if dry_run || preview.effect.changes.is_empty() {
            return context.show(&preview, |preview| describe(preview, false));
        }
        context.confirm(&describe(&preview, false), "Go ahead?")?;
        // A newer backup may have been taken while the question stood.
        if let RestoreRequest::Backup { id: id @ None, .. } = &mut request {
            *id = preview.backup.map(|backup| backup.id);
        }
    }
    context
        .show(&project.restore(&request, &terminal::progress())?, |outcome| describe(outcome, true))
}

/// Asks before a request's approval rolls a task back.
pub fn confirm_rollback(context: &Context, project: &Project, task: &str) -> Result<()> {
    let request = RestoreRequest::Task { task: task.to_owned() };
    let preview = project.preview_restore(&request, &terminal::progress())?;
    if preview.effect.changes.is_empty() {
        return Ok(());
    }
    context.confirm(&describe(&preview, false), "Go ahead?")
}

fn describe(outcome: &RestoreOutcome, done: bool) -> String {
    let RestoreOutcome { backup, effect, warnings, reopened, .. } = outcome;
    let mut text: String = warnings.iter().map(|warning| format!("Warning: {warning}\n")).collect();
    text.extend(backup.iter().map(|backup| {
        format!("Backup {}, of {} ({}).\n", backup.id, backup.at, backup.occasion.cause.words())
    }));
    let paths = count(effect.changes.len(), "path");
    text += &match (effect.changes.len(), done) {
        (0, _) => "No file needs to change.\n".to_owned(),
        (_, true) => format!("Changed {paths}:\n"),
        (_, false) => format!("This would change {paths}:\n"),
    };
    text += &some_of(effect.changes.iter().map(|change| {
        let verb = match change.kind {
            ChangeKind::Added => "bring back",
            ChangeKind::Modified => "overwrite",
            ChangeKind::Removed => "remove",
        };
        format!("{verb:10}  {}{}", change.path, if change.is_folder { "/" } else { "" })
    }));
    if !effect.untouched.is_empty() {
        text += "Left as they are:\n";
        let untouched = effect.untouched.iter();
        text += &some_of(untouched.map(|it| format!("{} ({})", it.path, it.reason.describe())));
    }
    if !reopened.is_empty() {
        let verb = if done { "Reopened" } else { "It would reopen" };
        text += &format!("{verb} task {}.\n", list(reopened, 20));
    }
    if done && !effect.changes.is_empty() {
        text += "`ballast backup undo` takes this back.";
    }
    text
}

fn some_of(lines: impl ExactSizeIterator<Item = String>) -> String {
    let more = lines.len().checked_sub(PATHS_SHOWN).filter(|more| *more > 0);
    // A file's name must not pose as another entry.
    let lines = lines.map(|line| line.replace('\n', "\\n"));
    let lines = lines.take(PATHS_SHOWN).chain(more.map(|more| format!("and {more} more")));
    indent(&lines.collect::<Vec<_>>().join("\n"))
}
