//! Saving as the lead types. An editor holds one place of the plan. Where somebody else has changed
//! that place it is handed their value, so that it can merge the two or show both.

use std::{collections::HashMap, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value, json};
use ts_rs::TS;

use crate::{
    Code, Error, Result,
    base::files,
    json::{self, Node, Step},
    plan::{Card, Edit, Plan, PlanFile},
    project::{Project, Workspace},
};

/// Saves of one place within this time are one event.
const SPELL: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "at", rename_all = "snake_case")]
pub enum PlanPlace {
    /// A field of a `Patch`, whatever the file calls it.
    Field { card: Card, field: String },
    /// From the card named by `within`, or else from the file's root.
    Path {
        #[ts(optional)]
        within: Option<Card>,
        path: Vec<Step>,
    },
    /// The whole file.
    Text,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PlaceWritten {
    /// False when the place no longer held `base`, and was left alone.
    pub saved: bool,
    /// The `base` of the next write.
    pub held: Value,
    pub undo: Vec<Edit>,
}

impl PlaceWritten {
    fn without_undo(saved: bool, held: Value) -> Self {
        Self { saved, held, undo: Vec::new() }
    }
}

impl Workspace {
    /// Puts `value` in a place that held `base`. With the two equal, it only looks whether it still does.
    ///
    /// The whole text is merged with the changes of others. `insist` lets it win where they clash.
    pub fn write_place(
        &self,
        place: &PlanPlace,
        value: Value,
        base: Value,
        insist: bool,
    ) -> Result<PlaceWritten> {
        match place {
            PlanPlace::Text => {
                let (text, base): (String, String) = serde_json::from_value(json!([value, base]))?;
                self.write_text(text, base, insist)
            }
            PlanPlace::Field { card, field } => {
                self.write_value(
                    (value, base),
                    |plan, _| {
                        Ok(serde_json::to_value(plan.fields(&plan.require(card)?))?[field].take())
                    },
                    |value, expected| {
                        let patch = |value: Value| serde_json::from_value(json!({ field: value }));
                        let expected = expected.map(patch).transpose()?.unwrap_or_default();
                        Ok(Edit::Change { card: card.clone(), fields: patch(value)?, expected })
                    },
                )
            }
            PlanPlace::Path { within, path } => self.write_value(
                (value, base),
                |_, file| {
                    Ok(file.start(within.as_ref())?.find(path).map(Node::value).unwrap_or_default())
                },
                |value, expected| {
                    Ok(Edit::Set { within: within.clone(), path: path.clone(), value, expected })
                },
            ),
        }
    }

    fn write_value(
        &self,
        (mut value, mut base): (Value, Value),
        read: impl Fn(&Plan, &PlanFile) -> Result<Value>,
        edit: impl Fn(Value, Option<Value>) -> Result<Edit>,
    ) -> Result<PlaceWritten> {
        let situation = self.last_good_situation()?;
        let file = self.file_of(&situation)?;
        let mut held = read(situation.plan(), &file)?;
        restore_numbers([&mut value, &mut base], &mut held);
        if held == value || held != base {
            return Ok(PlaceWritten::without_undo(held == value, held));
        }
        // The file may keep less than was typed, such as no blank criterion. Reading it back after
        // the write could take another writer's value for this one.
        let trial = [edit(value.clone(), None)?];
        let mut kept = file.apply(&trial)?.file;
        let pin = Vec::from_iter(pin(&trial[0], file.plan(), kept.plan()));
        if !pin.is_empty() {
            kept = file.apply(&[&pin[..], &trial].concat())?.file;
        }
        let kept = read(kept.plan(), &kept)?;
        match self.edit_plan(&[pin, vec![edit(value, Some(held))?]].concat()) {
            Err(error) if error.code == Code::Conflict => {
                let situation = self.last_good_situation()?;
                match read(situation.plan(), &*self.file_of(&situation)?)? {
                    theirs if theirs == base => Err(error),
                    theirs => Ok(PlaceWritten::without_undo(false, theirs)),
                }
            }
            edited => Ok(PlaceWritten { saved: true, held: kept, undo: edited?.undo }),
        }
    }

