//! `repair`.

use ballast_core::{Result, project::Repaired};
use clap::Subcommand;

use crate::{
    context::{Answer, Context},
    terminal,
};

#[derive(Subcommand)]
pub enum Command {
    /// Mend a damaged store, keeping all of it that can be read
    #[command(after_help = "Example:\n  ballast repair")]
    Repair,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        context.show(&context.workspace()?.repair(&terminal::progress())?, repaired)
    }
}

fn repaired(Repaired { set_aside, backups }: &Repaired) -> String {
    let history = match set_aside {
        Some(folder) => format!(
            "The history was damaged, and was rebuilt from all that could be read. The damaged files are in {}.",
            folder.display()
        ),
        None => "The history is sound.".to_owned(),
    };
    format!("{history}\n{}", super::backup::verified(backups))
}
