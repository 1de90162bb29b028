//! Garbage collection: what the snapshots cost, and giving back the space of what none needs.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Digest, JournalId, Objects, TreeId,
    objects::{begin, decode},
    restore::Step,
    scan::Scan,
    tree::{Entry, Node},
    writer::LONGEST_PAUSE,
};
use crate::base::{Progress, Result};

/// How much is rewritten in one turn at the lock, so that hooks wait for a moment only.
const BATCH_PACKS: usize = 200;
const BATCH_BYTES: u64 = 2 << 20;

/// An object's row and its entry in the stat cache, and a pack's share of part-filled pages.
const OBJECT_BYTES: u64 = 130;
const PACK_BYTES: u64 = 600;

/// Something whose objects have to stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Tree(TreeId),
    Journal(JournalId),
}

struct Place {
    pack: i64,
    size: u64,
}

#[derive(Default)]
struct Pack {
    bytes_on_disk: u64,
    /// Of its objects together.
    size: u64,
    unmarked: usize,
    is_needed: bool,
}

struct Marks<'a> {
    objects: &'a Objects,
    /// The objects that are not yet known to be needed.
    unmarked: HashMap<Digest, Place>,
    packs: BTreeMap<i64, Pack>,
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
        marks.packs.retain(|_, pack| pack.has_garbage());
        let total = marks.packs.len();
        while !marks.packs.is_empty() {
            progress.proceed()?;
            progress.count("Freeing space", total - marks.packs.len(), total);
            let writer = self.writer(None, progress)?;
            let cached = Scan::load(&self.cache_file()).tree().map(Root::Tree);
            roots()?.into_iter().chain(cached).try_for_each(|root| marks.root(root))?;
            self.rewrite(&marks.batch(), |digest| !marks.unmarked.contains_key(digest))?;
            drop(writer);
            // Longer than a waiting writer sleeps, so that it gets its turn.
            std::thread::sleep(LONGEST_PAUSE * 2);
        }
        Ok(())
    }

    /// Moves what is needed of `packs` into new ones, and deletes the rest with them.
    fn rewrite(&self, packs: &[i64], is_needed: impl Fn(&Digest) -> bool) -> Result<()> {
        let packs = serde_json::to_string(packs)?;
        let members: Vec<Digest> = self.with(|db| {
            let sql = "SELECT digest FROM object WHERE pack IN (SELECT value FROM json_each(?))
                       ORDER BY pack, start";
            let mut select = db.prepare(sql)?;
            Ok(select.query_map([&packs], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
        })?;
        let mut gone = Vec::new();
        for digest in members {
            match if is_needed(&digest) { self.intact(digest)? } else { None } {
                Some(bytes) => self.overwrite(digest, &bytes)?,
                None => gone.push(digest),
            }
        }
        self.flush()?;
        self.with(|db| {
            begin(db)?;
            for digest in gone {
                db.prepare_cached("DELETE FROM object WHERE digest = ?")?.execute([digest])?;
                db.prepare_cached("DELETE FROM taken WHERE tree = ?")?.execute([digest])?;
            }
            db.execute("DELETE FROM pack WHERE id IN (SELECT value FROM json_each(?))", [&packs])?;
            db.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
            Ok(db.execute_batch("COMMIT; PRAGMA wal_checkpoint(TRUNCATE)")?)
        })
    }
}

impl Pack {
    fn has_garbage(&self) -> bool {
        self.unmarked > 0 || !self.is_needed
    }
}

impl<'a> Marks<'a> {
    fn new(objects: &'a Objects) -> Result<Self> {
        let (mut unmarked, mut packs) = (HashMap::new(), BTreeMap::<i64, Pack>::new());
        objects.with(|db| {
            let mut select = db.prepare("SELECT id, length(data) FROM pack")?;
            for row in select.query_map([], |row| <(i64, u32)>::try_from(row))? {
                let (id, bytes) = row?;
                packs.entry(id).or_default().bytes_on_disk = u64::from(bytes) + PACK_BYTES;
            }
            let mut select = db.prepare("SELECT digest, pack, size FROM object")?;
            for row in select.query_map([], |row| <(Digest, i64, u32)>::try_from(row))? {
                let (digest, id, size) = row?;
                // A pack that is newer than the list above is left for the next time.
                let Some(pack) = packs.get_mut(&id) else { continue };
                (pack.size, pack.unmarked) = (pack.size + u64::from(size), pack.unmarked + 1);
                unmarked.insert(digest, Place { pack: id, size: size.into() });
            }
            Ok(())
        })?;
        Ok(Self { objects, unmarked, packs, entered: HashSet::new(), marked_bytes: 0 })
    }

    fn mark(&mut self, digest: Digest) {
        let Some(Place { pack, size }) = self.unmarked.remove(&digest) else { return };
        let Some(pack) = self.packs.get_mut(&pack) else { return };
        (pack.unmarked, pack.is_needed) = (pack.unmarked - 1, true);
        self.marked_bytes += OBJECT_BYTES + pack.bytes_on_disk * size / pack.size.max(1);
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

    /// Takes the next packs to rewrite off the list.
    fn batch(&mut self) -> Vec<i64> {
        let (mut batch, mut cost) = (Vec::new(), 0);
        while batch.len() < BATCH_PACKS
            && cost < BATCH_BYTES
            && let Some((id, pack)) = self.packs.pop_last()
        {
            if pack.has_garbage() {
                // Deleting is much quicker than compressing again.
                cost += if pack.is_needed { pack.size } else { pack.bytes_on_disk / 8 };
                batch.push(id);
            }
        }
        batch
    }
}
