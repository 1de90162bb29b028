//! Applies a batch of edits: all of them, in order, or none.
//!
//! Edits to different cards share one pass over the text. The file is read again only before an edit
//! that has to see the result of an earlier one, so a batch over every task stays linear.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::{
    Card, Edit, Graph, Patch, PlanFile,
    dialect::spelled_like,
    expected::{check_fields, check_value},
    show_cycle, words,
    write::Writer,
};
use crate::{
    base::{Code, Error, Result, text},
    json::{Kind, Node, Step},
};

#[derive(Debug)]
pub struct Applied {
    pub file: PlanFile,
    /// The cards that `AddTask` and `AddFeature` made, in their order.
    pub added: Vec<Card>,
}

/// What has to hold once the whole batch is in.
#[derive(Default)]
struct Outcome {
    added: Vec<Card>,
    /// Cards that an edit began to refer to.
    named: Vec<Card>,
    /// With whether references to it may be dropped.
    deleted: HashMap<Card, bool>,
}

impl PlanFile {
    pub fn apply(&self, edits: &[Edit]) -> Result<Applied> {
        let mut outcome = Outcome::default();
        let mut file = self.apply_unchecked(edits, &mut outcome)?;
        let repairs = references_to_deleted(&file, &outcome.deleted)?;
        if !repairs.is_empty() {
            file = file.force(&repairs)?;
        }
        for card in outcome.named.iter().filter(|card| !outcome.deleted.contains_key(card)) {
            file.plan.require(card)?;
        }
        let marks_only =
            edits.iter().all(|e| matches!(e, Edit::Mark { .. } | Edit::SetPhase { .. }));
        if !marks_only && let Some(cycle) = Graph::of(&file.plan).new_cycle(&self.plan) {
            let message = format!("That would make a cycle: {}.", show_cycle(&cycle));
            return Err(Error::new(Code::Cycle, message)
                .hint("Each of these would wait for the next, so none could start."));
        }
        Ok(Applied { file, added: outcome.added })
    }

    /// Puts back what the plan once held, even if that leaves a cycle or a broken reference for lint.
    pub fn force(&self, edits: &[Edit]) -> Result<Self> {
        self.apply_unchecked(edits, &mut Outcome::default())
    }

    fn apply_unchecked(&self, mut edits: &[Edit], outcome: &mut Outcome) -> Result<Self> {
        let mut latest: Option<Self> = None;
        while !edits.is_empty() {
            let mut pass = Pass::over(latest.as_ref().unwrap_or(self));
            while let Some((edit, rest)) = edits.split_first()
                && pass.admits(edit)
                && pass.apply(edit, outcome)?
            {
                edits = rest;
            }
            latest = Some(pass.finish()?);
        }
        Ok(latest.unwrap_or_else(|| self.clone()))
    }
}

/// The edits that stop the remaining cards from naming deleted ones; an error unless forced.
fn references_to_deleted(file: &PlanFile, deleted: &HashMap<Card, bool>) -> Result<Vec<Edit>> {
    let gone = |card: &Card| deleted.contains_key(card) && file.entry(card).is_none();
    let (mut edits, mut unforced) = (Vec::new(), Vec::new());
    for (card, _) in file.cards().take_while(|_| !deleted.is_empty()) {
        let fields = file.plan.fields(&card);
        let ids = fields.depends_on.unwrap_or_default();
        let (mut lost, kept): (Vec<_>, Vec<_>) =
            ids.iter().map(|id| card.sibling(id)).partition(gone);
        let kept = (!lost.is_empty()).then(|| kept.iter().map(|on| on.id().to_owned()).collect());
        let feature = fields.feature.map(Card::Feature).filter(gone);
        let patch = Patch {
            depends_on: kept,
            feature: feature.as_ref().map(|_| "".into()),
            ..Patch::default()
        };
        lost.extend(feature);
        edits.extend((!lost.is_empty()).then(|| Edit::change(card.clone(), patch)));
        unforced
            .extend(lost.into_iter().filter(|on| !deleted[on]).map(|on| (on, card.to_string())));
    }
    let Some((first, _)) = unforced.first() else { return Ok(edits) };
    let users: Vec<_> =
        unforced.iter().filter(|(on, _)| on == first).map(|(_, user)| user).collect();
    Err(still_needed(first, &users))
}

