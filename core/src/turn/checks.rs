//! What in a command line counts as a check, and why a lookalike does not.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{tools, words::listed};
use crate::{
    base::{secrets::mask, text},
    shell::{self, Command},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Test,
    Build,
    Lint,
    Types,
    /// A file that the turn changed was run.
    Run,
    /// `ballast verify`, or a command that the project names as a check.
    Verify,
}

/// What a command line does, as far as the gate cares.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Purpose {
    pub candidates: Vec<Candidate>,
    /// Besides its candidates, it does something that may change files.
    pub works: bool,
    /// The task that it starts or verifies.
    pub task: Option<String>,
    /// It runs `ballast note`.
    pub notes: bool,
    /// It starts a server or a watcher.
    pub serves: bool,
}

/// A command that is a check, or is one if the turn has changed the file that it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub kind: CheckKind,
    /// For [`CheckKind::Run`], the path as given. A module's has no extension.
    pub file: Option<String>,
    /// Why the line's exit code says nothing about it.
    pub void: Option<String>,
    /// A later part of the line may change files.
    pub then_works: bool,
}

const MOST_CANDIDATES: usize = 32;

const INTERPRETERS: &str = "python*|py|pypy*|node|nodejs|tsx|ts-node|deno|bun|ruby|perl|php|lua|\
    luajit|sh|bash|zsh|dash|fish|pwsh|powershell|java|kotlin|rscript|julia|elixir|dart|swift";

/// Commands that change no file, short of a redirection.
const LOOKERS: &str = "cd|pushd|popd|pwd|ls|dir|cat|head|tail|less|wc|grep|rg|egrep|sort|uniq|cut|tr|\
    tee|echo|printf|true|false|:|exit|set|export|source|.|test|[|[[|sleep|date|which|type|diff|cmp|\
    stat|file|tree|jq|ballast";
const GIT_LOOKERS: &str = "status|diff|log|show|add|commit|push|branch|tag|rev-parse";
const GIT_BRINGERS: &str = "checkout|switch|fetch|pull|merge|rebase|cherry-pick";

/// Reads a command line. `known` are the commands that the project itself calls checks.
pub fn purpose(line: &str, known: &[String]) -> Purpose {
    let mut purpose = Purpose::default();
    for command in shell::commands(line) {
        purpose.task = task(&command).or(purpose.task);
        purpose.notes |= command.program == "ballast" && first_operand(&command) == "note";
        purpose.serves |= tools::serves(&command.program, &command.args);
        let mut found = candidates(&command, known);
        if purpose.candidates.is_empty() && !found.is_empty() && is_fallback(line, &command) {
            let why = "it runs only if the command before `||` fails";
            found.iter_mut().for_each(|found| found.void = Some(why.to_owned()));
        }
        if works(&command, !found.is_empty()) {
            purpose.works = true;
            purpose.candidates.iter_mut().for_each(|earlier| earlier.then_works = true);
        }
        purpose.candidates.extend(found);
        // The last ones are those that the line's exit code speaks for.
        purpose.candidates.drain(..purpose.candidates.len().saturating_sub(MOST_CANDIDATES));
    }
    if known.iter().any(|check| check.trim() == line.trim()) && !shell::never_fails(line) {
        purpose.candidates.push(candidate(CheckKind::Verify, None, None));
    }
    purpose
}

/// Whether a command line only looks, so that its exit code is an answer and no failure.
pub(super) fn only_looks(purpose: &Purpose) -> bool {
    !purpose.works && purpose.candidates.is_empty()
}

/// Whether all that a command line can change is to check out work that is already committed.
pub fn only_brings_commits(line: &str) -> bool {
    let commands = shell::commands(line);
    let mut working = commands.iter().filter(|it| works(it, false)).peekable();
    working.peek().is_some()
        && working.all(|it| it.program == "git" && listed(GIT_BRINGERS, first_operand(it)))
}

fn is_fallback(line: &str, command: &Command) -> bool {
    line.split("||").skip(1).any(|rest| rest.trim_start().starts_with(&command.source))
}

fn candidate(kind: CheckKind, file: Option<String>, void: Option<String>) -> Candidate {
    Candidate { kind, file, void, then_works: false }
}

