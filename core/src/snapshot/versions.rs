//! A short name for one state of a file, to tell later whether a change was undone.

use std::{fs, path::Path};

use super::{
    Digest, FileChange, Objects, TreeId,
    content::{self, Reading},
    tree::Node,
};
use crate::Result;

/// A change, with a version for each side on which the file exists.
pub struct Versions {
    pub change: FileChange,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Objects {
    /// What [`Objects::diff`] gives, with versions.
    pub fn versions(&self, before: TreeId, after: TreeId) -> Result<Vec<Versions>> {
        let deltas = self.deltas(before, after)?;
        let changes = deltas.iter().filter_map(|delta| {
            let (before, after) = delta.nodes();
            let (before, after) = (before.and_then(version), after.and_then(version));
            Some(Versions { change: delta.file_change()?, before, after })
        });
        Ok(changes.collect())
    }
}

fn version(node: &Node) -> Option<String> {
    match node {
        Node::File { content, mode } => Some(name(content.size, content.digest, *mode)),
        Node::Link { target } => Some(name(0, Digest::of(&target.0), 0)),
        Node::Folder { .. } => None,
        Node::Unsaved(reason) => Some(format!("{reason:?}")),
    }
}

fn name(size: u64, digest: Digest, mode: u32) -> String {
    format!("{size}-{:.16}{}", digest.to_string(), if mode & 0o100 == 0 { "" } else { "x" })
}

/// Whether the file at `path` is now in `version`, or is missing for `None`. It is read only if
/// its size fits.
pub fn is_at_version(path: &Path, version: Option<&str>) -> bool {
    let file = fs::symlink_metadata(path).ok().filter(|file| !file.is_dir());
    let (Some(file), Some(version)) = (&file, version) else {
        return file.is_none() && version.is_none();
    };
    if let Ok(target) = fs::read_link(path) {
        return version == name(0, Digest::of(target.as_os_str().as_encoded_bytes()), 0);
    }
    if !version.starts_with(&format!("{}-", file.len())) {
        return false;
    }
    match content::read_file(path, file.len(), &|_, _| Ok(())) {
        Ok(Reading::Read(content, stamp)) => {
            version == name(content.size, content.digest, stamp.mode)
        }
        _ => false,
    }
}
