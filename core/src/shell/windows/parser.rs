//! The reader itself. It never fails on syntax: what it does not know is a word.

use crate::{
    base::text,
    shell::{
        Dialect, MAX_DEPTH, Unreadable, among,
        syntax::{Joint, Node, Part, Redirect, Simple, Word},
    },
};

const MAX_WORDS: usize = 20_000;

pub fn parse(text: &str, dialect: Dialect) -> (Node, Option<Unreadable>) {
    let cmd = dialect == Dialect::Cmd;
    let mut parser = Parser { rest: text, cmd, depth: 0, words: 0, problem: None };
    (parser.block(None), parser.problem)
}

struct Parser<'a> {
    rest: &'a str,
    /// cmd.exe, and not PowerShell.
    cmd: bool,
    depth: usize,
    words: usize,
    problem: Option<Unreadable>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        taken
    }

    /// The text up to `end`, which is passed over.
    fn until(&mut self, end: &str) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        taken
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn skip_blanks(&mut self) {
        while !self.take_while(|c| c == ' ' || c == '\t').is_empty()
            || self.eat("`\n")
            || self.eat("^\n")
        {}
        if !self.cmd && self.rest.starts_with('#') {
            self.take_while(|c| c != '\n');
        }
    }

    fn give_up(&mut self, problem: Unreadable) {
        self.problem = Some(problem);
        self.rest = "";
    }

    fn block(&mut self, close: Option<char>) -> Node {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.give_up(Unreadable::TooDeep);
        }
        let mut nodes = Vec::new();
        while !self.rest.is_empty() {
            nodes.push(self.chain());
            if self.next() == close {
                break;
            }
        }
        self.depth -= 1;
        nodes.retain(|node| !matches!(node, Node::Sequence(nodes) if nodes.is_empty()));
        Node::group(nodes, Node::Sequence)
    }

    fn chain(&mut self) -> Node {
        let (mut links, mut joint) = (Vec::new(), Joint::And);
        loop {
            let mut stages = vec![self.command()];
            while !self.rest.starts_with("||") && self.eat("|") {
                self.take_while(char::is_whitespace);
                stages.push(self.command());
            }
            links.push((joint, Node::group(stages, Node::Pipeline)));
            joint = match () {
                () if self.eat("&&") => Joint::And,
                () if self.eat("||") => Joint::Or,
                () if links.len() == 1 => return links.remove(0).1,
                () => return Node::Chain(links),
            };
        }
    }

    fn command(&mut self) -> Node {
        self.skip_blanks();
        let _call = self.eat(if self.cmd { "@" } else { "& " });
        let (start, mut simple, mut blocks) = (self.rest, Simple::default(), Vec::new());
        loop {
            self.words += 1;
            if self.words > MAX_WORDS {
                self.give_up(Unreadable::TooLong);
            }
            self.skip_blanks();
            let numbered =
                self.rest.strip_prefix(['1', '2', '*']).filter(|rest| rest.starts_with('>'));
            self.rest = numbered.unwrap_or(self.rest);
            if self.eat(">&1") || self.eat(">&2") {
            } else if self.eat(">") {
                let append = self.eat(">");
                self.skip_blanks();
                simple.redirects.push(Redirect::Write { target: self.word(), append });
            } else if !self.cmd && (self.eat("{") || self.eat("@{")) {
                blocks.push(self.block(Some('}')));
            } else if self.cmd && !is_loop_head(&simple) && self.eat("(") {
                blocks.push(self.block(Some(')')));
            } else if self.rest.chars().next().is_none_or(|c| self.ends_command(c)) {
                break;
            } else {
                simple.words.push(self.word());
            }
        }
        simple.source = text::head(start[..start.len() - self.rest.len()].trim(), 160).into();
        self.shape(simple, Node::group(blocks, Node::Sequence))
    }

    fn ends_command(&self, c: char) -> bool {
        matches!(c, '\n' | '|' | '&' | ')') || (!self.cmd && matches!(c, ';' | '}'))
    }

    /// Tells assignments, conditions and loops from plain commands.
    fn shape(&self, mut simple: Simple, block: Node) -> Node {
        let keyword = |at: usize| simple.words.get(at).map_or_else(String::new, |word| bare(word));
        let (first, second) = (keyword(0), keyword(1));
        let (name, values) = match (first.as_str(), simple.words.as_slice()) {
            ("rem" | "::", _) => return Node::NOTHING,
            (_, [name, _, value @ ..]) if second == "=" => {
                let [Part::Variable { name, .. }] = name.as_slice() else { return block };
                let of = Node::Simple(Simple { words: value.to_vec(), ..simple.clone() });
                let called =
                    value.len() > 1 || value.first().is_some_and(|word| bare(word).contains('-'));
                let value = if called {
                    vec![vec![Part::Output { of, quoted: true }]]
                } else {
                    value.to_vec()
                };
                return Node::Simple(Simple {
                    assignments: vec![(name.clone(), value)],
                    ..Simple::default()
                });
            }
            ("set", [_, setting]) if self.cmd => {
                let mut value = setting.clone();
                value.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
                if let Some(Part::Bare(text) | Part::Text(text)) = value.first_mut()
                    && let Some((name, rest)) = text.clone().split_once('=')
                {
                    *text = rest.into();
                    simple.assignments.push((name.to_lowercase(), vec![value]));
                }
                simple.words.clear();
                return Node::Simple(simple);
            }
            ("if", _) if self.cmd => {
                let at = 1 + usize::from(second == "not");
                let operands = if among("exist defined errorlevel", &keyword(at)) { 2 } else { 1 };
                simple.words.drain(..simple.words.len().min(at + operands));
                return Node::Sequence(vec![Node::Simple(simple), block]);
            }
            ("for", words) if self.cmd => {
                let at = (0..words.len()).find(|&at| keyword(at) == "in").unwrap_or(0);
                let name = keyword(at.saturating_sub(1)).replace('%', "");
                let values = words.get(at + 1).map_or_else(Vec::new, |list| items(list, 0));
                simple.words.drain(..simple.words.len().min(at + 3));
                let body = Node::Sequence(vec![Node::Simple(simple), block]).into();
                return Node::For { name, values, body };
            }
            ("foreach", [_, head]) => {
                let name = match items(head, 0).first().map(Vec::as_slice) {
                    Some([Part::Variable { name, .. }]) => name.clone(),
                    _ => String::new(),
                };
                (name, items(head, 2))
            }
            ("foreach-object" | "%" | "foreach", _) => {
                let read = ["read", "_"].map(|word| vec![Part::Text(word.into())]).into();
                let condition = Node::Simple(Simple { words: read, ..Simple::default() }).into();
                return Node::While { condition, body: block.into() };
            }
            ("where-object" | "where" | "?", _) => {
                if let Node::Simple(test) = block {
                    simple.words.extend(test.words);
                }
                return Node::Simple(simple);
            }
            ("", []) if simple.redirects.is_empty() => return block,
            _ if matches!(&block, Node::Sequence(nodes) if nodes.is_empty()) => {
                return Node::Simple(expression(simple));
            }
            _ => return Node::Sequence(vec![Node::Simple(simple), block]),
        };
        Node::For { name, values, body: block.into() }
    }

    fn word(&mut self) -> Word {
        let mut word = Word::new();
        if !self.cmd && self.eat("=") {
            return vec![Part::Bare("=".into())];
        }
        while let Some(c) = self.rest.chars().next() {
            let assigns =
                c == '=' && !self.cmd && matches!(word.as_slice(), [Part::Variable { .. }]);
            let opens = c == '{' && !self.cmd && !word.is_empty();
            if matches!(c, ' ' | '\t' | '>') || self.ends_command(c) || assigns || opens {
                break;
            }
            if !self.cmd && self.eat("@'\n") {
                word.push(Part::Text(self.until("\n'@").into()));
            } else if !self.cmd && self.eat("@\"\n") {
                word.push(Part::Text(self.until("\n\"@").into()));
            } else if !self.cmd && self.eat("'") {
                word.push(Part::Text(self.until("'").into()));
            } else if self.eat("\"") {
                word.push(Part::Text(String::new()));
                while !self.rest.is_empty() && !self.eat("\"") {
                    self.piece(&mut word, true);
                }
            } else if c == '(' && !word.is_empty() && among("if foreach while", &bare(&word)) {
                break;
            } else if self.eat("(") || self.eat("@(") {
                word.push(Part::Output { of: self.block(Some(')')), quoted: false });
            } else {
                self.piece(&mut word, false);
            }
        }
        word
    }

    /// One variable, escape or character.
    fn piece(&mut self, word: &mut Word, quoted: bool) {
        let variable =
            |name: &str| Part::Variable { name: name.to_lowercase(), fallback: None, quoted };
        let in_name = |c: char| c.is_alphanumeric() || c == '_';
        let Some(mut c) = self.next() else { return };
        match c {
            '$' if !self.cmd && self.eat("(") => {
                return word.push(Part::Output { of: self.block(Some(')')), quoted });
            }
            '$' if !self.cmd && self.eat("{") => return word.push(variable(self.until("}"))),
            '$' if !self.cmd && self.rest.starts_with(in_name) => {
                let name = self.take_while(|c| in_name(c) || c == ':');
                let _same = [".FullName", ".Path"].iter().any(|property| self.eat(property));
                return word.push(variable(name));
            }
            '%' if self.rest.starts_with(|c| in_name(c) || c == '%') => {
                let after = self.rest.trim_start_matches(in_name);
                if self.cmd || (after.starts_with('%') && after.len() < self.rest.len()) {
                    self.eat("%");
                    let name = self.take_while(in_name);
                    // PowerShell leaves `%NAME%` for a cmd.exe that it may start.
                    let fallback = (!self.cmd).then(|| vec![Part::Text(format!("%{name}%"))]);
                    word.push(Part::Variable { name: name.to_lowercase(), fallback, quoted });
                    self.eat("%");
                    return;
                }
            }
            '`' if !self.cmd => c = self.next().unwrap_or(c),
            '^' if self.cmd && !quoted => c = self.next().unwrap_or(c),
            _ => {}
        }
        match word.last_mut() {
            Some(Part::Text(text)) if quoted && !(text.is_empty() && c == '~') => text.push(c),
            Some(Part::Bare(text)) => text.push(c),
            // PowerShell takes `~` for the home folder between quotes too.
            Some(last @ Part::Text(_)) if quoted => *last = Part::Bare(c.into()),
            _ => word.push(Part::Bare(c.into())),
        }
    }
}

