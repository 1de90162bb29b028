//! Antigravity without a window: the arguments of `agy -p`, and what it prints.

use std::{ffi::OsString, path::Path, time::Duration};

use super::{antigravity, fields::Fields};
use crate::turn::Action;

pub const PROGRAM: &str = "agy";
const SKIP_PERMISSIONS: &str = "--dangerously-skip-permissions";

/// The host's own limit must never come first: some versions report it as a success.
const SLACK: Duration = Duration::from_secs(60);

pub struct Launch<'a> {
    pub prompt: &'a str,
    pub root: &'a Path,
    pub limit: Duration,
    pub model: Option<&'a str>,
    pub skip_permissions: bool,
    /// The user's own.
    pub arguments: &'a [String],
}

impl Launch<'_> {
    pub fn arguments(&self) -> Vec<OsString> {
        let timeout = format!("{}s", (self.limit + SLACK).as_secs());
        let mut words = vec!["--output-format", "stream-json", "--print-timeout", &timeout];
        if self.skip_permissions {
            words.push(SKIP_PERMISSIONS);
        } else if !has_flag(self.arguments, "--mode") {
            words.extend(["--mode", "auto"]);
        }
        words.extend(self.model.into_iter().flat_map(|model| ["--model", model]));
        words.extend(self.arguments.iter().map(String::as_str));
        // Without `--add-dir`, some versions work in a scratch folder and load no hooks.
        let first =
            ["-p".as_ref(), self.prompt.as_ref(), "--add-dir".as_ref(), self.root.as_os_str()];
        first.into_iter().map(OsString::from).chain(words.into_iter().map(OsString::from)).collect()
    }
}

pub fn skips_permissions(arguments: &[String]) -> bool {
    has_flag(arguments, SKIP_PERMISSIONS)
}

fn has_flag(arguments: &[String], flag: &str) -> bool {
    arguments.iter().any(|argument| argument.split('=').next() == Some(flag))
}

/// A failure that says nothing about the task, and that another try would only repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    SignedOut,
    OutOfQuota,
}

const TROUBLES: &[(Trouble, &[&str])] = &[
    (
        Trouble::SignedOut,
        &[
            "unauthenticated",
            "not authenticated",
            "authentication",
            "sign in",
            "signed in",
            "signed out",
            "log in",
            "logged in",
        ],
    ),
    (Trouble::OutOfQuota, &["resource_exhausted", "quota", "credits balance"]),
];

/// What the lines printed so far add up to.
#[derive(Debug, Default)]
pub struct Report {
    pub conversation: Option<String>,
    pub reply: Option<String>,
    /// What went wrong, when the result says that something did.
    pub error: Option<String>,
    /// The tools that needed a permission which nobody was there to give.
    pub denied: Vec<String>,
    /// The last lines that are no event: the host's own complaints.
    pub remarks: Vec<String>,
    /// The step of the last tool call, which is reported when it starts and again when it ends.
    step: Option<u64>,
}

const MOST_REMARKS: usize = 8;

impl Report {
    /// Takes one line of either stream, and gives the tool call that it announces, with its tool.
    pub fn read(&mut self, line: &str) -> Option<(String, Action)> {
        let Ok(fields) = Fields::parse(line) else {
            self.remarks.extend(Some(line.trim().to_owned()).filter(|line| !line.is_empty()));
            self.remarks.drain(..self.remarks.len().saturating_sub(MOST_REMARKS));
            return None;
        };
        let event = fields.text("event");
        let inner = event.as_ref().map(|event| fields.object(event));
        let body = inner.as_ref().unwrap_or(&fields);
        let named = fields.id("conversation_id").or_else(|_| body.id("conversation_id"));
        self.conversation = self.conversation.take().or(named.ok());
        match event.as_deref() {
            Some("step_update") => return self.call(body),
            Some("result") | None => self.conclude(body),
            Some(_) => {}
        }
        None
    }

