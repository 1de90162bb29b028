//! Follows a tree as a shell would, keeping the working directory and the variables, and lists each
//! simple command on the way. Every branch is taken.

use std::{collections::BTreeMap, mem, rc::Rc};

use super::{
    Command, Dialect, MAX_DEPTH, Machine, Masked, Output, Reading, Start, UNKNOWN, Unreadable,
    bash::{self, Budget},
    exit::{Fate, first_word},
    expand::LIST,
    syntax::{Joint, Node, Part, Redirect, Simple},
    windows,
};

/// Bounds the text that expansions may produce, and with it the number of commands.
const MAX_WORK: usize = 24 << 20;
const WORK_PER_NODE: usize = 1 << 10;
/// A longer loop is followed once, with an unknown value.
const MAX_ROUNDS: usize = 256;

/// What a command prints, where the text tells.
pub(super) type Printed = Option<String>;

/// What a subshell gets a copy of.
#[derive(Clone, Default)]
pub(super) struct Shell {
    pub cwd: String,
    pub earlier: Vec<String>,
    pub variables: BTreeMap<String, String>,
    /// A function has no body here while it runs, so it is followed only once.
    pub functions: BTreeMap<String, Option<Rc<Node>>>,
    pub exits_on_error: bool,
    pub pipefail: bool,
    pub dialect: Dialect,
    pub machine: Machine,
    pub via: Vec<String>,
    /// Where the enclosing block's output is redirected.
    pub outputs: Vec<Output>,
}

pub(super) struct Walk<'a> {
    pub start: Start<'a>,
    pub shell: Shell,
    pub reading: Reading,
    /// The files that the text itself writes, with their content.
    pub written: BTreeMap<String, String>,
    budget: Budget,
    work: usize,
    depth: usize,
}

