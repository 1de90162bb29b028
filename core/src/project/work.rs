//! `start`, `block` and `note`.

use serde::Serialize;

use super::{Brief, Deed, Workspace};
use crate::{
    Error, Result,
    base::{Progress, secrets, text},
    proof::{Obstacle, Purpose, Run, Standing, Standings},
};

const LONGEST_TEXT: usize = 64 << 10;

#[derive(Debug, Serialize)]
pub struct Started {
    pub task: Brief,
    /// The task's own check, run before the work.
    pub baseline: Option<Run>,
    /// The store was out of reach, so the receipt waits in the outbox.
    pub queued: bool,
}

#[derive(Debug, Serialize)]
pub struct Recorded {
    /// The store was out of reach, so the receipt waits in the outbox.
    pub queued: bool,
}

impl Workspace {
    pub fn start(&self, id: &str, progress: &Progress) -> Result<Started> {
        let before = self.initialized_situation()?;
        let standings = before.standings_for(id, None);
        let standing = standings.require(id)?;
        require_clear(&standings, standing, |obstacle| *obstacle != Obstacle::AwaitsSignoff)?;
        let task = standing.task.id.clone();
        let baseline = standing
            .task
            .check
            .as_ref()
            .map(|check| self.run(before.config(), check, Purpose::Baseline, progress))
            .transpose()?;
        let tree = match &baseline {
            Some(run) => run.tree_after,
            None => self.fingerprint(before.config())?.digest(),
        };
        let done = self.enact(Some(tree), |_| {
            Ok(Deed::Started { task: task.clone(), baseline: baseline.clone() })
        })?;
        let standings = done.situation.standings_for(id, Some(tree));
        let task = self.brief(&done.situation, &standings, standings.require(&task)?);
        Ok(Started { task, baseline, queued: done.queued })
    }

    /// Hands a task to the lead.
    pub fn block(&self, id: &str, reason: &str) -> Result<Recorded> {
        let reason = text::head(&words(reason, "reason")?, 2000).into_owned();
        let done = self.enact(None, |situation| {
            let standings = situation.standings_for(id, None);
            let standing = standings.require(id)?;
            if standing.done {
                return Err(Error::refused(format!("Task {id} is done, so it cannot be blocked.")));
            }
            require_clear(&standings, standing, |obstacle| {
                matches!(obstacle, Obstacle::Blocked(_) | Obstacle::Skipped)
            })?;
            Ok(Deed::Blocked { task: standing.task.id.clone(), reason })
        })?;
        Ok(Recorded { queued: done.queued })
    }

    /// Appends to `progress.txt`. With `no_check`, the text says why no check applies to this turn.
    pub fn note(&self, text: &str, no_check: bool) -> Result<Recorded> {
        let text = words(text, "note")?;
        Ok(Recorded { queued: self.enact(None, |_| Ok(Deed::Noted { text, no_check }))?.queued })
    }

    pub(super) fn initialized_situation(&self) -> Result<super::Situation> {
        Some(self.situation()?)
            .filter(|situation| situation.initialized)
            .ok_or_else(|| self.not_initialized())
    }
}

/// Refuses a task whose obstacle `matters`.
pub(super) fn require_clear(
    standings: &Standings<'_>,
    standing: &Standing<'_>,
    matters: impl Fn(&Obstacle) -> bool,
) -> Result<()> {
    let Some(obstacle) = standings.obstacle(standing).filter(matters) else { return Ok(()) };
    let message = format!("Task {} {obstacle}", standing.task.id);
    Err(match obstacle {
        Obstacle::Missing(_) => {
            Error::invalid(message).hint("`ballast lint` lists what to mend in the plan.")
        }
        _ => Error::refused(message).hint("`ballast next` gives a task that can be worked on."),
    })
}

pub(super) fn words(text: &str, noun: &str) -> Result<String> {
    match text.trim() {
        "" => Err(Error::invalid(format!("The {noun} is empty."))),
        text if text.len() > LONGEST_TEXT => {
            Err(Error::invalid(format!("The {noun} is longer than {} KB.", LONGEST_TEXT >> 10)))
        }
        text => Ok(secrets::mask(text).into_owned()),
    }
}
