//! Flags say how much a pass is worth. Some follow from the check's text, some from the task's changes.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{
    base::text,
    shell::{self, Command},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FlagKind {
    NeverFails,
    ExistenceOnly,
    PassedBefore,
    TestsWeakened,
    CheckRewritten,
    NoBackup,
    Placeholder,
}

impl FlagKind {
    pub fn words(self) -> &'static str {
        match self {
            Self::NeverFails => "check cannot fail",
            Self::ExistenceOnly => "shallow check",
            Self::PassedBefore => "passed before the work",
            Self::TestsWeakened => "tests weakened",
            Self::CheckRewritten => "check rewritten",
            Self::NoBackup => "no backup",
            Self::Placeholder => "placeholder added",
        }
    }

    /// Whether it keeps a task at `claimed` until it is mended or signed off.
    pub fn holds(self) -> bool {
        matches!(self, Self::NeverFails | Self::Placeholder)
    }

    pub fn is_about_check(self) -> bool {
        matches!(self, Self::NeverFails | Self::ExistenceOnly)
    }

    /// Whether it is worked out again from the task's changes at each pass.
    pub fn is_about_changes(self) -> bool {
        matches!(self, Self::TestsWeakened | Self::CheckRewritten | Self::Placeholder)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Flag {
    pub code: FlagKind,
    pub holds: bool,
    /// What it means, in the lead's words.
    pub message: String,
}

/// A text file that a task changed. A side is `None` where the file did not exist.
pub struct TextChange {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Flag {
    fn new(code: FlagKind, message: impl Into<String>) -> Self {
        Self { code, holds: code.holds(), message: message.into() }
    }

    pub fn passed_before() -> Self {
        Self::new(
            FlagKind::PassedBefore,
            "The check already passed when the task was started, so it does not show that the work was done.",
        )
    }

    pub fn no_backup() -> Self {
        Self::new(
            FlagKind::NoBackup,
            "No backup was taken before the work, so its changes cannot be listed or rolled back.",
        )
    }

    pub fn of_check(check: &str) -> Option<Self> {
        let reading = shell::Reading::of(check);
        if reading.never_fails() {
            Some(Self::new(
                FlagKind::NeverFails,
                "The check can never fail, so passing it proves nothing.",
            ))
        } else if only_looks(&reading.commands) {
            Some(Self::new(
                FlagKind::ExistenceOnly,
                "The check only tests that a file or a word exists, not that anything works.",
            ))
        } else {
            None
        }
    }

    pub fn of_changes(check: &str, changes: &[TextChange]) -> Vec<Self> {
        let commands = shell::commands(check);
        let rewritten: Vec<String> =
            changes.iter().filter_map(|change| rewritten_part(&commands, change)).collect();
        [
            (
                FlagKind::Placeholder,
                "The task added a TODO or FIXME placeholder",
                placeholders(changes),
            ),
            (FlagKind::TestsWeakened, "The task removed or skipped tests", weakened_tests(changes)),
            (FlagKind::CheckRewritten, "The task rewrote what its check runs", rewritten),
        ]
        .into_iter()
        .filter(|(_, _, places)| !places.is_empty())
        .map(|(code, what, places)| Self::new(code, format!("{what}: {}.", text::list(&places, 5))))
        .collect()
    }
}

const LOOKERS: &[&str] = &[
    "test", "[", "[[", "grep", "egrep", "fgrep", "rg", "ls", "stat", "cat", "head", "tail", "wc",
    "find", "which", "cd",
];

/// Whether the check runs nothing but tests for files and words.
pub(super) fn only_looks(commands: &[Command]) -> bool {
    let looks = |command: &Command| LOOKERS.contains(&command.program.as_str());
    commands.iter().any(looks)
        && commands
            .iter()
            .all(|command| looks(command) || command.cannot_fail() || command.program == "exit")
}

const PROSE: &[&str] = &[
    "md", "mdx", "txt", "rst", "adoc", "log", "json", "jsonl", "lock", "csv", "snap", "map", "svg",
];
const COMMENT_MARKS: &[&str] = &["//", "#", "/*", "*", "--", "<!--", ";", "%", "\"\"\"", "'''"];
const STUBS: &[&str] = &[
    "todo!(",
    "TODO(\"",
    "TODO()",
    "Error(\"TODO",
    "Error('TODO",
    "Exception(\"TODO",
    "panic(\"TODO",
];

/// A comment that opens with the word, or the language's own stub. A to-do app's `Status.TODO` is neither.
fn is_placeholder(line: &str) -> bool {
    let in_comment = |word: &str| {
        line.match_indices(word).any(|(at, _)| {
            let before = line[..at].trim_end_matches([' ', '\t', '@', '!']);
            let after = &line[at + word.len()..];
            let is_word = !after.starts_with(|c: char| c.is_alphanumeric() || c == '_')
                && !after.starts_with(".md");
            let marked = after.starts_with(':')
                && COMMENT_MARKS[..3].iter().any(|mark| before.contains(mark));
            is_word && (marked || COMMENT_MARKS.iter().any(|mark| before.ends_with(mark)))
        })
    };
    ["TODO", "FIXME", "todo:", "fixme:"].into_iter().any(in_comment)
        || STUBS.iter().any(|stub| line.contains(stub))
}

fn lines(side: Option<&String>) -> impl Iterator<Item = &str> {
    side.into_iter().flat_map(|text| text.lines()).map(str::trim)
}

/// Where lines that `wanted` picks were added. A line that only moved, even to another file, is not new.
fn added_lines(changes: &[&TextChange], wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut existing: HashMap<&str, usize> = HashMap::new();
    for line in
        changes.iter().flat_map(|change| lines(change.before.as_ref())).filter(|line| wanted(line))
    {
        *existing.entry(line).or_default() += 1;
    }
    let mut places = Vec::new();
    for change in changes {
        for (index, line) in
            lines(change.after.as_ref()).enumerate().filter(|(_, line)| wanted(line))
        {
            match existing.get_mut(line) {
                Some(left @ 1..) => *left -= 1,
                _ => places.push(format!("{}:{}", change.path, index + 1)),
            }
        }
    }
    places
}

fn code(changes: &[TextChange]) -> Vec<&TextChange> {
    let is_prose =
        |path: &str| path.rsplit_once('.').is_some_and(|(_, ending)| PROSE.contains(&ending));
    changes.iter().filter(|change| !is_prose(&change.path)).collect()
}

fn placeholders(changes: &[TextChange]) -> Vec<String> {
    added_lines(&code(changes), is_placeholder)
}

/// How a line that declares a test begins.
const TESTS: &[&str] = &[
    "#[test]",
    "#[tokio::test",
    "#[rstest",
    "def test",
    "async def test",
    "func Test",
    "func test",
    "it(",
    "it.",
    "it '",
    "it \"",
    "test(",
    "test.each",
    "test.skip",
    "test \"",
    "xit(",
    "xtest(",
    "@Test",
    "@test ",
    "[Fact",
    "[Test",
    "[Theory",
    "TEST(",
    "TEST_F(",
    "public function test",
];
/// How a line that skips a test, or all but one, begins.
const SKIPS: &[&str] = &[
    "#[ignore",
    "@pytest.mark.skip",
    "@pytest.mark.xfail",
    "pytest.skip(",
    "@unittest.skip",
    "self.skipTest(",
    "t.Skip",
    "it.skip",
    "test.skip",
    "describe.skip",
    "it.only",
    "test.only",
    "describe.only",
    "it.todo",
    "test.todo",
    "xit(",
    "xit ",
    "xtest(",
    "xdescribe(",
    "@Disabled",
    "@Ignore",
    "[Ignore",
    "[Fact(Skip",
];

fn begins(marks: &'static [&'static str]) -> impl Fn(&str) -> bool {
    |line| marks.iter().any(|mark| line.starts_with(mark))
}

fn is_test_file(path: &str) -> bool {
    path.split(['/', '.', '_', '-']).any(|word| matches!(word, "test" | "tests" | "spec" | "specs"))
}

fn weakened_tests(changes: &[TextChange]) -> Vec<String> {
    let changes = code(changes);
    // A test file in a form that is not known counts as one test.
    let tests = |path: &str, side: Option<&String>| {
        let declared = lines(side).filter(|line| begins(TESTS)(line)).count();
        declared.max(usize::from(side.is_some() && is_test_file(path)))
    };
    let counts: Vec<_> = changes
        .iter()
        .map(|c| (&c.path, tests(&c.path, c.before.as_ref()), tests(&c.path, c.after.as_ref())))
        .collect();
    let (before, after) =
        counts.iter().fold((0, 0), |sum, (_, before, after)| (sum.0 + before, sum.1 + after));
    let mut places = added_lines(&changes, begins(SKIPS));
    // Tests that moved to another file leave the total as it was.
    if after < before {
        places.extend(
            counts
                .iter()
                .filter(|(_, before, after)| after < before)
                .map(|(path, ..)| (*path).clone()),
        );
    }
    places
}

const SCRIPT_RUNNERS: &[&str] = &["npm", "pnpm", "yarn", "bun"];
const INTERPRETERS: &[&str] = &[
    "sh", "bash", "zsh", "dash", "source", ".", "python", "python3", "node", "ruby", "perl", "php",
    "pwsh", "tsx",
];

/// The existing script, package script or make target that `commands` run and `change` altered.
fn rewritten_part(commands: &[Command], change: &TextChange) -> Option<String> {
    let (before, after) = (change.before.as_deref()?, change.after.as_deref().unwrap_or_default());
    let name = change.path.rsplit('/').next().unwrap_or_default();
    let is_file = |word: &str| {
        let word = word.trim_matches(['"', '\'']).trim_start_matches("./");
        change.path == word || change.path.ends_with(&format!("/{word}")) && word.contains('.')
    };
    commands.iter().find_map(|command| {
        let program = command.program.as_str();
        let mut words =
            command.args.iter().map(String::as_str).filter(|word| !word.starts_with('-'));
        if SCRIPT_RUNNERS.contains(&program) && name == "package.json" {
            let script = |text: &str, word: &str| {
                serde_json::from_str::<Value>(text).ok()?.get("scripts")?.get(word).cloned()
            };
            let altered = words.find(|word| {
                script(before, word).is_some_and(|old| Some(old) != script(after, word))
            })?;
            Some(format!("the script {altered} in {}", change.path))
        } else if matches!(program, "make" | "just")
            && ["makefile", "gnumakefile", "justfile"].contains(&&*name.to_lowercase())
        {
            let target = words.next();
            let old = recipe(before, target);
            (!old.is_empty() && old != recipe(after, target)).then(|| {
                format!("the target {} in {}", target.unwrap_or("run by default"), change.path)
            })
        } else {
            let runs = if INTERPRETERS.contains(&program) {
                words.next().is_some_and(is_file)
            } else {
                program == name && command.source.split_whitespace().any(is_file)
            };
            (runs && before != after).then(|| change.path.clone())
        }
    })
}

/// The lines of a target's rule; without a target, of the first rule.
fn recipe<'a>(makefile: &'a str, target: Option<&str>) -> Vec<&'a str> {
    let indented = |line: &str| line.starts_with(['\t', ' ']);
    let declares = |line: &str| {
        let rule = line.split_once(':').filter(|(names, rest)| {
            !indented(line) && !names.contains(['=', '#']) && !rest.starts_with('=')
        });
        rule.is_some_and(|(names, _)| {
            names
                .split_whitespace()
                .any(|name| target.map_or(!name.starts_with('.'), |t| t == name))
        })
    };
    let mut lines = makefile.lines().skip_while(|line| !declares(line));
    lines.next().into_iter().chain(lines.take_while(|line| indented(line))).collect()
}
