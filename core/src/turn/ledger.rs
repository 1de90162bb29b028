//! What is kept of a turn and of its tool calls. Text is masked on its way in.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Action, Exit, Outcome, Purpose, Route, ToolCall, failure};
use crate::{
    Time,
    base::{secrets::mask, text},
    snapshot::TreeId,
    store::SnapshotId,
};

const LONGEST_PROSE: usize = 2000;
const LONGEST_SUBJECT: usize = 2000;
const LONGEST_OUTPUT: usize = 1500;
/// Text this far past a cut is masked too, so that the cut cannot hide what marks a secret.
const MARGIN: usize = 4000;

/// One prompt, and all that the agent did about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Turn {
    /// Its place in the conversation, from one.
    pub number: u32,
    pub prompt: String,
    pub route: Route,
    pub started_at: Time,
    pub ended_at: Option<Time>,
    pub state: TurnState,
    /// The plan task that it worked on.
    pub task: Option<String>,
    pub reply: String,
    /// The agent's reason why no check applies.
    pub no_check: Option<String>,
    /// Its task is blocked, or waits for a sign-off.
    pub handed_over: bool,
    /// No command's exit code vouches for its changes, but its task's recorded run does.
    pub proven: bool,
    pub decisions: Vec<Decision>,
    /// Recent failures, by [`Call::failure`].
    pub failures: Vec<failure::Seen>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TurnState {
    #[default]
    Working,
    /// The agent is idle until background work ends.
    Waiting,
    Ended,
    /// An error, a cancellation or a limit ended it, or the next prompt did.
    Interrupted,
}

/// Something that Ballast told the agent, or decided about the turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "GateDecision")]
pub struct Decision {
    pub at: Time,
    pub kind: DecisionKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "GateDecisionKind")]
pub enum DecisionKind {
    /// Sent back for a check or for a bare claim.
    Nudged,
    /// Sent back for announcing work and not doing it.
    StoppedEarly,
    RepeatedFailure,
    Verified,
    Excused,
    Unverified,
    Interrupted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    pub kind: CallKind,
    /// The command, the path, or what else the tool was given.
    pub subject: String,
    pub purpose: Purpose,
    pub started_at: Time,
    pub ended_at: Option<Time>,
    /// Places among the project's calls. Clocks jump, so order comes from these.
    pub began: u64,
    pub last_changed: u64,
    pub exit: Exit,
    /// The end of what a failure printed, or the reason for a denial.
    pub output: String,
    pub changes: Vec<FileChange>,
    /// The trees before its first change and after its last.
    pub trees: Option<(TreeId, TreeId)>,
    /// The backup from just before it.
    pub backup: Option<SnapshotId>,
    /// The task that its conversation had in hand.
    pub task: Option<String>,
    /// It is meant to outlive the turn, as a server is.
    pub lasting: bool,
    /// See [`ToolCall::mark`].
    pub mark: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CallKind {
    Look,
    Write,
    Run,
    Other,
}

/// `before` and `after` stand for the file's content, and are missing where there was no file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Turn {
    pub fn set_prompt(&mut self, prompt: &str, route: Route) {
        (self.prompt, self.route) = (kept_head(prompt, LONGEST_PROSE), route);
    }

    pub fn is_open(&self) -> bool {
        matches!(self.state, TurnState::Working | TurnState::Waiting)
    }

    /// `at` is missing where no hook saw it end.
    pub fn end(&mut self, state: TurnState, at: Option<Time>) {
        (self.state, self.ended_at) = (state, at);
    }

    /// What a search looks through.
    pub fn words(&self) -> String {
        let decisions = self.decisions.iter().map(|decision| &*decision.text);
        [&*self.prompt, &self.reply].into_iter().chain(decisions).collect::<Vec<_>>().join("\n")
    }

    pub fn set_reply(&mut self, reply: &str) {
        self.reply = kept_tail(reply.trim(), LONGEST_PROSE);
    }

    pub fn decide(&mut self, kind: DecisionKind, text: &str, at: Time) {
        self.decisions.push(Decision { at, kind, text: kept_head(text, LONGEST_PROSE) });
    }

    pub fn times(&self, kind: DecisionKind) -> usize {
        self.decisions.iter().filter(|decision| decision.kind == kind).count()
    }
}

impl TurnState {
    pub fn words(self) -> &'static str {
        ["working", "waiting", "ended", "interrupted"][self as usize]
    }
}

