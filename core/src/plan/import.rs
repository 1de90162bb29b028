//! Many new tasks and features at once, from JSON in any spelling that a plan may have.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::{
    Card, Edit, Patch, PlanFile,
    read::own_id,
    words::{Field, Fields},
};
use crate::{
    base::{Error, Result},
    json::{Document, Kind, Node, Syntax},
};

/// The edits that add what `bytes` holds: one entry, a list of them, or an object with `features` and
/// `tasks`. `list` says which of those two a bare entry or list is.
pub fn additions(name: &str, bytes: Vec<u8>, list: &str) -> Result<Vec<Edit>> {
    let given = Document::parse(name, bytes, Syntax::Strict)?;
    let root = given.root();
    let is_plan = ["tasks", "features"]
        .iter()
        .any(|key| root.get(key).is_some_and(|list| list.children().any(Node::is_container)));
    let text = match root.kind() {
        Kind::Object if is_plan => root.raw().to_owned(),
        Kind::Array if root.children().all(|entry| entry.kind() == Kind::Object) => {
            wrap(list, root.raw())
        }
        Kind::Object => wrap(list, &format!("[{}]", root.raw())),
        _ => {
            return Err(Error::invalid(format!(
                "{name} must hold an object, or a list of objects."
            )));
        }
    };
    let source = PlanFile::of(given.with_text(text)?);
    let mut seen = HashSet::new();
    let add = |(card, node): (Card, Node)| {
        let id = own_id(node, &Fields::of(node));
        if let Some(id) = id.as_ref().filter(|id| !seen.insert(card.sibling(id))) {
            return Err(Error::invalid(format!("{name} has {} twice.", card.sibling(id))));
        }
        let all = source.plan.fields(&card);
        let fields = Patch {
            kind: all.kind.filter(|kind| !kind.is_empty()),
            moscow: all.moscow.filter(Option::is_some),
            extra: Some(unknown_fields(node)),
            ..all
        };
        Ok(match card {
            Card::Task(_) => Edit::AddTask { id: id.map(Into::into), fields },
            Card::Feature(_) => Edit::AddFeature { id: id.map(Into::into), fields },
        })
    };
    source.cards().map(add).collect()
}

/// An empty list of tasks keeps features from being read as tasks.
fn wrap(list: &str, entries: &str) -> String {
    format!(r#"{{"tasks": [], "{list}": {entries}}}"#)
}

/// Done marks are known, and so are left out: what is added is still to be done.
fn unknown_fields(entry: Node) -> Map<String, Value> {
    let fields = entry.children().filter_map(|field| Some((field.key()?.into_owned(), field)));
    let kept = fields.filter(|(key, field)| match Field::of(key) {
        // Tasks inside a feature are added as tasks.
        None => key != "tasks" || !field.children().any(Node::is_container),
        Some((known, _)) => known == Field::Files,
    });
    kept.map(|(key, field)| (key, field.value())).collect()
}
