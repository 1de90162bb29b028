//! What happens at a hook: one event in, at most one reply out, and never a stuck agent.
//!
//! [`Hook`] finds the project and survives faults. The event itself is handled by a `Visit`, under
//! a lock that gives all of a project's events one order. That lock is taken before any other.

mod calls;
mod changes;
mod context;
mod conversation;
mod outstanding;
mod prompts;
mod stops;
#[cfg(test)]
mod tests;
mod traces;
mod visit;

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
    time::Duration,
};

pub(super) use conversation::Conversation;
pub use traces::Fault;

use super::{Config, Place, Project, State, Workspace};
use crate::{
    Code, Environment, Error, Result,
    base::text,
    host::{Host, LARGEST_PAYLOAD},
    turn::{Action, Event, Moment, Reply, ToolCall},
};

/// One run of `ballast hook`.
pub struct Hook {
    env: Environment,
    host: Host,
    name: String,
    /// Where the host started the hook, which is in the project that wired it.
    folder: PathBuf,
    payload: OnceLock<String>,
}

impl Hook {
    /// After this long the caller gives up. It is under half of what the hosts are told to wait.
    pub const DEADLINE: Duration = Duration::from_secs(7);

    pub fn new(env: Environment, host: Host, event: &str, folder: PathBuf) -> Self {
        Self { env, host, name: event.to_owned(), folder, payload: OnceLock::new() }
    }

    /// What to print, if anything. After an error, call [`Hook::give_up`].
    pub fn answer(&self, payload: &[u8]) -> Result<Option<String>> {
        if payload.len() as u64 > LARGEST_PAYLOAD {
            let message = format!("The payload is larger than {} MB.", LARGEST_PAYLOAD >> 20);
            return Err(Error::new(Code::TooLarge, message));
        }
        let payload = self.payload.get_or_init(|| text::decode(payload).into_owned());
        let Some(event) = self.host.read(&self.name, payload)? else { return Ok(None) };
        let mut storeless = None;
        for workspace in self.workspaces(&event.folders) {
            let project = match Project::open(workspace.clone()) {
                Err(error) if error.code == Code::NotInitialized => {
                    // Its store has been lost, or it is a clone or a worktree of a wired project.
                    let wired = || {
                        State::in_workspace(&workspace.root).is_some()
                            || Config::read(&workspace.root).is_ok_and(|it| !it.hosts.is_empty())
                    };
                    if storeless.is_none() && wired() {
                        storeless = Some(workspace);
                    }
                    continue;
                }
                opened => opened?,
            };
            let (reply, config) = project.visit(self.host, &event)?;
            self.keep_payload(&config, project.store.folder());
            return Ok(self.host.write(&self.name, &reply));
        }
        Ok(storeless.and_then(|workspace| self.refusal(&workspace, &event)))
    }

    /// Leaves a trace of `cause` for `doctor`. It needs no store, so a dangerous call is refused
    /// even now; anything else gets silence.
    pub fn give_up(&self, cause: &str) -> Option<String> {
        let event =
            self.payload.get().and_then(|payload| self.host.read(&self.name, payload).ok()?);
        let folders = event.as_ref().map_or(&[][..], |event| &event.folders);
        let (store, workspace) = self.workspaces(folders).find_map(|workspace| {
            Some((Place::store_of(&self.env, &workspace.root)?, workspace))
        })?;
        workspace.leave_fault(&self.name, cause);
        self.keep_payload(&Config::read(&workspace.root).unwrap_or_default(), &store);
        self.refusal(&workspace, &event?)
    }

    /// The guard's answer from the workspace alone.
    fn refusal(&self, workspace: &Workspace, event: &Event) -> Option<String> {
        let Moment::CallStart(call) = &event.moment else { return None };
        let refusal = workspace.guard_call(call, &working_folder(call, &workspace.root))?;
        self.host.write(&self.name, &Reply::Deny(refusal))
    }

    /// The projects that the event may be about, the likeliest first. Where the agent works in
    /// several, each has wired a hook of its own.
    fn workspaces(&self, folders: &[PathBuf]) -> impl Iterator<Item = Workspace> {
        let mut folders = folders.to_vec();
        folders.dedup();
        // Claude Code names only the folder that its shell is in at the moment.
        if folders.is_empty() || self.host == Host::Claude {
            folders.insert(0, self.folder.clone());
        }
        folders.sort_by_key(|folder| !self.folder.starts_with(folder));
        folders.into_iter().filter_map(|folder| Workspace::find(&self.env, &folder).ok())
    }
}

/// What a call's relative paths start from.
fn working_folder(call: &ToolCall, root: &Path) -> PathBuf {
    match &call.action {
        Action::Run { folder: Some(folder), .. } => root.join(folder),
        _ => root.to_owned(),
    }
}
