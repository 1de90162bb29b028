//! Telling, at the cost of a `stat`, that a file has not changed since Ballast read it.

use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use serde::{Deserialize, Serialize};

use crate::{base::files, json, snapshot::Digest};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    /// Size, inode and time of change. `None` for a missing file.
    stat: Option<(u64, u64, u64)>,
    /// Kept while the file is so fresh that another write could leave `stat` the same.
    content: Option<Digest>,
}

impl Stamp {
    /// Take it before reading the file: a write in between then shows as a change.
    pub fn of(path: &Path) -> Self {
        let stat = stat(path);
        Self {
            stat,
            content: stat.filter(|(.., changed)| is_fresh(*changed)).and_then(|_| digest(path)),
        }
    }

    /// Of a file that was just given `bytes`.
    pub fn of_written(path: &Path, bytes: &[u8]) -> Self {
        Self { stat: stat(path), content: Some(Digest::of(bytes)) }
    }

    /// For a file whose rewriting within one clock tick would not matter.
    pub fn rough(path: &Path) -> Self {
        Self { stat: stat(path), content: None }
    }

    /// Whether the file is as it was. The stamp drops its digest once it no longer needs it.
    pub fn holds(&mut self, path: &Path) -> bool {
        let aged =
            self.content.is_some() && self.stat.is_some_and(|(.., changed)| !is_fresh(changed));
        let same =
            self.stat == stat(path) && (self.content.is_none() || self.content == digest(path));
        self.content.take_if(|_| same && aged);
        same
    }
}

fn stat(path: &Path) -> Option<(u64, u64, u64)> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    let (inode, changed) = {
        use std::os::unix::fs::MetadataExt;
        (
            metadata.ino(),
            Duration::new(metadata.ctime().unsigned_abs(), metadata.ctime_nsec() as u32),
        )
    };
    #[cfg(not(unix))]
    let (inode, changed) = (0, metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?);
    Some((metadata.len(), inode, changed.as_nanos() as u64))
}

/// A time in whole seconds comes from a filesystem that counts no finer.
fn is_fresh(changed: u64) -> bool {
    let changed = Duration::from_nanos(changed);
    let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2100 } else { 50 });
    SystemTime::now() < UNIX_EPOCH + changed + tick
}

fn digest(path: &Path) -> Option<Digest> {
    Some(Digest::of(&files::read(path, json::MAX_BYTES).ok()??))
}
