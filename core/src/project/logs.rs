//! `progress.txt` and `errors.log`: only ever appended to, with secrets masked.

use std::{
    fs::{self, OpenOptions},
    io::{Read, Seek, SeekFrom, Write},
};

use encoding_rs::{Encoding, UTF_8};

use super::Workspace;
use crate::{
    Error, Result,
    base::{At, secrets, text},
};

pub const PROGRESS: &str = "progress.txt";
pub const ERRORS: &str = "errors.log";
pub const AGENTS: &str = "AGENTS.md";

const LESSONS_SEARCHED: u64 = 32 << 10;

impl Workspace {
    /// Appends `[time] [TAG] text`. Further lines are indented, so text cannot pose as an entry.
    pub(super) fn log(&self, file: &str, tag: &str, entry: &str) -> Result<()> {
        let path = self.root.join(file);
        if path.is_symlink()
            && !dunce::canonicalize(&path).is_ok_and(|target| target.starts_with(&self.root))
        {
            return Err(Error::refused(format!("{file} is a link that leads out of the project."))
                .hint("Replace it with a file."));
        }
        let (encoding, end) = self.log_tail(file, 4)?;
        let opening = if end.is_empty() || end.ends_with('\n') { "" } else { "\n" };
        let body = text::printable(&secrets::mask(entry.trim_end())).replace('\n', "\n    ");
        let mut line = format!("{opening}[{}] [{tag}] {body}\n", self.env.now());
        if end.ends_with("\r\n") {
            line = line.replace('\n', "\r\n");
        }
        OpenOptions::new()
            .create(true)
            .append(true)
            .open(&path)
            .and_then(|mut log| log.write_all(&text::encode(&line, encoding)))
            .at("append to", &path)
    }

    /// The last `most` notes in `progress.txt`, oldest first: its lines, less Ballast's own bookkeeping.
    pub fn lessons(&self, most: usize) -> Vec<String> {
        let (_, tail) = self.log_tail(PROGRESS, LESSONS_SEARCHED).unwrap_or((UTF_8, String::new()));
        let mut entries: Vec<(bool, String)> = Vec::new();
        for line in tail.lines().skip(usize::from(tail.len() as u64 >= LESSONS_SEARCHED)) {
            let tagged =
                line.strip_prefix('[').and_then(|rest| rest.split_once("] [")?.1.split_once("] "));
            match (tagged, entries.last_mut()) {
                (Some((tag, entry)), _) => {
                    entries.push((!BOOKKEEPING.contains(&tag), entry.to_owned()))
                }
                (None, Some((_, entry))) if line.starts_with("    ") => entry.push_str(line),
                _ => entries.push((
                    !line.starts_with('#') && line.contains(char::is_alphabetic),
                    line.to_owned(),
                )),
            }
        }
        let lessons = entries.iter().rev().filter(|(is_lesson, _)| *is_lesson).take(most);
        let mut lessons: Vec<String> =
            lessons.map(|(_, entry)| text::line(&secrets::mask(entry), 300)).collect();
        lessons.reverse();
        lessons
    }

    /// The encoding of a text file in the root, and its last `bytes` as text. Empty when it is missing.
    pub fn log_tail(&self, file: &str, bytes: u64) -> Result<(&'static Encoding, String)> {
        let path = self.root.join(file);
        let Some(length) =
            fs::metadata(&path).ok().filter(fs::Metadata::is_file).map(|file| file.len())
        else {
            return Ok((UTF_8, String::new()));
        };
        let read = || {
            let (mut log, mut start, mut tail) = (fs::File::open(&path)?, Vec::new(), Vec::new());
            (&log).take(3).read_to_end(&mut start)?;
            let (encoding, mark) = Encoding::for_bom(&start).unwrap_or((UTF_8, 0));
            log.seek(SeekFrom::Start((length.saturating_sub(bytes) & !1).max(mark as u64)))?;
            log.read_to_end(&mut tail)?;
            Ok((encoding, encoding.decode_without_bom_handling(&tail).0.into_owned()))
        };
        read().at("read", &path)
    }
}

const BOOKKEEPING: &[&str] = &[
    "START", "DONE", "BLOCKED", "LEAD", "SIGNOFF", "VERIFY", "BACKUP", "NO-CHECK", "GOAL",
    "ROLLBACK", "IMPACT",
];
