//! `objects.db`: byte strings in compressed packs, each found by its digest and checked against it.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    fs, mem,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    thread::{self, ThreadId},
};

use rusqlite::{Connection, OpenFlags, OptionalExtension};
use serde::de::DeserializeOwned;

use super::{
    Digest, TreeId,
    content::{CHUNK, Content},
    disk,
    pack::{Filling, PACK_BYTES, Unpacked},
    tree::{Entry, encode},
};
use crate::base::{At, Code, Error, Result, Time, files, sqlite};

const FORMAT_VERSION: i32 = 1;

const SCHEMA: &str = "
    PRAGMA page_size = 2048;
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA journal_mode = WAL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS pack (id INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;
    CREATE TABLE IF NOT EXISTS object (
        digest BLOB PRIMARY KEY, pack INTEGER NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS taken (tree BLOB PRIMARY KEY, time INTEGER NOT NULL)
        STRICT, WITHOUT ROWID;
    PRAGMA user_version = 1;
    COMMIT;";

const HAS: &str = "SELECT 1 FROM object WHERE digest = ?";

/// A transaction is committed at this size, which bounds the log and keeps interrupted work.
const BATCH_BYTES: usize = 16 << 20;

/// Every process that opens the database reads the whole log, so it is kept short.
const LOG_BYTES: u64 = 512 << 10;

/// So many packs stay unpacked, since objects are mostly read in the order they were written.
const RECENT_PACKS: usize = 16;

/// A project's stored objects. The database is opened when it is first needed.
pub struct Objects {
    folder: PathBuf,
    database: Mutex<Database>,
}

#[derive(Default)]
struct Database {
    connection: Option<Connection>,
    uncommitted: usize,
    /// One for each thread, which keeps a folder's files together.
    filling: HashMap<ThreadId, Filling>,
    /// The objects that are in a pack and not yet in the database.
    waiting: HashSet<Digest>,
    /// Newest first.
    recent: VecDeque<(i64, Unpacked)>,
}

impl Objects {
    pub fn open(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), database: Mutex::default() }
    }

    /// The space that the objects take on disk.
    pub fn disk_bytes(&self) -> u64 {
        [self.database_file(), self.log_file(), self.cache_file()]
            .iter()
            .map(|file| files::size(file))
            .sum()
    }

    /// Every tree that was ever taken and is still here, oldest first: the way back to the backups
    /// when their list is lost.
    pub fn taken(&self) -> Result<Vec<(TreeId, Time)>> {
        self.with(|db| {
            let mut select = db.prepare("SELECT tree, time FROM taken ORDER BY time")?;
            Ok(select.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?)
        })
    }

    /// Whether the database answers and has this tree's listing. It is quick, and creates nothing.
    pub fn lists(&self, tree: TreeId) -> bool {
        let db = sqlite::open(&self.database_file(), OpenFlags::SQLITE_OPEN_READ_ONLY);
        tree == TreeId::empty() || db.and_then(|db| db.prepare(HAS)?.exists([tree.0])) == Ok(true)
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(super) fn database_file(&self) -> PathBuf {
        self.file("objects.db")
    }

    pub(super) fn log_file(&self) -> PathBuf {
        sqlite::log_of(&self.database_file())
    }

    pub(super) fn cache_file(&self) -> PathBuf {
        self.file("objects.cache")
    }

    fn database(&self) -> MutexGuard<'_, Database> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        work(self.connected(&mut self.database().connection)?)
    }

    fn connected<'a>(&self, slot: &'a mut Option<Connection>) -> Result<&'a Connection> {
        match slot {
            Some(connection) => Ok(connection),
            None => Ok(slot.insert(self.connect()?)),
        }
    }

    fn connect(&self) -> Result<Connection> {
        files::make_private_folder(&self.folder)?;
        let connection = sqlite::open(&self.database_file(), OpenFlags::default())?;
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 0")?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            FORMAT_VERSION => {}
            0 => {
                self.forget_cache();
                connection.execute_batch(SCHEMA)?;
            }
            _ => {
                let message = "The backups were written by a later version of Ballast.";
                return Err(Error::new(Code::StoreTooNew, message).hint("Upgrade Ballast."));
            }
        }
        Ok(connection)
    }

    /// Makes the next snapshot read every file, and store whatever the database lacks.
    pub(super) fn forget_cache(&self) {
        let _ = fs::remove_file(self.cache_file());
    }

    /// Changes when the database does, and costs no opening of it.
    pub(super) fn version(&self) -> Digest {
        let look = |file: PathBuf| disk::stamp(&file).ok().map(|it| (it.size, it.modified));
        Digest::of(&encode(&[self.database_file(), self.log_file()].map(look)))
    }

    pub(super) fn has(&self, digest: Digest) -> Result<bool> {
        self.with(|db| Ok(db.prepare_cached(HAS)?.exists([digest])?))
    }

    /// `None` when the object is missing or damaged.
    pub(super) fn intact(&self, digest: Digest) -> Result<Option<Vec<u8>>> {
        let mut database = self.database();
        let Database { connection, recent, .. } = &mut *database;
        // One statement, so that a prune in another process cannot move the object in between.
        let sql = "SELECT pack, start, size, CASE WHEN ?2 THEN (SELECT data FROM pack WHERE id = pack) END
                   FROM object WHERE digest = ?1";
        let mut select = self.connected(connection)?.prepare_cached(sql)?;
        for with_pack in [false, true] {
            let found = select.query_row((digest, with_pack), |row| {
                let packed = row.get_ref(3)?.as_blob().ok();
                Ok((row.get(0)?, row.get(1)?, row.get(2)?, packed.map(Unpacked::of)))
            });
            let Some((id, start, size, unpacked)) = found.optional()? else { break };
            if let Some(unpacked) = unpacked {
                recent.truncate(RECENT_PACKS - 1);
                recent.push_front((id, unpacked));
            }
            let pack = recent.iter().find(|(known, _)| *known == id);
            if let Some(bytes) = pack.and_then(|(_, pack)| pack.object(digest, start, size)) {
                return Ok(Some(bytes));
            }
        }
        Ok(None)
    }

    pub(super) fn get(&self, digest: Digest) -> Result<Vec<u8>> {
        self.intact(digest)?.ok_or_else(damaged)
    }

    pub(super) fn decoded<T: DeserializeOwned>(&self, digest: Digest) -> Result<T> {
        decode(&self.get(digest)?)
    }

    pub(super) fn listing(&self, tree: TreeId) -> Result<Vec<Entry>> {
        if tree == TreeId::empty() { Ok(Vec::new()) } else { self.decoded(tree.0) }
    }

    /// The objects that hold a file's bytes, in order.
    pub(super) fn chunks(&self, content: Content) -> Result<Vec<Digest>> {
        if !content.is_chunked() {
            return Ok(vec![content.digest]);
        }
        Ok(self.get(content.digest)?.as_chunks().0.iter().copied().map(Digest).collect())
    }

    pub(super) fn stream(
        &self,
        content: Content,
        mut write: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        self.chunks(content)?.into_iter().try_for_each(|chunk| write(&self.get(chunk)?))
    }

    pub(super) fn bytes(&self, content: Content) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(content.size.min(CHUNK) as usize);
        self.stream(content, |chunk| {
            bytes.extend_from_slice(chunk);
            Ok(())
        })?;
        Ok(bytes)
    }

    /// Only for the holder of the [`Writer`](super::Writer), as are the methods below. The object
    /// can be read after [`Objects::flush`].
    pub(super) fn put(&self, digest: Digest, bytes: &[u8]) -> Result<()> {
        if self.has(digest)? { Ok(()) } else { self.overwrite(digest, bytes) }
    }

    pub(super) fn overwrite(&self, digest: Digest, bytes: &[u8]) -> Result<()> {
        let mut database = self.database();
        if !database.waiting.insert(digest) {
            return Ok(());
        }
        let own = &mut Filling::default();
        let pack = match bytes.len() {
            ..PACK_BYTES => database.filling.entry(thread::current().id()).or_default(),
            _ => own,
        };
        pack.add(digest, bytes);
        let full = pack.is_full().then(|| mem::take(pack));
        drop(database);
        full.map_or(Ok(()), |pack| self.insert(&pack))
    }

    /// Writes the packs that are not full.
    pub(super) fn flush(&self) -> Result<()> {
        let filling = mem::take(&mut self.database().filling);
        filling
            .values()
            .filter(|pack| !pack.places.is_empty())
            .try_for_each(|pack| self.insert(pack))
    }

    fn insert(&self, pack: &Filling) -> Result<()> {
        let packed = pack.compress().at("compress files for", &self.folder)?;
        let mut database = self.database();
        let Database { connection, waiting, .. } = &mut *database;
        let db = self.connected(connection)?;
        begin(db)?;
        let id = db.prepare_cached("INSERT INTO pack (data) VALUES (?)")?.insert([&packed])?;
        for (digest, start, size) in &pack.places {
            db.prepare_cached("INSERT OR REPLACE INTO object VALUES (?, ?, ?, ?)")?
                .execute((digest, id, start, size))?;
            waiting.remove(digest);
        }
        database.uncommitted += packed.len();
        if database.uncommitted >= BATCH_BYTES { self.settle(&mut database) } else { Ok(()) }
    }

    pub(super) fn note_taken(&self, tree: TreeId, time: Time) -> Result<()> {
        self.with(|db| {
            begin(db)?;
            Ok(db.execute("INSERT OR IGNORE INTO taken VALUES (?, ?)", (tree, time)).map(drop)?)
        })
    }

    /// What is committed survives a kill. Only [`Objects::make_durable`] waits for the disk.
    pub(super) fn commit(&self) -> Result<()> {
        self.flush()?;
        self.settle(&mut self.database())
    }

    /// What is not in the log was synced by the checkpoint that took it out.
    pub(super) fn make_durable(&self) -> Result<()> {
        files::sync(&self.log_file())
    }

    fn settle(&self, database: &mut Database) -> Result<()> {
        database.uncommitted = 0;
        let Some(db) = database.connection.as_ref().filter(|db| !db.is_autocommit()) else {
            return Ok(());
        };
        db.execute_batch("COMMIT")?;
        if files::size(&self.log_file()) > LOG_BYTES {
            db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
        }
        Ok(())
    }

    pub(super) fn close(&self) {
        *self.database() = Database::default();
    }

    /// Drops what is not committed.
    pub(super) fn abandon(&self) {
        let mut database = self.database();
        let is_writing = database.connection.as_ref().is_some_and(|db| !db.is_autocommit());
        if is_writing || !database.waiting.is_empty() {
            *database = Database::default();
        }
    }
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| damaged())
}

pub(super) fn begin(db: &Connection) -> rusqlite::Result<()> {
    if db.is_autocommit() { db.execute_batch("BEGIN IMMEDIATE") } else { Ok(()) }
}

fn damaged() -> Error {
    Error::new(Code::Store, "Part of this backup is missing or damaged.")
        .hint("`ballast backup verify` names the files, and mends what it can.")
}
