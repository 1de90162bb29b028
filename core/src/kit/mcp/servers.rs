//! One `mcp_config.json`: what is wrong with its servers, and how it looks with secrets masked.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use crate::{
    base::{
        secrets::{self, MASK},
        text,
    },
    json::{Document, Kind, Node},
    kit::finding::{Check, Finding},
};

pub const CHECK: Check = Check("mcp");
pub const SERVERS: &str = "mcpServers";

type Test = fn(&Value) -> bool;

const TEXT: (&str, Test) = ("a string", Value::is_string);
const LIST: (&str, Test) = ("a list of strings", |value| {
    value.as_array().is_some_and(|all| all.iter().all(Value::is_string))
});
const MAP: (&str, Test) = ("an object of strings", |value| {
    value.as_object().is_some_and(|all| all.values().all(Value::is_string))
});

const FIELDS: [(&str, (&str, Test)); 10] = [
    ("command", TEXT),
    ("args", LIST),
    ("env", MAP),
    ("cwd", TEXT),
    ("serverUrl", TEXT),
    ("headers", MAP),
    ("disabled", ("true or false", Value::is_boolean)),
    ("enabledTools", LIST),
    ("disabledTools", LIST),
    ("timeoutSeconds", ("a number", Value::is_number)),
];

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"your[_ -](?:\w+[_ -]){0,3}(?:key|token|secret|password|pat|id|url)|change[_-]?me|replace[_-]?(?:me|with)|(?:key|token|secret|password)[_-](?:goes[_-])?here|placeholder";
    let slots = r"YOUR_[A-Z]|<[A-Za-z][\w .-]*>|\{\{[^{}]*\}\}|^(?:TODO|FIXME|\.\.\.)$|\b[xX]{4,}\b|_[xX]{4,}\b";
    Regex::new(&format!(r"(?i:(?:^|[^a-z0-9])(?:{words})(?:$|[^a-z0-9]))|{slots}"))
        .expect("the pattern is tested")
});

/// The servers of a file, by name.
pub fn of(document: &Document) -> Vec<(String, Value)> {
    let servers = document.root().get(SERVERS).into_iter().flat_map(Node::children);
    servers.filter_map(|server| Some((server.key()?.into_owned(), server.value()))).collect()
}

/// Failures are what the host cannot use; warnings are placeholders. No finding quotes a value.
pub fn check(document: &Document) -> Vec<Finding> {
    let (file, root) = (document.name(), document.root());
    let shaped = match root.get(SERVERS) {
        Some(servers) => servers.kind() == Kind::Object,
        None => root.kind() == Kind::Object && root.children().len() == 0,
    };
    if !shaped {
        let fix = r#"Write it as {"mcpServers": {"<name>": {"command": "…"}}}."#;
        return vec![CHECK.fail(format!("{file} has no \"{SERVERS}\" object."), fix)];
    }
    let mut findings = Vec::new();
    for (name, server) in of(document) {
        let subject = format!("{file}: the server {}", text::line(&name, 80));
        for (problem, fix) in faults(&server) {
            findings.push(CHECK.fail(format!("{subject} {problem}."), fix));
        }
        for field in placeholders(&server) {
            let message = format!("{subject} has a placeholder in {field}.");
            findings.push(CHECK.warn(message, "Put the real value there, or remove the server."));
        }
    }
    findings
}

fn faults(server: &Value) -> Vec<(String, String)> {
    let has = |key: &str| server.get(key).is_some_and(|value| value != "" && !value.is_null());
    let sse = ["type", "transport"].iter().any(|key| server[key] == "sse");
    let misnamed = ["httpUrl", "url"].into_iter().find(|key| has(key) && !has("serverUrl"));
    let transport = match (has("command"), has("serverUrl"), misnamed) {
        _ if sse => Some((
            "uses SSE, which Antigravity does not speak".to_owned(),
            "Give its streamable HTTP address as serverUrl.",
        )),
        (false, _, Some(key)) => {
            Some((format!("has {key}, which Antigravity does not read"), "Rename it to serverUrl."))
        }
        (false, false, _) => {
            Some(("has neither command nor serverUrl".to_owned(), "Add one of them."))
        }
        (true, true, _) => Some(("has both command and serverUrl".to_owned(), "Keep one of them.")),
        _ => None,
    };
    let mistyped = FIELDS.iter().filter(|(key, (_, fits))| has(key) && !fits(&server[key]));
    (transport.map(|(problem, fix)| (problem, fix.to_owned())).into_iter())
        .chain(mistyped.map(|(key, (kind, _))| {
            (format!("has a wrongly typed {key}"), format!("Make it {kind}."))
        }))
        .collect()
}

/// The fields of a server that hold a placeholder, as `args` or `env.API_KEY`.
fn placeholders(server: &Value) -> Vec<String> {
    fn holds_one(value: &Value) -> bool {
        match value {
            Value::String(text) => PLACEHOLDER.is_match(text),
            Value::Array(items) => items.iter().any(holds_one),
            _ => false,
        }
    }
    let mut found = Vec::new();
    for (key, value) in server.as_object().into_iter().flatten() {
        if let Some(inner) = value.as_object() {
            let names = inner.iter().filter(|(_, value)| holds_one(value));
            found.extend(names.map(|(name, _)| format!("{key}.{name}")));
        } else if key != "description" && holds_one(value) {
            found.push(key.clone());
        }
    }
    found
}

/// A credential can have any name and any form, so this hides every value that could be one: all
/// of `env` and `headers`, a URL's query, and what follows a flag that names a secret.
pub fn masked(value: &Value, key: &str, hidden: bool) -> Value {
    match value {
        Value::Object(fields) => {
            let hidden = hidden || matches!(key, "env" | "headers");
            fields.iter().map(|(key, value)| (key, masked(value, key, hidden))).collect()
        }
        Value::Array(items) => {
            let flags = std::iter::once(&Value::Null).chain(items);
            let flag = |before: &Value| {
                before
                    .as_str()
                    .filter(|word| word.starts_with('-') && !word.contains('='))
                    .map(str::to_owned)
            };
            items
                .iter()
                .zip(flags)
                .map(|(item, before)| masked(item, &flag(before).unwrap_or_default(), hidden))
                .collect()
        }
        Value::String(_) | Value::Number(_) if hidden || names_a_secret(key) => MASK.into(),
        Value::String(text) => masked_text(text).into(),
        other => other.clone(),
    }
}

fn names_a_secret(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["key", "token", "secret", "pass", "auth", "credential", "header"]
        .iter()
        .any(|w| key.contains(w))
}

fn masked_text(text: &str) -> String {
    static OPAQUE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([?&][\w.-]+=|^-[\w-]*(?i:key|auth)[\w-]*=|^[A-Z][A-Z0-9_]+=)[^&\s]+|\b(?:\w{32,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b")
            .expect("the pattern is tested")
    });
    OPAQUE.replace_all(&secrets::mask(text), format!("${{1}}{MASK}")).into_owned()
}