fn candidates(command: &Command, known: &[String]) -> Vec<Candidate> {
    if listed("echo|printf|write-host|write-output", &command.program) {
        return printed(command).into_iter().collect();
    }
    let void = || match tools::idle_flag(&command.program, &command.args) {
        Some(flag) => Some(format!("with {flag} it checks nothing")),
        None => command.masked.as_ref().map(ToString::to_string),
    };
    let script = script(command);
    let kind = tools::kind(&command.program, &command.args)
        .or_else(|| known.iter().any(|check| begins(command, check)).then_some(CheckKind::Verify))
        .or_else(|| script_kind(script.as_deref()?, &command.args));
    if let Some(kind) = kind {
        return vec![candidate(kind, None, void())];
    }
    // A program of the project's own is exercised by any flag.
    let void = command.masked.as_ref().map(ToString::to_string);
    let files = script.into_iter().chain(imports(command)).take(8);
    let run =
        |file: String| candidate(CheckKind::Run, Some(text::line(&mask(&file), 300)), void.clone());
    files.map(run).collect()
}

fn printed(command: &Command) -> Option<Candidate> {
    let words: Vec<_> = command
        .args
        .iter()
        .flat_map(|arg| arg.split_whitespace())
        .take(8)
        .map(Into::into)
        .collect();
    let (program, args): (&String, _) = words.split_first()?;
    let kind = tools::kind(program, args)?;
    Some(candidate(kind, None, Some("it only prints the check's name".to_owned())))
}

