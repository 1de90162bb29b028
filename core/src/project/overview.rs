//! A project at a glance: where it stands, and what happened since the lead last looked.

use serde::Serialize;
use ts_rs::TS;

use super::{Project, Status, Workspace};
use crate::{
    Result, Time,
    store::{Event, Key},
};

/// The newest event that the lead has seen.
const SEEN: Key<i64> = Key::new("seen");
const MOST_EVENTS: u32 = 40;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Recent {
    /// Newest first.
    pub events: Vec<Event>,
    /// How many of them the lead has not seen.
    pub unseen: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Presence {
    pub working: bool,
    pub last_hook: Option<Time>,
}

impl Workspace {
    /// With a store, a damaged plan shows as its last good version. Without one this still works.
    pub fn best_status(&self) -> Result<Status> {
        let situation = match Project::open(self.clone()) {
            Ok(project) if !project.summary()?.retired => project.situation()?,
            _ => return self.status(),
        };
        // The window shows these as a request and as a banner, where they can be answered.
        let reversion = situation.reversion().map(|reversion| reversion.error.to_string());
        let shown = [situation.goalpost_warning(), reversion];
        let mut status = self.status_of(&situation)?;
        status.warnings.retain(|warning| !shown.iter().flatten().any(|shown| shown == warning));
        Ok(status)
    }
}

impl Project {
    pub fn recent(&self) -> Result<Recent> {
        let seen = self.store.get(&SEEN)?.unwrap_or_default();
        let events = self.store.events_after(0, MOST_EVENTS)?;
        Ok(Recent { unseen: events.partition_point(|event| event.id > seen), events })
    }

    pub fn mark_seen(&self) -> Result<()> {
        self.store.set(&SEEN, &self.store.event_cursor()?)
    }

    pub fn presence(&self) -> Result<Presence> {
        Ok(Presence { working: self.has_working_agent()?, last_hook: self.last_hook()? })
    }
}
