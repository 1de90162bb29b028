//! What every command is given: the project that was picked, and how to answer.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use ballast_core::{
    Environment, Error, Result,
    base::At,
    project::{Project, Workspace},
};
use serde::Serialize;

use crate::terminal;

/// Exit 0 or exit 1. An error is exit 2, unless it is a refusal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

pub struct Context {
    pub env: Environment,
    pub directory: Option<PathBuf>,
    pub json: bool,
    pub yes: bool,
}

impl Context {
    pub fn workspace(&self) -> Result<Workspace> {
        match &self.directory {
            Some(directory) => Workspace::at(&self.env, directory),
            None => Workspace::find(
                &self.env,
                &std::env::current_dir().at("find", "the working directory")?,
            ),
        }
    }

    /// The project with its store, brought up to date.
    pub fn project(&self) -> Result<Project> {
        let project = Project::open(self.workspace()?)?;
        project.sync()?;
        Ok(project)
    }

    /// Prints `value` as JSON, or as the text that `text` makes of it.
    pub fn show<T: Serialize>(&self, value: &T, text: impl FnOnce(&T) -> String) -> Result<Answer> {
        if self.json {
            terminal::print_json(value);
        } else {
            terminal::print(&text(value));
        }
        Ok(Answer::Yes)
    }

    /// Shows the preview and asks. Anything but a yes is a refusal.
    pub fn confirm(&self, preview: &str, question: &str) -> Result<()> {
        if self.yes {
            return Ok(());
        }
        terminal::remark(preview);
        if !io::stdin().is_terminal() {
            return Err(
                Error::refused("Nothing was changed.").hint("Run it again with --yes to go ahead.")
            );
        }
        terminal::prompt(&format!("{question} [y/N] "));
        let mut reply = String::new();
        io::stdin().read_line(&mut reply).at("read", "the answer")?;
        match reply.trim().to_lowercase().as_str() {
            "y" | "yes" => Ok(()),
            _ => Err(Error::refused("Nothing was changed.")),
        }
    }
}
