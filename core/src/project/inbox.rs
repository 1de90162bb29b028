//! The inbox: opening a request for each cause, closing it when the cause is gone, and listing them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Books, Project, TaskName, plans::MOVED};
use crate::{
    Error, Result,
    base::text,
    plan::{Change, FieldChange},
    proof::{Flag, Purpose, Run, Standing, Standings},
    store::{
        EventKind, NewEvent, NewRequest, NoticeId, Request, RequestId, RequestKind, RequestState,
        SnapshotId,
    },
};

/// What the lead needs in order to decide a request, and Ballast to carry the answer out.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "RequestSubject")]
pub enum Subject {
    Blocked {
        task: TaskName,
        attempts: u32,
        in_cycle: bool,
    },
    /// One task that a flag holds, or all the tasks with no check that are said to be finished.
    Signoff {
        tasks: Vec<TaskName>,
        flags: Vec<Flag>,
    },
    /// [`Project::preview_restore`] shows what it would change.
    Rollback {
        task: TaskName,
    },
    /// Approving lets it run once. [`Project::always_allow`] lets it run for good.
    Command {
        /// With its secrets masked.
        command: String,
        shortened: bool,
        /// From the root, which is empty; in full if it lies outside.
        folder: String,
        harm: String,
    },
    /// Protected paths that the agent has not written yet.
    Path {
        paths: Vec<String>,
    },
    /// Protected or high-risk paths that changed between two backups. Rejecting reverts them.
    Slipped {
        paths: Vec<String>,
        before: SnapshotId,
        after: SnapshotId,
    },
    /// From the accepted version of the plan to what the agent wrote.
    Goalpost {
        changes: Vec<Change>,
    },
    /// The same, of the config.
    Settings {
        fields: Vec<FieldChange>,
    },
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct InboxItem {
    #[serde(flatten)]
    pub request: Request,
    pub subject: Subject,
    /// The latest run of the task's check, with its output.
    pub run: Option<Run>,
}

const NO_CHECK: &str = "no check";

impl Project {
    /// The open requests, oldest first.
    pub fn inbox(&self) -> Result<Vec<InboxItem>> {
        self.store.open_requests()?.into_iter().map(|request| self.item(request)).collect()
    }

    /// The latest answers, newest first, each queued or delivered.
    pub fn answered(&self, most: u32) -> Result<Vec<InboxItem>> {
        self.store.answered_requests(most)?.into_iter().map(|request| self.item(request)).collect()
    }

    pub fn request(&self, id: RequestId) -> Result<InboxItem> {
        let unknown = || {
            Error::unknown("request", &id.to_string(), [])
                .hint("`ballast inbox` lists the open ones.")
        };
        self.item(self.store.request(id)?.ok_or_else(unknown)?)
    }

    fn item(&self, request: Request) -> Result<InboxItem> {
        let judged = matches!(request.kind, RequestKind::Blocked | RequestKind::Signoff);
        let runs: Vec<Run> = match request.task.as_ref().filter(|_| judged) {
            Some(task) => self.store.evidence(task, 20)?,
            None => Vec::new(),
        };
        let in_time = |run: &Run| request.answered_at.is_none_or(|answered| run.at <= answered);
        let run = runs.into_iter().find(|run| run.purpose != Purpose::Baseline && in_time(run));
        Ok(InboxItem { subject: Subject::deserialize(&request.detail)?, request, run })
    }

    /// Opens a request, or brings the open one for the same cause up to date.
    pub(crate) fn ask(&self, request: &NewRequest) -> Result<RequestId> {
        self.store.write(|| {
            let (id, new) = self.store.put_request(request, self.now())?;
            if new {
                let (task, conversation) =
                    (request.task.as_deref(), request.conversation.as_deref());
                let summary = &format!("Needs the lead: {}", request.reason);
                self.store.add_event(&NewEvent {
                    at: self.now(),
                    kind: EventKind::Request,
                    task,
                    conversation,
                    summary,
                })?;
            }
            Ok(id)
        })
    }

    /// Closes a request whose cause is gone.
    pub(crate) fn withdraw(&self, request: &Request) -> Result<()> {
        self.store.end_request(request.id, RequestState::Closed, None, self.now())?;
        self.note(
            EventKind::Request,
            request.task.as_deref(),
            &format!("Request {} no longer needs an answer.", request.id),
        )
    }

