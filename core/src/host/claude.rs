//! Claude Code's payloads and replies. Its payloads say everything, so its transcript is not read.

use serde_json::{Value, json};

use super::{fields::Fields, results};
use crate::{
    Result,
    turn::{Action, Event, Exit, Moment, Outcome, Reply, Stop, StopCause, ToolCall},
};

const SHELLS: &[&str] = &["Bash", "PowerShell"];
const WRITERS: &[&str] = &["Write", "Edit", "MultiEdit", "NotebookEdit"];

/// Tools that change no file themselves. A subagent answers for its own calls.
const LOOKERS: &[&str] = &[
    "Read",
    "Glob",
    "Grep",
    "LS",
    "WebFetch",
    "WebSearch",
    "TodoWrite",
    "AskUserQuestion",
    "BashOutput",
    "TaskOutput",
    "ExitPlanMode",
    "Skill",
    "Task",
    "Agent",
];

const SUBJECTS: &[&str] = &["file_path", "pattern", "url", "query", "description"];

pub(super) fn event(name: &str, fields: &Fields<'_>) -> Result<Option<Event>> {
    let moment = match name {
        "SessionStart" => Some(Moment::SessionStart),
        "UserPromptSubmit" => Some(Moment::Prompt(fields.text("prompt").unwrap_or_default())),
        "PreToolUse" => tool_call(fields).map(Moment::CallStart),
        "PostToolUse" => tool_call(fields)
            .map(|call| Moment::CallEnd { outcome: Some(success(&call, fields)), call }),
        "PostToolUseFailure" => {
            tool_call(fields).map(|call| Moment::CallEnd { call, outcome: Some(failure(fields)) })
        }
        _ => Some(Moment::Stop(stop(fields))),
    };
    let session = super::conversation(fields, "session_id", moment.as_ref())?;
    // A subagent's calls come under its parent's session.
    let (conversation, parent) = match fields.id("agent_id") {
        Ok(agent) => (format!("{session}/{agent}"), Some(session)),
        Err(_) => (session, None),
    };
    Ok(moment.map(|moment| Event {
        conversation,
        parent,
        folders: fields.path("cwd").into_iter().collect(),
        transcript: None,
        model: fields.text("model"),
        latest_input: None,
        moment,
    }))
}

fn tool_call(fields: &Fields<'_>) -> Option<ToolCall> {
    let tool = fields.text("tool_name")?;
    let input = fields.object("tool_input");
    let subject = || input.argument(SUBJECTS).unwrap_or_default();
    let action = if SHELLS.contains(&tool.as_str())
        && let Some(command) = input.text("command")
    {
        let lasting = input.scalar("run_in_background").unwrap_or(false);
        Action::Run { command, folder: fields.path("cwd"), lasting }
    } else if WRITERS.contains(&tool.as_str())
        && let Some(path) = input.path("file_path").or_else(|| input.path("notebook_path"))
    {
        Action::Write { path }
    } else if LOOKERS.contains(&tool.as_str()) {
        Action::Look { subject: subject() }
    } else {
        Action::Other { subject: subject() }
    };
    Some(ToolCall { key: fields.id("tool_use_id").unwrap_or_default(), tool, action })
}

/// The host reports success for a command that it has only sent to the background.
fn success(call: &ToolCall, fields: &Fields<'_>) -> Outcome {
    let response = fields.object("tool_response");
    let exit = match call.action {
        _ if response.scalar("interrupted").unwrap_or(false) => Exit::Cancelled,
        Action::Run { lasting: false, .. } if response.text("backgroundTaskId").is_none() => {
            Exit::Code(0)
        }
        _ => Exit::Unknown,
    };
    let streams = ["stdout", "stderr"].into_iter().filter_map(|stream| response.text(stream));
    Outcome { exit, output: streams.collect::<Vec<_>>().join("\n") }
}

fn failure(fields: &Fields<'_>) -> Outcome {
    let error = fields.text("error").unwrap_or_default();
    let (first, rest) = error.split_once('\n').unwrap_or((&error, ""));
    let code = first
        .strip_prefix("Exit code ")
        .or_else(|| Some(first.split_once("non-zero status code ")?.1))
        .and_then(results::leading_number);
    match code {
        _ if fields.scalar("is_interrupt").unwrap_or(false) => {
            Outcome { exit: Exit::Cancelled, output: error }
        }
        Some(code) if code != 0 => Outcome { exit: Exit::Code(code), output: rest.to_owned() },
        _ => Outcome { exit: Exit::Error, output: error },
    }
}

fn stop(fields: &Fields<'_>) -> Stop {
    let waiting = !fields.list("background_tasks").is_empty();
    Stop {
        cause: if waiting { StopCause::Waiting } else { StopCause::Finished },
        round: (!fields.scalar("stop_hook_active").unwrap_or(false)).then_some(0),
        reply: fields.text("last_assistant_message"),
    }
}

pub(super) fn reply(name: &str, reply: &Reply) -> Option<Value> {
    match (name, reply) {
        ("PreToolUse", Reply::Deny(reason)) => Some(json!({"hookSpecificOutput": {
            "hookEventName": name,
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }})),
        ("Stop", Reply::SendBack(reason)) => Some(json!({"decision": "block", "reason": reason})),
        ("PreToolUse" | "Stop", _) => None,
        (_, Reply::Context(text)) => {
            Some(json!({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}))
        }
        _ => None,
    }
}
