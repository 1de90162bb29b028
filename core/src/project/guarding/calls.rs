//! Before a tool call. The host's own prompt is skipped when it runs unattended, so an `ask` is a
//! refusal that opens a request.

use std::path::Path;

use super::Surroundings;
use crate::{
    Result,
    base::{secrets, text},
    guard::{Decision, Gated, Guard, Verdict},
    project::{Books, Config, Project, Subject, Summary, Workspace},
    snapshot::Digest,
    store::{NewRequest, Request, RequestKind},
    turn::{Action, ToolCall},
};

/// The most of a command that a request keeps.
const LONGEST_COMMAND: usize = 16 << 10;

impl Workspace {
    /// Why the call must not run, for a project whose store cannot be used.
    pub fn guard_call(&self, call: &ToolCall, cwd: &Path) -> Option<String> {
        let Some(state) = self.read_state() else { return self.guard_copy(call, cwd) };
        let verdict = judge(&Surroundings::new(self, &state.config), call, cwd)?;
        Some(refusal_without_request(&verdict))
    }

    /// In a clone or a worktree that has not run `init`, the agent can neither record an impact
    /// nor finish the plan, so those gates stay open.
    fn guard_copy(&self, call: &ToolCall, cwd: &Path) -> Option<String> {
        let mut config = Config::read(&self.root).unwrap_or_default();
        config.guard.high_risk.clear();
        config.guard.plan_first = false;
        Some(refusal_without_request(&judge(&Surroundings::new(self, &config), call, cwd)?))
    }
}

impl Project {
    /// Why the call must not run, in words for the agent. A fault of the store lifts no refusal.
    pub fn guard_call(
        &self,
        summary: &Summary,
        conversation: &str,
        call: &ToolCall,
        cwd: &Path,
    ) -> Option<String> {
        let surroundings = Surroundings::of_conversation(self, &summary.config, conversation)
            .in_phase(summary.phase);
        let verdict = judge(&surroundings, call, cwd)?;
        if verdict.decision == Decision::Deny {
            return Some(refusal_without_request(&verdict));
        }
        let ask = || -> Result<Option<String>> {
            let (kind, cause, reason, subject) = match &call.action {
                Action::Run { command, .. } if !verdict.only_paths => {
                    let folder = surroundings.judge(|guard| guard.place(cwd));
                    let cause = cause_of(command, &folder);
                    if self.spend_grant(&cause, &verdict.harm, conversation, &call.key)? {
                        // What it does to protected paths is approved with it.
                        return self.grant_paths(conversation, &verdict.paths).map(|()| None);
                    }
                    let (reason, subject) = about_command(command, folder, &verdict);
                    (RequestKind::Command, cause, reason, subject)
                }
                _ if !verdict.only_paths => {
                    return Ok(Some(format!("Ballast refused this. {}", verdict.reason)));
                }
                _ => {
                    let paths = verdict.paths.clone();
                    let cause = format!("{}\n{}", self.worker(conversation), paths.join("\n"));
                    let reason = format!(
                        "The agent wants to write what is protected: {}.",
                        text::list(&paths, 8)
                    );
                    (RequestKind::Path, cause, reason, Subject::Path { paths })
                }
            };
            let id = self.ask(&NewRequest {
                kind,
                cause,
                task: summary.current.as_ref().map(|task| task.id.to_string()),
                conversation: Some(conversation.to_owned()),
                reason,
                detail: serde_json::to_value(subject)?,
            })?;
            Ok(Some(format!(
                "This needs the lead's approval, and Ballast has opened request {id} for it. {} If it has to be this, tell the user and wait for the answer, then repeat it exactly. Do not work around it.",
                verdict.reason
            )))
        };
        self.store.write(ask).unwrap_or_else(|_| Some(refusal_without_request(&verdict)))
    }
}

impl Books<'_> {
    /// Closes the guard's requests that no longer need an answer.
    pub(in crate::project) fn reconcile_guard(&self, open: &[Request]) -> Result<()> {
        let (project, config) = (self.project, self.situation.config());
        for request in open {
            let passes_now = match serde_json::from_value(request.detail.clone()) {
                // One that was masked or shortened cannot be judged again.
                Ok(Subject::Command { command, folder, .. })
                    if cause_of(&command, &folder) == request.cause =>
                {
                    let judge = |guard: &Guard<'_>| guard.command(&command, Path::new(&folder));
                    Surroundings::new(&project.workspace, config).judge(judge).decision
                        == Decision::Pass
                }
                Ok(Subject::Path { paths }) => {
                    !paths.iter().any(|path| config.guard.gates(Gated::Protected, path))
                }
                _ => false,
            };
            if passes_now {
                project.withdraw(request)?;
                let told =
                    format!("What request {} asked for no longer needs approval.", request.id);
                project.store.add_notice(None, request.conversation.as_deref(), &told)?;
            }
        }
        project.close_undone_slips(open)
    }
}

/// `None` for a pass.
fn judge(surroundings: &Surroundings<'_>, call: &ToolCall, cwd: &Path) -> Option<Verdict> {
    let verdict = match &call.action {
        Action::Run { command, .. } => surroundings.judge(|guard| guard.command(command, cwd)),
        Action::Write { path } => surroundings.judge(|guard| guard.write(path, cwd)),
        Action::Look { .. } | Action::Other { .. } => return None,
    };
    Some(verdict).filter(|verdict| verdict.decision != Decision::Pass)
}

fn refusal_without_request(verdict: &Verdict) -> String {
    match verdict.decision {
        Decision::Deny => format!("Ballast refused this. {}", verdict.reason),
        _ => format!(
            "This needs the lead's approval, and Ballast cannot ask for it because its store is not working, or is not set up for this folder. {} If it has to be this, tell the user: `ballast doctor` names the fault.",
            verdict.reason
        ),
    }
}

fn cause_of(command: &str, folder: &str) -> String {
    Digest::of(format!("{folder}\0{}", command.trim()).as_bytes()).to_string()
}

fn about_command(command: &str, folder: String, verdict: &Verdict) -> (String, Subject) {
    let masked = secrets::mask(command.trim());
    let place = if folder.is_empty() { String::new() } else { format!(" in {folder}") };
    let reason =
        format!("The agent wants to run `{}`{place}. {}", text::line(&masked, 300), verdict.harm);
    let subject = Subject::Command {
        command: text::head(&masked, LONGEST_COMMAND).into_owned(),
        shortened: masked.len() > LONGEST_COMMAND,
        folder,
        harm: verdict.harm.clone(),
    };
    (reason, subject)
}
