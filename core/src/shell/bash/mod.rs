//! Reads POSIX shell and bash, with tree-sitter, into the `syntax` tree.

mod plain;
mod words;

use std::{cell::Cell, ops::ControlFlow};

use tree_sitter::{Node as Source, ParseOptions, ParseState, Parser, Tree};

use super::{
    MAX_DEPTH, Unreadable, among,
    heredoc::{self, Heredoc},
    syntax::{Joint, Node, Part, Redirect, Simple, Word},
};
use crate::base::text;

const CHUNK: usize = 1024;
const STATEMENTS: &str = "command list pipeline redirected_statement subshell compound_statement \
    variable_assignment variable_assignments declaration_command unset_command test_command \
    negated_command for_statement c_style_for_statement while_statement if_statement \
    case_statement function_definition do_group ERROR";

/// The work that one reading may spend on parsing, nested texts included. It counts steps and not
/// time, so that a text gets the same answer on every machine.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new() -> Self {
        Self(Cell::new(8_000))
    }

    fn spend(&self, steps: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(steps));
        self.0.get() > 0
    }
}

pub fn parse(text: &str, depth: usize, budget: &Budget) -> (Node, Option<Unreadable>) {
    if let Some(node) = plain::parse(text) {
        return (node, None);
    }
    let (text, heredocs) = heredoc::lift(text);
    let Some(tree) = tree(&text, budget) else { return (Node::NOTHING, Some(Unreadable::TooLong)) };
    let mut reader = Reader { text: &text, heredocs, budget, depth, problem: None };
    let node = reader.statement(tree.root_node());
    (node, reader.problem.or_else(|| syntax_error(tree.root_node(), &text)))
}

fn tree(text: &str, budget: &Budget) -> Option<Tree> {
    // The grammar's scanner indexes a C table by character, which overruns it beyond ASCII. Words
    // are cut from the real text, at the same offsets.
    let mut ascii: Vec<u8> =
        text.bytes().map(|byte| if byte.is_ascii() && byte != 0 { byte } else { b'%' }).collect();
    ascii.push(b'\n');
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok()?;
    let mut read = |at: usize, _| match ascii.get(at..) {
        Some(rest) if budget.spend(1) => &rest[..rest.len().min(CHUNK)],
        _ => &[][..],
    };
    let mut step = |_: &ParseState| {
        if budget.spend(8) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut step);
    parser.parse_with_options(&mut read, None, Some(options)).filter(|_| budget.spend(1))
}

fn children(node: Source<'_>) -> Vec<Source<'_>> {
    node.children(&mut node.walk()).collect()
}

fn slice<'a>(text: &'a str, node: Source) -> &'a str {
    text.get(node.start_byte()..node.end_byte().min(text.len())).unwrap_or_default()
}

fn syntax_error(mut node: Source, text: &str) -> Option<Unreadable> {
    while !node.is_error() && !node.is_missing() {
        node = children(node).into_iter().find(Source::has_error)?;
    }
    let near = text::line(&text::head(slice(text, node), 200), 40);
    let cause = match node.kind() {
        "word" if node.is_missing() => "a command or a word is missing".to_owned(),
        kind if node.is_missing() => format!("`{kind}` is missing"),
        _ if near.matches('"').count() % 2 == 1 || near.matches('\'').count() % 2 == 1 => {
            format!("a quote is not closed in `{near}`")
        }
        _ => format!("`{near}` is incomplete or out of place"),
    };
    Some(Unreadable::Syntax { line: node.start_position().row + 1, cause })
}

struct Reader<'a> {
    text: &'a str,
    heredocs: Vec<Heredoc<'a>>,
    budget: &'a Budget,
    depth: usize,
    problem: Option<Unreadable>,
}

