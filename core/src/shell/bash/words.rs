//! Words: quotes, escapes, variables and substitutions.

use tree_sitter::Node as Source;

use super::{Reader, children, parse, slice};
use crate::shell::{
    Unreadable,
    heredoc::{self, Piece},
    syntax::{Node, Part, Word},
};

impl Reader<'_> {
    /// Nodes that touch are one word, although the grammar sometimes parts them.
    pub(super) fn words(&mut self, nodes: &[Source]) -> Vec<Word> {
        let runs = nodes.chunk_by(|a, b| a.end_byte() == b.start_byte());
        let runs = runs.filter(|run| run[0].kind() != "comment" && !run[0].is_missing());
        runs.map(|run| self.word(run, false)).collect()
    }

    fn word(&mut self, nodes: &[Source], quoted: bool) -> Word {
        let mut word = Word::new();
        for &node in nodes {
            self.deeper(|reader| reader.part(node, quoted, &mut word));
        }
        word
    }

    fn part(&mut self, node: Source, quoted: bool, word: &mut Word) {
        let text = slice(self.text, node);
        match node.kind() {
            "command_name" | "concatenation" | "translated_string" => {
                word.extend(self.word(&children(node), quoted));
            }
            "raw_string" => word.push(Part::Text(text.trim_matches('\'').into())),
            "ansi_c_string" => {
                let inner = text.get(2..text.len().saturating_sub(1)).unwrap_or_default();
                word.push(Part::Text(inner.replace("\\n", "\n").replace("\\'", "'")));
            }
            "string" => self.string(node, word),
            "simple_expansion" => {
                word.push(variable(text.trim_start().get(1..).unwrap_or_default(), None, quoted))
            }
            "expansion" => word.push(self.expansion(node, quoted)),
            "command_substitution" | "process_substitution" | "subshell" => {
                let of = self.sequence(&children(node));
                word.push(Part::Output { of, quoted: quoted || text.starts_with('<') });
            }
            "arithmetic_expansion" => word.push(Part::Unknown),
            _ => bare(text, word),
        }
    }

    fn string(&mut self, node: Source, word: &mut Word) {
        let text = self.text;
        let between = |from, to| Part::Text(unescape(text.get(from..to).unwrap_or_default()));
        let mut at = node.start_byte() + slice(text, node).find('"').map_or(0, |quote| quote + 1);
        for child in children(node) {
            if child.is_named() && child.kind() != "string_content" {
                // The grammar counts the space before an expansion as part of it.
                let start = child.end_byte() - slice(text, child).trim_start().len();
                word.push(between(at, start));
                word.extend(self.word(&[child], true));
                at = child.end_byte();
            }
        }
        word.push(between(at, node.end_byte().saturating_sub(1)));
    }

    fn expansion(&mut self, node: Source, quoted: bool) -> Part {
        let parts = children(node);
        let [_, name, rest @ .., _] = parts.as_slice() else { return Part::Unknown };
        let name = slice(self.text, *name);
        let name = name.strip_suffix("[@]").or(name.strip_suffix("[*]")).unwrap_or(name);
        match rest.first().map(Source::kind) {
            None | Some("?" | ":?") => variable(name, None, quoted),
            Some("%") if rest.len() == 2 && slice(self.text, rest[1]) == "/" => {
                variable(name, None, quoted)
            }
            Some("-" | ":-" | "=" | ":=") => {
                variable(name, Some(self.word(&rest[1..], quoted)), quoted)
            }
            Some(_) => Part::Unknown,
        }
    }

    pub(super) fn heredoc(&mut self, number: usize) -> Word {
        let Some(&heredoc) = self.heredocs.get(number) else { return Word::new() };
        if !heredoc.expands {
            return vec![Part::Text(heredoc.body.into())];
        }
        let part = |piece| match piece {
            Piece::Text(text) => Part::Text(text.into()),
            Piece::Variable(name) => variable(name, None, true),
            Piece::Commands(text) => Part::Output { of: self.embedded(text), quoted: true },
        };
        heredoc::pieces(heredoc.body).into_iter().map(part).collect()
    }

    /// A faulty substitution in a here-document fails alone, so only a limit is passed on.
    fn embedded(&mut self, text: &str) -> Node {
        let parsed = self.deeper(|reader| parse(text, reader.depth, reader.budget));
        let (node, problem) = parsed.unwrap_or((Node::NOTHING, None));
        if matches!(problem, Some(Unreadable::TooDeep | Unreadable::TooLong)) {
            self.problem = problem;
        }
        node
    }
}

fn variable(name: &str, fallback: Option<Word>, quoted: bool) -> Part {
    Part::Variable { name: name.into(), fallback, quoted }
}

fn bare(mut text: &str, word: &mut Word) {
    while let Some((plain, rest)) = text.split_once('\\') {
        let (escaped, rest) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
        let escaped = escaped.trim_start_matches('\n');
        match word.last_mut() {
            Some(Part::Text(last)) if plain.is_empty() => last.push_str(escaped),
            _ => word.extend([Part::Bare(plain.into()), Part::Text(escaped.into())]),
        }
        text = rest;
    }
    match word.last_mut() {
        Some(Part::Bare(last)) => last.push_str(text),
        _ => word.push(Part::Bare(text.into())),
    }
}

/// Between double quotes a backslash escapes only a few characters.
fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && "$`\"\\\n".contains(*next)) {
            Some('\n') => {}
            Some(escaped) => plain.push(escaped),
            None => plain.push(c),
        }
    }
    plain
}
