//! `guard` and `impact`: asking for a verdict, and the note that a high-risk path needs.

use std::{io::Read, path::PathBuf};

use ballast_core::{
    Result,
    base::{At, text},
    guard::Decision,
};
use clap::{ArgGroup, Subcommand};

use crate::context::{Answer, Context};

#[derive(Subcommand)]
pub enum Command {
    /// Say whether a command may run, or a file be written. Runs nothing
    #[command(
        group = ArgGroup::new("subject").required(true),
        after_help = "It exits 0 for pass, and 1 for ask or deny.\n\nExample:\n  ballast guard --command \"git reset --hard\"\n  ballast guard src/db/schema.ts"
    )]
    Guard {
        /// A file that is to be written
        #[arg(group = "subject")]
        path: Option<PathBuf>,
        /// A command line; - reads it from standard input
        #[arg(long, group = "subject", value_name = "TEXT", allow_hyphen_values = true)]
        command: Option<String>,
    },
    /// Record what a change to high-risk paths would affect
    #[command(
        after_help = "Example:\n  ballast impact src/db/schema.ts --note \"Adds a nullable column; npm test covers both readers\""
    )]
    Impact {
        /// Files or folders
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// What changes, what it affects, the check and the way back
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        note: String,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        let workspace = context.workspace()?;
        let cwd = match context.directory {
            Some(_) => workspace.root.clone(),
            None => std::env::current_dir().at("find", "the working directory")?,
        };
        match self {
            Self::Guard { path, command } => {
                let verdict = match command.as_deref() {
                    Some("-") => workspace.judge_command(&standard_input()?, &cwd),
                    Some(command) => workspace.judge_command(command, &cwd),
                    None => workspace.judge_write(&path.unwrap_or_default(), &cwd),
                }?;
                context.show(&verdict, |verdict| match verdict.decision {
                    Decision::Pass => "pass".to_owned(),
                    Decision::Ask => format!("ask: {}", verdict.reason),
                    Decision::Deny => format!("deny: {}", verdict.reason),
                })?;
                Ok((verdict.decision == Decision::Pass).into())
            }
            Self::Impact { paths, note } => {
                context.show(&workspace.impact(&paths, &cwd, &note)?, |recorded| {
                    let state = if recorded.queued { "queued" } else { "recorded" };
                    format!("The impact note for {} is {state}.", text::list(&recorded.paths, 8))
                })
            }
        }
    }
}

fn standard_input() -> Result<String> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes).at("read", "standard input")?;
    Ok(text::decode(&bytes).into_owned())
}
