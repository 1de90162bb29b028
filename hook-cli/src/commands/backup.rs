//! `backup …`: taking, listing, comparing and keeping backups. Getting work back is in `restore`.

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use ballast_core::{
    Result,
    base::{
        At, Progress,
        text::{self, count},
    },
    project::{
        Project,
        backups::{Backup, Pruned, RestoreRequest, Secrets, Usage, Verification},
    },
};
use clap::Subcommand;
use indicatif::HumanBytes;
use serde_json::json;

use super::diffs::{Reveal, View};
use super::restore::{in_project, restore};
use crate::{
    context::{Answer, Context},
    terminal::{self, table},
};

#[derive(Subcommand)]
pub enum Command {
    /// Take a backup now
    #[command(after_help = "Example:\n  ballast backup create --name \"before the upgrade\"")]
    Create {
        /// A named backup is never pruned, and its name serves as its id
        #[arg(long, conflicts_with = "label")]
        name: Option<String>,
        /// The same as --name
        #[arg(value_name = "NAME")]
        label: Option<String>,
    },
    /// List the backups, newest first
    #[command(after_help = "Example:\n  ballast backup list --task 3")]
    List {
        /// Only those of this task
        #[arg(long, value_name = "ID")]
        task: Option<String>,
        /// Only the newest N
        #[arg(long, short = 'n', value_name = "N")]
        limit: Option<usize>,
    },
    /// Compare a backup with the files as they are, or with another
    #[command(
        after_help = "Example:\n  ballast backup diff 12\n  ballast backup diff 12 15 --names"
    )]
    Diff {
        id: String,
        other: Option<String>,
        #[command(flatten)]
        view: View,
    },
    /// Show what one task changed
    #[command(after_help = "Example:\n  ballast backup changes 3")]
    Changes {
        task: String,
        #[command(flatten)]
        view: View,
    },
    /// Print a file as it was
    #[command(after_help = "Example:\n  ballast backup show 12 src/app.js")]
    Show {
        id: String,
        path: PathBuf,
        #[command(flatten)]
        reveal: Reveal,
    },
    /// List a folder as it was
    #[command(after_help = "Example:\n  ballast backup files 12 src")]
    Files { id: String, folder: Option<PathBuf> },
    /// Put the files back as they were; what this overwrites is saved first
    #[command(
        after_help = "Example:\n  ballast backup restore\n  ballast backup restore 12 src/app.js"
    )]
    Restore {
        /// [default: the newest backup that differs from now]
        id: Option<String>,
        /// Only these files and folders
        paths: Vec<PathBuf>,
        /// With an archive, also remove the files that it lacks
        #[arg(long)]
        delete: bool,
        /// Only show what would change
        #[arg(long)]
        dry_run: bool,
    },
    /// Undo the last restore or rollback
    #[command(after_help = "Example:\n  ballast backup undo")]
    Undo {
        /// Only show what would change
        #[arg(long)]
        dry_run: bool,
    },
    /// Show the disk use, and what backups leave out and why
    #[command(after_help = "Example:\n  ballast backup status")]
    Status,
    /// Read every backup back, and mend what the project's files allow
    #[command(after_help = "Example:\n  ballast backup verify")]
    Verify,
    /// Thin out old backups and give their space back
    #[command(after_help = "Example:\n  ballast backup prune")]
    Prune,
    /// Remove one backup
    #[command(after_help = "Example:\n  ballast backup delete 12")]
    Delete { id: String },
    /// Write a backup as a .tar.gz, without its private files
    #[command(after_help = "Example:\n  ballast backup export 12 ../diary.tar.gz")]
    Export { id: String, file: PathBuf },
    /// Add a .tar.gz to the backups
    #[command(after_help = "Example:\n  ballast backup import ../diary.tar.gz")]
    Import { file: PathBuf },
    /// What Ballast runs in the background
    #[command(hide = true)]
    Upkeep,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        let progress = &terminal::progress();
        let project = || context.project();
        match self {
            Self::Create { name, label } => {
                let made =
                    context.workspace()?.create_backup(name.or(label).as_deref(), progress)?;
                context.show(&made, |made| match made.id {
                    Some(id) => format!("Backup {id} holds the project as it is now."),
                    None => {
                        "The backup is queued: it is taken when Ballast's store is next reached."
                            .into()
                    }
                })
            }
            Self::List { task, limit } => {
                let mut backups = project()?.backups()?;
                backups.retain(|backup| task.is_none() || backup.occasion.task == task);
                backups.truncate(limit.unwrap_or(usize::MAX));
                context.show(&backups, |backups| list(backups))
            }
            Self::Diff { id, other, view } => {
                let project = project()?;
                let found = project.compare_backups(&id, other.as_deref(), progress)?;
                let trees = (found.before, found.after);
                let changes =
                    found.changes.iter().map(|change| (trees, &*change.path, change.kind));
                view.show(context, &project, changes.collect())
            }
            Self::Changes { task, view } => {
                let project = project()?;
                project.situation()?.plan_of(&task).require_task(&task)?;
                let found = project.task_changes(&task, progress)?;
                let changes = found.iter().map(|it| ((it.before, it.after), &*it.path, it.kind));
                view.show(context, &project, changes.collect())
            }
            Self::Show { id, path, reveal } => {
                show(context, &id, &in_project(context, &path), reveal.secrets(), progress)
            }
            Self::Files { id, folder } => {
                let folder = folder.map(|folder| in_project(context, &folder)).unwrap_or_default();
                context.show(&project()?.backup_files(&id, &folder, progress)?, |files| {
                    table(files.iter().map(|file| match file.is_folder {
                        true => [format!("{}/", file.path), String::new()],
                        false => [file.path.clone(), HumanBytes(file.size).to_string()],
                    }))
                })
            }
            Self::Restore { id, paths, delete, dry_run } => {
                let paths = paths.iter().map(|path| in_project(context, path)).collect();
                restore(context, RestoreRequest::Backup { id, paths, delete }, dry_run)
            }
            Self::Undo { dry_run } => restore(context, RestoreRequest::Undo, dry_run),
            Self::Status => status(context, &project()?),
            Self::Verify => {
                let verification = project()?.verify_backups(progress)?;
                context.show(&verification, verified)?;
                Ok(verification.ok.into())
            }
            Self::Prune => context.show(&project()?.prune_backups(progress)?, pruned),
            Self::Delete { id } => {
                context.env.require_lead("delete a backup")?;
                context.confirm(&format!("Backup {id} would be gone for good."), "Delete it?")?;
                context.show(&project()?.delete_backup(&id, progress)?, pruned)
            }
            Self::Export { id, file } => export(context, &id, &file, progress),
            Self::Import { file } => {
                context.show(&project()?.import_backup(&file, progress)?, |it| {
                    format!(
                        "Imported as backup {0}. `ballast backup diff {0}` compares it with now.",
                        it.id
                    )
                })
            }
            Self::Upkeep => project()?.upkeep(progress).map(|()| Answer::Yes),
        }
    }
}

