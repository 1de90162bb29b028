//! Rewrites a `hooks.json` that Antigravity drops as its author meant it, where that is plain.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::{
    finding::Status,
    hooks_file::{self, is_event, is_grouped, missing_script},
    layout,
};
use crate::{
    host::Host,
    json::{Document, Syntax},
};

pub const ADVICE: &str = "`ballast init --fix-hooks` rewrites it so that it loads.";

/// `None` where a fault would remain: a hook that starts to load must not start to block tools.
pub fn repaired(root: &Path) -> Option<Document> {
    let name = layout::hooks_file(Host::Antigravity);
    let folder = root.join(layout::folder(Host::Antigravity));
    let found = layout::read_json(&root.join(name), name, Syntax::Commented).ok()??;
    let Value::Object(top) = found.value() else { return None };
    let mut hooks = named(top);
    for (event, items) in hooks.values_mut().filter_map(Value::as_object_mut).flatten() {
        if is_event(event) && items.is_object() {
            *items = json!([items.take()]);
        }
        let Some(items) = items.as_array_mut().filter(|_| is_event(event)) else { continue };
        let handlers = |item: &Value| -> Vec<Value> {
            let inner = item["hooks"].as_array().map_or(std::slice::from_ref(item), Vec::as_slice);
            inner.iter().map(|found| handler(found.clone(), root, &folder)).collect()
        };
        let group = |item: &Value| {
            let matcher = item.get("matcher").cloned().unwrap_or_else(|| "*".into());
            json!({"matcher": matcher, "hooks": handlers(item)})
        };
        *items = if is_grouped(event) {
            items.iter().map(group).collect()
        } else {
            items.iter().flat_map(handlers).collect()
        };
    }
    let document = Document::new(name, &hooks.into()).ok()?;
    let findings = hooks_file::check(&document, name, Some(&folder));
    findings.iter().all(|finding| finding.status != Status::Fail).then_some(document)
}

/// Gives the events at the top level a hook to belong to. Other loose values mean nothing to the host.
fn named(top: Map<String, Value>) -> Map<String, Value> {
    let (mut hooks, mut loose): (Map<_, _>, Map<_, _>) =
        top.into_iter().partition(|(key, value)| value.is_object() && !is_event(key));
    loose.retain(|key, _| key == "enabled" || is_event(key));
    if loose.keys().any(|key| is_event(key)) {
        let mut name = "project".to_owned();
        while hooks.contains_key(&name) {
            name += "-hooks";
        }
        hooks.insert(name, loose.into());
    } else if let Some(enabled) = loose.get("enabled").filter(|enabled| **enabled == false) {
        hooks.values_mut().for_each(|hook| hook["enabled"] = enabled.clone());
    }
    hooks
}

fn handler(mut handler: Value, root: &Path, folder: &Path) -> Value {
    let Some(fields) = handler.as_object_mut() else { return handler };
    fields.shift_remove("matcher");
    if let Some(timeout) = fields.get_mut("timeout")
        && let Some(seconds) = timeout.as_f64().or_else(|| timeout.as_str()?.trim().parse().ok())
    {
        *timeout = json!(seconds.ceil() as i64);
    }
    if let Some(Value::String(command)) = fields.get_mut("command")
        && missing_script(command, folder).is_some_and(|script| root.join(script).exists())
    {
        command.insert_str(0, "cd .. && ");
    }
    handler
}
