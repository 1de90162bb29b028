//! What Ballast's databases have in common: how one is opened, and its write-ahead log.
//!
//! SQLite's locks are POSIX locks, and a process loses all that it has on a file when it closes any
//! descriptor of that file. So only this module and SQLite open a database. The log has no locks.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, OpenFlags, config::DbConfig};

use super::{At, Result};

/// Closing it leaves the log as it is: emptying the log waits for the disk, so its owner says when.
pub fn open(file: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let db = Connection::open_with_flags(file, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(Duration::from_secs(5))?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(db)
}

pub fn log_of(file: &Path) -> PathBuf {
    let mut log = file.as_os_str().to_owned();
    log.push("-wal");
    log.into()
}

/// Copies a database and its log byte for byte, whichever of them exist.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.exists() {
        let mut source = File::open(from).at("copy", from)?;
        let copied = File::create(to).and_then(|mut copy| io::copy(&mut source, &mut copy));
        if cfg!(unix) {
            // It stays open for the sake of this process's other connections.
            std::mem::forget(source);
        }
        copied.at("copy", from)?;
    }
    let log = log_of(from);
    if log.exists() {
        fs::copy(&log, log_of(to)).at("copy", &log)?;
    }
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn a_copy_leaves_an_open_connection_its_lock() {
        let folder = tempfile::tempdir().unwrap();
        let (file, aside) = (folder.path().join("a.db"), folder.path().join("b.db"));
        let db = open(&file, OpenFlags::default()).unwrap();
        db.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE kept AS SELECT 7").unwrap();
        let inode = format!(":{} ", file.metadata().unwrap().ino());
        // The list is read in parts, and one reading can miss a line while other locks come and go.
        let is_locked =
            || (0..20).any(|_| fs::read_to_string("/proc/locks").unwrap().contains(&inode));
        assert!(is_locked());

        copy(&file, &aside).unwrap();
        assert!(is_locked());
        let copied = open(&aside, OpenFlags::default()).unwrap();
        assert_eq!(copied.query_row("SELECT * FROM kept", (), |row| row.get(0)), Ok(7));
    }
}
