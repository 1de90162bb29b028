//! The guard at work: verdicts on request, before a tool call, and on what a call changed.

mod calls;
mod grants;
mod impact;
mod slipped;
mod surroundings;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use impact::{ImpactRecorded, Impacts};
pub(super) use slipped::slip_answer;
use surroundings::Surroundings;

use super::Workspace;
use crate::{Result, guard::Verdict};

impl Workspace {
    /// The verdict on `text` if it were run in `cwd`. It runs nothing and opens no request.
    pub fn judge_command(&self, text: &str, cwd: &Path) -> Result<Verdict> {
        let config = self.config()?;
        Ok(Surroundings::new(self, &config).judge(|guard| guard.command(text, cwd)))
    }

    /// The verdict on writing `file`, which may lead from `cwd`.
    pub fn judge_write(&self, file: &Path, cwd: &Path) -> Result<Verdict> {
        let config = self.config()?;
        Ok(Surroundings::new(self, &config).judge(|guard| guard.write(file, cwd)))
    }
}
