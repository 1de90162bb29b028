//! What the lead decides: answers to requests, and the same decisions made on a task directly.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Books, InboxItem, PROGRESS, Project, Subject, backups::RestoreRequest};
use crate::{
    Error, Result,
    base::{Progress, secrets, text},
    plan::{Edit, Mark, TaskId},
    store::{EventKind, Request, RequestId, RequestState},
};

const LONGEST_NOTE: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TaskDecision")]
pub enum Decision {
    /// Accepts it by hand.
    SignOff,
    /// Gives it fresh attempts.
    Unblock,
    Skip,
    /// Makes it a task to do again, whether it was passed or skipped.
    Reopen,
}

impl Decision {
    /// Completes "The lead … task 3".
    fn verb(self) -> &'static str {
        match self {
            Self::SignOff => "signed off",
            Self::Unblock => "unblocked",
            Self::Skip => "skipped",
            Self::Reopen => "reopened",
        }
    }
}

impl Project {
    pub fn approve(&self, id: RequestId, note: Option<&str>) -> Result<InboxItem> {
        self.answer(id, RequestState::Approved, note)
    }

    pub fn reject(&self, id: RequestId, note: Option<&str>) -> Result<InboxItem> {
        self.answer(id, RequestState::Rejected, note)
    }

    fn answer(&self, id: RequestId, answer: RequestState, note: Option<&str>) -> Result<InboxItem> {
        self.env().require_lead("answer a request")?;
        let note = tidy(note)?;
        self.sync()?;
        // Files are restored before the transaction, which hooks would otherwise wait for.
        if let (Subject::Rollback { task }, RequestState::Approved) =
            (self.open_request(id)?.subject, answer)
        {
            let request = RestoreRequest::Task { task: task.id.to_string() };
            self.restore_files(&request, "The lead", &Progress::default())?;
        }
        if answer == RequestState::Rejected {
            self.revert_slip(&self.open_request(id)?.request)?;
        }
        self.amend(|books| {
            let InboxItem { request, subject, .. } = self.open_request(id)?;
            let told = books.carry_out(
                &request,
                &subject,
                answer == RequestState::Approved,
                note.as_deref(),
            )?;
            self.store.end_request(id, answer, note.as_deref(), self.now())?;
            self.store.add_notice(Some(id), None, &with_note(&told, note.as_deref()))?;
            let summary = with_note(&format!("Request {id} was {answer}. {told}"), note.as_deref());
            self.note(EventKind::Request, request.task.as_deref(), &summary)
        })?;
        self.request(id)
    }

    fn open_request(&self, id: RequestId) -> Result<InboxItem> {
        let item = self.request(id)?;
        match item.request.state {
            RequestState::Open => Ok(item),
            state => Err(Error::refused(format!("Request {id} is already {state}."))),
        }
    }

    pub fn decide(&self, task: &str, decision: Decision, note: Option<&str>) -> Result<()> {
        self.env().require_lead("decide that about a task")?;
        let note = tidy(note)?;
        self.amend(|books| {
            let task = books.situation.plan_of(task).require_task(task)?.id.clone();
            let told = with_note(
                &books.decide(std::slice::from_ref(&task), decision, note.as_deref())?,
                note.as_deref(),
            );
            self.store.add_notice(None, None, &told)?;
            self.note(EventKind::Task, Some(task.as_str()), &told)
        })
    }
}

impl Books<'_> {
    /// Does what an answer means, and gives what the agent is to be told.
    fn carry_out(
        &mut self,
        request: &Request,
        subject: &Subject,
        approved: bool,
        note: Option<&str>,
    ) -> Result<String> {
        match subject {
            Subject::Goalpost { changes } => self.answer_goalpost(changes, approved),
            Subject::Settings { .. } => self.answer_settings(approved),
            Subject::Blocked { task, .. } if approved => {
                self.decide(std::slice::from_ref(&task.id), Decision::Unblock, note)
            }
            Subject::Blocked { task, .. } => {
                self.state().record(&task.id).stays_blocked = true;
                Ok(format!(
                    "The lead keeps task {} blocked. Leave it, and go on with other work.",
                    task.id
                ))
            }
            Subject::Command { command, harm, .. } => {
                self.project.answer_command(request, command, harm, approved)
            }
            Subject::Path { paths } => self.project.answer_path(request, paths, approved),
            Subject::Slipped { paths, .. } => Ok(super::guarding::slip_answer(paths, approved)),
            Subject::Rollback { task } if approved => {
                Ok(format!("The lead agreed to roll task {} back.", task.id))
            }
            Subject::Rollback { task } => {
                Ok(format!("The lead keeps the changes of task {}. Go on from them.", task.id))
            }
            Subject::Signoff { tasks, .. } => {
                let tasks: Vec<TaskId> = tasks.iter().map(|task| task.id.clone()).collect();
                self.decide(
                    &tasks,
                    if approved { Decision::SignOff } else { Decision::Reopen },
                    note,
                )
            }
        }
    }

    fn decide(
        &mut self,
        tasks: &[TaskId],
        decision: Decision,
        note: Option<&str>,
    ) -> Result<String> {
        if decision == Decision::Unblock {
            tasks.iter().try_for_each(|task| {
                match self.situation.standings_for(task, None).require(task)? {
                    standing if standing.cycle.is_some() => Err(Error::refused(format!(
                        "Task {task} cannot be unblocked. {}",
                        standing.blocked_reason().unwrap_or_default()
                    ))
                    .hint("Remove one of those dependencies.")),
                    standing if standing.blocked_reason().is_none() => {
                        Err(Error::refused(format!("Task {task} is not blocked.")))
                    }
                    _ => Ok(()),
                }
            })?;
        }
        let guidance = note.map(str::to_owned);
        let mut marks = Vec::new();
        for task in tasks {
            let record = self.state().record(task);
            let written: &[Mark] = match decision {
                Decision::SignOff => {
                    record.sign_off();
                    &[Mark::Passed]
                }
                Decision::Unblock => {
                    record.unblock(guidance.clone());
                    &[Mark::Unblocked]
                }
                Decision::Skip => {
                    record.unblock(None);
                    &[Mark::NotPassed, Mark::Skipped]
                }
                Decision::Reopen => {
                    record.reopen();
                    record.unblock(guidance.clone());
                    &[Mark::NotPassed, Mark::Unskipped, Mark::Unblocked]
                }
            };
            marks.extend(written.iter().map(|mark| Edit::mark(task, mark.clone())));
            self.state().put_down(task);
        }
        self.mark(&marks)?;
        let noun = if tasks.len() == 1 { "task" } else { "tasks" };
        let done = format!("The lead {} {noun} {}.", decision.verb(), text::list(tasks, 20));
        self.project.workspace.log(PROGRESS, "LEAD", &with_note(&done, note))?;
        Ok(match decision {
            Decision::Unblock | Decision::Reopen => {
                format!("{done} `ballast next` says what to do.")
            }
            Decision::SignOff | Decision::Skip => done,
        })
    }
}

fn tidy(note: Option<&str>) -> Result<Option<String>> {
    let note = note.map(str::trim).filter(|note| !note.is_empty());
    if note.is_some_and(|note| note.len() > LONGEST_NOTE) {
        return Err(Error::invalid(format!(
            "The note is longer than {LONGEST_NOTE} bytes, which a host may not pass on."
        ))
        .hint("Put the detail in a file, and name that in the note."));
    }
    Ok(note.map(|note| secrets::mask(note).into_owned()))
}

fn with_note(told: &str, note: Option<&str>) -> String {
    note.map_or_else(|| told.to_owned(), |note| format!("{told} The lead's note: {note}"))
}