pub fn read(text: &str, start: Start) -> Reading {
    let mut walk = Walk {
        start,
        shell: Shell { cwd: start.cwd.into(), ..Shell::default() },
        reading: Reading::default(),
        written: BTreeMap::new(),
        budget: Budget::new(),
        work: 0,
        depth: 0,
    };
    walk.script(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"), Fate::default(), None);
    walk.reading
}

impl Walk<'_> {
    /// Reads and follows `text` in the current shell.
    pub fn script(&mut self, text: &str, fate: Fate, input: Option<&str>) -> Printed {
        if !self.spend(text.len()) {
            return None;
        }
        if self.depth == 0 {
            self.shell.dialect = windows::dialect(text);
        }
        let (node, problem) = match self.shell.dialect {
            Dialect::Posix => bash::parse(text, self.depth, &self.budget),
            dialect => windows::parse(text, dialect),
        };
        // A nested text with unknown parts may well be valid once they are known.
        let doubtful = matches!(problem, Some(Unreadable::Syntax { .. })) && text.contains(UNKNOWN);
        if let Some(problem) = problem.filter(|_| !doubtful || self.depth == 0) {
            self.report(problem);
        }
        self.node(&node, fate, input)
    }

    /// A limit outranks a syntax error, since it leaves commands unseen.
    fn report(&mut self, problem: Unreadable) {
        let syntax = |problem: &Unreadable| matches!(problem, Unreadable::Syntax { .. });
        if self.reading.problem.as_ref().is_none_or(|first| syntax(first) && !syntax(&problem)) {
            self.reading.problem = Some(problem);
        }
    }

    pub fn spend(&mut self, work: usize) -> bool {
        self.work += work;
        if self.work > MAX_WORK {
            self.report(Unreadable::TooLong);
        }
        self.work <= MAX_WORK
    }

    /// `follow` one level down, unless a limit is reached.
    pub fn deeper(&mut self, follow: impl FnOnce(&mut Self) -> Printed) -> Printed {
        if self.depth >= 2 * MAX_DEPTH {
            self.report(Unreadable::TooDeep);
            return None;
        }
        self.depth += 1;
        let printed = self.spend(WORK_PER_NODE).then(|| follow(self)).flatten();
        self.depth -= 1;
        printed
    }

    /// `follow` in a copy of the shell, which is then dropped.
    pub fn apart(&mut self, follow: impl FnOnce(&mut Self) -> Printed) -> Printed {
        let held = self.shell.variables.values().chain(&self.shell.earlier);
        if !self.spend(held.map(|value| value.len() + 64).sum()) {
            return None;
        }
        let outer = self.shell.clone();
        let printed = follow(self);
        self.shell = outer;
        printed
    }

    pub fn subshell(&mut self, node: &Node, fate: Fate, input: Option<&str>) -> Printed {
        let fate =
            fate.in_subshell(self.shell.exits_on_error && fate.status != Some(Masked::Substituted));
        self.apart(|walk| walk.node(node, fate, input))
    }

    pub fn node(&mut self, node: &Node, fate: Fate, input: Option<&str>) -> Printed {
        self.deeper(|walk| walk.node_by_kind(node, fate, input))
    }

    fn node_by_kind(&mut self, node: &Node, fate: Fate, input: Option<&str>) -> Printed {
        match node {
            Node::Simple(simple) => return self.simple(simple, fate, input),
            Node::Sequence(nodes) => return self.sequence(nodes, fate, input),
            Node::Chain(links) => return self.chain(links, fate, input),
            Node::Pipeline(stages) => return self.pipeline(stages, fate, input),
            Node::Subshell(inner) => return self.subshell(inner, fate, input),
            Node::Redirected(inner, redirects) => {
                let (outputs, own) = self.redirects(redirects, fate);
                let outer = mem::replace(&mut self.shell.outputs, outputs);
                self.node(inner, fate, own.as_deref().or(input));
                self.shell.outputs = outer;
            }
            Node::Background(inner) => {
                self.subshell(
                    inner,
                    Fate { tested: true, ..fate.masked(Masked::Background) },
                    None,
                );
            }
            Node::Not(inner) => {
                let status = fate.status.or(Some(Masked::Negated));
                self.node(inner, Fate { status, tested: true, ..fate }, input);
            }
            Node::If { condition, then, otherwise } => {
                match &**condition {
                    Node::Not(inner) => self.node(inner, fate.deciding(then), input),
                    condition => self.node(condition, fate.deciding(otherwise), input),
                };
                self.node(then, fate, input);
                self.node(otherwise, fate, input);
            }
            Node::While { condition, body } => {
                // `while read` takes the input a line at a time.
                let lines = input.into_iter().flat_map(str::lines).filter(|line| !line.is_empty());
                let lines: Vec<_> = lines.map(Some).collect();
                for line in if (1..=MAX_ROUNDS).contains(&lines.len()) { lines } else { vec![None] }
                {
                    self.node(condition, fate.deciding(&Node::NOTHING), line);
                    self.node(body, fate, None);
                }
            }
            Node::For { name, values, body } => {
                let mut values = self.fields(values, fate);
                if values.is_empty() || values.len() > MAX_ROUNDS {
                    values = vec![UNKNOWN.into()];
                }
                for value in values {
                    self.shell.variables.insert(name.clone(), value);
                    self.node(body, fate, input);
                }
            }
            Node::Case(arms) => arms.iter().for_each(|arm| drop(self.node(arm, fate, input))),
            Node::Function { name, body } => {
                self.shell.functions.insert(name.clone(), Some(Rc::new((**body).clone())));
            }
        }
        None
    }

    fn sequence(&mut self, nodes: &[Node], mut fate: Fate, input: Option<&str>) -> Printed {
        let mut printed = Some(String::new());
        for (at, node) in nodes.iter().enumerate() {
            let exits = matches!(node, Node::Simple(simple) if first_word(simple) == "exit");
            let more = self.node(node, fate.before(&nodes[at + 1..]), input);
            printed = printed.zip(more).map(|(printed, more)| printed + &more);
            if exits {
                fate = Fate { exit: Some(Masked::Unreached), ..fate.masked(Masked::Unreached) };
            }
        }
        printed
    }

    fn chain(&mut self, links: &[(Joint, Node)], fate: Fate, input: Option<&str>) -> Printed {
        let mut fates = vec![fate; links.len()];
        let mut rescue = None;
        for at in (1..links.len()).rev() {
            if let (Joint::Or, node) = &links[at] {
                rescue = Some(node);
            }
            fates[at - 1] = fate.in_chain(rescue);
        }
        let mut printed = None;
        for ((joint, node), fate) in links.iter().zip(fates) {
            match joint {
                Joint::And => printed = self.node(node, fate, input),
                // What follows goes on from the command that was meant to succeed.
                Joint::Or => drop(self.apart(|walk| walk.node(node, fate, input))),
            }
        }
        printed
    }

    fn pipeline(&mut self, stages: &[Node], fate: Fate, input: Option<&str>) -> Printed {
        let mut flowing = input.map(str::to_owned);
        for (at, stage) in stages.iter().enumerate() {
            // PowerShell keeps the exit code of the last program, whatever cmdlets follow it.
            let counts = at + 1 == stages.len()
                || self.shell.pipefail
                || self.shell.dialect == Dialect::PowerShell;
            let fate =
                if counts { fate } else { Fate { tested: true, ..fate.masked(Masked::Piped) } };
            let input = flowing.or_else(|| (at > 0).then(|| UNKNOWN.into()));
            flowing = self.subshell(stage, fate, input.as_deref());
        }
        flowing
    }

    fn redirects(&mut self, redirects: &[Redirect], fate: Fate) -> (Vec<Output>, Option<String>) {
        let fate = fate.masked(Masked::Substituted);
        let (mut outputs, mut input) = (self.shell.outputs.clone(), None);
        for redirect in redirects {
            match redirect {
                Redirect::Write { target, append } => {
                    outputs.push(Output { path: self.joined(target, fate), append: *append });
                }
                Redirect::Text(word) => input = Some(self.joined(word, fate)),
                Redirect::Read(word) => {
                    let text = self.joined(word, fate);
                    let piped = matches!(word.as_slice(), [Part::Output { .. }]);
                    input = Some(if piped { text } else { self.content(&text) });
                }
            }
        }
        (outputs, input)
    }

    fn simple(&mut self, simple: &Simple, fate: Fate, input: Option<&str>) -> Printed {
        let words = self.fields(&simple.words, fate);
        let declares = words
            .first()
            .is_none_or(|first| super::among("export local declare typeset readonly", first));
        let mut environment = Vec::new();
        for (name, values) in &simple.assignments {
            let fate = if words.is_empty() { fate } else { fate.masked(Masked::Substituted) };
            let value = match values.as_slice() {
                [only] => self.joined(only, fate),
                items => self.fields(items, fate).join(&LIST.to_string()),
            };
            if declares {
                self.shell.variables.insert(name.clone(), value);
            } else {
                environment.push(format!("{name}={value}"));
            }
        }
        let (outputs, own_input) = self.redirects(&simple.redirects, fate);
        if words.is_empty() && outputs.is_empty() {
            return Some(String::new());
        }
        let command = Command {
            via: self.shell.via.clone(),
            environment,
            cwd: self.shell.cwd.clone(),
            input: own_input.or_else(|| input.map(str::to_owned)),
            outputs,
            masked: match first_word(simple) {
                "exit" => fate.exit,
                _ => fate.of_failure(self.shell.exits_on_error),
            },
            machine: self.shell.machine,
            dialect: self.shell.dialect,
            source: simple.source.clone(),
            ..Command::default()
        };
        self.run(command, &words, fate)
    }
}
