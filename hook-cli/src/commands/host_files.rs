//! `mcp sync`, `plugin build` and `convert`.

use std::path::PathBuf;

use ballast_core::{
    Result,
    base::text,
    kit::{self, Action, Conversion, ConvertOptions, McpAction, McpOptions, McpSync, System},
    project::Workspace,
    shell,
};
use clap::{Args, Subcommand};

use super::setup::{changes, findings};
use crate::{
    context::{Answer, Context},
    terminal::{self, indent, table},
};

#[derive(Subcommand)]
pub enum Command {
    /// Share the project's MCP servers with every surface of Antigravity
    #[command(subcommand, after_help = "Example:\n  ballast mcp sync --check")]
    Mcp(Mcp),
    /// Make Ballast's Antigravity plugin
    #[command(subcommand, after_help = "Example:\n  ballast plugin build --out ballast-plugin")]
    Plugin(Plugin),
    /// Turn Claude Code commands and agents, playbooks and old workflows into skills and personas
    #[command(after_help = "Example:\n  ballast convert\n  ballast convert --check")]
    Convert {
        /// Write nothing, and exit 1 if a source and its twin have drifted apart
        #[arg(long)]
        check: bool,
        /// Also overwrite twins that were edited or written by hand
        #[arg(long, conflicts_with = "check")]
        force: bool,
    },
}

#[derive(Subcommand)]
pub enum Mcp {
    /// Merge .agents/mcp_config.json into ~/.gemini/config/mcp_config.json
    #[command(
        after_help = "Example:\n  ballast mcp sync --print\n  ballast mcp sync --apply --force"
    )]
    Sync {
        #[command(flatten)]
        mode: Mode,
        /// Replace a global server of the same name
        #[arg(long)]
        force: bool,
    },
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Mode {
    /// Validate, and say what would be merged [default]
    #[arg(long)]
    check: bool,
    /// Print the merged file, with secrets masked
    #[arg(long)]
    print: bool,
    /// Back the global file up, and write the merge
    #[arg(long)]
    apply: bool,
}

#[derive(Subcommand)]
pub enum Plugin {
    /// Write the bundle, with an inventory of its files
    #[command(after_help = "Example:\n  ballast plugin build --out ballast-plugin")]
    Build {
        /// A new or empty folder, or an earlier bundle
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The system that the hooks are written for [default: this one]
        #[arg(long, value_parser = ["unix", "windows"])]
        system: Option<String>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        match self {
            Self::Mcp(Mcp::Sync { mode, force }) => sync(context, &mode, force),
            Self::Plugin(Plugin::Build { out, system }) => {
                let named = |name| if name == "windows" { System::Windows } else { System::Unix };
                let system = system.map_or(System::THIS, named);
                context.show(&kit::build_plugin(&context.env, &out, system)?, |inventory| {
                    let files = text::count(inventory.files.len() + 1, "file");
                    let folder = out.display().to_string();
                    format!(
                        "Wrote {files}. To install them:\n  agy plugin install {}",
                        shell::quote(&folder)
                    )
                })
            }
            Self::Convert { check, force } => convert(context, ConvertOptions { check, force }),
        }
    }
}

fn sync(context: &Context, mode: &Mode, force: bool) -> Result<Answer> {
    let Workspace { env, root } = context.workspace()?;
    let report = kit::sync_mcp(&env, &root, McpOptions { apply: mode.apply, force })?;
    terminal::remark(&findings(&report.problems));
    context.show(&report, |report| {
        if mode.print { format!("{:#}", report.merged) } else { merge(report) }
    })?;
    Ok((mode.print || report.problems.is_empty()).into())
}

fn merge(report: &McpSync) -> String {
    let rows = report.servers.iter().map(|server| {
        let outcome = match server.action {
            McpAction::Add => "new",
            McpAction::Replace => "replaces the global server of that name",
            McpAction::Keep => "the global server of that name is kept; --force replaces it",
            McpAction::Same => "already there",
        };
        [server.name.clone(), outcome.to_owned()]
    });
    let outcome = match &report.backup {
        Some(backup) => format!("Written. The earlier file is {backup}."),
        None if report.written => "Written.".to_owned(),
        None if !report.problems.is_empty() => {
            "Nothing is written until those problems are mended.".to_owned()
        }
        None if report.has_changes() => "Nothing was written. --apply writes it.".to_owned(),
        None => "There is nothing to write.".to_owned(),
    };
    format!("{} into {}\n{}{outcome}", report.source, report.target, indent(&table(rows)))
}

fn convert(context: &Context, options: ConvertOptions) -> Result<Answer> {
    let Workspace { env, root } = context.workspace()?;
    if options.force {
        let held = kit::convert(&env, &root, ConvertOptions { check: true, force: false })?;
        if held.changes.iter().any(|change| change.action == Action::Keep) {
            let preview = kit::convert(&env, &root, ConvertOptions { check: true, force: true })?;
            context.confirm(&changes(&preview.changes, true), "Overwrite them?")?;
        }
    }
    let done = kit::convert(&env, &root, options)?;
    context.show(&done, |Conversion { sources, changes: list, in_step }| {
        let outcome = match (in_step, options.check) {
            (true, _) => format!("{} in step.", text::count(*sources, "source")),
            (false, true) => "They have drifted apart. Run `ballast convert`.".to_owned(),
            (false, false) => {
                "Move those edits into the sources, then run `ballast convert --force`.".to_owned()
            }
        };
        changes(list, options.check) + &outcome
    })?;
    Ok(done.in_step.into())
}