fn still_needed(card: &Card, users: &[impl AsRef<str>]) -> Error {
    Error::refused(format!("{} is still needed by {}.", card.capitalised(), text::list(users, 10)))
}

/// What an edit changes.
enum Reach {
    /// A card, or only the value under one of its keys.
    Card(Card, Option<Step>),
    /// The end of the list of tasks, or of features.
    List(bool),
    Phase,
    Anything,
}

struct Pass<'a> {
    writer: Writer<'a>,
    /// The cards changed so far, each with the keys changed; no keys is all of it.
    changed: HashMap<Card, HashSet<Step>>,
    appending: Option<bool>,
    /// The list that this pass inserts into, and the indexes so far, each above the one before.
    inserting: Option<(Vec<Step>, Vec<usize>)>,
    is_new: bool,
    is_over: bool,
    /// A whole other text, which takes the draft's place.
    replacement: Option<PlanFile>,
}

impl<'a> Pass<'a> {
    fn over(file: &'a PlanFile) -> Self {
        let (writer, changed) = (Writer::new(file), HashMap::new());
        Self {
            writer,
            changed,
            appending: None,
            inserting: None,
            is_new: true,
            is_over: false,
            replacement: None,
        }
    }

    fn finish(self) -> Result<PlanFile> {
        self.replacement.map_or_else(|| self.writer.draft.finish().map(PlanFile::of), Ok)
    }

    fn reach(edit: &Edit) -> Reach {
        match edit {
            Edit::AddTask { .. } => Reach::List(true),
            Edit::AddFeature { .. } => Reach::List(false),
            Edit::SetPhase { .. } => Reach::Phase,
            Edit::Mark { id, .. } => Reach::Card(Card::Task(id.clone()), None),
            Edit::Change { card, .. }
            | Edit::Delete { card, .. }
            | Edit::Link { card, .. }
            | Edit::Unlink { card, .. } => Reach::Card(card.clone(), None),
            Edit::Set { within: Some(card), path, .. }
            | Edit::Insert { within: Some(card), path, .. }
            | Edit::Remove { within: Some(card), path, .. }
            | Edit::Move { within: Some(card), path, .. } => {
                Reach::Card(card.clone(), path.first().cloned())
            }
            _ => Reach::Anything,
        }
    }

    /// Whether `edit` can go into this pass; if so, notes what it changes.
    fn admits(&mut self, edit: &Edit) -> bool {
        let is_first = std::mem::take(&mut self.is_new);
        let file = self.writer.file;
        if let Edit::Insert { within: None, path, index, .. } = edit
            && file.document.get(path).is_some_and(|list| list.kind() == Kind::Array)
            && is_first
        {
            self.inserting = Some((path.clone(), vec![index.unwrap_or(usize::MAX)]));
            return true;
        }
        if let Some((list, indexes)) = &mut self.inserting {
            let Edit::Insert { within: None, path, index, .. } = edit else { return false };
            let rises = path == list && (index.is_none() || index.as_ref() > indexes.last());
            indexes.push(index.unwrap_or(usize::MAX));
            return rises;
        }
        let fits = !self.is_over
            && match Self::reach(edit) {
                Reach::List(tasks) => {
                    self.changed.is_empty() && *self.appending.get_or_insert(tasks) == tasks
                }
                Reach::Phase => {
                    self.is_over = true;
                    true
                }
                Reach::Anything => {
                    self.is_over = true;
                    false
                }
                // Tasks can stand inside a feature, so a change to one may undo a change to the other.
                Reach::Card(Card::Feature(_), _) if file.tasks.container.is_none() => {
                    self.is_over = true;
                    false
                }
                Reach::Card(card, key) => {
                    file.entry(&card).is_some() && {
                        let card = file.plan.require(&card).unwrap_or(card);
                        match (self.changed.get_mut(&card), key) {
                            (Some(keys), key) => {
                                !keys.is_empty() && key.is_some_and(|key| keys.insert(key))
                            }
                            (None, key) => {
                                self.changed.insert(card, key.into_iter().collect()).is_none()
                            }
                        }
                    }
                }
            };
        fits || is_first
    }

