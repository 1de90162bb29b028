//! What agents do and did: `hook`, `session` and `log`.

use ballast_core::{
    Result,
    base::text,
    host::Host,
    project::{Gap, LogEntry, Session, TurnCall, TurnDetail, TurnSummary},
    store::{Filter, TurnId},
    turn::CallKind,
};
use clap::{Args, Subcommand};

use crate::{
    context::{Answer, Context},
    terminal::{self, indent, table},
};

#[derive(Subcommand)]
pub enum Command {
    /// Get the boot context and see unrecorded work, where hooks do not fire
    #[command(subcommand, after_help = "Example:\n  ballast session start\n  ballast session end")]
    Session(Stage),
    /// Show what happened: prompts, commands, changes, checks and decisions
    #[command(
        after_help = "Example:\n  ballast log --task 3\n  ballast log --turns\n  ballast log --turn 12"
    )]
    Log(Log),
    /// List the turns that ended without proof
    #[command(after_help = "Example:\n  ballast gaps\n  ballast gaps --dismiss 12")]
    Gaps {
        /// Accept this turn as it is
        #[arg(long, value_name = "TURN")]
        dismiss: Option<TurnId>,
    },
    /// Answer one of the host's events, read from stdin. Always exits 0
    #[command(after_help = "Example:\n  ballast hook PreToolUse < payload.json")]
    Hook {
        /// As the host names it, such as PreToolUse or Stop
        event: String,
        /// antigravity or claude
        #[arg(long, default_value = "antigravity")]
        host: Host,
    },
}

#[derive(Subcommand)]
pub enum Stage {
    /// Print where the project stands, with the lead's answers
    #[command(after_help = "Example:\n  ballast session start")]
    Start,
    /// List the important files that changed with no task or note
    #[command(after_help = "Example:\n  ballast session status")]
    Status,
    /// Check before leaving that all work is accounted for
    #[command(after_help = "Example:\n  ballast session end\n  ballast session end --strict")]
    End {
        /// Exit 1 if some is not
        #[arg(long)]
        strict: bool,
    },
}

#[derive(Args)]
pub struct Log {
    /// Only what belongs to this task
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// Only what belongs to this conversation
    #[arg(long, value_name = "ID")]
    conversation: Option<String>,
    /// Only what holds this text, in any case
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    search: Option<String>,
    /// How many of the newest to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 200)]
    limit: u32,
    /// List conversations instead
    #[arg(long, group = "view")]
    conversations: bool,
    /// List turns instead
    #[arg(long, group = "view")]
    turns: bool,
    /// Show one turn in full
    #[arg(long, group = "view", value_name = "ID")]
    turn: Option<TurnId>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        match self {
            Self::Session(stage) => stage.run(context),
            Self::Log(log) => log.run(context),
            Self::Gaps { dismiss } => {
                let project = context.project()?;
                dismiss.map_or(Ok(()), |turn| project.dismiss_gap(turn))?;
                context.show(&project.gaps()?, |gaps| gaps_text(gaps))
            }
            Self::Hook { event, host } => crate::hook::run(&event, host, context.directory.clone()),
        }
    }
}

impl Stage {
    fn run(self, context: &Context) -> Result<Answer> {
        let workspace = context.workspace()?;
        if let Self::Start = self {
            return context.show(&workspace.start_session()?, |session| session.context.clone());
        }
        let session = workspace.session_status()?;
        context.show(&session, session_text)?;
        Ok((session.drift.is_empty() || !matches!(self, Self::End { strict: true })).into())
    }
}

fn session_text(session: &Session) -> String {
    let mut text = match session.drift.len() {
        0 => "All work is accounted for.\n".to_owned(),
        files => format!(
            "Unrecorded work: {} changed with no task or note.\n{}Account for it with `ballast note TEXT`.\n",
            text::count(files, "file"),
            indent(&session.drift.join("\n"))
        ),
    };
    if let Some(task) = &session.task {
        text += &format!("Task {} ({}) is in progress.\n", task.id, task.title);
    }
    if !session.unreleased.is_empty() {
        text += &format!("Unreleased changes:\n{}", indent(&session.unreleased.join("\n")));
    }
    text
}

