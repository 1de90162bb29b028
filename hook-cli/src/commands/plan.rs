//! `lint` and `plan`: the plan's other fields. Its history and its repair are in `revisions`.

use std::{
    fmt::Write,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use ballast_core::{
    Error, Result,
    base::{At, text},
    json::{self, Document, Step, Syntax},
    plan::{Card, ChangeKind, Edit, Severity, Topic, summarise},
    project::{Lint, PlanEdited},
};
use clap::{Args, Subcommand};
use serde::Serialize;
use serde_json::{Value, json};

use super::revisions;
use crate::{
    context::{Answer, Context},
    terminal::{indent, table},
};

#[derive(Subcommand)]
pub enum Command {
    /// List what is wrong with the plan; exits 1 if there is an error
    #[command(after_help = "Example:\n  ballast lint --json")]
    Lint,
    /// Edit the plan's other fields, see its history, or repair it
    #[command(subcommand, after_help = "Example:\n  ballast plan history")]
    Plan(PlanCommand),
}

#[derive(Subcommand)]
pub enum PlanCommand {
    /// Write what the project is and who it is for, starting a plan if there is none
    #[command(
        after_help = "Example:\n  ballast plan vision --name Diary --pitch \"A diary for plants\" --user \"Gardener: forgets to water\""
    )]
    Vision(Vision),
    /// Print a field, or the whole plan
    #[command(after_help = "Example:\n  ballast plan get vision.target_users[0]")]
    Get {
        /// Keys and indexes, such as vision.target_users[0].persona
        #[arg(default_value = "")]
        path: String,
        #[command(flatten)]
        within: Within,
    },
    /// Set any field
    #[command(
        after_help = "Example:\n  ballast plan set project.version 0.2.0\n  ballast plan set --task 3 estimate 2"
    )]
    Set {
        /// Keys and indexes, such as vision.target_users[0].persona
        path: String,
        /// JSON, or else text; always text where the field holds text now
        #[arg(allow_hyphen_values = true)]
        value: String,
        /// Refuse unless the field still holds this
        #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
        expect: Option<String>,
        #[command(flatten)]
        within: Within,
    },
    /// Remove any field, or an item of a list
    #[command(after_help = "Example:\n  ballast plan unset constraints[0]")]
    Unset {
        path: String,
        #[command(flatten)]
        within: Within,
    },
    /// Make a JSON list of edits, all or none, such as the "undo" that an edit prints
    #[command(after_help = "Example:\n  ballast plan apply edits.json")]
    Apply {
        /// - is standard input
        file: PathBuf,
    },
    #[command(flatten)]
    Revisions(revisions::Command),
    /// List the plan files that were found, or pick one
    #[command(after_help = "Example:\n  ballast plan use scripts/ralph/prd.json")]
    Use {
        /// From the project's root
        file: Option<String>,
    },
    /// Print the plan as Markdown, with where each task stands
    #[command(after_help = "Example:\n  ballast plan export > PLAN.md")]
    Export,
}

#[derive(Args)]
#[group(required = true, multiple = true)]
pub struct Vision {
    /// What the project is called
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    name: Option<String>,
    /// What it is, in one sentence
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pitch: Option<String>,
    /// The problem that it solves
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    problem: Option<String>,
    /// "WHO: WHAT TROUBLES THEM"; repeat this and the options below for each item
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    user: Vec<String>,
    /// "METRIC: TARGET"
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    metric: Vec<String>,
    /// A user story
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    story: Vec<String>,
    /// A limit of time, money, technology or rules
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    constraint: Vec<String>,
    /// "RISK: MITIGATION"
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    risk: Vec<String>,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Within {
    /// Start the path at this task
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// Start the path at this feature
    #[arg(long, value_name = "ID")]
    feature: Option<String>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        match self {
            Self::Lint => {
                let lint = context.workspace()?.lint()?;
                context.show(&lint, problems).map(|_| (!lint.has_errors()).into())
            }
            Self::Plan(command) => command.run(context),
        }
    }
}

