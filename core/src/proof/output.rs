//! A command's output: masked line by line, passed on as it comes, and kept up to a bound.

use std::{borrow::Cow, path::Path, sync::LazyLock};

use regex_lite::Regex;

use crate::base::{Progress, known_secrets, secrets};

/// The start shows what was run, and the end why it failed.
const KEPT_HEAD: usize = 8 << 10;
const KEPT_TAIL: usize = 56 << 10;
const LONGEST_LINE: usize = 1 << 20;

static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("it is tested"));

pub struct Capture<'a> {
    progress: &'a Progress,
    unfinished: Vec<u8>,
    inside_key: bool,
    head: String,
    tail: String,
    dropped: usize,
}

impl<'a> Capture<'a> {
    /// For a command that runs in `root`, and so can print what its `.env` files hold now.
    pub fn new(root: &Path, progress: &'a Progress) -> Self {
        known_secrets::watch(root);
        Self {
            progress,
            unfinished: Vec::new(),
            inside_key: false,
            head: String::new(),
            tail: String::new(),
            dropped: 0,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.unfinished.extend_from_slice(bytes);
        let kept_back = match memchr::memrchr2(b'\n', b'\r', bytes) {
            Some(at) => bytes.len() - at - 1,
            None if self.unfinished.len() > LONGEST_LINE => 0,
            None => return,
        };
        let rest = self.unfinished.split_off(self.unfinished.len() - kept_back);
        let lines = std::mem::replace(&mut self.unfinished, rest);
        self.take(&lines);
    }

    pub fn finish(mut self) -> String {
        let rest = std::mem::take(&mut self.unfinished);
        self.take(&rest);
        self.trim_tail();
        match self.dropped {
            0 => self.head + &self.tail,
            dropped => format!("{}\n[{dropped} bytes left out]\n{}", self.head, self.tail),
        }
    }

    fn take(&mut self, lines: &[u8]) {
        let mut masked = String::with_capacity(lines.len());
        for line in String::from_utf8_lossy(lines).split_inclusive('\n') {
            let line = if line.contains('\x1b') {
                COLOUR.replace_all(line, "")
            } else {
                Cow::Borrowed(line)
            };
            // A key runs over several lines, which may arrive apart.
            if self.inside_key && !line.contains(' ') {
                continue;
            }
            self.inside_key = line.contains("PRIVATE KEY")
                && line.contains("-----BEGIN")
                && !line.contains("-----END");
            masked.push_str(&secrets::mask(&line));
        }
        if masked.is_empty() {
            return;
        }
        self.progress.output(&masked);
        let room = if self.tail.is_empty() { KEPT_HEAD - self.head.len() } else { 0 };
        let (head, tail) = masked.split_at(masked.floor_char_boundary(room));
        self.head.push_str(head);
        self.tail.push_str(tail);
        if self.tail.len() > 2 * KEPT_TAIL {
            self.trim_tail();
        }
    }

    fn trim_tail(&mut self) {
        let cut = self.tail.ceil_char_boundary(self.tail.len().saturating_sub(KEPT_TAIL));
        self.tail.drain(..cut);
        self.dropped += cut;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn captured(env_file: &str, chunks: &[&str]) -> String {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join(".env"), env_file).unwrap();
        let progress = Progress::default();
        let mut capture = Capture::new(root.path(), &progress);
        chunks.iter().for_each(|chunk| capture.push(chunk.as_bytes()));
        capture.finish()
    }

    #[test]
    fn a_secret_split_across_reads_or_colours_is_masked() {
        assert_eq!(
            captured("", &["\x1b[31mAPI_", "KEY\x1b[0m=abc", "def\nok"]),
            "API_KEY=[masked]\nok"
        );
        let key = [
            "-----BEGIN PRIVATE KEY-----\n",
            "MIIEvQ\n",
            "IBADAN\n-----END PRIVATE KEY-----\ndone\n",
        ];
        assert_eq!(
            captured("", &key),
            "-----BEGIN PRIVATE KEY-----[masked]-----END PRIVATE KEY-----\ndone\n"
        );
    }

    #[test]
    fn a_value_from_the_env_file_is_masked_without_its_name() {
        let env_file = "MAIL_PASSWORD=\"correct horse\"\nREGION=north-europe\n";
        assert_eq!(
            captured(env_file, &["got correct horse in north-europe"]),
            "got [masked] in north-europe"
        );
    }

    #[test]
    fn long_output_keeps_its_start_and_its_end() {
        let filler = "é line\n".repeat(10_000);
        let kept = captured("", &["first\n", &filler, &filler, &filler, "last\n"]);
        assert!(
            kept.starts_with("first\n")
                && kept.ends_with("last\n")
                && kept.contains("bytes left out]")
        );
        assert!(kept.len() < KEPT_HEAD + KEPT_TAIL + 50);
    }
}