impl Log {
    fn run(self, context: &Context) -> Result<Answer> {
        let project = context.project()?;
        let filter =
            Filter { conversation: self.conversation, task: self.task, search: self.search };
        if let Some(id) = self.turn {
            return context.show(&project.turn(id)?, turn_text);
        }
        let more = if self.conversations {
            let page = project.conversations(&filter, self.limit)?;
            show_rows(context, &page.items, |it| {
                let turns = text::count(it.turns as usize, "turn");
                [
                    it.id.clone(),
                    it.seen_at.to_string(),
                    it.host.to_string(),
                    turns,
                    it.title.clone(),
                ]
            })?;
            page.more
        } else if self.turns {
            let page = project.turns(&filter, None, self.limit)?;
            show_rows(context, &page.items, |turn| {
                let files = text::count(turn.files, "file");
                [
                    turn.id.to_string(),
                    turn.started_at.to_string(),
                    verdict(turn),
                    files,
                    turn.prompt.clone(),
                ]
            })?;
            page.more
        } else {
            let page = project.log(&filter, self.limit)?;
            show_rows(context, &page.items, |LogEntry { at, kind, summary, .. }| {
                [at.to_string(), kind.to_string(), summary.clone()]
            })?;
            page.more
        };
        if more {
            terminal::remark(&format!("These are the newest {}. --limit shows more.", self.limit));
        }
        Ok(Answer::Yes)
    }
}

/// JSON has the newest first, and a terminal has it last, beside the prompt.
fn show_rows<T: serde::Serialize, const N: usize>(
    context: &Context,
    items: &[T],
    row: impl Fn(&T) -> [String; N],
) -> Result<Answer> {
    context.show(&items, |items| match items {
        [] => "Nothing has been recorded that fits.".to_owned(),
        _ => table(items.iter().rev().map(row)),
    })
}

fn verdict(turn: &TurnSummary) -> String {
    let last = turn.decisions.last().filter(|decision| decision.kind.is_verdict());
    last.map_or(turn.state.words(), |decision| decision.kind.words()).to_owned()
}

fn turn_text(detail: &TurnDetail) -> String {
    let turn = &detail.summary;
    let step = |step: &TurnCall| {
        let is_command = step.kind == CallKind::Run;
        let exit = (is_command || step.exit.is_failure()).then(|| step.exit.to_string());
        let check = step.check.as_ref().map(|check| match &check.flaw {
            Some(flaw) => format!("no check: {flaw}"),
            None => "check".to_owned(),
        });
        [
            step.tool.clone(),
            step.subject.clone(),
            exit.unwrap_or_default(),
            check.unwrap_or_default(),
        ]
    };
    let files: Vec<&str> = detail.changes.iter().map(|change| change.path.as_str()).collect();
    let decisions: Vec<_> = turn.decisions.iter().map(|it| it.kind.report(&it.text)).collect();
    let sections = [
        ("Prompt", turn.prompt.clone()),
        ("Calls", table(detail.steps.iter().map(step))),
        ("Changed", files.join("\n")),
        ("Decisions", decisions.join("\n")),
        ("Reply", detail.reply.clone()),
    ];
    let filled = sections.iter().filter(|(_, body)| !body.is_empty());
    let body: String = filled.map(|(name, body)| format!("{name}:\n{}", indent(body))).collect();
    format!(
        "Turn {} of {}, {}: {}\n{body}",
        turn.id,
        turn.conversation,
        turn.started_at,
        verdict(turn)
    )
}

fn gaps_text(gaps: &[Gap]) -> String {
    let entry = |Gap { turn, prompt, verdict, .. }: &Gap| {
        format!("{turn}  {}  {}\n{}", verdict.at, text::line(prompt, 100), indent(&verdict.text))
    };
    match gaps {
        [] => "No turn has ended without proof.".to_owned(),
        _ => gaps.iter().map(entry).collect(),
    }
}
