//! Reads Antigravity's transcript from where the last hook left off.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::{fields::Fields, results};
use crate::{
    Result,
    base::{At, text},
    turn::{Exit, Outcome, Step, fingerprint},
};

/// How much of a transcript that is first seen mid-conversation is read, beside its last prompt.
const RECENT: u64 = 128 << 10;
const LONGEST_LINE: u64 = 16 << 20;
const SEAL_LENGTH: u64 = 96;
/// Its quotes would be escaped inside a step's content.
const PROMPT_MARK: &[u8] = b"\"USER_EXPLICIT\"";

/// Where reading goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    offset: u64,
    /// A digest of the bytes before `offset`. It differs once the file has been rewritten.
    seal: u32,
    /// The highest step that was the model's own. Lines can be out of order.
    spoke_at: u64,
}

#[derive(Debug, Default)]
pub struct Reading {
    pub steps: Vec<Step>,
    pub cursor: Cursor,
    /// The file is not the one that was read before, so its steps may have been seen.
    pub rewritten: bool,
}

pub struct Transcript {
    file: File,
    length: u64,
}

impl Transcript {
    /// `None` when there is none yet. The full transcript is preferred to the compact one.
    pub fn open(path: &Path) -> Option<Self> {
        let full = path.ends_with("transcript.jsonl");
        let full = full.then(|| path.with_file_name("transcript_full.jsonl"));
        full.as_deref().into_iter().chain([path]).find_map(|path| {
            // Opening a named pipe would wait for ever.
            let length = fs::metadata(path).ok().filter(fs::Metadata::is_file)?.len();
            Some(Self { file: File::open(path).ok()?, length })
        })
    }

    /// The steps after `cursor`. A first reading starts at the latest prompt, and when the caller
    /// `knows_prompt` from elsewhere it does not look far back for it.
    pub fn read(&self, cursor: Cursor, knows_prompt: bool) -> Result<Reading> {
        self.read_on(cursor, knows_prompt).at("read", "the transcript")
    }

    /// The result of a recent step, for a call that was reported after its result had been read.
    pub fn outcome(&self, key: &str) -> Option<Outcome> {
        let mut reading = Reading::default();
        self.lines(self.length.saturating_sub(RECENT), u64::MAX, &mut reading).ok()?;
        reading.steps.into_iter().rev().find_map(|step| match step {
            Step::Outcome { key: found, outcome } if found == key => Some(outcome),
            _ => None,
        })
    }

    fn read_on(&self, cursor: Cursor, knows_prompt: bool) -> io::Result<Reading> {
        let first = cursor.offset == 0;
        let rewritten =
            !first && (cursor.offset > self.length || self.seal(cursor.offset)? != cursor.seal);
        let mut reading = Reading { rewritten, ..Reading::default() };
        let recent = self.length.saturating_sub(RECENT);
        let start = if first || rewritten {
            let floor = if knows_prompt { recent } else { 0 };
            let prompt = self.last(PROMPT_MARK, floor, self.length)?;
            let newline = prompt.map(|mark| self.last(b"\n", 0, mark)).transpose()?.flatten();
            let start = newline.map_or(0, |newline| newline + 1);
            if first && start < recent {
                if prompt.is_some() || !knows_prompt {
                    self.lines(start, 1, &mut reading)?;
                }
                recent.max(reading.cursor.offset)
            } else {
                start
            }
        } else {
            reading.cursor = cursor;
            cursor.offset
        };
        if start < self.length {
            self.lines(start, u64::MAX, &mut reading)?;
        }
        if reading.cursor != cursor {
            reading.cursor.seal = self.seal(reading.cursor.offset)?;
        }
        Ok(reading)
    }

