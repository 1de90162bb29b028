//! From command text to what it would run and touch. Nothing is ever run.
//!
//! `bash` and `windows` turn text into one `syntax` tree, and `walk` follows that tree as a shell
//! would. What cannot be known without running something stays [`UNKNOWN`].

mod arguments;
mod bash;
mod exit;
mod expand;
mod heredoc;
mod inline;
mod output;
pub mod path;
mod run;
mod syntax;
#[cfg(test)]
mod tests;
mod touch;
mod walk;
mod windows;
mod wrappers;

use std::{borrow::Cow, fmt};

pub use arguments::Arguments;
pub use exit::Masked;
pub use output::SOME;
pub use touch::{Effect, Touch};
pub use wrappers::program_name;

/// Stands, inside a word, for text that only running the command would tell.
pub const UNKNOWN: char = '\u{fffd}';

/// The deepest nesting that is followed.
const MAX_DEPTH: usize = 48;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Posix,
    PowerShell,
    Cmd,
}

/// Whose files a command works on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Machine {
    #[default]
    Local,
    Container,
    /// A new container with nothing mounted.
    Throwaway,
    Remote,
}

/// One simple command, with its words expanded and its wrappers taken off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// Lower case, without folder or `.exe`. Empty for a bare redirection.
    pub program: String,
    pub args: Vec<String>,
    /// The wrappers that it runs under, outermost first.
    pub via: Vec<String>,
    /// `NAME=value` words set for it alone.
    pub environment: Vec<String>,
    pub cwd: String,
    /// Its standard input, where the text tells. Found files are given as globs, one a line.
    pub input: Option<String>,
    pub outputs: Vec<Output>,
    /// Why its failure would not fail the whole text. `None` when it would.
    pub masked: Option<Masked>,
    /// It is a function that starts itself beside itself, without end.
    pub multiplies: bool,
    pub machine: Machine,
    pub dialect: Dialect,
    /// How it was written, shortened.
    pub source: String,
}

/// A redirection into a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub path: String,
    pub append: bool,
}

/// Why a text was not read in full.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Syntax { line: usize, cause: String },
    TooDeep,
    TooLong,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax { line: 1, cause } => f.write_str(cause),
            Self::Syntax { line, cause } => write!(f, "{cause} on line {line}"),
            Self::TooDeep => write!(f, "it is nested more than {MAX_DEPTH} levels deep"),
            Self::TooLong => f.write_str("it has too many commands and words to follow"),
        }
    }
}

/// Where a text starts, in the form of [`path::normal`].
#[derive(Clone, Copy, Debug)]
pub struct Start<'a> {
    pub cwd: &'a str,
    /// The top of the repository.
    pub root: &'a str,
    pub home: &'a str,
    pub temp: &'a str,
}

impl Start<'_> {
    const ANYWHERE: Start<'static> = Start { cwd: ".", root: ".", home: "~", temp: "/tmp" };
}

#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// In the order in which they would start; a loop's body once for each value.
    pub commands: Vec<Command>,
    /// With a problem, `commands` holds what could still be made out.
    pub problem: Option<Unreadable>,
}

pub fn read(text: &str, start: Start) -> Reading {
    walk::read(text, start)
}

/// The simple commands that `text` would run.
pub fn commands(text: &str) -> Vec<Command> {
    Reading::of(text).commands
}

/// Whether a shell would accept `text`, and the cause if not.
pub fn check(text: &str) -> Result<(), Unreadable> {
    Reading::of(text).problem.map_or(Ok(()), Err)
}

pub fn is_valid(text: &str) -> bool {
    check(text).is_ok()
}

/// Whether `text` exits 0 whatever its commands find, as `npm test || true` does.
pub fn never_fails(text: &str) -> bool {
    Reading::of(text).never_fails()
}

impl Reading {
    /// For a text whose folder does not matter.
    pub fn of(text: &str) -> Self {
        read(text, Start::ANYWHERE)
    }

    pub fn never_fails(&self) -> bool {
        let can_fail = |command: &Command| match command.masked {
            None => !command.cannot_fail(),
            Some(masked) => masked == Masked::Negated,
        };
        self.problem.is_none() && !self.commands.iter().any(can_fail)
    }
}

/// `word` as one word of a POSIX shell.
pub fn quote(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+./:@%,".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

/// Whether `name` is one of the space-separated `names`. Tables are written that way because a
/// list of strings would cost every process a relocation for each entry.
pub(crate) fn among(names: &str, name: &str) -> bool {
    !name.is_empty() && names.split_ascii_whitespace().any(|known| known == name)
}
