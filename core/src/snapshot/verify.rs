//! Finding damaged objects, and mending the store so that new snapshots do not build on them.

use std::{collections::HashMap, fs};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};

use super::{
    Digest, Objects, Root, TreeId, Writer,
    content::Content,
    objects::begin,
    pack::Unpacked,
    tree::{Node, RawPath},
};
use crate::base::{At, Code, Progress, Result, sqlite};

/// After this many unreadable rows in a row, the rest of a broken database is given up.
const SALVAGE_MISSES: usize = 50_000;

/// The outcome of reading every object that some roots need.
#[derive(Debug, Default)]
pub struct Inspection {
    /// For each root, the files that cannot be read back. A whole folder ends in `/`.
    pub lost: Vec<Vec<String>>,
    pub objects: usize,
    /// The database's own structure is broken.
    pub corrupt: bool,
    damaged: Vec<Digest>,
}

impl Inspection {
    pub fn is_sound(&self) -> bool {
        !self.corrupt && self.damaged.is_empty()
    }
}

struct Inspector<'a> {
    objects: &'a Objects,
    progress: &'a Progress,
    intact: HashMap<Digest, bool>,
    lost: HashMap<TreeId, Vec<String>>,
}

impl Objects {
    pub fn inspect(&self, roots: &[Root], progress: &Progress) -> Result<Inspection> {
        let mut inspector =
            Inspector { objects: self, progress, intact: HashMap::new(), lost: HashMap::new() };
        let lost = roots.iter().map(|root| inspector.root(*root)).collect::<Result<_>>()?;
        let damaged = inspector.intact.iter().filter(|(_, intact)| !**intact);
        Ok(Inspection {
            lost,
            objects: inspector.intact.len(),
            corrupt: self.is_corrupt(),
            damaged: damaged.map(|(digest, _)| *digest).collect(),
        })
    }

    /// Tells a broken file from a full disk or a busy one, which must not be mistaken for it.
    fn is_corrupt(&self) -> bool {
        let verdict = sqlite::open(&self.database_file(), OpenFlags::default()).and_then(|db| {
            db.pragma_query_value(None, "integrity_check", |row| row.get::<_, String>(0))
        });
        match verdict {
            Ok(verdict) => verdict != "ok",
            Err(error) => matches!(
                error.sqlite_error_code(),
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
            ),
        }
    }
}

impl Writer<'_> {
    /// Drops what is damaged. The next snapshot stores again whatever of it is still on disk.
    pub fn mend(&self, inspection: &Inspection) -> Result<()> {
        self.objects.forget_cache();
        if self.rebuild_if_corrupt()? {
            return Ok(());
        }
        self.objects.with(|db| {
            begin(db)?;
            let mut delete = db.prepare("DELETE FROM object WHERE digest = ?")?;
            Ok(inspection.damaged.iter().try_for_each(|it| delete.execute([it]).map(drop))?)
        })?;
        self.objects.commit()
    }

    /// Sets a broken database aside, and copies every sound object from it into a new one.
    pub(super) fn rebuild_if_corrupt(&self) -> Result<bool> {
        let objects = self.objects;
        objects.close();
        if !objects.is_corrupt() {
            return Ok(false);
        }
        let aside = objects.file("objects.damaged.db");
        for stale in ["objects.damaged.db-wal", "objects.damaged.db-shm", "objects.db-shm"] {
            let _ = fs::remove_file(objects.file(stale));
        }
        objects.forget_cache();
        let _ = fs::rename(objects.log_file(), sqlite::log_of(&aside));
        fs::rename(objects.database_file(), &aside).at("set aside", objects.database_file())?;
        if let Ok(old) = sqlite::open(&aside, OpenFlags::default()) {
            salvage(&old, objects)?;
        }
        objects.commit()?;
        Ok(true)
    }
}

fn salvage(old: &Connection, objects: &Objects) -> Result<()> {
    let next = "SELECT id, data FROM pack WHERE id > ? ORDER BY id LIMIT 1";
    let Ok(mut next) = old.prepare(next) else { return Ok(()) };
    let (mut at, mut misses) = (0, 0);
    while misses < SALVAGE_MISSES {
        let row = next.query_row([at], |row| <(i64, Vec<u8>)>::try_from(row));
        match row.optional() {
            Ok(None) => break,
            Ok(Some((id, packed))) => {
                (at, misses) = (id.max(at + 1), 0);
                Unpacked::of(&packed)
                    .objects()
                    .try_for_each(|it| objects.put(Digest::of(it), it))?;
            }
            Err(_) => (at, misses) = (at + 1, misses + 1),
        }
    }
    Ok(())
}

impl Inspector<'_> {
    fn root(&mut self, root: Root) -> Result<Vec<String>> {
        let journal = match root {
            Root::Tree(tree) => return self.tree(tree),
            Root::Journal(journal) if self.object(journal.0)? => journal,
            Root::Journal(_) => return Ok(vec!["/".to_owned()]),
        };
        let mut lost = Vec::new();
        for step in self.objects.steps(journal)? {
            if let Some(node) = &step.from {
                self.node(&step.path, node, &mut lost)?;
            }
        }
        Ok(lost)
    }

    fn tree(&mut self, tree: TreeId) -> Result<Vec<String>> {
        if let Some(lost) = self.lost.get(&tree) {
            return Ok(lost.clone());
        }
        if tree != TreeId::empty() && !self.object(tree.0)? {
            return Ok(vec!["/".to_owned()]);
        }
        let mut lost = Vec::new();
        for entry in self.objects.listing(tree)? {
            self.node(&entry.name, &entry.node, &mut lost)?;
        }
        self.lost.insert(tree, lost.clone());
        Ok(lost)
    }

    fn node(&mut self, name: &RawPath, node: &Node, lost: &mut Vec<String>) -> Result<()> {
        match node {
            Node::File { content, .. } if !self.file(*content)? => lost.push(name.text().into()),
            Node::Folder { tree, .. } => {
                let below =
                    |path: String| format!("{}/{}", name.text(), path.trim_start_matches('/'));
                lost.extend(self.tree(*tree)?.into_iter().map(below));
            }
            _ => {}
        }
        Ok(())
    }

    fn file(&mut self, content: Content) -> Result<bool> {
        if !self.object(content.digest)? {
            return Ok(false);
        }
        let chunks = self.objects.chunks(content)?;
        chunks.into_iter().try_fold(true, |whole, chunk| Ok(self.object(chunk)? && whole))
    }

    fn object(&mut self, digest: Digest) -> Result<bool> {
        if let Some(intact) = self.intact.get(&digest) {
            return Ok(*intact);
        }
        self.progress.proceed()?;
        self.progress.count("Checking objects", self.intact.len(), 0);
        let intact = match self.objects.intact(digest) {
            Err(error) if error.code == Code::Store => false,
            other => other?.is_some(),
        };
        self.intact.insert(digest, intact);
        Ok(intact)
    }
}
