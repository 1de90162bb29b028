//! `objects.db`: compressed byte strings, each found by its digest and checked against it.

use std::{
    cell::RefCell,
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use rusqlite::{Connection, OptionalExtension, config::DbConfig};
use serde::de::DeserializeOwned;
use zstd::bulk::{Compressor, Decompressor};

use super::{
    Digest, TreeId,
    content::{CHUNK, Content},
    tree::Entry,
};
use crate::base::{At, Code, Error, Result, Time, files};

const FORMAT_VERSION: i32 = 1;

// Rows are appended, which fills pages better than keying the table by digest would.
const SCHEMA: &str = "
    PRAGMA page_size = 2048;
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA journal_mode = WAL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS object (digest BLOB NOT NULL UNIQUE, data BLOB NOT NULL) STRICT;
    CREATE TABLE IF NOT EXISTS taken (tree BLOB PRIMARY KEY, time INTEGER NOT NULL)
        STRICT, WITHOUT ROWID;
    PRAGMA user_version = 1;
    COMMIT;";

const HAS: &str = "SELECT 1 FROM object WHERE digest = ?";

const COMPRESSION_LEVEL: i32 = 3;

/// The largest objects are listings; a damaged one may claim any size.
const OBJECT_LIMIT: u64 = 256 << 20;

/// A transaction is committed at this size, which bounds the log and keeps interrupted work.
const BATCH_BYTES: usize = 16 << 20;

/// Every process that opens the database reads the whole log, so it is kept short.
const LOG_BYTES: u64 = 256 << 10;

thread_local! {
    static COMPRESSOR: RefCell<Option<Compressor<'static>>> =
        RefCell::new(Compressor::new(COMPRESSION_LEVEL).ok());
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// A project's stored objects. The database is opened when it is first needed.
pub struct Objects {
    folder: PathBuf,
    database: Mutex<Database>,
}

#[derive(Default)]
struct Database {
    connection: Option<Connection>,
    uncommitted: usize,
}

impl Objects {
    pub fn open(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), database: Mutex::default() }
    }

    /// The space that the objects take on disk.
    pub fn disk_bytes(&self) -> u64 {
        size(&self.database_file()) + size(&self.log_file()) + size(&self.cache_file())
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
        let db = Connection::open_with_flags(
            self.database_file(),
            rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY,
        );
        tree == TreeId::empty() || db.and_then(|db| db.prepare(HAS)?.exists([tree.0])) == Ok(true)
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(super) fn database_file(&self) -> PathBuf {
        self.file("objects.db")
    }

    pub(super) fn log_file(&self) -> PathBuf {
        self.file("objects.db-wal")
    }

    pub(super) fn cache_file(&self) -> PathBuf {
        self.file("objects.cache")
    }

    fn database(&self) -> std::sync::MutexGuard<'_, Database> {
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
        let connection = open_file(&self.database_file())?;
        // The stat cache vouches for objects, so they must be on the disk before it is.
        connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 0")?;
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

    pub(super) fn has(&self, digest: Digest) -> Result<bool> {
        self.with(|db| Ok(db.prepare_cached(HAS)?.exists([digest])?))
    }

    /// `None` when the object is missing or damaged.
    pub(super) fn intact(&self, digest: Digest) -> Result<Option<Vec<u8>>> {
        let packed: Option<Vec<u8>> = self.with(|db| {
            let mut select = db.prepare_cached("SELECT data FROM object WHERE digest = ?")?;
            Ok(select.query_row([digest], |row| row.get(0)).optional()?)
        })?;
        Ok(packed.and_then(|packed| unpack(digest, &packed)))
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

    /// Only for the holder of the [`Writer`](super::Writer), as are the methods below.
    pub(super) fn put(&self, digest: Digest, bytes: &[u8]) -> Result<()> {
        if self.has(digest)? { Ok(()) } else { self.overwrite(digest, bytes) }
    }

    pub(super) fn overwrite(&self, digest: Digest, bytes: &[u8]) -> Result<()> {
        let packed = COMPRESSOR
            .with_borrow_mut(|compressor| match compressor {
                Some(compressor) => compressor.compress(bytes),
                None => zstd::bulk::compress(bytes, COMPRESSION_LEVEL),
            })
            .at("compress a file for", &self.folder)?;
        let mut database = self.database();
        let db = self.connected(&mut database.connection)?;
        begin(db)?;
        db.prepare_cached("INSERT OR REPLACE INTO object VALUES (?, ?)")?
            .execute((digest, &packed))?;
        database.uncommitted += packed.len();
        if database.uncommitted >= BATCH_BYTES { self.settle(&mut database) } else { Ok(()) }
    }

    pub(super) fn note_taken(&self, tree: TreeId, time: Time) -> Result<()> {
        self.with(|db| {
            begin(db)?;
            Ok(db.execute("INSERT OR IGNORE INTO taken VALUES (?, ?)", (tree, time)).map(drop)?)
        })
    }

    pub(super) fn commit(&self) -> Result<()> {
        self.settle(&mut self.database())
    }

    fn settle(&self, database: &mut Database) -> Result<()> {
        database.uncommitted = 0;
        let Some(db) = database.connection.as_ref().filter(|db| !db.is_autocommit()) else {
            return Ok(());
        };
        db.execute_batch("COMMIT")?;
        if size(&self.log_file()) > LOG_BYTES {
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
        if database.connection.as_ref().is_some_and(|db| !db.is_autocommit()) {
            *database = Database::default();
        }
    }
}

pub(super) fn open_file(file: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(file)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(connection)
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| damaged())
}

pub(super) fn unpack(digest: Digest, packed: &[u8]) -> Option<Vec<u8>> {
    let size = zstd::zstd_safe::get_frame_content_size(packed).ok()??;
    let capacity = size.min(OBJECT_LIMIT) as usize;
    let bytes = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(packed, capacity)).ok()?;
    (Digest::of(&bytes) == digest).then_some(bytes)
}

fn begin(db: &Connection) -> rusqlite::Result<()> {
    if db.is_autocommit() { db.execute_batch("BEGIN IMMEDIATE") } else { Ok(()) }
}

fn damaged() -> Error {
    Error::new(Code::Store, "Part of this backup is missing or damaged.")
        .hint("`ballast backup verify` names the files, and mends what it can.")
}

fn size(file: &Path) -> u64 {
    fs::metadata(file).map_or(0, |metadata| metadata.len())
}
