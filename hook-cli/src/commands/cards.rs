//! `task` and `feature`: adding, changing and removing them.

use std::path::PathBuf;

use ballast_core::{
    Code, Error, Result,
    plan::{self, Card, Edit, Moscow, Patch},
    project::Brief,
};
use clap::{ArgGroup, Args, Subcommand};
use serde_json::{Map, Value};

use super::plan::{edited, input};
use crate::context::{Answer, Context};

#[derive(Subcommand)]
pub enum Command {
    /// Show, add, change or remove a task of the plan
    #[command(subcommand, after_help = "Example:\n  ballast task add --title \"Store a photo\"")]
    Task(TaskCommand),
    /// Add, change or remove a feature of the plan
    #[command(subcommand, after_help = "Example:\n  ballast feature set 2 --moscow could")]
    Feature(FeatureCommand),
}

#[derive(Subcommand)]
pub enum TaskCommand {
    /// Show a task or a story, with all that is needed to do it
    #[command(after_help = "Example:\n  ballast task show 3")]
    Show { id: String },
    /// Add a task at the end of the plan, or many from a file
    #[command(
        after_help = "Example:\n  ballast task add --title \"Store a photo\" --feature 2 --check \"npm test\" --depends-on 1,2\n  ballast task add --from tasks.json"
    )]
    Add {
        #[command(flatten)]
        new: New,
        #[command(flatten)]
        fields: TaskFields,
    },
    /// Change some fields of a task; an empty value clears one
    #[command(after_help = "Example:\n  ballast task set 3 --check \"npm test -- photos\"")]
    Set {
        #[command(flatten)]
        old: Old,
        #[command(flatten)]
        fields: TaskFields,
    },
    /// Remove a task, asking first if others depend on it
    #[command(after_help = "Example:\n  ballast task remove 3")]
    Remove { id: String },
}

#[derive(Subcommand)]
pub enum FeatureCommand {
    /// Add a feature, or many from a file
    #[command(after_help = "Example:\n  ballast feature add --title Photos --moscow must")]
    Add {
        #[command(flatten)]
        new: New,
        #[command(flatten)]
        fields: Fields,
    },
    /// Change some fields of a feature; an empty value clears one
    #[command(after_help = "Example:\n  ballast feature set 2 --moscow could")]
    Set {
        #[command(flatten)]
        old: Old,
        #[command(flatten)]
        fields: Fields,
    },
    /// Remove a feature, asking first if it has tasks or others depend on it
    #[command(after_help = "Example:\n  ballast feature remove 2")]
    Remove { id: String },
}

#[derive(Args)]
#[command(group = ArgGroup::new("what").args(["title", "from"]).required(true).multiple(true))]
pub struct New {
    /// Its id [default: the next one in the plan's own pattern]
    #[arg(long, conflicts_with = "from")]
    id: Option<String>,
    /// A JSON list of entries, or an object with "features" and "tasks"; - is standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
}

#[derive(Args)]
pub struct Old {
    id: String,
    /// Refuse if somebody has changed that field meanwhile, such as title="Old title"
    #[arg(long, value_name = "FIELD=VALUE")]
    expect: Vec<String>,
}

#[derive(Args)]
pub struct Fields {
    /// What it is, in one line
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// What it is, at length
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
    /// An acceptance criterion; repeat it for each one
    #[arg(long, alias = "criteria", value_name = "TEXT", allow_hyphen_values = true)]
    criterion: Option<Vec<String>>,
    /// All that must be done before it
    #[arg(long, value_name = "ID", value_delimiter = ',', num_args = 1..)]
    depends_on: Option<Vec<String>>,
    /// Its column of the board: must, should, could, wont or unsorted
    #[arg(long, value_name = "COLUMN")]
    moscow: Option<String>,
    /// Its place within that column; lower goes first
    #[arg(long, value_name = "NUMBER", allow_negative_numbers = true)]
    rank: Option<i32>,
}

