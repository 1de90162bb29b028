//! Single values, each under a typed key.

use std::marker::PhantomData;

use serde::{Serialize, de::DeserializeOwned};

use super::{Store, column::Json};
use crate::Result;

pub struct Key<T>(&'static str, PhantomData<T>);

impl<T> Key<T> {
    pub const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }
}

impl Store {
    pub fn get<T: DeserializeOwned>(&self, key: &Key<T>) -> Result<Option<T>> {
        self.first("SELECT value FROM meta WHERE key = ?", [key.0], |row| {
            row.get(0).map(|Json(value)| value)
        })
    }

    pub fn set<T: Serialize>(&self, key: &Key<T>, value: &T) -> Result<()> {
        self.set_text(key, value).map(drop)
    }

    /// Also gives the JSON that was stored.
    pub fn set_text<T: Serialize>(&self, key: &Key<T>, value: &T) -> Result<String> {
        let text = serde_json::to_string(value)?;
        let sql = "INSERT INTO meta VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2";
        self.run(sql, (key.0, &text))?;
        Ok(text)
    }

    pub fn unset<T>(&self, key: &Key<T>) -> Result<()> {
        self.run("DELETE FROM meta WHERE key = ?", [key.0]).map(drop)
    }
}
