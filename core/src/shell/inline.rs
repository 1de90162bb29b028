//! The plain cases of code given to Python, Node and their kin on the command line: calls whose
//! argument is spelled out nearby. Words inside strings and comments are not calls.

use std::collections::BTreeMap;

use super::{
    Arguments, Command, Dialect, Masked, UNKNOWN, among, exit::Fate, walk::Walk,
    wrappers::is_python,
};

/// The longest argument that is worked out, in tokens.
const MAX_EXPRESSION: usize = 64;
const MAX_CALLS: usize = 256;

/// The functions worth a look, by their last name.
const WATCHED: &str = "rmtree rm_rf rm_r remove_tree remove_dir removeSync emptyDirSync rimraf \
    rimrafSync rm rmSync rmdirSync remove unlink unlinkSync system popen run call check_call \
    check_output Popen exec execSync spawnSync execute executescript query drop_all \
    drop_database dropDatabase flushall flushdb open writeFileSync appendFileSync write_text \
    emptyDir sync shell_exec passthru";
/// Names that hand their argument on, as far as a path is concerned.
const TRANSPARENT: &str = "Path PosixPath str join joinpath expanduser expandvars abspath realpath \
    resolve normalize require glob iglob text environ env getenv get sorted list ENV expand_path";

#[derive(Debug)]
pub struct Call {
    /// With what it is called on: `shutil.rmtree`.
    pub name: String,
    /// The first argument: one value, or a list's items. `~` is the home folder.
    pub values: Vec<String>,
    /// The names and strings in the further arguments.
    pub rest: Vec<String>,
}

impl Call {
    pub fn function(&self) -> &str {
        last_name(&self.name)
    }

    /// The words before its values in the command that does the same; none if it runs its values.
    fn as_program(&self) -> Option<&'static [&'static str]> {
        let given = |names| self.rest.iter().any(|word| among(names, word));
        let owner = self.name.rsplit_once('.').map(|(owner, _)| owner);
        let of = |owners| owner.is_some_and(|owner| among(owners, owner));
        Some(match self.function() {
            "rmtree" | "rm_rf" | "rm_r" | "remove_tree" | "remove_dir" | "removeSync"
            | "emptyDir" | "emptyDirSync" | "rimraf" | "rimrafSync" => &["rm", "-r"],
            "sync" if of("rimraf") => &["rm", "-r"],
            "remove" if of("fs fse fs-extra") => &["rm", "-r"],
            "rm" | "rmSync" | "rmdirSync" | "remove" if given("recursive") => &["rm", "-r"],
            "rm" | "rmSync" | "unlink" | "unlinkSync" => &["rm"],
            "remove" if of("os") => &["rm"],
            "writeFileSync" | "write_text" => &["tee"],
            "open" if given("w wb w+") => &["tee"],
            "open" if given("a ab r+") => &["tee", "-a"],
            "appendFileSync" => &["tee", "-a"],
            "run" | "call" if of("subprocess sp") => &[],
            "exec" if owner.is_none() || of("child_process cp") => &[],
            "system" | "popen" | "check_call" | "check_output" | "Popen" | "execSync"
            | "spawnSync" | "shell_exec" | "passthru" => &[],
            _ => return None,
        })
    }
}

#[derive(Debug, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(String),
    Mark(char),
}

impl Command {
    /// The code that this command hands to an interpreter.
    pub fn code(&self) -> Option<&str> {
        const CODE: &str = "-c -e -E -p -r --eval --print";
        if among("awk gawk", &self.program) {
            return Arguments::leading(&self.args, "-F -v").1.first().map(String::as_str);
        }
        if !is_python(&self.program)
            && !among("node nodejs bun deno tsx ts-node ruby perl php", &self.program)
        {
            return None;
        }
        let (own, rest) = Arguments::leading(&self.args, CODE);
        match rest {
            _ if own.has(CODE) => own.options.iter().rev().find_map(|(_, value)| *value),
            [eval, code, ..] if eval == "eval" => Some(code.as_str()),
            [file, ..] if file != "-" => None,
            _ => self.input.as_deref(),
        }
    }

