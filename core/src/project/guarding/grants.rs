//! What the lead's approvals allow: a command once, a path for a conversation, or either for good.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Error, Result, Time,
    base::text,
    guard::{self, covers},
    project::{InboxItem, Project, Subject},
    store::{Key, Request, RequestId},
};

const COMMANDS: Key<Vec<CommandGrant>> = Key::new("granted_commands");
const PATHS: Key<Vec<PathGrant>> = Key::new("granted_paths");

/// What a command would destroy changes with time, so an approval that is not used lapses.
const LASTS: Duration = Duration::from_secs(24 * 60 * 60);
/// The paths of the oldest conversations make room.
const MOST_PATH_GRANTS: usize = 500;

#[derive(Serialize, Deserialize)]
struct CommandGrant {
    /// The request's: it stands for the command and its folder.
    cause: String,
    /// What the lead was shown. A check or a script that is changed afterwards does not ride on it.
    harm: String,
    at: Time,
    /// A host with the hooks wired twice asks twice about one call.
    spent_by: Option<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct PathGrant {
    /// See [`Project::worker`].
    worker: String,
    paths: Vec<String>,
}

impl Project {
    /// Whether the lead has let this conversation write the path.
    pub fn is_path_approved(&self, conversation: &str, inside: &str) -> bool {
        let grants = self.store.get(&PATHS).ok().flatten().unwrap_or_default();
        let worker = self.worker(conversation);
        let own = grants.iter().filter(|grant| grant.worker == worker);
        own.flat_map(|grant| &grant.paths).any(|path| covers(&format!("/{path}"), inside))
    }

    /// Approves a `command` or `path` request, and changes the config so that it is not asked again.
    pub fn always_allow(&self, id: RequestId, note: Option<&str>) -> Result<InboxItem> {
        self.env().require_lead("answer a request")?;
        let mut settings = self.sync()?.config.guard;
        let setting = match self.request(id)?.subject {
            Subject::Command { shortened: true, .. } => {
                return Err(Error::refused("That command is too long to keep in the config.")
                    .hint("Approve it once, or add a pattern to guard.allow."));
            }
            Subject::Command { command, folder, .. } => {
                settings.always_allow.push(guard::exact_line(&command, &folder));
                ("guard.always_allow".to_owned(), json!(settings.always_allow))
            }
            Subject::Path { paths } => {
                settings.protected.extend(paths.iter().map(|path| format!("!/{path}")));
                ("guard.protected".to_owned(), json!(settings.protected))
            }
            _ => {
                return Err(Error::refused(format!(
                    "Request {id} does not ask to run a command or to write a path, so it cannot be allowed for good."
                )));
            }
        };
        // In this order: the new setting would close the request unanswered.
        let answered = self.approve(id, note)?;
        self.configure(&[setting])?;
        Ok(answered)
    }

    pub(in crate::project) fn answer_command(
        &self,
        request: &Request,
        command: &str,
        harm: &str,
        approved: bool,
    ) -> Result<String> {
        let command = text::line(command, 200);
        if !approved {
            return Ok(format!(
                "The lead does not allow `{command}`. Do not reach the same end another way; go on without it."
            ));
        }
        let mut grants = self.command_grants()?;
        grants.push(CommandGrant {
            cause: request.cause.clone(),
            harm: harm.to_owned(),
            at: self.now(),
            spent_by: None,
        });
        self.store.set(&COMMANDS, &grants)?;
        Ok(format!(
            "The lead approved `{command}`. Run exactly the same command again, from the same folder."
        ))
    }

    pub(in crate::project) fn answer_path(
        &self,
        request: &Request,
        paths: &[String],
        approved: bool,
    ) -> Result<String> {
        let named = text::list(paths, 10);
        let Some(conversation) = request.conversation.as_deref().filter(|_| approved) else {
            return Ok(format!("The lead does not allow a change to {named}. Go on without it."));
        };
        self.grant_paths(conversation, paths)?;
        Ok(format!("The lead allows you to change {named} in this conversation."))
    }

    pub(super) fn grant_paths(&self, conversation: &str, paths: &[String]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let mut grants = self.store.get(&PATHS)?.unwrap_or_default();
        grants.push(PathGrant { worker: self.worker(conversation), paths: paths.into() });
        grants.drain(..grants.len().saturating_sub(MOST_PATH_GRANTS));
        self.store.set(&PATHS, &grants)
    }

    /// Uses up the approval of this command. False when there is none for this call.
    pub(super) fn spend_grant(
        &self,
        cause: &str,
        harm: &str,
        conversation: &str,
        call: &str,
    ) -> Result<bool> {
        let mut grants = self.command_grants()?;
        let caller = Some((conversation.to_owned(), call.to_owned()));
        if !call.is_empty()
            && grants.iter().any(|grant| grant.cause == cause && grant.spent_by == caller)
        {
            return Ok(true);
        }
        let mut unspent = grants.iter_mut().filter(|grant| grant.spent_by.is_none());
        match unspent.find(|grant| grant.cause == cause && grant.harm == harm) {
            Some(grant) => grant.spent_by = caller,
            None => return Ok(false),
        }
        self.store.set(&COMMANDS, &grants).map(|()| true)
    }

    fn command_grants(&self) -> Result<Vec<CommandGrant>> {
        let mut grants = self.store.get(&COMMANDS)?.unwrap_or_default();
        grants.retain(|grant| self.now().since(grant.at) < LASTS);
        Ok(grants)
    }
}
