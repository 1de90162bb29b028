//! A payload in each host's dialect, for trying the wired command.

use std::path::Path;

use serde_json::json;

use super::Host;

impl Host {
    /// What the host sends before its agent would run `command` in `root`.
    pub fn sample_call(self, root: &Path, command: &str) -> String {
        let root = root.to_string_lossy();
        let payload = match self {
            Self::Antigravity => json!({
                "conversationId": "sample",
                "workspacePaths": [root],
                "stepIdx": 1,
                "toolCall": { "name": "run_command", "args": { "CommandLine": command } },
            }),
            Self::Claude => json!({
                "session_id": "sample",
                "cwd": root,
                "tool_name": "Bash",
                "tool_input": { "command": command },
                "tool_use_id": "sample",
            }),
        };
        payload.to_string()
    }
}
