//! Antigravity's payloads and replies.

use serde_json::{Value, json};

use super::{
    fields::{self, Fields},
    results,
};
use crate::{
    Result,
    turn::{Action, Event, Exit, Moment, Outcome, Reply, Stop, StopCause, ToolCall},
};

/// Understood, but not worth a process after every model call.
pub(super) const UNWIRED: &str = "PostInvocation";

const WRITERS: &[&str] = &[
    "write_file",
    "edit_file",
    "write_to_file",
    "replace_file_content",
    "multi_replace_file_content",
];

/// Tools that change no file themselves. A subagent answers for its own calls.
const LOOKERS: &[&str] = &[
    "read_file",
    "view_file",
    "view_file_outline",
    "view_code_item",
    "list_dir",
    "grep_search",
    "find_by_name",
    "codebase_search",
    "read_url_content",
    "search_web",
    "ask_question",
    "command_status",
    "invoke_subagent",
    "manage_subagents",
    "send_message",
    "schedule",
];

const PATHS: &[&str] = &["Path", "TargetFile", "AbsolutePath"];
const SUBJECTS: &[&str] =
    &["Path", "AbsolutePath", "DirectoryPath", "Query", "Url", "ToolName", "Role", "toolSummary"];

pub(super) fn event(name: &str, fields: &Fields<'_>) -> Result<Option<Event>> {
    let moment = match name {
        "SessionStart" => Some(Moment::SessionStart),
        "PreInvocation" => {
            Some(Moment::ModelCall { first: fields.scalar("invocationNum").unwrap_or(0u64) == 0 })
        }
        "PreToolUse" => tool_call(fields).map(Moment::CallStart),
        "PostToolUse" => tool_call(fields).map(|call| {
            let outcome = fields.text("error").map(|output| Outcome { exit: Exit::Error, output });
            Moment::CallEnd { call, outcome }
        }),
        "Stop" => Some(Moment::Stop(stop(fields))),
        _ => Some(Moment::ModelAnswer),
    };
    let conversation = super::conversation(fields, "conversationId", moment.as_ref())?;
    let workspaces = fields.list("workspacePaths");
    let workspaces = workspaces.iter().filter_map(|json| fields::string(json.get()));
    Ok(moment.map(|moment| Event {
        conversation,
        parent: None,
        folders: workspaces.map(fields::path).chain(fields.path("cwd")).collect(),
        transcript: fields.path("transcriptPath"),
        model: fields.text("modelName"),
        latest_input: fields.text("lastUserInput").map(|text| results::request(&text).to_owned()),
        moment,
    }))
}

/// `None` for the steps without a tool that early versions reported.
fn tool_call(fields: &Fields<'_>) -> Option<ToolCall> {
    let call = fields.object("toolCall");
    let tool = call.text("name")?;
    let step = fields.scalar::<u64>("stepIdx").map(|step| step.to_string());
    let key = step.or_else(|| call.id("id").ok()).unwrap_or_default();
    let action = action(&tool, &call.object("args"), fields);
    Some(ToolCall { key, tool, action })
}

pub(super) fn action(tool: &str, args: &Fields<'_>, payload: &Fields<'_>) -> Action {
    if tool == "run_command"
        && let Some(command) = args.argument(&["CommandLine"])
    {
        let folder = args.argument(&["Cwd"]).map(fields::path).or_else(|| payload.path("cwd"));
        return Action::Run { command, folder, lasting: args.scalar("IsDaemon").unwrap_or(false) };
    }
    if WRITERS.contains(&tool)
        && let Some(path) = args.argument(PATHS)
    {
        return Action::Write { path: fields::path(path) };
    }
    let subject = args.argument(SUBJECTS).unwrap_or_default();
    let polls = tool == "manage_task"
        && args.argument(&["Action"]).is_some_and(|action| action != "send_input");
    if polls || LOOKERS.contains(&tool) {
        Action::Look { subject }
    } else {
        Action::Other { subject }
    }
}

fn stop(fields: &Fields<'_>) -> Stop {
    let reason = fields.text("terminationReason").unwrap_or_else(|| "no reason given".to_owned());
    let normal = ["NO_TOOL_CALL", "model_stop"].iter().any(|end| end.eq_ignore_ascii_case(&reason));
    let cause = match (normal, fields.text("error")) {
        (_, Some(error)) => StopCause::Interrupted(error),
        (false, None) => StopCause::Interrupted(reason.to_lowercase().replace('_', " ")),
        // A turn is never fought on a guess.
        (true, None) if fields.scalar("fullyIdle").unwrap_or(false) => StopCause::Finished,
        (true, None) => StopCause::Waiting,
    };
    Stop { cause, round: fields.scalar("executionNum"), reply: None }
}

pub(super) fn reply(name: &str, reply: &Reply) -> Option<Value> {
    match (name, reply) {
        ("SessionStart" | "PreInvocation", Reply::Context(text)) => {
            Some(json!({"injectSteps": [{"systemMessage": {"systemMessage": text}}]}))
        }
        ("PreToolUse", Reply::Deny(reason)) => Some(json!({"decision": "deny", "reason": reason})),
        ("Stop", Reply::SendBack(reason)) => {
            Some(json!({"decision": "continue", "reason": reason}))
        }
        _ => None,
    }
}
