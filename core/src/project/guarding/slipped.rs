//! Changes to protected and high-risk paths that no rule saw coming, as the next snapshot shows them.

use serde::Deserialize;

use super::Surroundings;
use crate::{
    Result,
    base::{Progress, files, text},
    guard::{Facts, Gated, is_wiring},
    project::{CONFIG, Config, Project, Subject, backups::RestoreRequest},
    snapshot::{Objects, git},
    store::{Key, NewRequest, Request, RequestId, RequestKind, SnapshotId},
};

/// The request whose revert is under way, and which its own success must not close unanswered.
const REVERTING: Key<RequestId> = Key::new("reverting");

/// A larger file is not compared with its backup, so its request waits for an answer.
const LARGEST_COMPARED: u64 = 8 << 20;
/// Asking git about a path reads its index.
const MOST_ASKED_OF_GIT: usize = 200;

/// The paths and the backup from before, if `request` is about a change that slipped through.
fn slip(request: &Request) -> Option<(Vec<String>, SnapshotId)> {
    match Subject::deserialize(&request.detail).ok()? {
        Subject::Slipped { paths, before, .. } => Some((paths, before)),
        _ => None,
    }
}

impl Project {
    /// Raises the gated paths among those that `conversation` changed since the snapshot `before`.
    /// The text is for the agent.
    pub fn guard_changes(
        &self,
        config: &Config,
        conversation: &str,
        before: SnapshotId,
        changed: &[&str],
    ) -> Result<Option<String>> {
        let gates = [Gated::Protected, Gated::HighRisk];
        // A change to the config is held back as a goalpost, and the host itself writes its local settings.
        let gated = |path: &&str| {
            ![CONFIG, ".claude/settings.local.json"].contains(path)
                && gates.iter().any(|gated| config.guard.gates(*gated, path))
        };
        let mut paths: Vec<&str> = changed.iter().copied().filter(gated).collect();
        if paths.is_empty() {
            return Ok(None);
        }
        let open = self.store.open_requests()?;
        self.store.write(|| self.close_undone_slips(&open))?;
        // An open request keeps its earlier backup, so that a revert takes back both changes.
        let raised: std::collections::HashSet<_> =
            open.iter().filter_map(slip).flat_map(|(paths, _)| paths).collect();
        let facts = Surroundings::of_conversation(self, config, conversation);
        let uncleared = |path: &str| {
            gates
                .iter()
                .any(|gated| config.guard.gates(*gated, path) && !facts.is_cleared(*gated, path))
        };
        paths.retain(|path| !raised.contains(*path) && uncleared(path));
        let by_git = |path: &str| git::wrote(self.root(), path);
        if paths.len() <= MOST_ASKED_OF_GIT {
            paths.retain(|path| !by_git(path));
        } else if paths.iter().take(MOST_ASKED_OF_GIT).all(|path| by_git(path)) {
            paths.clear();
        }

        let (wiring, others): (Vec<&str>, _) = paths.into_iter().partition(|path| is_wiring(path));
        let mut told = Vec::new();
        for (kind, paths) in [(RequestKind::Goalpost, wiring), (RequestKind::Path, others)] {
            if !paths.is_empty() {
                told.push(self.raise_slip(config, conversation, kind, before, &paths)?);
            }
        }
        Ok(Some(told.join(" ")).filter(|told| !told.is_empty()))
    }

    /// Asks the lead to keep or revert `paths`, and gives what the agent is to be told.
    fn raise_slip(
        &self,
        config: &Config,
        conversation: &str,
        kind: RequestKind,
        before: SnapshotId,
        paths: &[&str],
    ) -> Result<String> {
        let lacking = match paths.iter().any(|path| config.guard.gates(Gated::Protected, path)) {
            true => "without the lead's approval",
            false => "without an impact note",
        };
        let what = format!("changed {} {lacking}", text::list(paths, 8));
        let subject = Subject::Slipped {
            paths: paths.iter().map(|path| (*path).to_owned()).collect(),
            before,
            after: self.store.latest_snapshot()?.map_or(before, |latest| latest.id),
        };
        let reason =
            format!("The agent {what}. Approving keeps the change, and rejecting reverts it.");
        let id = self.ask(&NewRequest {
            kind,
            cause: format!("since {before}: {}", paths[0]),
            task: self.summary()?.current.map(|task| task.id.to_string()),
            conversation: Some(conversation.to_owned()),
            reason,
            detail: serde_json::to_value(subject)?,
        })?;
        Ok(format!(
            "Your last step {what}. Request {id} asks the lead to keep or revert that. \
             Do not change it further, and tell the user why it changed."
        ))
    }

    /// Closes the requests whose files are as they were again.
    pub(super) fn close_undone_slips(&self, open: &[Request]) -> Result<()> {
        let objects = self.objects();
        for request in open {
            if let Some((paths, before)) = slip(request)
                && self.store.get(&REVERTING)? != Some(request.id)
                && self.is_as_before(&objects, &paths, before)?
            {
                self.withdraw(request)?;
            }
        }
        Ok(())
    }

    fn is_as_before(
        &self,
        objects: &Objects,
        paths: &[String],
        before: SnapshotId,
    ) -> Result<bool> {
        let Some(before) = self.store.snapshot(before)? else { return Ok(false) };
        Ok(paths.iter().all(|path| {
            let then = objects.read(before.tree, path, LARGEST_COMPARED).ok();
            then.is_some() && then == files::read(&self.root().join(path), LARGEST_COMPARED).ok()
        }))
    }

    /// The backups that open requests would revert to.
    pub(in crate::project) fn backups_to_revert_to(&self) -> Result<Vec<SnapshotId>> {
        Ok(self.store.open_requests()?.iter().filter_map(slip).map(|(_, before)| before).collect())
    }

    /// The long part of a rejection, which comes before its transaction.
    pub(in crate::project) fn revert_slip(&self, request: &Request) -> Result<()> {
        let Some((paths, before)) = slip(request) else {
            return Ok(());
        };
        self.store.set(&REVERTING, &request.id)?;
        let request = RestoreRequest::Backup { id: Some(before.to_string()), paths, delete: false };
        self.restore_files(&request, "The lead", &Progress::default()).map(drop)
    }
}

pub(in crate::project) fn slip_answer(paths: &[String], approved: bool) -> String {
    match approved {
        true => format!("The lead keeps your change to {}.", text::list(paths, 10)),
        false => format!(
            "The lead reverted your change to {}. Leave it as it is now.",
            text::list(paths, 10)
        ),
    }
}
