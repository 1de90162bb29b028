//! What a host tells Ballast, and what Ballast can say back, in no host's words.

use std::{fmt, path::PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub conversation: String,
    /// The conversation that started this one, where the payload says so.
    pub parent: Option<String>,
    /// The folders that the agent works in. There may be none.
    pub folders: Vec<PathBuf>,
    pub transcript: Option<PathBuf>,
    pub model: Option<String>,
    /// What the host takes for the latest prompt. Another hook may have put it there.
    pub latest_input: Option<String>,
    pub moment: Moment,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Moment {
    SessionStart,
    /// The user has sent a prompt.
    Prompt(String),
    /// The model is about to be called; `first` since the agent last woke.
    ModelCall {
        first: bool,
    },
    /// The model has answered.
    ModelAnswer,
    CallStart(ToolCall),
    /// `outcome` is missing where only the transcript has it.
    CallEnd {
        call: ToolCall,
        outcome: Option<Outcome>,
    },
    Stop(Stop),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolCall {
    /// Ties a call's start, its end and its result together.
    pub key: String,
    pub tool: String,
    pub action: Action,
}

impl ToolCall {
    /// Tells a call that is delivered again from another one under the same key.
    pub fn mark(&self) -> u32 {
        let subject = match &self.action {
            Action::Look { subject } | Action::Other { subject } => subject.as_bytes(),
            Action::Write { path } => path.as_os_str().as_encoded_bytes(),
            Action::Run { command, .. } => command.as_bytes(),
        };
        super::fingerprint([self.tool.as_bytes(), subject])
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Changes no file. `subject` is what it looks at.
    Look {
        subject: String,
    },
    Write {
        path: PathBuf,
    },
    /// A `lasting` command, such as a server, is meant to outlive the turn.
    Run {
        command: String,
        folder: Option<PathBuf>,
        lasting: bool,
    },
    /// Any other tool. It may change files.
    Other {
        subject: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub exit: Exit,
    pub output: String,
}

/// How a tool call came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", content = "code", rename_all = "snake_case")]
#[ts(rename = "CallExit")]
pub enum Exit {
    /// No exit code was found, which is never a pass.
    #[default]
    Unknown,
    /// It goes on in the background.
    Running,
    Code(#[ts(type = "number")] i64),
    /// The tool itself failed.
    Error,
    Denied,
    Cancelled,
}

impl Exit {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Unknown | Self::Running | Self::Code(0))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Code(code) => return write!(f, "exit {code}"),
            Self::Unknown => "exit code unknown",
            Self::Running => "in the background",
            Self::Error => "failed",
            Self::Denied => "denied",
            Self::Cancelled => "cancelled",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub cause: StopCause,
    /// How often hooks have sent this turn back, where the host says so exactly.
    pub round: Option<u32>,
    /// The final reply, where the payload has it.
    pub reply: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StopCause {
    /// The agent takes itself to be done.
    Finished,
    /// Background commands or subagents are still running.
    Waiting,
    /// An error, a cancellation or a limit, in the host's words.
    Interrupted(String),
}

/// What a transcript adds to the payloads.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// `parent` is the conversation that sent it, when no user did.
    Prompt {
        index: u64,
        text: String,
        parent: Option<String>,
    },
    Outcome {
        key: String,
        outcome: Outcome,
    },
    /// What the model said last. It is empty when the model went on to call a tool.
    Reply(String),
    /// This conversation has started another.
    Subagent(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Reply {
    #[default]
    Silence,
    /// Something for the model to read.
    Context(String),
    /// The tool call must not run.
    Deny(String),
    /// The turn must not end yet.
    SendBack(String),
}
