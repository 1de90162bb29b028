//! `config`: reading and changing the project's settings.

use ballast_core::Result;
use clap::Subcommand;
use serde_json::Value;

use crate::context::{Answer, Context};

#[derive(Subcommand)]
pub enum Command {
    /// Show the settings in force, or change one
    #[command(
        after_help = "Example:\n  ballast config\n  ballast config check \"npm test\"\n  ballast config backup.max_store_mb 500"
    )]
    Config {
        /// A setting, such as backup.max_file_mb
        key: Option<String>,
        /// Its new value: text, a number, true, false or a JSON list; null gives it its default
        #[arg(allow_hyphen_values = true)]
        value: Option<String>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        let Self::Config { key, value } = self;
        let config = match (&key, value) {
            (Some(key), Some(text)) => {
                context.env.require_lead("change Ballast's settings")?;
                let project = context.project()?;
                // A check such as `true` is text, although it reads as JSON too.
                let takes_text =
                    matches!(project.config()?.setting(key)?, Value::Null | Value::String(_))
                        && text != "null";
                let value = serde_json::from_str(&text)
                    .ok()
                    .filter(|_| !takes_text)
                    .unwrap_or(Value::String(text));
                project.configure(&[(key.clone(), value)])?
            }
            _ => context.workspace()?.config()?,
        };
        let shown = match &key {
            Some(key) => config.setting(key)?,
            None => serde_json::to_value(config)?,
        };
        context.show(&shown, |value| {
            value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned)
        })
    }
}