    /// Reads at most `most` lines. What is no step, such as the rest of a line, is passed over.
    fn lines(&self, start: u64, most: u64, reading: &mut Reading) -> io::Result<()> {
        let mut reader = BufReader::new(&self.file);
        reader.seek(SeekFrom::Start(start))?;
        reading.cursor.offset = start;
        let mut line = Vec::new();
        for _ in 0..most {
            line.clear();
            let length = reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
            let text = text::decode(&line);
            match Fields::parse(&text) {
                Ok(fields) => reading.add(&fields),
                Err(_) if line.ends_with(b"\n") || length == LONGEST_LINE => {}
                // The host is still writing this line.
                Err(_) => break,
            }
            reading.cursor.offset += length;
        }
        Ok(())
    }

    /// Where `needle` last starts between `floor` and `end`.
    fn last(&self, needle: &[u8], floor: u64, mut end: u64) -> io::Result<Option<u64>> {
        let finder = memmem::Finder::new(needle);
        let mut block = Vec::new();
        loop {
            let start = end.saturating_sub(32 << 10).max(floor);
            self.bytes(start, end, &mut block)?;
            let found = finder.find_iter(&block).last();
            if found.is_some() || start == floor {
                return Ok(found.map(|at| start + at as u64));
            }
            end = start + needle.len() as u64 - 1;
        }
    }

    fn seal(&self, offset: u64) -> io::Result<u32> {
        let mut bytes = Vec::new();
        self.bytes(offset.saturating_sub(SEAL_LENGTH), offset, &mut bytes)?;
        Ok(fingerprint([bytes]))
    }

    fn bytes(&self, start: u64, end: u64, into: &mut Vec<u8>) -> io::Result<()> {
        into.resize((end - start) as usize, 0);
        (&self.file).seek(SeekFrom::Start(start))?;
        (&self.file).read_exact(into)
    }
}

impl Reading {
    fn add(&mut self, step: &Fields<'_>) {
        let Some(index) = step.scalar::<u64>("step_index") else { return };
        let word = |name| step.text(name).unwrap_or_default();
        let content = word("content");
        match (word("type").as_str(), word("source").as_str()) {
            ("USER_INPUT", "USER_EXPLICIT") => {
                let text = results::request(&content).to_owned();
                self.steps.push(Step::Prompt { index, text, parent: None });
            }
            ("PLANNER_RESPONSE", _) if index >= self.cursor.spoke_at => {
                self.cursor.spoke_at = index;
                let ends = step.list("tool_calls").is_empty();
                self.steps.push(Step::Reply(if ends { content } else { String::new() }));
            }
            ("SYSTEM_MESSAGE", "SYSTEM") => self.add_message(index, &content),
            ("PLANNER_RESPONSE", _) => {}
            (_, "MODEL") => self.add_result(index, step, &content),
            _ => {}
        }
    }

    fn add_message(&mut self, index: u64, content: &str) {
        if let Some((step, outcome)) = results::background(content) {
            self.add_outcome(step, outcome);
        } else if index == 0
            && let Some((sender, text)) = results::message(content)
            && sender != "system"
        {
            let parent = Some(sender.to_owned());
            self.steps.push(Step::Prompt { index, text: text.to_owned(), parent });
        }
    }

    fn add_result(&mut self, index: u64, step: &Fields<'_>, content: &str) {
        let mut outcome = results::outcome(content);
        let stated = step.scalar("exit_code").map_or(outcome.exit, Exit::Code);
        outcome.exit = match step.text("status").as_deref() {
            Some("DONE") | None => stated,
            Some("ERROR") if matches!(stated, Exit::Code(code) if code != 0) => stated,
            Some("ERROR") => {
                outcome.output = step.text("error").unwrap_or(outcome.output);
                let denied = outcome.output.contains("denied by");
                if denied { Exit::Denied } else { Exit::Error }
            }
            Some("CANCELED" | "CANCELLED") => Exit::Cancelled,
            Some("RUNNING") => Exit::Running,
            Some(_) => Exit::Unknown,
        };
        self.add_outcome(index, outcome);
        self.steps.extend(results::subagents(content).map(|id| Step::Subagent(id.to_owned())));
    }

    fn add_outcome(&mut self, step: u64, outcome: Outcome) {
        self.steps.push(Step::Outcome { key: step.to_string(), outcome });
    }
}
