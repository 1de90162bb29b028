//! The sentences inside Antigravity's transcript steps: prompts, exit codes and messages.

use crate::turn::{Exit, Outcome};

/// Each is followed by the code.
const EXIT_WORDINGS: &[&str] = &[
    "Command exited with code ",
    "The command exited with code ",
    "The command failed with exit code: ",
];
const SUCCESS_WORDING: &str = "The command completed successfully.";
const OUTPUT_HEADINGS: &[&str] =
    &["Output:", "Command output:", "Log output:", "Stdout:", "Stderr:"];

/// The user's own words, without the host's wrapping.
pub(super) fn request(content: &str) -> &str {
    let Some(rest) = content.trim_start().strip_prefix("<USER_REQUEST>") else {
        return content.trim();
    };
    rest.rsplit_once("</USER_REQUEST>").map_or(rest, |(request, _)| request).trim()
}

/// A command's result. Only the header is searched, because output can imitate its sentences.
pub(super) fn outcome(content: &str) -> Outcome {
    let mut exit = Exit::Unknown;
    let mut rest = content;
    for line in content.split_inclusive('\n') {
        let header = line.trim_start();
        if let Some(heading) = OUTPUT_HEADINGS.iter().find(|heading| header.starts_with(**heading))
        {
            let start = line.len() - header.len() + heading.len();
            return Outcome { exit, output: rest[start..].trim().to_owned() };
        }
        rest = &rest[line.len()..];
        if exit == Exit::Unknown {
            exit = exit_code(header).map_or(exit, Exit::Code);
        }
    }
    Outcome { exit, output: String::new() }
}

fn exit_code(line: &str) -> Option<i64> {
    if line.starts_with(SUCCESS_WORDING) {
        return Some(0);
    }
    EXIT_WORDINGS.iter().find_map(|wording| leading_number(line.strip_prefix(wording)?))
}

pub(super) fn leading_number(text: &str) -> Option<i64> {
    text.split(|c: char| !c.is_ascii_digit() && c != '-').next()?.parse().ok()
}

/// The sender and the text of a message from a background task or another conversation.
pub(super) fn message(content: &str) -> Option<(&str, &str)> {
    let (header, text) = body(content).strip_prefix("[Message]")?.split_once(" content=")?;
    let sender = header.split_whitespace().find_map(|field| field.strip_prefix("sender="))?;
    Some((sender, text))
}

fn body(content: &str) -> &str {
    let body = content.split_once("<SYSTEM_MESSAGE>\n").map_or(content, |(_, body)| body);
    body.trim_end().trim_end_matches("</SYSTEM_MESSAGE>").trim()
}

/// The step that started a background task, and how the task ended.
pub(super) fn background(content: &str) -> Option<(u64, Outcome)> {
    // Anywhere later in a message, these words are somebody's quotation.
    let text = message(content).map_or_else(|| body(content), |(_, text)| text);
    let (task, rest) = text.strip_prefix("Task id \"")?.split_once('"')?;
    let step = task.rsplit_once("task-")?.1.parse().ok()?;
    if rest.starts_with(" was cancel") {
        return Some((step, Outcome { exit: Exit::Cancelled, output: String::new() }));
    }
    let result = rest.strip_prefix(" finished with result:")?;
    Some((step, outcome(result.rsplit_once("\nLog: ").map_or(result, |(result, _)| result))))
}

/// The conversations that a tool's result says it has started.
pub(super) fn subagents(content: &str) -> impl Iterator<Item = &str> {
    let mut body = content.lines().skip_while(|line| line.contains(" At: "));
    let started =
        body.next().is_some_and(|line| line.starts_with("Created the following subagent"));
    body.take_while(move |_| started)
        .filter_map(|line| line.split_once("\"conversationId\":")?.1.split('"').nth(1))
}
