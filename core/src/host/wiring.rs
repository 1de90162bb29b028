//! The hosts that Ballast serves, and the events that each must send it.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::Error;

/// How long a host waits for a hook.
const TIMEOUT_SECONDS: u64 = 15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    #[default]
    Antigravity,
    Claude,
}

/// One event's entry in a host's hooks file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire {
    pub event: &'static str,
    pub shape: Shape,
    pub timeout_seconds: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A list of handlers.
    Flat,
    /// A list of `{matcher, hooks}`. An event that is about no tool has no matcher.
    Grouped { matcher: Option<&'static str> },
}

const EVERY_TOOL: Shape = Shape::Grouped { matcher: Some("*") };
const NO_TOOL: Shape = Shape::Grouped { matcher: None };

const fn wire(event: &'static str, shape: Shape) -> Wire {
    Wire { event, shape, timeout_seconds: TIMEOUT_SECONDS }
}

// Every tool is matched because hosts rename tools, and an unknown one may change files.
const ANTIGRAVITY: &[Wire] = &[
    wire("SessionStart", Shape::Flat),
    wire("PreInvocation", Shape::Flat),
    wire("PreToolUse", EVERY_TOOL),
    wire("PostToolUse", EVERY_TOOL),
    wire("Stop", Shape::Flat),
];

const CLAUDE: &[Wire] = &[
    wire("SessionStart", NO_TOOL),
    wire("UserPromptSubmit", NO_TOOL),
    wire("PreToolUse", EVERY_TOOL),
    wire("PostToolUse", EVERY_TOOL),
    wire("PostToolUseFailure", EVERY_TOOL),
    wire("Stop", NO_TOOL),
];

impl Host {
    pub const ALL: [Self; 2] = [Self::Antigravity, Self::Claude];

    /// As `--host` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Antigravity => "antigravity",
            Self::Claude => "claude",
        }
    }

    /// The events that must be wired.
    pub fn wires(self) -> &'static [Wire] {
        match self {
            Self::Antigravity => ANTIGRAVITY,
            Self::Claude => CLAUDE,
        }
    }

    /// What follows `ballast` in the wired command. It needs no quoting in any shell.
    pub fn arguments(self, event: &str) -> String {
        match self {
            Self::Antigravity => format!("hook {event}"),
            Self::Claude => format!("hook {event} --host {}", self.name()),
        }
    }
}

/// The product's name.
impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Antigravity => "Antigravity",
            Self::Claude => "Claude Code",
        })
    }
}

impl FromStr for Host {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|host| host.name() == name);
        known.ok_or_else(|| Error::unknown("host", name, Self::ALL.map(Self::name)))
    }
}