    /// `false` when it only made room for the edit, which is then tried again in the next pass.
    fn apply(&mut self, edit: &Edit, outcome: &mut Outcome) -> Result<bool> {
        let (file, writer) = (self.writer.file, &mut self.writer);
        match edit {
            Edit::AddTask { id, fields } => {
                return self.add(&Card::Task(id.clone().unwrap_or_default()), fields, outcome);
            }
            Edit::AddFeature { id, fields } => {
                return self.add(&Card::Feature(id.clone().unwrap_or_default()), fields, outcome);
            }
            Edit::Change { card, fields, expected } => writer.edit(card, |writer, entry| {
                let now = file.plan.fields(&entry.card);
                check_fields(&entry.card, &now, fields, expected)?;
                outcome.note_references(&entry.card, &now, fields)?;
                writer.patch(entry, fields)
            })?,
            Edit::Link { card, on } => self.link(card, on, true, outcome)?,
            Edit::Unlink { card, on } => self.link(card, on, false, outcome)?,
            Edit::Delete { card, force } => self.delete(card, *force, outcome)?,
            Edit::Mark { id, mark } => writer.edit(&Card::Task(id.clone()), |writer, task| {
                writer.mark(task, mark);
                Ok(())
            })?,
            Edit::SetPhase { word } => {
                let old = file.shape().phase().and_then(|node| Some((node, node.as_str()?)));
                if let Some((node, old)) = old.filter(|(_, old)| !words::same(old, word)) {
                    writer.draft.set(node, &spelled_like(word, &[old.into_owned()]).into());
                }
            }
            Edit::ReplaceText { text, expected } => {
                self.replacement = Some(replace_text(file, text, expected.as_deref())?);
            }
            Edit::Set { within, path, value, expected } => {
                let from = file.start(within.as_ref())?;
                if !from.find(path).is_some_and(|now| now.equals(value)) {
                    check_value(within, path, from.find(path), expected, value)?;
                    writer.draft.set_at(from, path, value)?;
                }
            }
            Edit::Insert { within, path, index, value } => {
                // The draft counts in the list as it was before this pass.
                let earlier = self.inserting.as_ref().map_or(0, |(_, indexes)| indexes.len() - 1);
                let index = index.map(|index| index - earlier);
                writer.draft.insert_at(file.start(within.as_ref())?, path, index, value)?;
            }
            Edit::Remove { within, path, expected } => {
                let from = file.start(within.as_ref())?;
                if let Some(now) = from.find(path) {
                    check_value(within, path, Some(now), expected, &Value::Null)?;
                    match within {
                        Some(_) if path.is_empty() => writer.draft.remove(now),
                        _ => writer.draft.remove_at(from, path)?,
                    }
                }
            }
            Edit::Move { within, path, from, to, expected } => {
                let start = file.start(within.as_ref())?;
                let item = start.find(path).and_then(|list| list.item(*from));
                if item.is_some_and(|item| file.tasks.nodes.contains(&item.id())) {
                    let message = "Tasks keep their order, as other tools count on it.";
                    let hint = "Change the task's priority or its dependencies.";
                    return Err(Error::refused(message).hint(hint));
                }
                let moved = expected.as_ref().unwrap_or(&Value::Null);
                check_value(within, path, item, expected, moved)?;
                writer.draft.move_at(start, path, *from, *to)?;
            }
        }
        Ok(true)
    }