impl Reader<'_> {
    /// `read` one level down, or `None` past the limit.
    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= 2 * MAX_DEPTH {
            self.problem = Some(Unreadable::TooDeep);
            return None;
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        Some(value)
    }

    fn statement(&mut self, node: Source) -> Node {
        self.deeper(|reader| reader.statement_by_kind(node)).unwrap_or(Node::NOTHING)
    }

    fn statement_by_kind(&mut self, node: Source) -> Node {
        let parts = children(node);
        let field = |name| node.child_by_field_name(name);
        let text_of = |name| field(name).map_or("", |name| slice(self.text, name)).to_owned();
        match node.kind() {
            "command" | "declaration_command" | "unset_command" | "variable_assignments" => {
                self.simple(node, &parts)
            }
            "variable_assignment" => self.simple(node, &[node]),
            "test_command" => self.test(node),
            "compound_statement" if slice(self.text, node).starts_with("((") => self.test(node),
            "list" | "pipeline" | "redirected_statement" => self.chain(node),
            "subshell" => Node::Subshell(self.sequence(&parts).into()),
            "negated_command" => Node::Not(self.sequence(&parts).into()),
            "if_statement" => self.branches(&parts),
            "while_statement" => {
                let (condition, body) = parts.split_at(parts.len().saturating_sub(1));
                let (condition, body) = (self.sequence(condition), self.sequence(body));
                Node::While { condition: condition.into(), body: body.into() }
            }
            "for_statement" | "c_style_for_statement" => {
                let name = text_of("variable");
                let values: Vec<_> =
                    node.children_by_field_name("value", &mut node.walk()).collect();
                let mut values = self.words(&values);
                if values.is_empty() {
                    values.push(vec![Part::Unknown]);
                }
                Node::For { name, values, body: self.sequence(field("body").as_slice()).into() }
            }
            "case_statement" => {
                let arms = parts.into_iter().filter(|part| part.kind() == "case_item");
                Node::Case(arms.map(|arm| self.statement(arm)).collect())
            }
            "function_definition" => Node::Function {
                name: text_of("name"),
                body: self.sequence(field("body").as_slice()).into(),
            },
            "ERROR" => self.salvage(node, &parts),
            _ => self.sequence(&parts),
        }
    }

    fn sequence(&mut self, parts: &[Source]) -> Node {
        let mut nodes = Vec::new();
        for part in parts {
            if among(STATEMENTS, part.kind()) {
                nodes.push(self.statement(*part));
            } else if part.kind() == "&"
                && let Some(last) = nodes.pop()
            {
                nodes.push(Node::Background(last.into()));
            }
        }
        Node::group(nodes, Node::Sequence)
    }

    /// The commands among what did not parse: a shell runs the lines before a faulty one, and the
    /// grammar rejects a few things that shells accept.
    fn salvage(&mut self, node: Source, parts: &[Source]) -> Node {
        let loose = |part: &Source| part.is_named() && !among(STATEMENTS, part.kind());
        let runs = parts.chunk_by(|a, b| {
            loose(a) && loose(b) && a.end_position().row == b.start_position().row
        });
        let read = |run: &[Source]| match loose(&run[0]) {
            true => self.simple(node, run),
            false => self.sequence(run),
        };
        Node::Sequence(runs.map(read).collect())
    }

    fn branches(&mut self, parts: &[Source]) -> Node {
        let mut branch = |parts: &[Source], otherwise: Node| {
            let Some(then) = parts.iter().position(|part| part.kind() == "then") else {
                return self.sequence(parts);
            };
            Node::If {
                condition: self.sequence(&parts[..then]).into(),
                then: self.sequence(&parts[then..]).into(),
                otherwise: otherwise.into(),
            }
        };
        let clauses: Vec<_> =
            parts.iter().filter(|part| part.kind().ends_with("_clause")).collect();
        if clauses.len() > MAX_DEPTH {
            self.problem = Some(Unreadable::TooDeep);
            return Node::NOTHING;
        }
        let otherwise = clauses
            .iter()
            .rfold(Node::NOTHING, |otherwise, clause| branch(&children(**clause), otherwise));
        branch(parts, otherwise)
    }

    /// The grammar hangs a redirection on everything to its left, which also upsets the precedence
    /// of `|` and `&&`. So the operands are put in a row and grouped again.
    fn chain(&mut self, node: Source) -> Node {
        let mut links = vec![(Joint::And, Vec::new())];
        let mut waiting = vec![node];
        while let Some(part) = waiting.pop() {
            let Some((_, stages)) = links.last_mut() else { break };
            match part.kind() {
                "list" | "pipeline" | "redirected_statement" => {
                    waiting.extend(children(part).into_iter().rev());
                }
                "&&" => links.push((Joint::And, Vec::new())),
                "||" => links.push((Joint::Or, Vec::new())),
                "file_redirect" | "herestring_redirect" => {
                    let mut extra = Simple::default();
                    self.redirect(part, &mut extra);
                    let stage = stages.pop().unwrap_or_else(|| Node::Simple(Simple::default()));
                    stages.push(self.redirected(stage, extra, part));
                }
                kind if among(STATEMENTS, kind) => stages.push(self.statement(part)),
                _ => {}
            }
        }
        let mut links: Vec<_> =
            links.into_iter().map(|(joint, stages)| (joint, pipeline(stages))).collect();
        if links.len() == 1 { links.remove(0).1 } else { Node::Chain(links) }
    }

    fn redirected(&self, node: Node, extra: Simple, written: Source) -> Node {
        match node {
            Node::Simple(mut simple) => {
                simple.words.extend(extra.words);
                simple.redirects.extend(extra.redirects);
                let written = slice(self.text, written);
                if !written.contains(heredoc::PLACEHOLDER) {
                    simple.source = source(format!("{} {written}", simple.source).trim_start());
                }
                Node::Simple(simple)
            }
            Node::Not(inner) => Node::Not(self.redirected(*inner, extra, written).into()),
            Node::Redirected(inner, mut redirects) => {
                redirects.extend(extra.redirects);
                Node::Redirected(inner, redirects)
            }
            other => Node::Redirected(other.into(), extra.redirects),
        }
    }

    fn simple(&mut self, node: Source, parts: &[Source]) -> Node {
        let mut simple = Simple { source: source(slice(self.text, node)), ..Simple::default() };
        let mut words = Vec::new();
        for &part in parts {
            match part.kind() {
                "variable_assignment" => simple.assignments.push(self.assignment(part)),
                "file_redirect" | "herestring_redirect" => self.redirect(part, &mut simple),
                "ERROR" => words.extend(children(part)),
                "comment" => {}
                _ => words.push(part),
            }
        }
        simple.words.splice(..0, self.words(&words));
        Node::Simple(simple)
    }

    fn assignment(&mut self, node: Source) -> (String, Vec<Word>) {
        let name = node.child_by_field_name("name").map_or("", |name| slice(self.text, name));
        let earlier = Part::Variable { name: name.to_owned(), fallback: None, quoted: true };
        let earlier = node.child(1).filter(|sign| sign.kind() == "+=").map(|_| earlier);
        let values = match node.child_by_field_name("value") {
            Some(array) if array.kind() == "array" => {
                let items: Vec<_> = array.named_children(&mut array.walk()).collect();
                earlier.map(|part| vec![part]).into_iter().chain(self.words(&items)).collect()
            }
            value => {
                vec![earlier.into_iter().chain(self.words(value.as_slice()).concat()).collect()]
            }
        };
        (name.to_owned(), values)
    }

    /// `[ … ]`, `[[ … ]]` and `(( … ))`, as the `test` command.
    fn test(&mut self, node: Source) -> Node {
        let (mut leaves, mut waiting) = (Vec::new(), children(node));
        waiting.reverse();
        while let Some(part) = waiting.pop() {
            match part.kind() {
                "[" | "]" | "[[" | "]]" | "((" | "))" => {}
                "unary_expression" | "binary_expression" | "parenthesized_expression" => {
                    waiting.extend(children(part).into_iter().rev());
                }
                _ => leaves.push(part),
            }
        }
        let mut words = vec![vec![Part::Text("test".into())]];
        words.extend(self.words(&leaves));
        Node::Simple(Simple { words, source: source(slice(self.text, node)), ..Simple::default() })
    }

    fn redirect(&mut self, node: Source, simple: &mut Simple) {
        let parts = children(node);
        let Some(at) = parts.iter().position(|part| !part.is_named()) else { return };
        let written = parts.get(at + 1).map_or("", |target| slice(self.text, *target));
        let mut words = self.words(&parts[at + 1..]).into_iter();
        let Some(target) = words.next() else { return };
        // The grammar takes the arguments after a redirection for more targets.
        simple.words.extend(words);
        let number = written.strip_prefix(heredoc::PLACEHOLDER).and_then(|n| n.parse().ok());
        simple.redirects.push(match (parts[at].kind(), number) {
            ("<", Some(number)) => Redirect::Text(self.heredoc(number)),
            ("<", None) => Redirect::Read(target),
            ("<<<", _) => Redirect::Text(target),
            (">" | ">|" | "&>", _) => Redirect::Write { target, append: false },
            (">>" | "&>>", _) => Redirect::Write { target, append: true },
            _ => return,
        });
    }
}

fn source(written: &str) -> String {
    text::head(written, 160).into_owned()
}

/// `! a | b` negates the pipeline, where the grammar negates `a`.
fn pipeline(mut stages: Vec<Node>) -> Node {
    if let Some(Node::Not(first)) = stages.first() {
        stages[0] = (**first).clone();
        return Node::Not(Node::group(stages, Node::Pipeline).into());
    }
    Node::group(stages, Node::Pipeline)
}