    fn write_text(&self, text: String, base: String, insist: bool) -> Result<PlaceWritten> {
        let now = self.plan_text()?;
        if text == base {
            return Ok(PlaceWritten::without_undo(now == base, now.into()));
        }
        let name = self.plan_files()?.current;
        let parse = |text: &str| PlanFile::parse(&name, text);
        let own = parse(&text).map_err(|slip| Error::invalid(slip.message))?;
        let edit = match (parse(&base), parse(&now)) {
            (Ok(before), Ok(theirs)) if insist && now != base => {
                let edits: Vec<_> = before.edits_to(&own).into_iter().map(insistent).collect();
                let text = theirs.force(&edits)?.document().text().to_owned();
                Edit::ReplaceText { text, expected: Some(now) }
            }
            (Err(_), _) if now != base && !insist => {
                let message = format!("Somebody else wrote {name} while you were mending it.");
                return Err(Error::new(Code::Conflict, message));
            }
            // Before `init` there is no last good version for an edit to start from.
            (_, Err(_)) if self.read_state().is_none() => {
                files::replace(&self.root.join(&name), &own.bytes())?;
                return Ok(PlaceWritten::without_undo(true, text.into()));
            }
            (Err(_), _) => Edit::ReplaceText { text: text.clone(), expected: None },
            _ => Edit::ReplaceText { text: text.clone(), expected: Some(base) },
        };
        Ok(PlaceWritten { saved: true, held: text.into(), undo: self.edit_plan(&[edit])?.undo })
    }
}

/// A card with no id is named after its title. Before it is reworded that name is written down, so
/// that it stays the same card for its editor and for its proof.
fn pin(edit: &Edit, before: &Plan, after: &Plan) -> Option<Edit> {
    let Edit::Change { card, .. } = edit else { return None };
    let renamed = match card {
        Card::Task(id) => before.position(id) != after.position(id),
        Card::Feature(id) => before.feature_position(id) != after.feature_position(id),
    };
    let (within, path) = (Some(card.clone()), json::path(&["id"]));
    renamed.then(|| Edit::Set { within, path, value: card.id().into(), expected: None })
}

impl Project {
    pub(super) fn has_just_told(&self, summary: &str) -> Result<bool> {
        let newest = self.store.events_after(0, 1)?.pop();
        Ok(newest
            .is_some_and(|event| event.summary == summary && self.now().since(event.at) < SPELL))
    }
}

fn insistent(mut edit: Edit) -> Edit {
    if let Edit::Set { expected, .. } | Edit::Remove { expected, .. } = &mut edit {
        *expected = None;
    }
    edit
}

/// JavaScript has only floats, so it hands back `1.0` as `1` and rounds a long id. Each number in
/// `values` becomes the one in `held` that it stands for.
fn restore_numbers(values: [&mut Value; 2], held: &mut Value) {
    fn each(value: &mut Value, visit: &mut impl FnMut(&mut Number)) {
        match value {
            Value::Number(number) => visit(number),
            Value::Array(items) => items.iter_mut().for_each(|item| each(item, visit)),
            Value::Object(fields) => fields.values_mut().for_each(|field| each(field, visit)),
            _ => {}
        }
    }
    let float = |number: &Number| number.as_f64().map(|float| (float + 0.0).to_bits());
    let mut exact: HashMap<_, Vec<Number>> = HashMap::new();
    each(held, &mut |number| exact.entry(float(number)).or_default().push(number.clone()));
    for value in values {
        // Two numbers can round to one float, and are then told apart by their order.
        let mut left: HashMap<_, _> =
            exact.iter().map(|(float, all)| (*float, all.iter())).collect();
        each(value, &mut |number| {
            if let Some(own) = left.get_mut(&float(number)).and_then(Iterator::next) {
                *number = own.clone();
            }
        });
    }
}
