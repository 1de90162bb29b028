//! `ballast`: arguments in, text or JSON out. The rules are all in `ballast_core`.

mod commands;
mod context;
mod hook;
mod terminal;

use std::{path::PathBuf, process::ExitCode};

use ballast_core::{Code, Environment, Result};
use clap::Parser;

use crate::context::{Answer, Context};

/// Keeps coding agents to the plan, to evidence, and away from your work.
#[derive(Parser)]
#[command(name = "ballast", version, after_help = "Example:\n  ballast init\n  ballast status")]
struct Cli {
    /// The project's folder [default: found from the working directory upward]
    #[arg(short = 'C', global = true, value_name = "DIR", help_heading = "Global options")]
    directory: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    /// Answer yes where a command would ask
    #[arg(long, short, global = true, help_heading = "Global options")]
    yes: bool,
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    hook::run_if_asked();
    let cli = Cli::parse();
    let json = cli.json;
    match run(cli) {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(error) => {
            terminal::complain(&error);
            if !matches!(error.code, Code::Refused | Code::Cycle | Code::Conflict) {
                return ExitCode::from(2);
            }
            if json {
                terminal::print_json(&serde_json::json!({ "refused": error }));
            }
            ExitCode::from(1)
        }
    }
}

fn run(cli: Cli) -> Result<Answer> {
    let context = Context {
        env: Environment::of_process()?,
        directory: cli.directory,
        json: cli.json,
        yes: cli.yes,
    };
    cli.command.run(&context)
}
