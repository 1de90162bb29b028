//! The config's `backup` section.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::{Error, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "BackupSettings")]
pub struct Settings {
    /// Ignored paths to keep all the same, in `.gitignore` syntax. They count as private.
    pub include: Vec<String>,
    /// Further paths to leave out, in `.gitignore` syntax.
    pub exclude: Vec<String>,
    /// Larger files are left out.
    pub max_file_mb: u32,
    /// The size that retention keeps the store under.
    pub max_store_mb: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { include: Vec::new(), exclude: Vec::new(), max_file_mb: 100, max_store_mb: 2048 }
    }
}

impl Settings {
    pub fn max_file_bytes(&self) -> u64 {
        u64::from(self.max_file_mb) << 20
    }

    pub fn max_store_bytes(&self) -> u64 {
        u64::from(self.max_store_mb) << 20
    }

    /// Refuses a pattern that would silently match nothing, and a limit that would keep nothing.
    pub fn validate(&self) -> Result<()> {
        for (key, patterns) in [("include", &self.include), ("exclude", &self.exclude)] {
            for pattern in patterns {
                ignore::gitignore::GitignoreBuilder::new(".")
                    .add_line(None, pattern)
                    .map_err(|error| Error::invalid(format!("backup.{key}: {error}.")))?;
            }
        }
        if self.max_file_mb == 0 || self.max_store_mb == 0 {
            return Err(Error::invalid("backup.max_file_mb and max_store_mb must be at least 1."));
        }
        Ok(())
    }
}
