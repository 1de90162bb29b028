//! The receipts that were taken in, so that each counts once.

use super::Store;
use crate::Result;

impl Store {
    pub fn has_receipt(&self, id: &str) -> Result<bool> {
        Ok(self.first("SELECT 1 FROM receipts WHERE id = ?", [id], |_| Ok(()))?.is_some())
    }

    pub fn add_receipt(&self, id: &str) -> Result<()> {
        self.run("INSERT INTO receipts VALUES (?)", [id]).map(drop)
    }
}
