//! The digest that proof is tied to: the project's own files, without any store.

use std::{collections::BTreeMap, path::Path};

use bstr::ByteSlice;

use super::{
    Digest, Reason, Settings,
    scan::{Found, Keep, Scan},
};
use crate::base::{Progress, Result};

/// Covers names, bytes, link targets and the executable bit. Ignored files, even those that
/// snapshots keep, and empty folders do not count. A file too large to read counts by its stamp.
#[derive(Clone, Debug)]
pub struct Fingerprint {
    digest: Digest,
    /// For each file: its path, a zero, and a mark of [`MARK`] bytes.
    records: Vec<u8>,
}

const MARK: usize = 33;

impl Fingerprint {
    /// `left_out` names files or folders from the root. `cache` is a file that makes the next call
    /// quick; it does no harm if that cannot be written.
    pub fn of(root: &Path, settings: &Settings, left_out: &[&str], cache: &Path) -> Result<Self> {
        let settings = Settings { include: Vec::new(), ..settings.clone() };
        let discard = |_, _: &[u8]| Ok(());
        let mut scan = Scan::load(cache);
        scan.refresh(root, &settings, Keep::All)?;
        scan.unread().read(root, settings.max_file_bytes(), &discard, &Progress::default())?;
        scan.seal(&discard)?;
        let fingerprint = Self::of_scan(&scan, left_out);
        scan.save(cache);
        Ok(fingerprint)
    }

    fn of_scan(scan: &Scan, left_out: &[&str]) -> Self {
        let left_out: Vec<_> =
            left_out.iter().map(|path| path.trim_end_matches('/').as_bytes()).collect();
        let mut records = Vec::new();
        scan.visit(|path, item| {
            if !item.is_plain() || left_out.contains(&path) {
                return false;
            }
            let (kind, digest) = match &item.found {
                Found::File { stamp, content: Some(content), .. } => {
                    (if stamp.mode & 0o100 == 0 { b'f' } else { b'x' }, content.digest)
                }
                Found::Link { target } => (b'l', Digest::of(&target.0)),
                Found::TooLarge { size, modified } => {
                    (b'b', Digest::of([size.to_le_bytes(), modified.to_le_bytes()].as_flattened()))
                }
                Found::Unsaved(Reason::Unreadable) => (b'u', Digest::default()),
                _ => return true,
            };
            for part in [path, &[0, kind], &digest.0] {
                records.extend_from_slice(part);
            }
            false
        });
        Self::from_bytes(records)
    }

    pub fn from_bytes(records: Vec<u8>) -> Self {
        Self { digest: Digest::of(&records), records }
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.records
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The files that were added, changed or removed since `other`, in order.
    pub fn changed_since(&self, other: &Self) -> Vec<String> {
        if self.digest == other.digest {
            return Vec::new();
        }
        let mut before: BTreeMap<_, _> = other.files().collect();
        let mut changed: Vec<_> = (self.files())
            .filter(|(path, mark)| before.remove(path) != Some(mark))
            .map(|(path, _)| path)
            .collect();
        changed.extend(before.into_keys());
        changed.sort_unstable();
        changed.into_iter().map(|path| path.to_str_lossy().into_owned()).collect()
    }

    fn files(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut rest = &self.records[..];
        std::iter::from_fn(move || {
            let (path, after) = rest.split_once_str(&[0])?;
            let (mark, after) = after.split_at_checked(MARK)?;
            rest = after;
            Some((path, mark))
        })
    }
}
