//! Notices when the same failure comes again within a turn.

use serde::{Deserialize, Serialize};

use super::{Call, CallKind, Exit, Turn, checks::only_looks};
use crate::base::text;

const REMEMBERED: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    attempt: u32,
    failure: u32,
    reported: bool,
}

impl Turn {
    /// Takes in a settled call. Gives what to tell the agent, once for each failure that repeats.
    pub fn repeats(&mut self, call: &Call) -> Option<String> {
        let attempt = fingerprint([&call.tool, &call.subject]);
        if call.exit == Exit::Code(0) {
            self.failures.retain(|seen| seen.attempt != attempt);
        }
        let failure = call.failure()?;
        let Some(seen) = self.failures.iter_mut().find(|seen| seen.failure == failure) else {
            self.failures.truncate(REMEMBERED - 1);
            self.failures.insert(0, Seen { attempt, failure, reported: false });
            return None;
        };
        (!std::mem::replace(&mut seen.reported, true)).then(|| {
            let what = if call.kind == CallKind::Run { &call.subject } else { &call.tool };
            format!(
                "`{}` failed in the same way again. Stop retrying and report to the user: what \
                 fails, what you have tried, and what you think the cause is.",
                text::line(what, 120)
            )
        })
    }
}

impl Call {
    /// Equal for two failures that differ only in times, addresses and the like.
    fn failure(&self) -> Option<u32> {
        let code = match self.exit {
            Exit::Code(0) => return None,
            // A search that finds nothing has given its answer.
            Exit::Code(_) if self.output.is_empty() && only_looks(&self.purpose) => return None,
            Exit::Code(code) => code.to_string(),
            Exit::Error => self.subject.clone(),
            _ => return None,
        };
        let program = self.subject.split_whitespace().next().unwrap_or_default();
        let what = if self.output.is_empty() { &self.subject } else { program };
        // Where output was cut depends on the length of what is left out here.
        let words = self.output.split_whitespace().rev().take(120);
        let steady = words.scan(false, |after_unit, word| {
            let timed = std::mem::replace(after_unit, is_unit(word));
            Some((!timed && !varies(word)).then_some(word))
        });
        let mut length = 0;
        let steady = steady.flatten().take_while(|word| {
            length += word.len();
            length < 600
        });
        Some(fingerprint([code.as_str(), what].into_iter().chain(steady)))
    }
}

fn is_unit(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    matches!(word, "s" | "ms" | "µs" | "sec" | "secs" | "seconds" | "milliseconds")
}

/// Counts and small values tell failures apart; durations, clocks, positions and ids do not.
fn varies(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let joined = word.as_bytes().windows(3).any(|three| {
        three[0].is_ascii_digit() && b".:".contains(&three[1]) && three[2].is_ascii_digit()
    });
    let timed = digits > 0 && word.rsplit(|c: char| c.is_ascii_digit()).next().is_some_and(is_unit);
    digits > 4 || joined || timed || word.contains("0x") || word.contains("/tmp")
}

/// A short digest of `parts`, for telling whether something was seen before.
pub fn fingerprint(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> u32 {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(part.as_ref()).update(&[0]);
    }
    let [a, b, c, d, ..] = *hasher.finalize().as_bytes();
    u32::from_le_bytes([a, b, c, d])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of the runs drew a request for a report.
    fn reported(runs: &[(&str, i64, &str)]) -> Vec<usize> {
        let mut turn = Turn::default();
        let mut repeats = |(command, code, output): (&str, i64, &str)| {
            let call =
                Call { output: output.into(), ..Call::ran(0, command, Exit::Code(code), &[]) };
            turn.repeats(&call).is_some()
        };
        (0..runs.len()).filter(|at| repeats(runs[*at])).collect()
    }

    #[test]
    fn the_same_failure_is_raised_once_whatever_its_timing() {
        let runs = [
            ("npm test", 1, "a.js:10:4 expected 2, got 3 (12ms) in 0.31s, took 4 ms"),
            ("npm test -- -i", 1, "a.js:12:4 expected 2, got 3 (9ms) in 1.20s, took 11 ms"),
            ("npm test", 1, "a.js:12:4 expected 2, got 3 (9ms) in 1.20s, took 11 ms"),
        ];
        assert_eq!(reported(&runs), [1]);
        assert_eq!(reported(&[("make", 2, ""), ("make", 2, "")]), [1]);
    }

    #[test]
    fn progress_a_pass_between_and_empty_searches_are_no_repeat() {
        assert!(reported(&[("pytest", 1, "3 failed"), ("pytest", 1, "2 failed")]).is_empty());
        assert!(reported(&[("make", 2, "no"), ("make", 0, ""), ("make", 2, "no")]).is_empty());
        assert!(reported(&[("grep a b", 1, ""), ("grep a b", 1, "")]).is_empty());
    }
}
