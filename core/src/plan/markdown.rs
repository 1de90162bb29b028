//! A plan as a Markdown document. Its text is escaped, so none of it becomes markup.

use std::fmt::Write;

use serde_json::Value;

use super::{
    Moscow, PlanFile, Task, Topic,
    prd::{Form, Part},
};
use crate::{base::text, json::Node};

impl PlanFile {
    /// `standing` gives a task's tick, and the words for where it stands.
    pub fn markdown(&self, standing: impl Fn(&Task) -> (bool, String)) -> String {
        let plan = &self.plan;
        let name = if plan.name.is_empty() { self.document.name() } else { &plan.name };
        let mut out = format!("# {}\n", line(name));
        let mut sections = self.sections();
        sections.retain(|section| section.topic != Topic::Name && is_filled(&section.part.value));
        // The phase in the file is only as fresh as the loop's last mark.
        let phase = self.shape().phase().map(Node::path);
        sections.retain(|section| Some(&section.part.path) != phase.as_ref());
        let (others, known): (Vec<_>, Vec<_>) =
            sections.iter().partition(|s| s.topic == Topic::Other);
        for part in known.iter().map(|section| &section.part) {
            let _ = write!(out, "\n## {}\n\n", line(&part.label));
            match &part.form {
                Form::List { items: parts, .. } | Form::Group { fields: parts } => {
                    bullets(&mut out, parts, 0)
                }
                _ => out.push_str(&paragraphs(&scalar(&part.value))),
            }
        }
        let tasks = |out: &mut String, tasks: &mut dyn Iterator<Item = &Task>| {
            tasks.for_each(|task| write_task(out, task, standing(task)));
        };
        out.push_str(if plan.features.is_empty() { "" } else { "\n## Features\n" });
        for (feature, own) in plan.features.iter().zip(plan.tasks_by_feature()) {
            let (id, title) = (line(feature.id.as_str()), line(&feature.title));
            let _ = write!(out, "\n### {id}: {title} ({})\n\n", Moscow::label(feature.moscow));
            for text in [feature.description.clone(), after(&feature.depends_on)] {
                out.push_str(&if text.is_empty() { text } else { paragraphs(&text) + "\n" });
            }
            out.extend(feature.criteria.iter().map(|text| format!("- {}\n", line(text))));
            out.push_str(if feature.criteria.is_empty() || own.is_empty() {
                ""
            } else {
                "\nTasks:\n\n"
            });
            tasks(&mut out, &mut own.into_iter().map(|position| &plan.tasks[position]));
        }
        let mut loose = plan.tasks.iter().filter(|task| plan.feature_of(task).is_none()).peekable();
        if loose.peek().is_some() {
            out.push_str(if plan.features.is_empty() {
                "\n## Tasks\n\n"
            } else {
                "\n## Other tasks\n\n"
            });
            tasks(&mut out, &mut loose);
        }
        if !others.is_empty() {
            out.push_str("\n## Details\n\n");
            bullets(&mut out, others.iter().map(|section| &section.part), 0);
        }
        text::printable(&out).into_owned()
    }
}

fn write_task(out: &mut String, task: &Task, (done, standing): (bool, String)) {
    let (id, title) = (line(task.id.as_str()), line(&task.title));
    let _ = writeln!(out, "- [{}] **{id}** {title} ({standing})", if done { 'x' } else { ' ' });
    let reason = task.blocker_reason.iter().map(|reason| format!("Blocked: {reason}"));
    let notes = [task.description.clone(), after(&task.depends_on)].into_iter().chain(reason);
    for note in notes.chain(task.criteria.iter().cloned()).filter(|note| !note.is_empty()) {
        let _ = writeln!(out, "  - {}", line(&note));
    }
    if let Some(check) = &task.check {
        // A span of code ends at a run of backticks as long as the one that began it.
        let longest = check.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
        let check = check.lines().collect::<Vec<_>>().join(" ⏎ ").replace('\r', " ");
        let _ = writeln!(out, "  - Check: {fence}{pad}{check}{pad}{fence}");
    }
}

fn after(ids: &[impl AsRef<str>]) -> String {
    if ids.is_empty() {
        String::new()
    } else {
        format!("Depends on {}", text::list(ids, usize::MAX))
    }
}

fn bullets<'a>(out: &mut String, parts: impl IntoIterator<Item = &'a Part>, depth: usize) {
    let indent = "  ".repeat(depth);
    for part in parts.into_iter().filter(|part| is_filled(&part.value)) {
        let label = if part.label.is_empty() {
            String::new()
        } else {
            format!("**{}:** ", line(&part.label))
        };
        let (head, rest) = match &part.form {
            // An item is known by its first field.
            Form::Group { fields } if part.label.is_empty() && fields[0].value.is_string() => {
                (scalar(&fields[0].value), &fields[1..])
            }
            Form::List { items: parts, .. } | Form::Group { fields: parts } => {
                (String::new(), &parts[..])
            }
            _ => (scalar(&part.value), &[][..]),
        };
        let _ = writeln!(out, "{indent}- {}", format!("{label}{}", line(&head)).trim_end());
        bullets(out, rest, depth + 1);
    }
}

fn is_filled(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !text.trim().is_empty(),
        Value::Array(items) => items.iter().any(is_filled),
        Value::Object(entries) => entries.values().any(is_filled),
        _ => true,
    }
}

fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn paragraphs(text: &str) -> String {
    let lines = text.lines().map(line).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n\n") + "\n"
}

/// One line, in which nothing is markup.
fn line(text: &str) -> String {
    let text = text::line(text, usize::MAX);
    let digits = text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0);
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let starts_block = (at == 0 && "-+=".contains(c))
            || (at == digits && at > 0 && ".)".contains(c) && text[at + 1..].starts_with(' '));
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            _ if starts_block || "\\`*_[]#|~$".contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
