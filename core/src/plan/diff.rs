//! What changed between two versions of a plan, by card and field and not by line.

use std::{collections::HashMap, fmt};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Card, Edit, PlanFile};
use crate::{
    base::text,
    json::{Step, show_path},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "PlanChangeKind")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

impl ChangeKind {
    pub fn verb(self) -> &'static str {
        ["added", "removed", "changed"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "PlanChange")]
pub struct Change {
    /// None for everything outside the tasks and the features.
    pub card: Option<Card>,
    pub title: String,
    pub kind: ChangeKind,
    pub fields: Vec<FieldChange>,
}

/// Of a list that grew or shrank, `before` and `after` hold the items that went and came, a line each.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FieldChange {
    pub field: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl FieldChange {
    pub fn new(field: String, before: &Value, after: &Value) -> Self {
        let only = |own: &Value, other: &Value| match (own, other) {
            (Value::Array(own), Value::Array(other)) if own.len() != other.len() => {
                let other: std::collections::HashSet<_> = other.iter().collect();
                plain(&own.iter().filter(|item| !other.contains(item)).cloned().collect())
            }
            _ => plain(own),
        };
        let filled = |text: String| Some(text).filter(|text| !text.is_empty());
        Self { field, before: filled(only(before, after)), after: filled(only(after, before)) }
    }
}

/// A value as people read it: no quotes, and a line for each item of a list.
fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join("\n"),
        Value::Object(entries) => {
            let entry = |(key, value)| format!("{key}: {}", plain(value).replace('\n', ", "));
            entries.iter().map(entry).collect::<Vec<_>>().join("; ")
        }
        _ => value.to_string(),
    }
}

impl PlanFile {
    /// Empty when the two differ only in layout.
    pub fn changes_to(&self, new: &Self) -> Vec<Change> {
        self.describe(&self.edits_to(new), new)
    }

    /// The same, from what [`PlanFile::edits_to`] gave.
    pub fn describe(&self, edits: &[Edit], new: &Self) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        let mut places = HashMap::new();
        let (old_starts, new_starts) = (self.card_starts(), new.card_starts());
        for edit in edits.iter().cloned() {
            let (within, path, before, after) = match edit {
                Edit::Set { within, path, value, expected } => (within, path, expected, value),
                Edit::Remove { within, path, expected } => (within, path, expected, Value::Null),
                _ => continue,
            };
            if self.holds_cards(&old_starts, &within, &path)
                || new.holds_cards(&new_starts, &within, &path)
            {
                continue;
            }
            let place = *places.entry(within.clone()).or_insert_with(|| {
                changes.push(new.change(within, ChangeKind::Changed));
                changes.len() - 1
            });
            let field = FieldChange::new(show_path(&path), &before.unwrap_or_default(), &after);
            changes[place].fields.push(field);
        }
        changes.extend(self.cards_not_in(new, ChangeKind::Removed));
        changes.extend(new.cards_not_in(self, ChangeKind::Added));
        changes
    }

    fn card_starts(&self) -> Vec<usize> {
        let mut starts: Vec<_> = self.cards().map(|(_, node)| node.span().start).collect();
        starts.sort_unstable();
        starts
    }

    /// Whether the value is a card or has one inside it. Those are told as cards that came or went.
    fn holds_cards(&self, starts: &[usize], within: &Option<Card>, path: &[Step]) -> bool {
        let from = within.as_ref().map_or(Some(self.document.root()), |card| self.entry(card));
        from.and_then(|from| from.find(path)).is_some_and(|node| {
            let next = starts.partition_point(|start| *start < node.span().start);
            starts.get(next).is_some_and(|start| node.span().contains(start))
        })
    }

    fn cards_not_in(&self, other: &Self, kind: ChangeKind) -> impl Iterator<Item = Change> {
        self.cards().filter(|(card, _)| other.entry(card).is_none()).map(move |(card, node)| {
            let fields = node.children().map(|field| {
                let (key, value) = (field.key().unwrap_or_default().into_owned(), field.value());
                match kind {
                    ChangeKind::Added => FieldChange::new(key, &Value::Null, &value),
                    _ => FieldChange::new(key, &value, &Value::Null),
                }
            });
            let fields = fields.filter(|field| field.before != field.after).collect();
            Change { fields, ..self.change(Some(card), kind) }
        })
    }

    fn change(&self, card: Option<Card>, kind: ChangeKind) -> Change {
        let title = card.as_ref().and_then(|card| self.plan.fields(card).title);
        Change {
            card,
            title: title.unwrap_or_else(|| self.plan.name.clone()),
            kind,
            fields: Vec::new(),
        }
    }
}

/// `added task 4`, `changed passes of task 2`.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields: Vec<_> =
            self.fields.iter().filter_map(|f| f.field.split('[').next()).collect();
        fields.dedup();
        fields.retain(|field| !field.is_empty());
        match (self.kind, &self.card) {
            (ChangeKind::Added, Some(card)) => write!(f, "added {card}"),
            (ChangeKind::Removed, Some(card)) => write!(f, "removed {card}"),
            (_, Some(card)) => write!(f, "changed {} of {card}", text::list(&fields, 3)),
            (_, None) if fields.is_empty() => write!(f, "changed the whole file"),
            (_, None) => write!(f, "changed {}", text::list(&fields, 3)),
        }
    }
}

/// One line for a history, with no full stop.
pub fn summarise(changes: &[Change]) -> String {
    let mut parts = Vec::new();
    for kind in [ChangeKind::Added, ChangeKind::Removed, ChangeKind::Changed] {
        for noun in [Some("feature"), Some("task"), None] {
            let alike = changes
                .iter()
                .filter(|c| c.kind == kind && c.card.as_ref().map(Card::noun) == noun);
            match (alike.clone().count(), noun) {
                (count @ 3.., Some(noun)) => {
                    parts.push(format!("{} {}", kind.verb(), text::count(count, noun)))
                }
                _ => parts.extend(alike.map(Change::to_string)),
            }
        }
    }
    let line =
        if parts.is_empty() { "changed only the layout".to_owned() } else { parts.join("; ") };
    text::line(&(line[..1].to_uppercase() + &line[1..]), 300)
}
