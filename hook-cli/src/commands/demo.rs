//! `demo`: a sample project.

use std::path::PathBuf;

use ballast_core::{Result, kit, shell};
use clap::Subcommand;
use serde_json::json;

use crate::{
    context::{Answer, Context},
    terminal,
};

#[derive(Subcommand)]
pub enum Command {
    /// Make a small sample project, with a week of history by a scripted agent
    #[command(after_help = "Example:\n  ballast demo pocket")]
    Demo {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        let Self::Demo { folder } = self;
        let folder = context.directory.clone().unwrap_or_default().join(folder);
        let root = kit::demo(&context.env, &folder, &terminal::progress())?.display().to_string();
        context.show(&json!({ "root": root }), |_| {
            let word = shell::quote(&root);
            format!(
                "Made the sample in {root}. Its agent was scripted, and its checks really ran.\n\
                 Open it with `ballast-app {word}`, or try `ballast -C {word} status`."
            )
        })
    }
}
