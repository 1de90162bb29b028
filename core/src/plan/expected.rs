//! An edit says what it expects to find, so that somebody else's change to that value is a conflict.

use serde_json::Value;

use super::{Card, Patch};
use crate::{
    base::{Code, Error, Result, text},
    json::{Node, Step, show_path},
};

pub(super) fn check_fields(card: &Card, now: &Patch, new: &Patch, expected: &Patch) -> Result<()> {
    let (now, new) = (now.given(), new.given());
    for (field, expected) in expected.given() {
        let wanted = new.get(&field).unwrap_or(&expected);
        if let Some(now) = now.get(&field).filter(|now| **now != expected && *now != wanted) {
            return Err(conflict(&format!("{field} of {card}"), now, wanted));
        }
    }
    Ok(())
}

pub(super) fn check_value(
    within: &Option<Card>,
    path: &[Step],
    now: Option<Node>,
    expected: &Option<Value>,
    wanted: &Value,
) -> Result<()> {
    if expected.as_ref().is_none_or(|value| now.map_or(value.is_null(), |now| now.equals(value))) {
        return Ok(());
    }
    let place = match within {
        Some(card) if path.is_empty() => card.to_string(),
        Some(card) => format!("{} of {card}", show_path(path)),
        None if path.is_empty() => "the plan".to_owned(),
        None => show_path(path),
    };
    Err(conflict(&place, &now.map_or(Value::Null, Node::value), wanted))
}

fn conflict(place: &str, theirs: &Value, yours: &Value) -> Error {
    let show = |value: &Value| match value {
        Value::Null => "nothing".to_owned(),
        _ => text::head(&value.to_string(), 300).into_owned(),
    };
    let (theirs, yours) = (show(theirs), show(yours));
    Error::new(
        Code::Conflict,
        format!("Somebody else changed {place} to {theirs}; yours is {yours}."),
    )
    .hint("Make the edit again to replace theirs.")
}
