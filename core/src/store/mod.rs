//! `state.db`: what Ballast observed. A file of queries per entity, and its tables in `schema/`.

mod calls;
mod column;
mod conversations;
mod events;
mod evidence;
mod meta;
mod notices;
mod receipts;
mod requests;
mod restores;
mod revisions;
mod salvage;
mod snapshots;
mod turns;
mod work;
mod writers;

use std::{
    cell::Cell,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, OpenFlags, Params, Row, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

pub use calls::{CallId, StoredCall};
pub use events::{Event, EventKind, NewEvent};
pub use meta::Key;
pub use notices::{Notice, NoticeId};
pub use requests::{Delivery, NewRequest, Request, RequestId, RequestKind, RequestState};
pub use restores::{Restore, RestoreId, RestoreStage};
pub use revisions::{Author, NewRevision, Revision, RevisionId};
pub use snapshots::{Cause, Occasion, Snapshot, SnapshotId};
pub use turns::{Filter, StoredTurn, TurnId};
pub use work::Stretch;
pub use writers::Writing;

use crate::{
    Code, Error, Result,
    base::{
        files::{self, Lock},
        sqlite,
    },
};

pub const FILE: &str = "state.db";

/// One entry per format version.
const MIGRATIONS: &[M<'static>] = &[M::up(concat!(
    include_str!("schema/kernel.sql"),
    include_str!("schema/activity.sql"),
    include_str!("schema/revisions.sql"),
    include_str!("schema/snapshots.sql")
))];

/// A process that opens the database alone reads the whole log, so the log is kept short. Emptying
/// it waits for the disk, so a process that is in a hurry leaves that to others for longer.
const LONGEST_LOG: u64 = 192 << 10;
const LONGEST_LOG_IN_A_HURRY: u64 = 512 << 10;

/// Most commits change a few short rows, and each writes whole pages to the log.
const PAGE_SIZE: u32 = 2048;

pub struct Store {
    db: Connection,
    folder: PathBuf,
    longest_log: Cell<u64>,
}

impl Store {
    pub fn create(folder: &Path) -> Result<Self> {
        let mut store = Self::connect(folder, OpenFlags::default())?;
        store.migrate()?;
        Ok(store)
    }

    /// Opens the database in `folder`, migrating it as needed. One that is missing or empty is
    /// damaged, and never starts afresh by itself.
    pub fn open(folder: &Path) -> Result<Self> {
        let mut store = Self::connect(folder, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        if store.format()? < MIGRATIONS.len() {
            store.migrate()?;
        }
        Ok(store)
    }

    /// Opens the database for reading only, and checks that it is whole.
    pub fn inspect(folder: &Path) -> Result<Self> {
        let store = Self::connect(folder, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        store.format()?;
        match store.db.pragma_query_value(None, "quick_check", |row| row.get::<_, String>(0))? {
            verdict if verdict == "ok" => Ok(store),
            _ => Err(Error::damaged_store("it is corrupt")),
        }
    }

    fn connect(folder: &Path, flags: OpenFlags) -> Result<Self> {
        let db = sqlite::open(&folder.join(FILE), flags)?;
        db.pragma_update(None, "synchronous", "NORMAL")?;
        Ok(Self { db, folder: folder.to_owned(), longest_log: LONGEST_LOG.into() })
    }

    fn format(&self) -> Result<usize> {
        match self.db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? {
            0 => Err(Error::damaged_store("it is empty")),
            version if version as usize > MIGRATIONS.len() => Err(too_new(version)),
            version => Ok(version as usize),
        }
    }

    fn migrate(&mut self) -> Result<()> {
        let _alone = Lock::wait(&self.folder.join("migrate.lock"))?;
        self.db.pragma_update(None, "page_size", PAGE_SIZE)?;
        self.db.pragma_update(None, "journal_mode", "WAL")?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut self.db).map_err(|error| {
            Error::new(Code::Store, format!("Cannot set up Ballast's store: {error}."))
        })
    }

    /// The folder of this project's store.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn log_file(&self) -> PathBuf {
        sqlite::log_of(&self.folder.join(FILE))
    }

    /// Runs `work` in a write transaction, or in the one that is already open.
    pub fn write<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.db.is_autocommit() {
            return work();
        }
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        let value = work()?;
        transaction.commit()?;
        Ok(value)
    }

    /// How long to wait for another process's transaction.
    pub fn wait_at_most(&self, patience: Duration) -> Result<()> {
        Ok(self.db.busy_timeout(patience)?)
    }

    /// Puts off the upkeep that closing the database would do.
    pub fn hurry(&self) {
        self.longest_log.set(LONGEST_LOG_IN_A_HURRY);
    }

    /// Changes whenever another connection has committed.
    pub fn data_version(&self) -> Result<i64> {
        Ok(self.db.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.db.prepare_cached(sql)?.execute(params)?)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self
            .db
            .prepare_cached(sql)?
            .query_map(params, read)?
            .collect::<rusqlite::Result<_>>()?)
    }

    fn first<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.db.prepare_cached(sql)?.query_map(params, read)?.next().transpose()?)
    }
}

fn too_new(version: u32) -> Error {
    let message = format!("This project's store has format {version}, from a later Ballast.");
    Error::new(Code::StoreTooNew, message).hint("Upgrade Ballast to open it.")
}

impl Drop for Store {
    fn drop(&mut self) {
        if files::size(&self.log_file()) > self.longest_log.get() {
            // When others are using the database, one of them does it later.
            let _ = self.db.busy_timeout(Duration::ZERO);
            let _ = self.db.pragma_update(None, "wal_checkpoint", "TRUNCATE");
        }
    }
}