    /// The calls of interest in [`Command::code`].
    pub fn calls(&self) -> Vec<Call> {
        calls(&tokens(self.code().unwrap_or_default(), is_python(&self.program)))
    }
}

impl Walk<'_> {
    /// Follows the calls in inline code as the commands that do the same.
    pub(super) fn interpreted(&mut self, command: &Command, fate: Fate) {
        let fate = Fate { tested: true, ..fate.masked(Masked::Followed) };
        for call in command.calls() {
            let Some(program) = call.as_program() else { continue };
            let values = call.values.iter().map(|value| match value.strip_prefix('~') {
                Some(rest) => format!("{}{rest}", self.start.home),
                None => value.clone(),
            });
            let words: Vec<_> =
                program.iter().map(|word| (*word).to_owned()).chain(values).collect();
            let quiet =
                Command { outputs: Vec::new(), input: None, args: Vec::new(), ..command.clone() };
            match words.as_slice() {
                [text] => drop(self.nested(&quiet, text, Dialect::Posix, &[], fate)),
                words => {
                    self.for_each(&Command { masked: fate.status, ..quiet }, words, "{}", &[], fate)
                }
            }
        }
    }
}

fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or_default()
}

fn tokens(mut code: &str, python: bool) -> Vec<Token<'_>> {
    let in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '$');
    let mut tokens = Vec::new();
    while let Some(c) = code.chars().next() {
        let length = if c == '#' || (!python && code.starts_with("//")) {
            code.find('\n').unwrap_or(code.len())
        } else if matches!(c, '"' | '\'' | '`') {
            let formats = c == '`' || tokens.last() == Some(&Token::Name("f"));
            tokens.pop_if(|prefix| matches!(prefix, Token::Name("f" | "r" | "b")));
            let (text, length) = string(code, formats);
            tokens.push(Token::Text(text));
            length
        } else if in_name(c) {
            let length = code.find(|c| !in_name(c)).unwrap_or(code.len());
            tokens.push(Token::Name(&code[..length]));
            length
        } else {
            tokens.extend((c == '\n' || !c.is_whitespace()).then_some(Token::Mark(c)));
            c.len_utf8()
        };
        code = &code[length..];
    }
    tokens
}

/// The string that `code` starts with, and how long it is written.
fn string(code: &str, formats: bool) -> (String, usize) {
    let tripled = code.starts_with("'''") || code.starts_with("\"\"\"");
    let quote = &code[..if tripled { 3 } else { 1 }];
    let (mut text, mut chars) = (String::new(), code.char_indices().skip(quote.len()));
    while let Some((at, c)) = chars.next() {
        match c {
            _ if code[at..].starts_with(quote) => return (text, at + quote.len()),
            '\\' => text.extend(
                chars.next().map(|(_, escaped)| if escaped == 'n' { '\n' } else { escaped }),
            ),
            '{' if formats => {
                text.truncate(text.trim_end_matches('$').len());
                text.push(UNKNOWN);
                chars.find(|(_, c)| *c == '}');
            }
            _ => text.push(c),
        }
    }
    (text, code.len())
}

type Variables<'a> = BTreeMap<&'a str, Vec<String>>;