#[derive(Args)]
pub struct TaskFields {
    #[command(flatten)]
    shared: Fields,
    /// The shell command that proves it
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    check: Option<String>,
    /// The feature that it belongs to
    #[arg(long, value_name = "ID")]
    feature: Option<String>,
    /// Hints for whoever does it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,
    /// In P0G's schema: create, modify, delete, configure or test
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        use {FeatureCommand as F, TaskCommand as T};
        match self {
            Self::Task(T::Show { id }) => {
                context.show(&context.workspace()?.brief_of(&id)?, Brief::text)
            }
            Self::Task(T::Add { new, fields }) => {
                let (id, fields) = (new.id.clone().map(Into::into), fields.patch()?);
                new.add(context, "tasks", fields, |fields| Edit::AddTask { id, fields })
            }
            Self::Feature(F::Add { new, fields }) => {
                let (id, fields) = (new.id.clone().map(Into::into), fields.patch()?);
                new.add(context, "features", fields, |fields| Edit::AddFeature { id, fields })
            }
            Self::Task(T::Set { old, fields }) => {
                old.set(context, Card::Task(old.id.as_str().into()), fields.patch()?)
            }
            Self::Feature(F::Set { old, fields }) => {
                old.set(context, Card::Feature(old.id.as_str().into()), fields.patch()?)
            }
            Self::Task(T::Remove { id }) => remove(context, &Card::Task(id.into())),
            Self::Feature(F::Remove { id }) => remove(context, &Card::Feature(id.into())),
        }
    }
}

impl New {
    fn add(
        self,
        context: &Context,
        list: &str,
        fields: Patch,
        one: impl FnOnce(Patch) -> Edit,
    ) -> Result<Answer> {
        let edits = match self.from {
            None => vec![one(fields)],
            Some(_) if fields != Patch::default() => {
                return Err(Error::invalid("With --from, every field comes from the file."));
            }
            Some(file) => {
                let (name, bytes) = input(&file)?;
                plan::additions(&name, bytes, list)?
            }
        };
        edited(context, context.workspace()?.edit_plan(&edits)?)
    }
}

impl Old {
    fn set(&self, context: &Context, card: Card, fields: Patch) -> Result<Answer> {
        if fields == Patch::default() {
            return Err(Error::invalid("No field was given.").hint("--help lists them."));
        }
        let edit = Edit::Change { card, fields, expected: self.expected()? };
        edited(context, context.workspace()?.edit_plan(&[edit])?)
    }

    fn expected(&self) -> Result<Patch> {
        let field = |pair: &String| {
            let (name, text) = pair.split_once('=').ok_or_else(|| {
                Error::invalid(format!("--expect {pair} is not of the form FIELD=VALUE."))
            })?;
            let name = name.replace('-', "_");
            let is_text = !["depends_on", "criteria", "rank", "moscow"].contains(&&*name);
            let value = serde_json::from_str(text).ok().filter(|_| !is_text);
            Ok((name, value.unwrap_or_else(|| text.into())))
        };
        let fields: Map<_, _> = self.expect.iter().map(field).collect::<Result<_>>()?;
        serde_json::from_value(Value::Object(fields))
            .map_err(|cause| Error::invalid(format!("--expect: {cause}.")))
    }
}

impl Fields {
    fn patch(self) -> Result<Patch> {
        let filled = |items: Vec<String>| {
            items
                .iter()
                .map(|item| item.trim().to_owned())
                .filter(|item| !item.is_empty())
                .collect()
        };
        Ok(Patch {
            title: self.title,
            description: self.description,
            criteria: self.criterion.map(filled),
            depends_on: self.depends_on.map(filled),
            moscow: self.moscow.as_deref().map(Moscow::column).transpose()?,
            rank: self.rank.map(Some),
            ..Patch::default()
        })
    }
}

impl TaskFields {
    fn patch(self) -> Result<Patch> {
        let Self { shared, check, feature, context, kind } = self;
        Ok(Patch { check, feature: feature.map(Into::into), context, kind, ..shared.patch()? })
    }
}

fn remove(context: &Context, card: &Card) -> Result<Answer> {
    let workspace = context.workspace()?;
    let delete = |force| workspace.edit_plan(&[Edit::Delete { card: card.clone(), force }]);
    let result = match delete(false) {
        Err(needed) if needed.code == Code::Refused => {
            context.confirm(&needed.message, "Remove it all the same?").map_err(|refusal| {
                Error { message: format!("{} was not removed.", card.capitalised()), ..refusal }
            })?;
            let mut result = delete(true)?;
            result.warnings.push(needed.message.replace("is still needed", "was needed"));
            result
        }
        other => other?,
    };
    edited(context, result)
}