    fn call(&mut self, step: &Fields<'_>) -> Option<(String, Action)> {
        let (tool, index) = (step.text("tool_name")?, step.scalar("step_index"));
        if index.is_some() && std::mem::replace(&mut self.step, index) == index {
            return None;
        }
        let action =
            antigravity::action(&tool, &step.object("tool_info").object("parameters"), step);
        Some((tool, action))
    }

    fn conclude(&mut self, result: &Fields<'_>) {
        let Some(status) = result.text("status") else { return };
        let went_well = ["success", "done"].contains(&status.to_lowercase().as_str());
        self.reply = result.text("response");
        self.error = result.text("error").or((!went_well).then_some(status));
        let denied = result.list("denied_actions").into_iter().filter_map(|action| {
            let Ok(fields) = Fields::parse(action.get()) else {
                return super::fields::string(action.get());
            };
            fields.text("display_name").or_else(|| fields.text("action"))
        });
        self.denied = denied.collect();
    }

    /// The host's own account of a failure. The model's words are no part of it.
    pub fn complaint(&self) -> String {
        self.error.iter().chain(&self.remarks).cloned().collect::<Vec<_>>().join("\n")
    }

    pub fn trouble(&self) -> Option<Trouble> {
        let complaint = self.complaint().to_lowercase();
        let named =
            TROUBLES.iter().find(|(_, signs)| signs.iter().any(|sign| complaint.contains(sign)));
        named.map(|(trouble, _)| *trouble)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(skip_permissions: bool, own: &[String]) -> Vec<OsString> {
        let (root, limit) = (Path::new("/my project"), Duration::from_secs(60));
        Launch { prompt: "Do it", root, limit, model: None, skip_permissions, arguments: own }
            .arguments()
    }

    #[test]
    fn the_prompt_follows_its_flag_and_permissions_are_skipped_only_when_asked() {
        let plain = arguments(false, &[]);
        assert_eq!(plain[..4], ["-p", "Do it", "--add-dir", "/my project"]);
        assert_eq!(
            plain[4..],
            ["--output-format", "stream-json", "--print-timeout", "120s", "--mode", "auto"]
        );
        assert_eq!(arguments(true, &[])[8..], [SKIP_PERMISSIONS]);
        assert_eq!(arguments(false, &["--mode=plan".into()])[8..], ["--mode=plan"]);
    }

    #[test]
    fn a_call_is_announced_once_and_the_result_is_read() {
        let mut report = Report::default();
        let step = r#"{"event":"step_update","step_update":{"step_index":2,"tool_name":"read_file","tool_info":{"parameters":{"Path":"a"}}}}"#;
        let lines = [
            r#"{"event":"init","conversation_id":"c1","init":{}}"#,
            step,
            step,
            r#"{"event":"result","result":{"status":"SUCCESS","response":"The quota page is done.","denied_actions":[{"action":"command"}]}}"#,
        ];
        let calls: Vec<_> = lines.iter().filter_map(|line| report.read(line)).collect();
        assert_eq!(calls, [("read_file".to_owned(), Action::Look { subject: "a".into() })]);
        assert_eq!(report.conversation.as_deref(), Some("c1"));
        assert_eq!((&report.denied[..], report.trouble()), (&["command".to_owned()][..], None));
    }

    #[test]
    fn trouble_is_found_in_either_stream() {
        for (line, trouble) in [
            ("Error: authentication timed out", Some(Trouble::SignedOut)),
            (r#"AGY_ERROR: {"status":"RESOURCE_EXHAUSTED"}"#, Some(Trouble::OutOfQuota)),
            (r#"{"status":"ERROR","error":"You are not signed in."}"#, Some(Trouble::SignedOut)),
            (r#"{"status":"ERROR","error":"The stream broke."}"#, None),
        ] {
            let mut report = Report::default();
            report.read(line);
            assert_eq!(report.trouble(), trouble, "{line}");
        }
    }
}