impl DecisionKind {
    pub fn words(self) -> &'static str {
        match self {
            Self::Nudged => "sent back for proof",
            Self::StoppedEarly => "sent back to finish",
            Self::RepeatedFailure => "asked for a report",
            Self::Verified => "verified",
            Self::Excused => "ended with no check",
            Self::Unverified => "ended without proof",
            Self::Interrupted => "interrupted",
        }
    }

    /// A sentence for the lead.
    pub fn report(self, text: &str) -> String {
        let subject = match self {
            Self::Nudged | Self::StoppedEarly | Self::RepeatedFailure => "The agent was",
            Self::Verified | Self::Interrupted => "The turn was",
            Self::Excused | Self::Unverified => "The turn",
        };
        format!("{subject} {}: {text}", self.words())
    }

    pub fn sends_back(self) -> bool {
        matches!(self, Self::Nudged | Self::StoppedEarly)
    }

    /// Whether it is the last word on a turn.
    pub fn is_verdict(self) -> bool {
        !self.sends_back() && self != Self::RepeatedFailure
    }

    pub fn leaves_gap(self) -> bool {
        matches!(self, Self::Excused | Self::Unverified)
    }
}

impl Call {
    /// `known` are the commands that the project calls checks.
    pub fn new(call: &ToolCall, known: &[String], place: u64, now: Time) -> Self {
        let (kind, subject) = match &call.action {
            Action::Look { subject } => (CallKind::Look, subject.into()),
            Action::Write { path } => (CallKind::Write, path.to_string_lossy()),
            Action::Run { command, .. } => (CallKind::Run, command.into()),
            Action::Other { subject } => (CallKind::Other, subject.into()),
        };
        let is_command = kind == CallKind::Run;
        let purpose = if is_command { super::purpose(&subject, known) } else { Purpose::default() };
        Self {
            tool: text::line(&call.tool, 100),
            kind,
            lasting: purpose.serves || matches!(call.action, Action::Run { lasting: true, .. }),
            purpose,
            subject: kept_head(&subject, LONGEST_SUBJECT),
            started_at: now,
            ended_at: None,
            began: place,
            last_changed: 0,
            exit: Exit::Unknown,
            output: String::new(),
            changes: Vec::new(),
            trees: None,
            backup: None,
            task: None,
            mark: call.mark(),
        }
    }

    /// Adds what changed between `trees`, seen just before the call at `place` began.
    pub fn changed(&mut self, changes: Vec<FileChange>, trees: (TreeId, TreeId), place: u64) {
        self.changes.extend(changes);
        self.trees = Some((self.trees.unwrap_or(trees).0, trees.1));
        self.last_changed = place;
    }

    /// Whether the gate needs to see it.
    pub fn weighs(&self) -> bool {
        !self.changes.is_empty() || !self.purpose.candidates.is_empty()
    }

    /// What a search looks through.
    pub fn words(&self) -> String {
        let paths = self.changes.iter().map(|change| &*change.path);
        [&*self.subject, &self.output].into_iter().chain(paths).collect::<Vec<_>>().join("\n")
    }

    /// Takes in a result. False when it says nothing new.
    pub fn settle(&mut self, outcome: &Outcome) -> bool {
        // A file that was read can hold any sentence.
        let exit = match outcome.exit {
            Exit::Code(_) if self.kind != CallKind::Run => Exit::Unknown,
            exit => exit,
        };
        if self.is_settled() || exit == self.exit || exit == Exit::Unknown {
            return false;
        }
        self.exit = exit;
        if exit != Exit::Code(0) {
            self.output = kept_tail(&outcome.output, LONGEST_OUTPUT);
        }
        true
    }

    pub fn is_settled(&self) -> bool {
        !matches!(self.exit, Exit::Unknown | Exit::Running)
    }
}

fn kept_head(whole: &str, limit: usize) -> String {
    text::head(&mask(&text::head(whole, limit + MARGIN)), limit).into_owned()
}

fn kept_tail(whole: &str, limit: usize) -> String {
    text::tail(&mask(&text::tail(whole, limit + MARGIN)), limit).into_owned()
}

#[cfg(test)]
impl Call {
    /// The `place`th call of a turn: a command that came out as `exit` and modified `paths`.
    pub(super) fn ran(place: u64, command: &str, exit: Exit, paths: &[&str]) -> Self {
        let action = Action::Run { command: command.into(), folder: None, lasting: false };
        let call = ToolCall { key: String::new(), tool: "shell".into(), action };
        let change = |path: &&str| FileChange {
            path: (*path).into(),
            before: Some("old".into()),
            after: Some(place.to_string()),
        };
        Self {
            exit,
            changes: paths.iter().map(change).collect(),
            last_changed: place * 2 + 1,
            ..Self::new(&call, &[], place * 2, Time(0))
        }
    }
}
