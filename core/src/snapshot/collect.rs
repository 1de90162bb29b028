//! Garbage collection: what the snapshots cost, and giving back the space of what none needs.

use std::collections::{HashMap, HashSet};

use super::{
    Digest, JournalId, Objects, TreeId,
    objects::decode,
    restore::Step,
    scan::Scan,
    tree::{Entry, Node},
    writer::LONGEST_PAUSE,
};
use crate::base::{Progress, Result};

/// How much is deleted in one turn at the lock, so that hooks wait for a few milliseconds only.
const BATCH_OBJECTS: usize = 2000;
const BATCH_BYTES: u64 = 16 << 20;

/// A row's key, index entry and share of part-filled pages.
const ROW_BYTES: u64 = 300;

/// Something whose objects have to stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Tree(TreeId),
    Journal(JournalId),
}

struct Marks<'a> {
    objects: &'a Objects,
    /// The size of each object that is not yet known to be needed.
    unmarked: HashMap<Digest, u64>,
    /// Kept apart from the marks, since a file may have the very bytes of a listing.
    entered: HashSet<Digest>,
    marked_bytes: u64,
}

impl Objects {
    /// For each root, the bytes on disk that it and those before it need together.
    pub fn weigh(&self, roots: &[Root], progress: &Progress) -> Result<Vec<u64>> {
        let mut marks = Marks::new(self)?;
        let weigh = |root: &Root| {
            progress.proceed()?;
            marks.root(*root)?;
            Ok(marks.marked_bytes)
        };
        roots.iter().map(weigh).collect()
    }

    /// Deletes what `roots` does not need, and shrinks the file. Snapshots go on meanwhile: `roots`
    /// is asked again under the writer's lock before each deletion.
    pub fn collect(
        &self,
        roots: impl Fn() -> Result<Vec<Root>>,
        progress: &Progress,
    ) -> Result<()> {
        let mut marks = Marks::new(self)?;
        for root in roots()? {
            progress.proceed()?;
            marks.root(root)?;
        }
        let total = marks.unmarked.len();
        while !marks.unmarked.is_empty() {
            progress.proceed()?;
            progress.count("Freeing space", total - marks.unmarked.len(), total);
            let writer = self.writer(None, progress)?;
            let cached = Scan::load(&self.cache_file()).tree().map(Root::Tree);
            roots()?.into_iter().chain(cached).try_for_each(|root| marks.root(root))?;
            self.delete(&marks.batch())?;
            drop(writer);
            // Longer than a waiting writer sleeps, so that it gets its turn.
            std::thread::sleep(LONGEST_PAUSE * 2);
        }
        Ok(())
    }

    pub(super) fn delete(&self, digests: &[Digest]) -> Result<()> {
        self.with(|db| {
            db.execute_batch("BEGIN IMMEDIATE")?;
            for digest in digests {
                db.prepare_cached("DELETE FROM object WHERE digest = ?")?.execute([digest])?;
                db.prepare_cached("DELETE FROM taken WHERE tree = ?")?.execute([digest])?;
            }
            db.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
            Ok(db.execute_batch("COMMIT; PRAGMA wal_checkpoint(TRUNCATE)")?)
        })
    }
}

impl<'a> Marks<'a> {
    fn new(objects: &'a Objects) -> Result<Self> {
        let unmarked = objects.with(|db| {
            let mut select = db.prepare("SELECT digest, length(data) FROM object")?;
            let rows =
                select.query_map([], |row| Ok((row.get(0)?, row.get::<_, u32>(1)?.into())))?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        })?;
        Ok(Self { objects, unmarked, entered: HashSet::new(), marked_bytes: 0 })
    }

    fn mark(&mut self, digest: Digest) {
        self.marked_bytes += self.unmarked.remove(&digest).map_or(0, |size| size + ROW_BYTES);
    }

    /// The bytes of an object that names others, unless they have been followed already or are lost.
    fn enter(&mut self, digest: Digest) -> Result<Option<Vec<u8>>> {
        if self.entered.contains(&digest) {
            return Ok(None);
        }
        self.mark(digest);
        let bytes = self.objects.intact(digest)?;
        self.entered.extend(bytes.is_some().then_some(digest));
        Ok(bytes)
    }

    fn root(&mut self, root: Root) -> Result<()> {
        match root {
            Root::Tree(tree) => self.node(&Node::Folder { tree, mode: 0 }),
            Root::Journal(journal) => {
                let Some(bytes) = self.enter(journal.0)? else { return Ok(()) };
                let steps: Vec<Step> = decode(&bytes)?;
                let mut nodes = steps.iter().flat_map(|step| step.from.iter().chain(&step.to));
                nodes.try_for_each(|node| self.node(node))
            }
        }
    }

    fn node(&mut self, node: &Node) -> Result<()> {
        match node {
            Node::File { content, .. } if content.is_chunked() => {
                let list = self.enter(content.digest)?.unwrap_or_default();
                list.as_chunks().0.iter().for_each(|chunk| self.mark(Digest(*chunk)));
            }
            Node::File { content, .. } => self.mark(content.digest),
            Node::Folder { tree, .. } if *tree != TreeId::empty() => {
                let Some(bytes) = self.enter(tree.0)? else { return Ok(()) };
                for entry in decode::<Vec<Entry>>(&bytes)? {
                    self.node(&entry.node)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn batch(&mut self) -> Vec<Digest> {
        let mut bytes = 0;
        let fits = |(_, size): &(&Digest, &u64)| {
            let fits = bytes < BATCH_BYTES;
            bytes += **size;
            fits
        };
        let batch: Vec<_> = self
            .unmarked
            .iter()
            .take(BATCH_OBJECTS)
            .take_while(fits)
            .map(|(key, _)| *key)
            .collect();
        for digest in &batch {
            self.unmarked.remove(digest);
        }
        batch
    }
}
