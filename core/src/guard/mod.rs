//! The verdict on a command or a write. It guards against accidents and is no sandbox.
//!
//! Verdicts are plain functions of the text, the [`Settings`], the [`Folders`] and the [`Facts`].
//! Every rule that applies makes a finding, and the strictest wins.

mod database;
mod disposable;
mod files;
mod git;
mod own;
mod pattern;
mod places;
mod rules;
mod settings;
#[cfg(test)]
mod tests;
mod verdict;
mod writes;

use std::path::Path;

pub use places::Folders;
pub use settings::{Gated, Rule, Settings, covers, exact_line, is_wiring};
use verdict::Finding;
pub use verdict::{Decision, Verdict};

use crate::{
    base::secrets,
    shell::{self, Command, Start, UNKNOWN, Unreadable, among, path},
};

/// How far checks and package scripts that start each other are followed.
const MAX_INDIRECTION: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Folder,
    File,
    Program,
    /// A file or a folder with nothing in it.
    Empty,
}

/// Which checks a `ballast` command runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckRun<'a> {
    Start(&'a str),
    Verify(&'a str),
    /// `verify --all`.
    Again,
    /// The task is not known until the command runs.
    Any,
}

/// What the guard may ask about the machine and the project. Most commands need none of it.
/// `path` is absolute, in the form of [`path::normal`]; `inside` leads from the project's root.
pub trait Facts {
    fn entry(&self, path: &str) -> Option<Entry>;
    fn names_in(&self, path: &str) -> Vec<String>;
    /// `path` with its symbolic links followed, as far as it exists.
    fn real(&self, path: &str) -> String;
    /// The topmost paths at or below `inside` that exist and that no snapshot would hold.
    fn unsaved(&self, inside: &str) -> Vec<String>;
    /// The script called `name` in the `package.json` that governs the folder `path`.
    fn package_script(&self, path: &str, name: &str) -> Option<String>;
    /// The checks that `ballast` would run in the folder `path`.
    fn checks(&self, path: &str, run: CheckRun<'_>) -> Vec<String>;
    /// Whether the path has its impact note, or the lead's approval.
    fn is_cleared(&self, gated: Gated, inside: &str) -> bool;
    fn plan_is_ready(&self) -> bool;
}

pub struct Guard<'a> {
    pub folders: &'a Folders,
    pub settings: &'a Settings,
    pub facts: &'a dyn Facts,
}

impl Guard<'_> {
    pub fn command(&self, text: &str, cwd: &Path) -> Verdict {
        let mut findings = self.text(text, &self.locate(cwd), 0);
        let allowed = &self.settings.always_allow;
        if !findings.is_empty()
            && !allowed.is_empty()
            && allowed.contains(&exact_line(&secrets::mask(text), &self.place(cwd)))
        {
            findings.retain(|finding| finding.decision == Decision::Deny);
        }
        Verdict::of(findings)
    }

    /// `folder` from the project's root, or in full if it lies outside.
    pub fn place(&self, folder: &Path) -> String {
        let folder = self.locate(folder);
        self.folders.inside(&folder).unwrap_or(&folder).to_owned()
    }

    /// Where `file` really is, from the project's root.
    pub fn inside(&self, file: &Path, cwd: &Path) -> Option<String> {
        let real = self.facts.real(&path::resolve(&self.locate(cwd), &path::normal(file)));
        self.folders.inside(&real).map(str::to_owned)
    }

    /// A host may name the project by way of a link.
    fn locate(&self, folder: &Path) -> String {
        let folder = path::resolve(&self.folders.root, &path::normal(folder));
        if folder == self.folders.root { folder } else { self.facts.real(&folder) }
    }

    /// For a tool that writes the file at `file`.
    pub fn write(&self, file: &Path, cwd: &Path) -> Verdict {
        let written = path::resolve(&self.locate(cwd), &path::normal(file));
        if places::is_too_deep(&written) {
            return Verdict::of(vec![Finding::too_deep()]);
        }
        let real = self.facts.real(&written);
        let mut findings = Vec::from_iter(self.gate(&real, shell::Effect::Edit));
        if real != written {
            findings.extend(self.gate(&written, shell::Effect::Edit));
        }
        Verdict::of(findings)
    }

    fn text(&self, text: &str, cwd: &str, depth: usize) -> Vec<Finding> {
        let start = Start {
            cwd,
            root: &self.folders.root,
            home: &self.folders.home,
            temp: &self.folders.temp,
        };
        let reading = shell::read(text, start);
        let mut findings = Vec::new();
        if let Some(limit @ (Unreadable::TooDeep | Unreadable::TooLong)) = &reading.problem {
            let harm = format!("Ballast cannot judge this command: {limit}");
            findings.push(Finding::ask(harm, "Split it into shorter commands."));
        }
        for command in &reading.commands {
            let mut found = self.simple(command, &reading.commands, depth);
            if !found.is_empty()
                && self
                    .settings
                    .allow
                    .iter()
                    .any(|allowed| pattern::is_exactly(allowed, command, start))
            {
                found.retain(|finding| finding.decision == Decision::Deny);
            }
            findings.extend(found.into_iter().map(|finding| finding.by(command)));
            if findings.iter().any(|finding| finding.decision == Decision::Deny) {
                break;
            }
        }
        findings
    }

    fn simple(&self, command: &Command, all: &[Command], depth: usize) -> Vec<Finding> {
        let mut findings =
            Vec::from_iter(self.settings.rules.iter().filter_map(|rule| rule.judge(command)));
        if !only_tells(command) {
            findings.extend(rules::judge(command));
            findings.extend(self.git(command));
            findings.extend(self.database(command));
            findings.extend(own::refusal(command));
            if depth < MAX_INDIRECTION {
                findings.extend(self.checks(command, all, depth));
                findings.extend(self.package_script(command, depth));
            }
        }
        findings.extend(self.touches(command));
        findings
    }

    /// `npm run clean` is what its script is. A script's variables are its author's business.
    fn package_script(&self, command: &Command, depth: usize) -> Vec<Finding> {
        if !among("npm pnpm yarn bun", &command.program) || command.cwd.contains(UNKNOWN) {
            return Vec::new();
        }
        let args = shell::Arguments::new(&command.args, "--prefix -C --dir --cwd");
        let name = match args.operands.as_slice() {
            _ if args.has("-w --workspace --filter -F") => return Vec::new(),
            ["run" | "run-script", name, ..] => name,
            [name, ..] if command.program != "npm" && !among("test install add", name) => name,
            _ => return Vec::new(),
        };
        let folder = command.resolve(args.value("--prefix -C --dir --cwd").unwrap_or("."));
        if places::is_too_deep(&folder) {
            return vec![Finding::too_deep()];
        }
        let Some(script) = self.facts.package_script(&folder, name) else { return Vec::new() };
        let mut findings = self.text(&script, &folder, depth + 1);
        findings.retain(|finding| !finding.guessed);
        findings
    }
}

/// Whether the command only prints its help, or what it would do.
fn only_tells(command: &Command) -> bool {
    const OPTIONS: &str = "--help -help --version --dry-run --dryrun --dry -whatif --what-if --preview-only \
        --pretend --dry-run=client --dry-run=server --dry-run=true --generate-cli-skeleton /?";
    let help = |word: Option<&String>| word.is_some_and(|word| word == "help");
    let mut options =
        command.args.iter().filter(|arg| arg.len() < 32 && arg.starts_with(['-', '/']));
    options.any(|option| among(OPTIONS, &option.to_lowercase()))
        || help(command.args.first())
        || (command.program == "aws" && help(command.args.last()))
        || command.args.last().is_some_and(|last| last == "-h")
}