/// Text for a terminal, and the file's own bytes for a pipe.
fn show(
    context: &Context,
    id: &str,
    path: &str,
    secrets: Secrets,
    progress: &Progress,
) -> Result<Answer> {
    let project = context.project()?;
    if context.json || io::stdout().is_terminal() {
        let file = project.backup_text(id, path, secrets, progress)?;
        let no_text = "It is binary or large: redirect the output to a file.";
        return context.show(&file, |file| file.text.as_deref().unwrap_or(no_text).into());
    }
    let write = |bytes: &[u8]| match io::stdout().write_all(bytes) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.at("write", "the output"),
    };
    project.backup_bytes(id, path, secrets, progress, write)?;
    Ok(Answer::Yes)
}

fn export(context: &Context, id: &str, file: &Path, progress: &Progress) -> Result<Answer> {
    context.env.require_lead("export a backup")?;
    if file.exists() {
        context.confirm(&format!("{} exists.", file.display()), "Replace it?")?;
    }
    context.show(&context.project()?.export_backup(id, file, progress)?, |exported| {
        let withheld =
            exported.withheld.iter().map(|path| format!("\nLeft out as private: {path}"));
        let files = count(exported.files, "file");
        format!("Wrote {files} to {}.{}", file.display(), withheld.collect::<String>())
    })
}

fn list(backups: &[Backup]) -> String {
    if backups.is_empty() {
        return "There is no backup yet. `ballast backup create` takes one.".to_owned();
    }
    table(backups.iter().map(|Backup { id, at, occasion, head, files, .. }| {
        let commit = head.commit.iter().map(|commit| format!(" {commit:.7}"));
        [
            id.clone(),
            at.to_string(),
            occasion.cause.words().to_owned(),
            occasion.task.iter().map(|task| format!("task {task}")).collect(),
            files.map(|files| count(files, "file")).unwrap_or_default(),
            head.branch.iter().cloned().chain(commit).collect(),
            occasion.name.clone().unwrap_or_default(),
        ]
    }))
}

fn status(context: &Context, project: &Project) -> Result<Answer> {
    let left_out = project.left_out(&terminal::progress())?;
    let usage = project.backup_usage()?;
    context.show(&json!({ "usage": usage, "left_out": left_out }), |_| {
        let rows = left_out.iter().map(|it| {
            [
                format!("{}{}", it.path, if it.is_folder { "/" } else { "" }),
                it.reason.describe().into(),
            ]
        });
        let heading = if left_out.is_empty() { "Nothing is left out." } else { "Left out:" };
        format!("{}\n{heading}\n{}", used(&usage), terminal::indent(&table(rows)))
    })
}

fn used(Usage { backups, bytes, limit_bytes, gap_since }: &Usage) -> String {
    let (used, limit) = (HumanBytes(*bytes), HumanBytes(*limit_bytes));
    let gap = gap_since.iter().map(|since| format!(" Changes since {since} have no backup yet."));
    format!(
        "{} in {used}, of at most {limit}.{}",
        count(*backups, "backup"),
        gap.collect::<String>()
    )
}

fn pruned(Pruned { removed, freed_bytes, usage }: &Pruned) -> String {
    let over = if usage.bytes > usage.limit_bytes {
        " The newest backup and named ones stay even over the limit."
    } else {
        ""
    };
    let (removed, freed) = (count(*removed, "backup"), HumanBytes(*freed_bytes));
    format!("Removed {removed} and freed {freed}. {}{over}", used(usage))
}

pub fn verified(Verification { ok, backups, objects, rebuilt, damaged }: &Verification) -> String {
    if *ok {
        return format!(
            "All is intact: {}, {}.",
            count(*backups, "backup"),
            count(*objects, "object")
        );
    }
    let rows = damaged.iter().map(|damage| {
        let ids: Vec<_> = damage.backups.iter().map(ToString::to_string).collect();
        let place = match ids.len() {
            0 => "in what `backup undo` needs".to_owned(),
            _ => format!("in backup {}", text::list(&ids, 5)),
        };
        [damage.path.clone(), if damage.mended { "mended" } else { "lost" }.to_owned(), place]
    });
    let heading =
        if *rebuilt { "The database was damaged, and has been rebuilt." } else { "Damaged:" };
    format!("{heading}\n{}", terminal::indent(&table(rows)))
}