    /// Makes `card` wait for `on`, or no longer.
    fn link(&mut self, card: &Card, on: &str, waits: bool, outcome: &mut Outcome) -> Result<()> {
        let plan = &self.writer.file.plan;
        self.writer.edit(card, |writer, entry| {
            let now = plan.fields(&entry.card);
            let mut ids = now.depends_on.clone().unwrap_or_default();
            let on: String = plan.require(&card.sibling(on)).map_or(on.into(), |on| on.id().into());
            match waits {
                true => ids.push(on),
                false => ids.retain(|id| *id != on),
            }
            let fields = Patch { depends_on: Some(ids), ..Patch::default() };
            outcome.note_references(&entry.card, &now, &fields)?;
            writer.patch(entry, &fields)
        })
    }

    /// The tasks that stand inside a feature go with it, and only by `force`.
    fn delete(&mut self, card: &Card, force: bool, outcome: &mut Outcome) -> Result<()> {
        let file = self.writer.file;
        self.writer.edit(card, |writer, entry| {
            let span = entry.node.map(Node::span).unwrap_or_default();
            let inside = file.cards().take_while(|_| !entry.dialect.of_tasks);
            let inside = inside.filter(|(_, node)| span.contains(&(node.span().start - 1)));
            let inside: Vec<_> = inside.map(|(task, _)| task).collect();
            if !force && !inside.is_empty() {
                let names: Vec<_> = inside.iter().map(Card::to_string).collect();
                return Err(still_needed(&entry.card, &names));
            }
            let cards = inside.into_iter().chain([entry.card.clone()]);
            outcome.deleted.extend(cards.map(|card| (card, force)));
            writer.delete(entry);
            Ok(())
        })
    }

    fn add(&mut self, card: &Card, fields: &Patch, outcome: &mut Outcome) -> Result<bool> {
        if let Some(list) = self.writer.home(card, fields) {
            outcome.note_references(card, &Patch::default(), fields)?;
            outcome.added.push(self.writer.add(list, card, fields)?);
            return Ok(true);
        }
        let (file, noun) = (self.writer.file, card.noun());
        let body = file.shape().body;
        let keys = if matches!(card, Card::Task(_)) { &["tasks"] } else { words::FEATURE_LISTS };
        let is_free =
            |key: &&&str| words::find(body, &[**key]).is_none_or(|old| old.kind() == Kind::Null);
        let Some(key) = keys.iter().find(is_free).filter(|_| body.kind() == Kind::Object) else {
            let name = file.document.name();
            return Err(Error::invalid(format!("{name} has no place for a {noun}.")).hint(
                format!("It must be an object in which `{noun}s` is a list, or is not used."),
            ));
        };
        match words::find(body, &[*key]) {
            Some(null) => self.writer.draft.set(null, &json!([])),
            None => self.writer.draft.put(body, key, &json!([])),
        }
        Ok(false)
    }
}

impl Outcome {
    /// A reference that was broken before the edit does not stand in its way.
    fn note_references(&mut self, card: &Card, old: &Patch, new: &Patch) -> Result<()> {
        if matches!(card, Card::Feature(_)) && (new.check.is_some() || new.feature.is_some()) {
            return Err(Error::invalid("Only a task has a check, or belongs to a feature."));
        }
        let known: HashSet<_> = old.depends_on.iter().flatten().collect();
        let ids = new.depends_on.iter().flatten().filter(|id| !known.contains(id));
        self.named.extend(ids.map(|id| card.sibling(id)));
        let feature =
            new.feature.clone().filter(|id| !id.as_str().is_empty() && new.feature != old.feature);
        self.named.extend(feature.map(Card::Feature));
        Ok(())
    }
}

impl PlanFile {
    /// Where a path starts: at the card `within`, or else at the root.
    pub fn start(&self, within: Option<&Card>) -> Result<Node<'_>> {
        let card = within.map(|card| self.plan.require(card)).transpose()?;
        Ok(card.and_then(|card| self.entry(&card)).unwrap_or(self.document.root()))
    }
}

fn replace_text(file: &PlanFile, text: &str, expected: Option<&str>) -> Result<PlanFile> {
    let read = |text: &str| file.document.with_text(text.to_owned()).map(PlanFile::of);
    let new = read(text)?;
    match expected.filter(|expected| *expected != file.document.text()) {
        Some(base) => file.force(&read(base)?.edits_to(&new)),
        None => Ok(new),
    }
}
