//! The two logs and the agent's guide, as the lead reads them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{AGENTS, ERRORS, PROGRESS, Workspace};
use crate::{Result, base::secrets};

const MOST_BYTES: u64 = 512 << 10;

#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LogFile {
    Progress,
    Errors,
    Agents,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LogText {
    /// With secrets masked. Empty when the file is missing.
    pub text: String,
    /// The file is longer, and this is its end.
    pub cut: bool,
}

impl Workspace {
    pub fn read_log(&self, file: LogFile) -> Result<LogText> {
        let name = match file {
            LogFile::Progress => PROGRESS,
            LogFile::Errors => ERRORS,
            LogFile::Agents => AGENTS,
        };
        let (_, tail) = self.log_tail(name, MOST_BYTES)?;
        let cut = self.root.join(name).metadata().is_ok_and(|file| file.len() > MOST_BYTES);
        // Half a line could hold a secret without what marks it as one.
        let whole = if cut { tail.split_once('\n').unwrap_or_default().1 } else { &tail };
        Ok(LogText { text: secrets::mask(whole).into_owned(), cut })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::tests::Scratch;

    #[test]
    fn a_long_log_is_read_from_a_whole_line_near_its_end_and_masked() {
        let scratch = Scratch::new();
        assert_eq!(scratch.lead().read_log(LogFile::Errors).unwrap().text, "");

        scratch.write(ERRORS, "an old entry\n".repeat(50_000) + "API_TOKEN=hunter2hunter2\n");
        let LogText { text, cut } = scratch.lead().read_log(LogFile::Errors).unwrap();
        assert!(cut && text.starts_with("an old entry\n"));
        assert!(text.contains("API_TOKEN=") && !text.contains("hunter2"));
    }
}