/// A word of plain text, in lower case; otherwise nothing.
fn bare(word: &[Part]) -> String {
    match word {
        [Part::Bare(text)] if text.len() < 64 => text.to_lowercase(),
        _ => String::new(),
    }
}

fn is_loop_head(simple: &Simple) -> bool {
    simple.words.last().is_some_and(|word| bare(word) == "in")
}

/// The words between a loop's parentheses, from the one at `from`.
fn items(list: &[Part], from: usize) -> Vec<Word> {
    match list {
        [Part::Output { of: Node::Simple(inner), .. }] => {
            let words = inner.words.get(from..).unwrap_or_default().to_vec();
            let words = match words.first().map(|word| bare(word)) {
                Some(first) if first == "echo" => words[1..].to_vec(),
                Some(first) if first.starts_with("get-") => {
                    let of = Node::Simple(Simple { words, ..inner.clone() });
                    vec![vec![Part::Output { of, quoted: false }]]
                }
                _ => words,
            };
            if words.is_empty() { vec![vec![Part::Unknown]] } else { words }
        }
        _ => vec![vec![Part::Unknown]],
    }
}

/// A quoted text by itself is printed, and `[IO.Directory]::Delete(…)` is `Remove-Item`.
fn expression(mut simple: Simple) -> Simple {
    let text = |text: &str| vec![Part::Bare(text.into())];
    match simple.words.first().map(Vec::as_slice) {
        Some([Part::Text(_), ..]) if simple.words.len() == 1 || simple.source.contains(',') => {
            simple.words.insert(0, text("echo"));
        }
        Some([Part::Bare(call), list @ Part::Output { .. }])
            if call.to_lowercase().ends_with("directory]::delete") =>
        {
            let target = items(std::slice::from_ref(list), 0).into_iter().take(1);
            simple.words =
                [text("remove-item"), text("-recurse")].into_iter().chain(target).collect();
        }
        _ => {}
    }
    simple
}