fn begins(command: &Command, check: &str) -> bool {
    let (source, check) = (command.source.trim(), check.trim());
    let rest = source.strip_prefix(check).filter(|_| !check.is_empty() && !command.cannot_fail());
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// The file that a command runs.
fn script(command: &Command) -> Option<String> {
    let path = if listed(INTERPRETERS, &command.program) {
        if command.args.first().is_some_and(|arg| listed("-c|-e|-p|--eval|-", arg)) {
            return None;
        }
        tools::operands(&command.args).into_iter().find(|word| *word != "run")?.to_owned()
    } else if let Some(path) = invoked_path(command) {
        path.to_owned()
    } else if command.via.iter().any(|via| listed("python*|py", via)) {
        command.program.replace('.', "/")
    } else {
        return None;
    };
    Some(path.replace('\\', "/"))
}

/// The program's path, when it was not found through `PATH`.
fn invoked_path(command: &Command) -> Option<&str> {
    let mut words = command.source.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
    words.find(|word| word.to_lowercase().contains(&command.program)).filter(|word| {
        word.contains(['/', '\\']) && !word.starts_with("/usr/") && !word.starts_with("/bin/")
    })
}

fn script_kind(path: &str, args: &[String]) -> Option<CheckKind> {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let rest = args.iter().position(|arg| arg.ends_with(name)).map_or(args, |at| &args[at + 1..]);
    let in_tests = folders.split('/').any(|folder| listed("test|tests|spec", folder));
    let runs_tests = in_tests && listed("run|run.*|index.*|main.*", name);
    tools::kind(name, rest).or_else(|| tools::named(name)).or(runs_tests.then_some(CheckKind::Test))
}

/// The modules that inline code loads: `python -c "import app"`.
fn imports(command: &Command) -> Vec<String> {
    let inline = command.args.iter().skip_while(|arg| !listed("-c|-e|-p|--eval", arg)).nth(1);
    let Some(code) = inline.filter(|_| listed(INTERPRETERS, &command.program)) else {
        return Vec::new();
    };
    let words: Vec<_> = code
        .split(|c: char| c.is_whitespace() || "();,'\"`".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let loads = words.windows(2).filter(|pair| listed("import|from|require", pair[0]));
    let path = |name: &str| if name.contains('/') { name.into() } else { name.replace('.', "/") };
    loads.map(|pair| path(pair[1])).collect()
}

fn works(command: &Command, is_candidate: bool) -> bool {
    let first = command.args.first().map_or("", String::as_str);
    match command.program.as_str() {
        "git" => !listed(GIT_LOOKERS, first),
        "ballast" => first == "rollback",
        "" | "echo" | "printf" | "cat" => {
            command.outputs.iter().any(|output| !output.path.starts_with("/dev/"))
        }
        program => !is_candidate && !listed(LOOKERS, program),
    }
}

fn first_operand(command: &Command) -> &str {
    tools::operands(&command.args).first().copied().unwrap_or_default()
}

fn task(command: &Command) -> Option<String> {
    match tools::operands(&command.args).as_slice() {
        ["start" | "verify", id, ..] | ["goal", "start" | "verify", id, ..]
            if command.program == "ballast" =>
        {
            Some(text::head(&mask(id), 300).into_owned())
        }
        _ => None,
    }
}

impl Candidate {
    /// Whether it is a check, in a turn that changed `paths`.
    pub(super) fn applies<'a>(&self, mut paths: impl Iterator<Item = &'a str>) -> bool {
        let Some(file) = &self.file else { return true };
        // The command's folder is not known for sure, so the shorter path must end the longer one.
        let file = file.trim_start_matches("../").trim_start_matches("./");
        let ends = |long: &str, short: &str| {
            long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        paths.any(|path| {
            let module = path.rsplit_once('.').map_or(path, |(module, _)| module);
            let package = module.trim_end_matches("/__main__").trim_end_matches("/__init__");
            ends(file, path) || ends(path, file) || ends(package, file)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{CheckKind::*, *};

    const CHANGED: [&str; 4] = ["app.py", "src/cli.js", "bin/tool", "pkg/__main__.py"];

    /// The kind of each check on the line, and whether it counts.
    fn read(line: &str) -> Vec<(CheckKind, bool)> {
        let found = purpose(line, &["curl -f localhost:3000/health".to_owned()]).candidates;
        let checks = found.into_iter().filter(|found| found.applies(CHANGED.into_iter()));
        checks.map(|check| (check.kind, check.void.is_none())).collect()
    }

    #[test]
    fn tests_builds_linters_and_changed_files_count() {
        let examples: [(CheckKind, &[&str]); 6] = [
            (
                Test,
                &[
                    "npm test",
                    "cd web && CI=1 npm run test:unit -- --silent 2>&1",
                    "pnpm --filter api test",
                    "npx vitest run",
                    "python3 -m pytest -q",
                    "uv run pytest -v",
                    "bundle exec rspec",
                    "cargo +nightly test -p core",
                    "go test ./...",
                    "./gradlew :app:test",
                    "make -C core check",
                    "node --test",
                    "sh scripts/run_tests.sh",
                    "./scripts/test",
                    "python manage.py test",
                    "timeout 60 bash -c 'npm test'",
                    "set -o pipefail; npm test | tail -20",
                    "npm test > out.log && echo ok",
                    "npm test || exit 1",
                ],
            ),
            (Build, &["make", "make -j4", "npm run build", "cargo build", "gcc -o a a.c"]),
            (
                Lint,
                &["ruff check .", "npx eslint src", "python -m py_compile a.py", "bash -n a.sh"],
            ),
            (Types, &["npx tsc --noEmit", "cargo check", "mypy .", "yarn typecheck"]),
            (
                Run,
                &[
                    "python app.py --help",
                    "node ./src/cli.js",
                    "cd src && node cli.js",
                    "python3 /home/me/project/app.py",
                    "./bin/tool",
                    "python -m pkg",
                    "python -c 'from app import main; main()'",
                    "node -e \"require('./src/cli')\"",
                ],
            ),
            (Verify, &["ballast verify US-1", "ballast -C . verify --all"]),
        ];
        for (kind, lines) in examples {
            for line in lines {
                assert_eq!(read(line), [(kind, true)], "{line}");
            }
        }
        assert_eq!(read("curl -f localhost:3000/health -s"), [(Verify, true)]);
    }

    #[test]
    fn a_hidden_exit_code_or_an_idle_flag_voids_a_check() {
        for line in [
            "echo \"npm test\"",
            "npm test || true",
            "npm test | tail -5",
            "npm test; echo done",
            "npm test &",
            "! npm test",
            "true || npm test",
            "pytest --collect-only",
            "tsc --version",
            "make -n test",
            "python app.py | head",
        ] {
            assert!(matches!(read(line)[..], [(_, false)]), "{line}");
        }
    }

    #[test]
    fn other_commands_are_no_check() {
        for line in [
            "ls tests",
            "cat app.py",
            "test -f app.py",
            "git commit -m 'npm test'",
            "grep -r pytest .",
            "npm install jest",
            "npm ci",
            "yarn add check-types",
            "pip install pytest",
            "npm run dev",
            "make clean",
            "cargo add test",
            "cargo fmt",
            "python other.py",
            "python myapp.py",
            "python generate_test_data.py",
            "python -c \"open('app.py', 'w')\"",
            "ballast note verify",
            "# npm test",
        ] {
            assert_eq!(read(line), [], "{line}");
        }
    }

    #[test]
    fn work_after_a_check_is_noticed() {
        let then_works = |line| purpose(line, &[]).candidates[0].then_works;
        assert!(then_works("npm test && sed -i s/a/b/ a.js"));
        assert!(then_works("npm test && echo x >> a.js"));
        assert!(!then_works("sed -i s/a/b/ a.js && npm test && git status && echo ok"));
    }
}