fn calls(tokens: &[Token]) -> Vec<Call> {
    let (mut calls, mut variables) = (Vec::new(), Variables::new());
    for at in 0..tokens.len() {
        match &tokens[at..] {
            [Token::Name(name), Token::Mark('=') | Token::Name("in" | "of"), value @ ..] => {
                variables.insert(name, values(expression(value), &variables));
            }
            // Ruby and Perl need no parentheses.
            [Token::Name(name), open @ (Token::Mark('(') | Token::Text(_)), ..]
                if among(WATCHED, last_name(name)) && calls.len() < MAX_CALLS =>
            {
                let arguments = match &tokens[at + 1 + usize::from(*open == Token::Mark('('))..] {
                    [Token::Name(_), Token::Mark('='), named @ ..] => named,
                    arguments => arguments,
                };
                let first = expression(arguments);
                let after = &arguments[first.len()..];
                let after = &after[..after.len().min(MAX_EXPRESSION)];
                // A comprehension names its variable after the call.
                if let [Token::Mark(')'), Token::Name("for"), Token::Name(name), _, list @ ..] =
                    after
                {
                    variables.insert(name, values(expression(list), &variables));
                }
                let rest = after.iter().take_while(|token| **token != Token::Mark(')'));
                let rest = rest.filter_map(|token| match token {
                    Token::Name(name) => Some((*name).to_owned()),
                    Token::Text(text) => Some(text.chars().take(256).collect()),
                    Token::Mark(_) => None,
                });
                let subject = match (last_name(name), &tokens[..at]) {
                    (
                        "unlink" | "write_text",
                        [.., Token::Name("Path" | "pathlib.Path"), _, path, _],
                    ) => std::slice::from_ref(path),
                    ("write_text", _) => &[],
                    _ => first,
                };
                let module = match &tokens[..at] {
                    [.., Token::Name("require"), _, Token::Text(module), _] => {
                        module.trim_start_matches("node:")
                    }
                    _ => "",
                };
                calls.push(Call {
                    name: format!("{module}{name}"),
                    values: values(subject, &variables),
                    rest: rest.collect(),
                });
            }
            _ => {}
        }
    }
    calls
}

/// The tokens up to the end of the expression that `tokens` starts with.
fn expression<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let mut depth = 0;
    let inside = |token: &&Token| {
        match token {
            Token::Mark('(' | '[' | '{') => depth += 1,
            Token::Mark(')' | ']' | '}') => depth -= 1,
            Token::Mark(',' | ';' | ':' | '\n') | Token::Name("if" | "for") if depth == 0 => {
                depth = -1
            }
            _ => {}
        }
        depth >= 0
    };
    &tokens[..tokens.iter().take(MAX_EXPRESSION).take_while(inside).count()]
}

fn values(tokens: &[Token], variables: &Variables) -> Vec<String> {
    match tokens {
        [Token::Name(name)] if variables.contains_key(name) => variables[name].clone(),
        [Token::Mark('[' | '('), items @ .., Token::Mark(']' | ')')] => items
            .split(|token| *token == Token::Mark(','))
            .map(|item| value(item, variables))
            .collect(),
        _ => vec![value(tokens, variables)],
    }
}

/// The strings and known places in an expression, joined as a path unless `+` stands between.
fn value(tokens: &[Token], variables: &Variables) -> String {
    let (mut joined, mut glue) = (String::new(), "");
    let unknown = UNKNOWN.to_string();
    for (at, token) in tokens.iter().enumerate() {
        let lookup = match &tokens[..at] {
            [.., Token::Name(name), _] => among("environ getenv get ENV", last_name(name)),
            _ => false,
        };
        let piece = match token {
            Token::Mark('+') => {
                glue = "";
                continue;
            }
            Token::Mark(_) => continue,
            Token::Text(_) if matches!(&tokens[..at], [.., Token::Name("require"), _]) => continue,
            Token::Text(name) if lookup => {
                if among("HOME USERPROFILE", name) {
                    "~"
                } else {
                    &unknown
                }
            }
            Token::Text(text) => text,
            Token::Name(name) => match (variables.get(name).map(Vec::as_slice), last_name(name)) {
                (Some([only]), _) => only,
                (_, "home" | "homedir" | "HOME" | "USERPROFILE") => "~",
                (_, "cwd" | "getcwd" | "__dirname" | "pwd") => ".",
                (_, "mkdtemp" | "mkdtempSync" | "TemporaryDirectory") => {
                    return "/tmp/tmp.XXXXXX".into();
                }
                (_, "tmpdir" | "gettempdir") => "/tmp",
                (_, "rglob") => "**",
                (_, "parent") => "..",
                (_, "recursive" | "True") => continue,
                (_, name) if among(TRANSPARENT, name) => continue,
                _ => &unknown,
            },
        };
        // Variables may be built from each other, so their length is bounded.
        joined.extend([
            glue,
            &piece[..piece.floor_char_boundary(4096usize.saturating_sub(joined.len()))],
        ]);
        glue = "/";
    }
    joined
}
