//! Making a damaged `state.db` whole again, with every row that can still be read.

use std::path::Path;

use rusqlite::{Connection, config::DbConfig, params_from_iter, types::Value};

use super::{FILE, MIGRATIONS, Store};
use crate::{
    Result,
    base::{files, sqlite},
};

impl Store {
    /// Keeps a copy of the damaged files in `aside`. The database is emptied where it is, and not
    /// replaced, so that a process that has it open goes on with the new one. `complete` adds what
    /// is known from elsewhere.
    pub fn salvage(
        folder: &Path,
        aside: &Path,
        complete: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        files::make_private_folder(aside)?;
        sqlite::copy(&folder.join(FILE), &aside.join(FILE))?;
        let db = Connection::open(folder.join(FILE))?;
        // SQLite asks for a first read, which may fail, so that it learns of the log.
        let _ = db.prepare("SELECT 1 FROM sqlite_schema");
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        db.execute_batch("VACUUM")?;
        drop(db);

        let store = Self::create(folder)?;
        // It counts as damaged until it is filled.
        store.db.pragma_update(None, "user_version", 0)?;
        let damaged = Connection::open(aside.join(FILE))?;
        // Lets a file be read that is shorter than its header says.
        damaged.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
        let tables =
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
        store.write(|| {
            for table in store.all(tables, (), |row| row.get::<_, String>(0))? {
                // A scan ends at the first damaged page, so the table is read from both ends.
                for order in ["ASC", "DESC"] {
                    let _ = store.copy_rows(&damaged, &table, order);
                }
            }
            complete(&store)?;
            Ok(store.db.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?)
        })
    }

    fn copy_rows(&self, from: &Connection, table: &str, order: &str) -> Result<()> {
        let mut select = from.prepare(&format!("SELECT * FROM {table} ORDER BY 1 {order}"))?;
        let columns = select.column_count();
        let insert =
            format!("INSERT OR IGNORE INTO {table} VALUES ({})", vec!["?"; columns].join(","));
        let mut rows = select.query(())?;
        while let Some(row) = rows.next()? {
            let values = (0..columns).map(|column| row.get::<_, Value>(column));
            self.run(&insert, params_from_iter(values.collect::<rusqlite::Result<Vec<_>>>()?))?;
        }
        Ok(())
    }
}
