//! Whether a command's failure reaches the exit code of the whole text.

use std::fmt;

use super::{
    Arguments, Command, among,
    syntax::{Joint, Node, Part, Simple},
};

/// Why a command's failure would not fail the whole text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Masked {
    Rescued,
    Piped,
    Followed,
    Background,
    Negated,
    Condition,
    Substituted,
    Unreached,
}

impl fmt::Display for Masked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rescued => "`||` hides its failure",
            Self::Piped => "it is piped into another command without `set -o pipefail`",
            Self::Followed => "another command follows it without `&&` or `set -e`",
            Self::Background => "it runs in the background",
            Self::Negated => "`!` turns its failure into success",
            Self::Condition => "it is only a condition",
            Self::Substituted => "only its output is used",
            Self::Unreached => "the shell exits before it",
        })
    }
}

impl Command {
    /// Whether it succeeds whatever state the project is in.
    pub fn cannot_fail(&self) -> bool {
        const ALWAYS: &str = "true : echo printf sleep pwd date set export unset local declare \
            shopt trap wait tee clear whoami write-host write-output rem";
        let operands = Arguments::new(&self.args, "-n -c").operands;
        match self.program.as_str() {
            "" => true,
            // Without a number these hand on a failure that is counted where it happened.
            "exit" | "return" => operands.iter().all(|code| among("0 /b", code)),
            "cat" | "head" | "tail" | "sort" | "uniq" | "wc" | "ls" => operands.is_empty(),
            "sed" => operands.len() == 1,
            program => among(ALWAYS, program),
        }
    }
}

/// What becomes of a failure at one place in the tree.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fate {
    /// Of this node's own exit status.
    pub status: Option<Masked>,
    /// Of the status of the shell that it runs in, should that exit here.
    pub exit: Option<Masked>,
    /// `set -e` does not act here.
    pub tested: bool,
}

impl Fate {
    pub fn masked(self, why: Masked) -> Self {
        Self { status: Some(why), ..self }
    }

    pub fn of_failure(self, exits_on_error: bool) -> Option<Masked> {
        if exits_on_error && !self.tested { self.status.and(self.exit) } else { self.status }
    }

    /// Inside a new shell that stands at this place.
    pub fn in_subshell(self, exits_on_error: bool) -> Self {
        let status = self.of_failure(exits_on_error);
        Self { status, exit: status, tested: self.tested }
    }

    /// Of a statement that `rest` follows.
    pub fn before(self, rest: &[Node]) -> Self {
        let ends_by_status = |node: &Node| match node {
            Node::Simple(simple) if first_word(simple) == "exit" => !exits_zero(simple),
            Node::Simple(simple) => first_word(simple) == "test",
            _ => true,
        };
        match rest {
            [] => self,
            [Node::Simple(next), ..] if first_word(next) == "exit" && next.words.len() == 1 => {
                Self { status: self.exit, ..self }
            }
            [next, ..] if reads_status(next) && rest.last().is_some_and(ends_by_status) => {
                Self { status: self.exit, ..self }
            }
            _ => self.masked(Masked::Followed),
        }
    }

    /// Of a link in a chain, given the next link that `||` joins.
    pub fn in_chain(self, rescue: Option<&Node>) -> Self {
        let status = match rescue {
            None => self.status,
            Some(rescue) => self.after(rescue).unwrap_or(Some(Masked::Rescued)),
        };
        Self { status, tested: true, ..self }
    }

    /// Of a condition whose failure leads to `branch`.
    pub fn deciding(self, branch: &Node) -> Self {
        Self { status: self.after(branch).unwrap_or(Some(Masked::Condition)), tested: true, ..self }
    }

    /// What becomes of the failure that `node` always ends in, if it does.
    fn after(self, node: &Node) -> Option<Option<Masked>> {
        match node {
            Node::Simple(simple) => match first_word(simple) {
                "exit" | "throw" | "return" if !exits_zero(simple) => Some(self.exit),
                "false" => Some(self.status),
                _ => None,
            },
            Node::Sequence(nodes) => self.after(nodes.last()?),
            Node::Chain(links) if links.iter().all(|(joint, _)| *joint == Joint::And) => {
                self.after(&links.last()?.1)
            }
            Node::Subshell(inner) => self.after(inner).map(|_| self.status),
            Node::Redirected(inner, _) => self.after(inner),
            _ => None,
        }
    }
}

pub(super) fn first_word(simple: &Simple) -> &str {
    literal(simple, 0)
}

fn literal(simple: &Simple, index: usize) -> &str {
    match simple.words.get(index).map(Vec::as_slice) {
        Some([Part::Bare(text) | Part::Text(text)]) => text,
        _ => "",
    }
}

fn exits_zero(simple: &Simple) -> bool {
    literal(simple, 1) == "0"
}

/// Whether `node` starts by keeping or testing `$?`. Printing it does not count.
fn reads_status(node: &Node) -> bool {
    match node {
        Node::Simple(simple) => {
            let kept = simple.assignments.iter().flat_map(|(_, values)| values);
            let tested = simple.words.iter().filter(|_| among("exit test", first_word(simple)));
            kept.chain(tested).flatten().any(
                |part| matches!(part, Part::Variable { name, .. } if among("? lastexitcode", name)),
            )
        }
        Node::If { condition, .. } => reads_status(condition),
        Node::Chain(links) => links.first().is_some_and(|(_, first)| reads_status(first)),
        _ => false,
    }
}
