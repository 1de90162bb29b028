//! `init`, `uninstall`, `doctor` and `completions`.

use std::{
    fmt::Write,
    io::{self, IsTerminal},
};

use ballast_core::{
    Result,
    base::{Progress, text},
    host::Host,
    kit::{
        self, Action, Change, Diagnosis, Finding, InitOptions, Proposal, Removal, Setup, Status,
    },
    shell,
};
use clap::{
    CommandFactory, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{
    context::{Answer, Context},
    terminal::{self, indent, table},
};

#[derive(Subcommand)]
pub enum Command {
    /// Set a project up: hooks, skills, a store and a first backup. Run it again to upgrade
    #[command(
        after_help = "Example:\n  ballast init\n  ballast init --host antigravity --host claude --check \"npm test\""
    )]
    Init {
        /// A host to wire [default: those already wired, else antigravity]
        #[arg(long = "host", value_name = "HOST", value_parser = host_parser())]
        hosts: Vec<Host>,
        /// The check for tasks that have none. --yes takes the one that the manifest suggests
        #[arg(long, value_name = "COMMAND")]
        check: Option<String>,
        /// Take over the backups and history of an earlier project at this path
        #[arg(long)]
        inherit: bool,
        /// Rewrite a hooks.json that Antigravity drops, and keep a copy of it
        #[arg(long)]
        fix_hooks: bool,
        /// Show what would be written, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Take out what init put in. The plan, the backups and files that you edited stay
    #[command(after_help = "Example:\n  ballast uninstall --dry-run")]
    Uninstall {
        /// Show what would change, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Find out why hooks, skills or servers are not loaded. Changes nothing
    #[command(after_help = "Example:\n  ballast doctor --strict")]
    Doctor {
        /// Exit 1 on a warning too
        #[arg(long)]
        strict: bool,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  ballast completions zsh")]
    Completions { shell: clap_complete::Shell },
}

fn host_parser() -> impl TypedValueParser<Value = Host> {
    PossibleValuesParser::new(Host::ALL.map(Host::name)).try_map(|name| name.parse::<Host>())
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        match self {
            Self::Init { hosts, check, inherit, fix_hooks, dry_run } => {
                init(context, InitOptions { hosts, check, inherit, fix_hooks, dry_run })
            }
            Self::Uninstall { dry_run } => uninstall(context, dry_run),
            Self::Doctor { strict } => {
                let found = kit::doctor(&context.workspace()?, strict);
                context.show(&found, diagnosis).map(|_| found.healthy.into())
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "ballast", &mut script);
                context.show(&text::decode(&script), |script| script.to_string())
            }
        }
    }
}

/// Neither command overwrites work, so a script goes ahead where a person is asked.
fn asks(context: &Context, dry_run: bool) -> bool {
    !context.json && !context.yes && !dry_run && io::stdin().is_terminal()
}

fn init(context: &Context, mut options: InitOptions) -> Result<Answer> {
    let (workspace, asks) = (context.workspace()?, asks(context, options.dry_run));
    if context.yes || asks {
        let preview = InitOptions { dry_run: true, ..options.clone() };
        let preview = kit::init(&workspace, &preview, &Progress::default())?;
        if preview.changes.iter().any(|change| change.diff.is_some()) {
            context.confirm(&changes(&preview.changes, true), "Go ahead?")?;
        }
        let accepted = |Proposal { command, source, from_plan }: &Proposal| {
            let offer =
                format!("{source} suggests `{command}` as the check for tasks that have none.");
            !(context.yes && *from_plan) && context.confirm(&offer, "Use it?").is_ok()
        };
        let chosen = preview.proposals.into_iter().find(accepted);
        options.check = options.check.or(chosen.map(|proposal| proposal.command));
    }
    context.show(&kit::init(&workspace, &options, &terminal::progress())?, setup)
}

fn uninstall(context: &Context, dry_run: bool) -> Result<Answer> {
    let workspace = context.workspace()?;
    if asks(context, dry_run) {
        let preview = kit::uninstall(&workspace, true)?;
        if preview.changes.iter().any(|change| change.action != Action::Keep) {
            context.confirm(&changes(&preview.changes, true), "Take Ballast out?")?;
        }
    }
    context.show(&kit::uninstall(&workspace, dry_run)?, removal)
}

fn setup(setup: &Setup) -> String {
    let hosts: Vec<_> = setup.hosts.iter().map(Host::to_string).collect();
    let verb = if setup.dry_run { "would be" } else { "is" };
    let mut text =
        format!("Ballast {verb} set up for {} in {}.\n", hosts.join(" and "), setup.root);
    text += &changes(&setup.changes, setup.dry_run);
    let _ = match &setup.plan {
        Some(plan) => {
            writeln!(text, "The plan is {plan}, with {}.", text::count(setup.tasks, "task"))
        }
        None => {
            writeln!(text, "There is no plan to read yet. The agent starts one with /p0g-context.")
        }
    };
    if let Some(check) = &setup.check {
        let _ = writeln!(text, "Tasks with no check of their own are checked by `{check}`.");
    }
    if !setup.proposals.is_empty() {
        let offers = setup.proposals.iter().map(|Proposal { command, source, .. }| {
            [format!("ballast init --check {}", shell::quote(command)), format!("# from {source}")]
        });
        let _ = write!(
            text,
            "Tasks with no check need your sign-off. To give them one:\n{}",
            indent(&table(offers))
        );
    }
    if setup.inheritable {
        text += "An earlier project at this path has backups. `ballast init --inherit` takes them over.\n";
    }
    text + &setup.notes.join("\n")
}

fn removal(removal: &Removal) -> String {
    let store =
        removal.store.iter().map(|store| format!("The backups and history stay in {store}."));
    changes(&removal.changes, removal.dry_run) + &store.collect::<String>()
}

/// A preview also shows how each existing file would change.
pub fn changes(changes: &[Change], preview: bool) -> String {
    if changes.is_empty() {
        return "No file needs changing.\n".to_owned();
    }
    let rows = changes.iter().map(|change| {
        let (will, done) = match change.action {
            Action::Create => ("create", "created"),
            Action::Update => ("update", "updated"),
            Action::Remove => ("remove", "removed"),
            Action::Keep => ("keep", "kept"),
        };
        [if preview { will } else { done }.to_owned(), change.path.clone(), change.note.clone()]
    });
    let mut text = indent(&table(rows));
    for change in changes.iter().filter(|_| preview) {
        change.diff.iter().for_each(|diff| text += &format!("\n{}\n{}", change.path, indent(diff)));
    }
    text
}

fn diagnosis(diagnosis: &Diagnosis) -> String {
    let count = |status| diagnosis.checks.iter().filter(|check| check.status == status).count();
    let (failures, warnings) =
        (text::count(count(Status::Fail), "failure"), text::count(count(Status::Warn), "warning"));
    format!("{}\n{failures}, {warnings}.", findings(&diagnosis.checks))
}

pub fn findings(findings: &[Finding]) -> String {
    let mut text = String::new();
    for Finding { name, status, message, fix, .. } in findings {
        let word = match status {
            Status::Ok => "ok",
            Status::Warn => "warn",
            Status::Fail => "FAIL",
        };
        let _ = writeln!(text, "{word:5} {name:13} {message}");
        fix.iter().for_each(|fix| text += &format!("{:20}{fix}\n", ""));
    }
    text
}
