//! How `backup diff` and `backup changes` show changed files, and whether private values show.

use ballast_core::{
    Result,
    project::{Project, backups::Secrets},
    snapshot::{ChangeKind, FileDiff, LineKind, TreeId},
};
use clap::Args;
use serde::Serialize;

use crate::{
    context::{Answer, Context},
    terminal,
};

#[derive(Args)]
pub struct View {
    /// List the files without their lines
    #[arg(long)]
    names: bool,
    #[command(flatten)]
    reveal: Reveal,
}

#[derive(Args)]
pub struct Reveal {
    /// Show the values in .env* and the backup.include files
    #[arg(long)]
    reveal: bool,
}

impl Reveal {
    pub fn secrets(&self) -> Secrets {
        if self.reveal { Secrets::Shown } else { Secrets::Masked }
    }
}

type Trees = (TreeId, TreeId);

impl View {
    pub fn show(
        &self,
        context: &Context,
        project: &Project,
        changes: Vec<(Trees, &str, ChangeKind)>,
    ) -> Result<Answer> {
        let mut diffs = Vec::new();
        for group in changes.chunk_by(|a, b| a.0 == b.0).filter(|_| !self.names) {
            let paths: Vec<_> = group.iter().map(|(_, path, _)| path).collect();
            let progress = &terminal::progress();
            diffs.extend(project.file_diffs(
                group[0].0,
                &paths,
                self.reveal.secrets(),
                progress,
            )?);
        }
        let mut diffs = diffs.into_iter();
        let files: Vec<_> = changes
            .iter()
            .map(|&(_, path, kind)| Changed { path, kind, diff: diffs.next() })
            .collect();
        context.show(&Changes { changes: files }, |Changes { changes }| match changes.len() {
            0 => "No file differs.".to_owned(),
            _ => changes.iter().map(Changed::text).collect(),
        })
    }
}

#[derive(Serialize)]
struct Changes<'a> {
    changes: Vec<Changed<'a>>,
}

#[derive(Serialize)]
struct Changed<'a> {
    path: &'a str,
    kind: ChangeKind,
    diff: Option<FileDiff>,
}

impl Changed<'_> {
    fn text(&self) -> String {
        let mut text = format!("{:8}  {}", self.kind.word(), self.path);
        let Some(diff) = &self.diff else { return text + "\n" };
        text.extend(diff.note.iter().map(|note| format!(" ({note})")));
        text += if diff.masked { " (--reveal shows the values)\n" } else { "\n" };
        for hunk in &diff.hunks {
            text += &format!("{}\n", hunk.header);
            text.extend(hunk.lines.iter().map(|line| match line.kind {
                LineKind::Same => format!(" {}\n", line.text),
                LineKind::Added => format!("+{}\n", line.text),
                LineKind::Removed => format!("-{}\n", line.text),
            }));
        }
        text + "\n"
    }
}