    /// Marks a notice as having reached an agent. False when it already had.
    pub(crate) fn deliver(&self, id: NoticeId, conversation: Option<&str>) -> Result<bool> {
        self.store.write(|| {
            let delivered = self.store.deliver_notice(id, self.now())?;
            if delivered {
                self.outdate()?;
                let summary = "A message from the lead or from Ballast reached the agent.";
                self.store.add_event(&NewEvent {
                    at: self.now(),
                    kind: EventKind::Request,
                    task: None,
                    conversation,
                    summary,
                })?;
            }
            Ok(delivered)
        })
    }
}

impl Books<'_> {
    /// Makes the open requests about tasks and goalposts match how those stand.
    pub(super) fn reconcile(&self) -> Result<()> {
        let mut wanted = wanted(&self.situation.all_standings())?;
        wanted.extend(self.goalpost_requests()?);
        let causes: std::collections::HashSet<_> =
            wanted.iter().map(|request| (request.kind, &request.cause)).collect();
        let open = self.project.store.open_requests()?;
        self.reconcile_guard(&open)?;
        for open in open {
            let derived = matches!(open.kind, RequestKind::Blocked | RequestKind::Signoff)
                || open.cause.starts_with(MOVED);
            if derived && !causes.contains(&(open.kind, &open.cause)) {
                self.project.withdraw(&open)?;
            }
        }
        wanted.iter().try_for_each(|request| self.project.ask(request).map(drop))
    }
}

/// The requests that the tasks call for as they stand.
fn wanted(plans: &[Standings<'_>]) -> Result<Vec<NewRequest>> {
    let open = || plans.iter().flat_map(|plan| plan.tasks.iter().filter(|task| plan.is_open(task)));
    let (mut wanted, mut cycles) = (Vec::new(), std::collections::HashSet::new());
    for standing in open() {
        if let Some(why) = standing.blocked_reason() {
            let first_of_cause = standing.cycle.as_ref().is_none_or(|cycle| cycles.insert(cycle));
            if first_of_cause && !standing.record.stays_blocked {
                wanted.push(about_blocked(standing, &why)?);
            }
        } else if standing.holding_flags().next().is_some() {
            wanted.push(about_held(standing)?);
        }
    }
    let unchecked: Vec<_> = open().filter(|standing| standing.lacks_check()).collect();
    if !unchecked.is_empty() {
        wanted.push(about_unchecked(&unchecked)?);
    }
    Ok(wanted)
}

fn about_blocked(standing: &Standing<'_>, why: &str) -> Result<NewRequest> {
    let (id, task) = (standing.task.id.to_string(), TaskName::from(standing.task));
    let (attempts, in_cycle) = (standing.record.attempts, standing.cycle.is_some());
    Ok(NewRequest {
        kind: RequestKind::Blocked,
        cause: id.clone(),
        reason: format!("Task {id} ({}) is blocked. {}", task.title, text::head(why, 2000)),
        task: Some(id),
        conversation: None,
        detail: serde_json::to_value(Subject::Blocked { task, attempts, in_cycle })?,
    })
}

fn about_held(standing: &Standing<'_>) -> Result<NewRequest> {
    let (id, task) = (standing.task.id.to_string(), TaskName::from(standing.task));
    let flags: Vec<Flag> = standing.holding_flags().cloned().collect();
    let why = flags.iter().map(|flag| flag.message.as_str()).collect::<Vec<_>>().join(" ");
    Ok(NewRequest {
        kind: RequestKind::Signoff,
        cause: format!("task {id}"),
        reason: format!("Task {id} ({}) passed its check, but is held. {why}", task.title),
        task: Some(id),
        conversation: None,
        detail: serde_json::to_value(Subject::Signoff { tasks: vec![task], flags })?,
    })
}

/// One request for them all.
fn about_unchecked(unchecked: &[&Standing<'_>]) -> Result<NewRequest> {
    let ids: Vec<&str> = unchecked.iter().map(|standing| standing.task.id.as_str()).collect();
    let names = text::list(&ids, 8);
    let reason = match ids.len() {
        1 => format!("Task {names} is said to be finished, and has no check to prove it."),
        _ => format!("Tasks {names} are said to be finished, and have no check to prove it."),
    };
    let tasks = unchecked.iter().map(|standing| standing.task.into()).collect();
    Ok(NewRequest {
        kind: RequestKind::Signoff,
        cause: NO_CHECK.to_owned(),
        reason,
        task: (ids.len() == 1).then(|| ids[0].to_owned()),
        conversation: None,
        detail: serde_json::to_value(Subject::Signoff { tasks, flags: Vec::new() })?,
    })
}