impl PlanCommand {
    fn run(self, context: &Context) -> Result<Answer> {
        let workspace = context.workspace()?;
        let edit = |edits: &[Edit]| edited(context, workspace.edit_plan(edits)?);
        match self {
            Self::Vision(vision) => {
                edited(context, workspace.describe_project(&vision.sections())?)
            }
            Self::Get { path, within } => {
                let value = workspace.plan_value(within.card().as_ref(), &steps(&path)?)?;
                context.show(&value, |value| {
                    value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned)
                })
            }
            Self::Set { path, value, expect, within } => {
                let (within, path) = (within.card(), field(&path)?);
                let is_text =
                    workspace.plan_value(within.as_ref(), &path).is_ok_and(|now| now.is_string());
                let read = |text: String| {
                    serde_json::from_str(&text)
                        .ok()
                        .filter(|_| !is_text)
                        .unwrap_or(Value::String(text))
                };
                edit(&[Edit::Set { within, path, value: read(value), expected: expect.map(read) }])
            }
            Self::Unset { path, within } => {
                let (within, path) = (within.card(), field(&path)?);
                let expected = Some(workspace.plan_value(within.as_ref(), &path)?);
                edit(&[Edit::Remove { within, path, expected }])
            }
            Self::Apply { file } => edit(&edits_in(&file)?),
            Self::Revisions(command) => command.run(context),
            Self::Use { file } => {
                if let Some(file) = file {
                    context.env.require_lead("pick the plan")?;
                    context.project()?.use_plan(&file)?;
                }
                context.show(&workspace.plan_files()?, |files| {
                    let others = files.found.iter().filter(|path| **path != files.current);
                    others.fold(format!("{} (in use)", files.current), |text, path| {
                        text + "\n" + path
                    })
                })
            }
            Self::Export => {
                let markdown = workspace.export_plan()?;
                context.show(&json!({ "markdown": markdown }), |_| markdown)
            }
        }
    }
}

impl Vision {
    fn sections(self) -> Vec<(Topic, Vec<String>)> {
        let sections = [
            (Topic::Name, Vec::from_iter(self.name)),
            (Topic::Vision, Vec::from_iter(self.pitch)),
            (Topic::Problem, Vec::from_iter(self.problem)),
            (Topic::Users, self.user),
            (Topic::Metrics, self.metric),
            (Topic::Stories, self.story),
            (Topic::Constraints, self.constraint),
            (Topic::Risks, self.risk),
        ];
        sections.into_iter().filter(|(_, texts)| !texts.is_empty()).collect()
    }
}

impl Within {
    fn card(self) -> Option<Card> {
        let task = self.task.map(|id| Card::Task(id.into()));
        task.or(self.feature.map(|id| Card::Feature(id.into())))
    }
}

fn steps(path: &str) -> Result<Vec<Step>> {
    json::parse_path(path).ok_or_else(|| {
        Error::invalid(format!("{path} is not a path."))
            .hint("Write it like vision.target_users[0].persona.")
    })
}

/// A path that is not the whole plan or the whole card.
fn field(path: &str) -> Result<Vec<Step>> {
    Some(steps(path)?)
        .filter(|steps| !steps.is_empty())
        .ok_or_else(|| Error::invalid("The path is empty."))
}

/// What to call a file in errors, and its bytes.
pub fn input(file: &Path) -> Result<(String, Vec<u8>)> {
    let (name, source): (_, Box<dyn Read>) = match file == "-" {
        true => ("standard input".to_owned(), Box::new(io::stdin())),
        false => (file.display().to_string(), Box::new(File::open(file).at("read", file)?)),
    };
    let mut bytes = Vec::new();
    source.take(json::MAX_BYTES + 1).read_to_end(&mut bytes).at("read", &name)?;
    Ok((name, bytes))
}

fn edits_in(file: &Path) -> Result<Vec<Edit>> {
    let (name, bytes) = input(file)?;
    serde_json::from_value(Document::parse(&name, bytes, Syntax::Strict)?.value())
        .map_err(|cause| Error::invalid(format!("{name} is not a list of edits: {cause}.")))
}

pub fn edited(context: &Context, edit: PlanEdited) -> Result<Answer> {
    #[derive(Serialize)]
    struct Edited<'a> {
        /// Of the card that was added last.
        id: Option<&'a str>,
        #[serde(flatten)]
        edit: &'a PlanEdited,
    }
    context.show(&Edited { id: edit.added.last().map(Card::id), edit: &edit }, |_| {
        let added = edit.changes.iter().filter(|change| change.kind == ChangeKind::Added);
        let mut text = match &edit.changes[..] {
            [] => "The plan already says that.\n".to_owned(),
            [only] if only.kind == ChangeKind::Added => {
                format!("{}: {}\n", summarise(&edit.changes), text::line(&only.title, 160))
            }
            changes => {
                let rows = added.filter_map(|change| {
                    Some([change.card.as_ref()?.to_string(), change.title.clone()])
                });
                format!("{}.\n{}", summarise(changes), indent(&table(rows)))
            }
        };
        for warning in &edit.warnings {
            let _ = writeln!(text, "Warning: {warning}");
        }
        text
    })
}

fn problems(lint: &Lint) -> String {
    let mut text = String::new();
    for problem in &lint.problems {
        let severity = if problem.severity == Severity::Error { "error" } else { "warning" };
        let _ = writeln!(
            text,
            "{severity:7}  {} [{}]",
            text::line(&problem.message, 1000),
            problem.code
        );
    }
    let errors = lint.problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    match lint.problems.len() {
        0 => "The plan has no problems.".to_owned(),
        all => format!(
            "{text}\n{}, {}.",
            text::count(errors, "error"),
            text::count(all - errors, "warning")
        ),
    }
}
