//! Looking into backups: what differs between two, or one and now, and a file as it was.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Error, Result,
    base::{Progress, secrets, text},
    json,
    project::{CONFIG, Config, Project},
    snapshot::{
        FileChange, FileDiff, FileText, LeftOut, Objects, Privacy, Settings, TreeFile, TreeId,
    },
};

/// Whether the values in `.env*` and the `backup.include` files are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Secrets {
    #[default]
    Masked,
    Shown,
}

/// Two trees and the files that differ. [`Project::file_diffs`] gives their lines.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "BackupComparison")]
pub struct Comparison {
    pub before: TreeId,
    pub after: TreeId,
    pub changes: Vec<FileChange>,
    /// The changed paths that the loop itself writes, such as the plan and the logs.
    pub records: Vec<String>,
}

impl Project {
    /// From the backup `before` to the backup `after`, or without that to the files as they are.
    pub fn compare_backups(
        &self,
        before: &str,
        after: Option<&str>,
        progress: &Progress,
    ) -> Result<Comparison> {
        let before = self.find_backup(before, progress)?.tree;
        let after = match after {
            Some(id) => self.find_backup(id, progress)?.tree,
            None => self.at_desk(None, progress, |desk| desk.present())?,
        };
        self.compare_trees(before, after)
    }

    /// What changed from the snapshot before this one to it.
    pub fn backup_changes(&self, id: &str, progress: &Progress) -> Result<Comparison> {
        let snapshot = self.find_backup(id, progress)?;
        let earlier = self.store.snapshot_before(snapshot.id)?;
        let (before, after) = (earlier.map_or(TreeId::empty(), |one| one.tree), snapshot.tree);
        self.compare_trees(before, after)
    }

    fn compare_trees(&self, before: TreeId, after: TreeId) -> Result<Comparison> {
        let (summary, changes) = (self.summary()?, self.objects().diff(before, after)?);
        let paths = changes.iter().map(|change| &change.path);
        let records = paths.filter(|path| summary.is_record(path)).cloned().collect();
        Ok(Comparison { before, after, changes, records })
    }

    /// The lines that differ in each of `paths`.
    pub fn file_diffs(
        &self,
        (before, after): (TreeId, TreeId),
        paths: &[impl AsRef<str>],
        secrets: Secrets,
        progress: &Progress,
    ) -> Result<Vec<FileDiff>> {
        let objects = self.objects();
        let masks = self.masks(&objects, &[before, after], secrets)?;
        let diff = |(done, path): (usize, &str)| {
            progress.proceed()?;
            progress.count("Comparing", done, paths.len());
            objects.line_diff(before, after, path, masks(path))
        };
        paths.iter().map(AsRef::as_ref).enumerate().map(diff).collect()
    }

    /// What is directly in a backup's `folder`, which is empty for the root.
    pub fn backup_files(
        &self,
        id: &str,
        folder: &str,
        progress: &Progress,
    ) -> Result<Vec<TreeFile>> {
        self.objects().files(self.find_backup(id, progress)?.tree, &self.inside(folder)?)
    }

    pub fn backup_text(
        &self,
        id: &str,
        path: &str,
        secrets: Secrets,
        progress: &Progress,
    ) -> Result<FileText> {
        let (objects, tree) = (self.objects(), self.find_backup(id, progress)?.tree);
        let path = self.inside(path)?;
        objects.text(tree, &path, self.masks(&objects, &[tree], secrets)?(&path))
    }

    /// Hands `write` a file's exact bytes, or the masked text of a private one.
    pub fn backup_bytes(
        &self,
        id: &str,
        path: &str,
        secrets: Secrets,
        progress: &Progress,
        mut write: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (objects, tree) = (self.objects(), self.find_backup(id, progress)?.tree);
        let path = self.inside(path)?;
        if self.masks(&objects, &[tree], secrets)?(&path) {
            let shown = objects.text(tree, &path, true)?.text;
            return write(format!("{}\n", shown.as_deref().unwrap_or(secrets::MASK)).as_bytes());
        }
        objects.copy(tree, &path, |bytes| progress.proceed().and_then(|()| write(bytes)))
    }

    /// What a snapshot taken now leaves out, and why.
    pub fn left_out(&self, progress: &Progress) -> Result<Vec<LeftOut>> {
        if !self.is_present() {
            return Ok(Vec::new());
        }
        self.at_desk(None, progress, |desk| desk.writer.left_out(self.root(), &desk.settings))
    }

    fn masks(
        &self,
        objects: &Objects,
        trees: &[TreeId],
        secrets: Secrets,
    ) -> Result<impl Fn(&str) -> bool + use<>> {
        if secrets == Secrets::Shown {
            self.env().require_lead("see the values of private files")?;
        }
        let privacy = self.privacy(objects, trees)?;
        Ok(move |path: &str| secrets == Secrets::Masked && privacy.covers(path))
    }

    /// What is private now, or was when one of `trees` was taken.
    pub(super) fn privacy(&self, objects: &Objects, trees: &[TreeId]) -> Result<Privacy> {
        let earlier = trees.iter().filter_map(|tree| settings_in(objects, *tree));
        Ok(Privacy::new(earlier.chain([self.config()?.backup])))
    }

    /// A path from the root, with `/` between its names. It may be given whole.
    pub(super) fn inside(&self, path: &str) -> Result<String> {
        let outside = || Error::invalid(format!("{path} is outside the project."));
        let mut names = Vec::new();
        // The root may have been reached through a link.
        let given = Path::new(path);
        let is_root = |above: &&Path| {
            *above == self.root()
                || dunce::canonicalize(above).is_ok_and(|real| real == self.root())
        };
        let root = given.ancestors().filter(|above| above.is_absolute()).filter(is_root).last();
        for part in
            root.and_then(|root| given.strip_prefix(root).ok()).unwrap_or(given).components()
        {
            match part {
                Component::Normal(name) => names.push(name.to_string_lossy()),
                Component::CurDir => {}
                Component::ParentDir => drop(names.pop().ok_or_else(outside)?),
                Component::RootDir | Component::Prefix(_) => return Err(outside()),
            }
        }
        Ok(names.join("/"))
    }
}

/// The settings that a tree was taken under, by the config in it.
pub(super) fn settings_in(objects: &Objects, tree: TreeId) -> Option<Settings> {
    let bytes = objects.read(tree, CONFIG, json::MAX_BYTES).ok()??;
    Some(serde_json::from_str::<Config>(&text::decode(&bytes)).ok()?.backup)
}
