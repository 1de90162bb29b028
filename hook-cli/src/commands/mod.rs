//! The commands, in a file per subject. Each parses arguments, calls one use case and words its result.

mod config;
mod inbox;
mod status;
mod work;

use ballast_core::Result;
use clap::Subcommand;

use crate::context::{Answer, Context};

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Status(status::Command),
    #[command(flatten)]
    Work(work::Command),
    #[command(flatten)]
    Inbox(inbox::Command),
    #[command(flatten)]
    Config(config::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        match self {
            Self::Status(command) => command.run(context),
            Self::Work(command) => command.run(context),
            Self::Inbox(command) => command.run(context),
            Self::Config(command) => command.run(context),
        }
    }
}
