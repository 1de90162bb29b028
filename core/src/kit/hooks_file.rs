//! Any `hooks.json`, judged as Antigravity judges it. One wrong value makes the host drop the whole
//! file, and it says so only in a log.

use std::path::Path;

use regex_lite::Regex;

use super::finding::{Check, Finding};
use crate::{
    base::text,
    json::{Document, Kind, Node, show_path},
};

pub const CHECK: Check = Check("hooks-files");

const GROUPED: [&str; 2] = ["PreToolUse", "PostToolUse"];
const FLAT: [&str; 4] = ["SessionStart", "PreInvocation", "PostInvocation", "Stop"];

/// Tool names that a matcher may be after, each with the name that it has today.
const RENAMED: [(&str, &str); 8] = [
    ("view_file", "read_file"),
    ("write_to_file", "write_file"),
    ("replace_file_content", "edit_file"),
    ("multi_replace_file_content", "edit_file"),
    ("Bash", "run_command"),
    ("Read", "read_file"),
    ("Write", "write_file"),
    ("Edit", "edit_file"),
];

const HANDLER: &str = r#"{"type": "command", "command": "…", "timeout": 10}"#;

pub fn dropped(name: &str, cause: &str, fix: impl Into<String>) -> Finding {
    CHECK.fail(format!("Antigravity drops all of {name}: {cause}"), fix)
}

/// With `folder`, where the commands run, it also looks for the scripts that they name. Without,
/// a failure always means that the file is dropped.
pub fn check(document: &Document, name: &str, folder: Option<&Path>) -> Vec<Finding> {
    let mut file = File { name, folder, findings: Vec::new() };
    if document.root().kind() == Kind::Object {
        document.root().children().for_each(|hook| file.hook(hook));
    } else {
        let fix = r#"Write it as {"my-hook": {"Stop": […]}}."#;
        file.findings.push(dropped(name, "it is not a JSON object.", fix));
    }
    file.findings
}

/// Every command in a hook, whatever its shape.
pub fn commands(node: Node<'_>) -> Vec<String> {
    match node.get("command").and_then(Node::as_str) {
        Some(command) => vec![command.into_owned()],
        None => node.children().flat_map(commands).collect(),
    }
}

struct File<'a> {
    name: &'a str,
    folder: Option<&'a Path>,
    findings: Vec<Finding>,
}

