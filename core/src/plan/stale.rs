//! Noticing that a writer with an old copy of the plan has undone an edit.
//!
//! An edit leaves a trace: its place, and the value that it replaced. If a later version has that value
//! in that place again, then the edit that would mend it has the same trace.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Edit, PlanFile, words::Field};
use crate::json::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trace(u64);

impl Edit {
    /// For the edits that [`PlanFile::edits_to`] gives. The loop's own marks leave none: they go back
    /// and forth in the ordinary course of work.
    pub fn trace(&self) -> Option<Trace> {
        let is_mark = |path: &[Step]| match path.last() {
            Some(Step::Key(key)) => Field::of(key).is_some_and(|(field, _)| {
                matches!(field, Field::Done | Field::Status | Field::Blocked | Field::BlockerReason)
            }),
            _ => false,
        };
        let place = match self {
            Self::Set { path, .. } | Self::Remove { path, .. } if is_mark(path) => return None,
            Self::Remove { within: Some(card), path, .. } if path.is_empty() => json!([card]),
            Self::Set { within, path, expected, .. } | Self::Remove { within, path, expected } => {
                json!([within, path, expected])
            }
            Self::Insert { within, path, value, .. } => json!([within, path, [identity(value)]]),
            _ => return None,
        };
        let digest = blake3::hash(place.to_string().as_bytes());
        digest.as_bytes().first_chunk().map(|bytes| Trace(u64::from_le_bytes(*bytes)))
    }
}

fn identity(entry: &Value) -> &Value {
    entry.get("id").unwrap_or(entry)
}

impl PlanFile {
    /// The edits that do again whatever, among `traces`, the step from `previous` to this undid.
    pub fn undone_since(&self, previous: &Self, traces: &HashSet<Trace>) -> Vec<Edit> {
        let mut edits = if traces.is_empty() { Vec::new() } else { self.edits_to(previous) };
        edits.retain(|edit| edit.trace().is_some_and(|trace| traces.contains(&trace)));
        edits
    }

    /// Whether one of those edits is still to be made: its place holds what it expects.
    pub fn awaits(&self, edit: &Edit) -> bool {
        let find = |within: &Option<_>, path| {
            let from = within.as_ref().map_or(Some(self.document.root()), |card| self.entry(card));
            from.map(|from| from.find(path))
        };
        match edit {
            Edit::Set { within, path, expected: Some(expected), .. }
            | Edit::Remove { within, path, expected: Some(expected) } => find(within, path)
                .is_some_and(|now| now.map_or(expected.is_null(), |now| now.equals(expected))),
            Edit::Insert { within, path, value, .. } => {
                find(within, path).flatten().is_some_and(|list| {
                    !list
                        .children()
                        .any(|item| item.get("id").unwrap_or(item).equals(identity(value)))
                })
            }
            _ => false,
        }
    }
}
