//! The lead's decisions: `inbox`, `approve` and `reject`, and the same made on a task directly.

use ballast_core::{
    Result,
    project::{Decision, InboxItem, Subject},
    store::{Delivery, RequestId, RequestState},
};
use clap::{Args, Subcommand};

use crate::{
    context::{Answer, Context},
    terminal::indent,
};

#[derive(Subcommand)]
pub enum Command {
    /// List the requests that need the lead
    #[command(after_help = "Example:\n  ballast inbox\n  ballast inbox --answered")]
    Inbox {
        /// List the latest answers instead, and whether each has reached an agent
        #[arg(long)]
        answered: bool,
    },
    /// Approve a request
    #[command(after_help = "Example:\n  ballast approve 4 --note \"Limit photos to 5 MB\"")]
    Approve {
        #[command(flatten)]
        reply: Reply,
        /// Also change the config, so that this command or path needs no approval again
        #[arg(long)]
        always: bool,
    },
    /// Reject a request
    #[command(after_help = "Example:\n  ballast reject 4 --note \"Keep the old check\"")]
    Reject(Reply),
    /// Accept a task by hand, without a passing check
    #[command(after_help = "Example:\n  ballast signoff 3")]
    Signoff(OnTask),
    /// Give a blocked task fresh attempts
    #[command(after_help = "Example:\n  ballast unblock 3 --note \"The server is back\"")]
    Unblock(OnTask),
    /// Leave a task out of the loop
    #[command(after_help = "Example:\n  ballast skip 3")]
    Skip(OnTask),
    /// Make a passed or skipped task one to do again
    #[command(after_help = "Example:\n  ballast reopen 3 --note \"The list is not sorted\"")]
    Reopen(OnTask),
}

#[derive(Args)]
pub struct Reply {
    /// The request's id, from `ballast inbox`
    id: RequestId,
    /// Guidance for the agent
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
}

#[derive(Args)]
pub struct OnTask {
    /// The task's id
    id: String,
    /// Guidance for the agent
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<Answer> {
        if !matches!(self, Self::Inbox { .. }) {
            context.env.require_lead("decide that")?;
        }
        let project = context.project()?;
        let decide = |OnTask { id, note }, decision| {
            project.decide(&id, decision, note.as_deref())?;
            context.show(&project.task(&id)?.status, |task| {
                format!("Task {} is now {}.", task.id, task.words())
            })
        };
        match self {
            Self::Inbox { answered: false } => {
                context.show(&project.inbox()?, |items| list(items, "Nothing needs you."))
            }
            Self::Inbox { answered: true } => context.show(&project.answered(20)?, |items| {
                list(items, "No request has been answered yet.")
            }),
            Self::Approve { reply: Reply { id, note }, always: true } => {
                context.show(&project.always_allow(id, note.as_deref())?, answered)
            }
            Self::Approve { reply: Reply { id, note }, always: false } => {
                if let Subject::Rollback { task } = project.request(id)?.subject {
                    super::restore::confirm_rollback(context, &project, task.id.as_str())?;
                }
                context.show(&project.approve(id, note.as_deref())?, answered)
            }
            Self::Reject(Reply { id, note }) => {
                context.show(&project.reject(id, note.as_deref())?, answered)
            }
            Self::Signoff(task) => decide(task, Decision::SignOff),
            Self::Unblock(task) => decide(task, Decision::Unblock),
            Self::Skip(task) => decide(task, Decision::Skip),
            Self::Reopen(task) => decide(task, Decision::Reopen),
        }
    }
}

fn list(items: &[InboxItem], when_empty: &str) -> String {
    if items.is_empty() {
        return when_empty.to_owned();
    }
    let entry = |InboxItem { request, run, .. }: &InboxItem| {
        let state = match (request.state, request.delivery) {
            (RequestState::Open, _) => format!("since {}", request.opened_at),
            (state, Some(Delivery::Delivered)) => format!("{state}, delivered"),
            (state, _) => format!("{state}, queued"),
        };
        let output = run
            .iter()
            .filter(|run| !run.passed())
            .map(|run| format!("$ {}\n{}", run.check, run.excerpt()));
        format!(
            "{}  {} ({state})\n{}{}\n",
            request.id,
            request.kind,
            indent(&request.reason),
            indent(&indent(&output.collect::<String>()))
        )
    };
    items.iter().map(entry).collect()
}

fn answered(InboxItem { request, .. }: &InboxItem) -> String {
    format!(
        "Request {} is {}. The answer is queued for the agent's next model call.",
        request.id, request.state
    )
}