impl File<'_> {
    fn fatal(&mut self, node: Node<'_>, cause: &str, fix: impl Into<String>) {
        self.findings.push(dropped(self.name, &format!("{} {cause}.", place(node)), fix));
    }

    fn warn(&mut self, node: Node<'_>, cause: &str, fix: impl Into<String>) {
        self.findings.push(CHECK.warn(format!("{}: {} {cause}.", self.name, place(node)), fix));
    }

    fn is(&mut self, node: Node<'_>, kind: Kind) -> bool {
        let wanted = match kind {
            Kind::Array => "a list",
            Kind::Object => "an object",
            Kind::Bool => "true or false",
            _ => "a string",
        };
        if node.kind() != kind {
            self.fatal(node, &format!("is not {wanted}"), format!("Make it {wanted}."));
        }
        node.kind() == kind
    }

    fn hook(&mut self, hook: Node<'_>) {
        let key = hook.key().unwrap_or_default();
        if hook.kind() != Kind::Object {
            let fix = if key == "enabled" || is_event(&key) {
                format!(r#"Move it under a name of your choice: {{"my-hook": {{"{key}": …}}}}."#)
            } else {
                "Remove it: each top-level key names a hook and holds that hook's events."
                    .to_owned()
            };
            return self.fatal(hook, "is at the top level and is not an object", fix);
        }
        if key == "hooks" {
            let cause =
                "is Claude Code's layout, which Antigravity reads as a hook named \"hooks\"";
            self.warn(hook, cause, "Rename it, and use Antigravity's events and tool names.");
        }
        for field in hook.children().filter(|field| field.kind() != Kind::Null) {
            self.event(field, &field.key().unwrap_or_default());
        }
    }

    fn event(&mut self, event: Node<'_>, key: &str) {
        if key == "enabled" {
            self.is(event, Kind::Bool);
        } else if is_event(key) {
            if !self.is(event, Kind::Array) {
                return;
            }
            for item in event.children() {
                if is_grouped(key) { self.group(item, key) } else { self.handler(item, key) }
            }
        } else if event.is_container() {
            let fix = format!("Use one of {}, {}.", GROUPED.join(", "), FLAT.join(", "));
            self.warn(event, "is not one of Antigravity's events, so it never runs", fix);
        }
    }

    fn group(&mut self, group: Node<'_>, event: &str) {
        if !self.is(group, Kind::Object) {
            return;
        }
        if let Some(matcher) = field(group, "matcher").filter(|node| self.is(*node, Kind::String)) {
            self.matcher(matcher, &matcher.as_str().unwrap_or_default());
        }
        match field(group, "hooks") {
            Some(handlers) if self.is(handlers, Kind::Array) => {
                handlers.children().for_each(|handler| self.handler(handler, event));
            }
            Some(_) => {}
            None => {
                let fix = format!(r#"Write it as {{"matcher": "*", "hooks": [{HANDLER}]}}."#);
                self.warn(group, "has no \"hooks\" list, so it runs nothing", fix);
            }
        }
    }

    fn matcher(&mut self, node: Node<'_>, pattern: &str) {
        // Go knows these two escapes, and the library here does not.
        if matches!(pattern, "" | "*") || pattern.contains("\\p") || pattern.contains("\\Q") {
            return;
        }
        let Ok(regex) = Regex::new(pattern).and_then(|_| Regex::new(&format!("^(?:{pattern})$")))
        else {
            let fix = "Use \"*\", or a Go regular expression that matches a tool's whole name.";
            return self.warn(node, "is not a regular expression, so it never matches", fix);
        };
        let missed = RENAMED.iter().find(|(old, new)| regex.is_match(old) && !regex.is_match(new));
        if let Some((old, new)) = missed {
            let cause = format!("matches {old}, but Antigravity calls that tool {new}");
            self.warn(node, &cause, format!("Add |{new} to it."));
        }
    }

    fn handler(&mut self, handler: Node<'_>, event: &str) {
        if !self.is(handler, Kind::Object) {
            return;
        }
        let unknown = |kind: &Node<'_>| !matches!(kind.as_str().as_deref(), Some("command" | ""));
        if let Some(kind) = field(handler, "type").filter(unknown) {
            return self.fatal(kind, "is not a type that it knows", "Make it \"command\".");
        }
        if let Some(timeout) = field(handler, "timeout") {
            match timeout.raw().parse::<i64>() {
                Ok(1000..) => self.warn(timeout, "looks like milliseconds", "Give it in seconds."),
                Ok(_) => {}
                Err(_) => {
                    let fix = "Give whole seconds, with no quotes.";
                    self.fatal(timeout, "is not a whole number", fix);
                }
            }
        }
        match field(handler, "command").filter(|command| command.raw() != "\"\"") {
            Some(command) if self.is(command, Kind::String) => self.command(command, event),
            Some(_) => {}
            None if field(handler, "hooks").is_some() => {
                let fix = format!("List the handlers directly, each as {HANDLER}.");
                return self.fatal(handler, "is a group, which only tool events take", fix);
            }
            None => self.fatal(handler, "has no command", format!("Write it as {HANDLER}.")),
        }
        for idle in ["env", "cwd", "args", "matcher"].iter().filter_map(|key| handler.get(key)) {
            self.warn(idle, "does nothing", "Remove it, or say it in the command itself.");
        }
    }

    fn command(&mut self, node: Node<'_>, event: &str) {
        let (Some(folder), Some(command)) = (self.folder, node.as_str()) else { return };
        if cfg!(windows) && command.contains('"') {
            let cause = "holds double quotes, which Antigravity mangled on Windows until 1.5.8";
            self.warn(node, cause, "Move the command into a script beside the file.");
        }
        let Some(script) = missing_script(&command, folder) else { return };
        let here = folder.file_name().unwrap_or_default().to_string_lossy();
        let cause = format!("names {script}, which is not there when seen from {here}/");
        let fix = format!("Commands run in the folder of hooks.json: give the path from {here}/.");
        if event.eq_ignore_ascii_case("PreToolUse") && !command.contains("||") {
            let message =
                format!("{}: {} {cause}, so the tool is blocked.", self.name, place(node));
            self.findings.push(CHECK.fail(message, fix));
        } else {
            self.warn(node, &cause, fix);
        }
    }
}

/// The program, or an interpreter's script, when it is a relative path that leads nowhere.
pub fn missing_script<'a>(command: &'a str, folder: &Path) -> Option<&'a str> {
    let words = command.split_whitespace().take(2).take_while(|word| *word != "cd");
    words.map(|word| word.trim_matches(['"', '\''])).find(|word| {
        let plain = word.chars().all(|c| c.is_alphanumeric() || "._-/".contains(c));
        let relative = word.contains('/') && !word.starts_with(['/', '-']);
        plain && relative && !folder.join(word).exists()
    })
}

pub fn is_event(key: &str) -> bool {
    is_grouped(key) || FLAT.iter().any(|event| event.eq_ignore_ascii_case(key))
}

pub fn is_grouped(key: &str) -> bool {
    GROUPED.iter().any(|event| event.eq_ignore_ascii_case(key))
}

fn field<'a>(object: Node<'a>, key: &str) -> Option<Node<'a>> {
    object.get(key).filter(|node| node.kind() != Kind::Null)
}

fn place(node: Node<'_>) -> String {
    format!("`{}`", text::line(&show_path(&node.path()), 120))
}
