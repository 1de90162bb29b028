//! The plain cases of code given to Python, Node and their kin on the command line: calls whose
//! argument is spelled out nearby. Words inside strings and comments are not calls.

use std::collections::BTreeMap;

use super::{Arguments, Command, UNKNOWN, among, wrappers::is_python};

/// The longest argument that is worked out, in tokens.
const MAX_EXPRESSION: usize = 64;
const MAX_CALLS: usize = 256;

/// The functions worth a look, by their last name.
const WATCHED: &str = "rmtree rm_rf rm_r remove_tree remove_dir removeSync emptyDirSync rimraf \
    rimrafSync rm rmSync rmdirSync remove unlink unlinkSync system popen run call check_call \
    check_output Popen exec execSync spawnSync execute executescript query drop_all \
    drop_database dropDatabase flushall flushdb open writeFileSync appendFileSync write_text";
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
}

#[derive(Debug, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(String),
    Mark(char),
}

impl Command {
    /// The calls of interest in the code that this command hands to an interpreter.
    pub fn calls(&self) -> Vec<Call> {
        const CODE: &str = "-c -e -E -p -r --eval --print";
        let python = is_python(&self.program);
        if !python && !among("node nodejs bun deno tsx ts-node ruby perl php", &self.program) {
            return Vec::new();
        }
        let (own, rest) = Arguments::leading(&self.args, CODE);
        let code = match rest {
            _ if own.has(CODE) => own.options.iter().rev().find_map(|(_, value)| *value),
            [eval, code, ..] if eval == "eval" => Some(code.as_str()),
            [file, ..] if file != "-" => None,
            _ => self.input.as_deref(),
        };
        calls(&tokens(code.unwrap_or_default(), python))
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
            [Token::Name(name), Token::Mark('('), arguments @ ..]
                if among(WATCHED, last_name(name)) && calls.len() < MAX_CALLS =>
            {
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
                calls.push(Call {
                    name: (*name).into(),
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
        let lookup = matches!(&tokens[..at], [.., Token::Name(name), _] if among("environ getenv get ENV", last_name(name)));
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
