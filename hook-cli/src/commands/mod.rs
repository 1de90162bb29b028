//! The commands, in a file per subject. Each parses arguments, calls one use case and words its result.

mod activity;
mod backup;
mod cards;
mod config;
mod demo;
mod diffs;
mod goal;
mod guard;
mod host_files;
mod inbox;
mod plan;
mod repair;
mod restore;
mod revisions;
mod run;
mod setup;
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
    Goal(goal::Command),
    #[command(flatten)]
    Run(run::Command),
    #[command(flatten)]
    Demo(demo::Command),
    #[command(flatten)]
    Cards(cards::Command),
    #[command(flatten)]
    Plan(plan::Command),
    #[command(flatten)]
    Guard(guard::Command),
    #[command(flatten)]
    Inbox(inbox::Command),
    /// Undo one task's changes, and keep later work
    Rollback(restore::Rollback),
    /// Take, compare and restore backups
    #[command(subcommand, after_help = "Example:\n  ballast backup list\n  ballast backup restore")]
    Backup(backup::Command),
    #[command(flatten)]
    Activity(activity::Command),
    #[command(flatten)]
    Config(config::Command),
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    HostFiles(host_files::Command),
    #[command(flatten)]
    Repair(repair::Command),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        match self {
            Self::Status(command) => command.run(context),
            Self::Work(command) => command.run(context),
            Self::Goal(command) => command.run(context),
            Self::Run(command) => command.run(context),
            Self::Demo(command) => command.run(context),
            Self::Cards(command) => command.run(context),
            Self::Plan(command) => command.run(context),
            Self::Guard(command) => command.run(context),
            Self::Inbox(command) => command.run(context),
            Self::Rollback(command) => command.run(context),
            Self::Backup(command) => command.run(context),
            Self::Activity(command) => command.run(context),
            Self::Config(command) => command.run(context),
            Self::Setup(command) => command.run(context),
            Self::HostFiles(command) => command.run(context),
            Self::Repair(command) => command.run(context),
        }
    }
}
