//! What Ballast knows of one task beyond the plan: the sum of its runs and of the lead's answers.

use serde::{Deserialize, Serialize};

use super::{CheckId, Failure, Flag, FlagKind, Purpose, Run};
use crate::{base::text, snapshot::Digest};

const MOST_SETBACKS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// It was claimed before Ballast adopted the plan, or git brought the claim.
    #[serde(skip_serializing_if = "is_default")]
    pub adopted: bool,
    /// `start` was run, and no check since.
    #[serde(skip_serializing_if = "is_default")]
    pub started: bool,
    /// It has no check, and `verify` handed it to the lead.
    #[serde(skip_serializing_if = "is_default")]
    pub submitted: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub signed_off: bool,
    /// What was seen, for a goal's story that has no check.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) attested: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub attempts: u32,
    /// Why it is blocked. Kept here too, so that an agent's edit of the plan does not unblock it.
    #[serde(skip_serializing_if = "is_default")]
    pub blocked: Option<String>,
    /// The lead has rejected the request to unblock it.
    #[serde(skip_serializing_if = "is_default")]
    pub stays_blocked: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub guidance: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub flags: Vec<Flag>,
    /// How the runner's last agents failed at it, oldest first.
    #[serde(skip_serializing_if = "is_default")]
    pub setbacks: Vec<String>,
    /// The tree as the last run, of any purpose, left it.
    #[serde(skip_serializing_if = "is_default")]
    last_tree: Option<Digest>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) latest: Option<Latest>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The latest run that judged the task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "result", rename_all = "snake_case")]
pub(super) enum Latest {
    /// `tree` is `None` when files changed while it ran.
    Passed {
        check: CheckId,
        tree: Option<Digest>,
    },
    Failed {
        check: CheckId,
        regressed: bool,
        summary: String,
    },
}

impl Latest {
    pub(super) fn check(&self) -> &CheckId {
        match self {
            Self::Passed { check, .. } | Self::Failed { check, .. } => check,
        }
    }
}

impl Record {
    pub fn start(&mut self, baseline: Option<&Run>) {
        // Starting again, with the work half done, says nothing about the check.
        let first = !self.started && self.last_tree.is_none();
        self.started = true;
        self.submitted = false;
        if let Some(run) = baseline.filter(|_| first) {
            self.last_tree = Some(run.tree_after);
            if run.passed() {
                self.flag(Flag::passed_before());
            }
        }
    }

    /// Whether a failure of `run` uses an attempt: repeating it on the same tree does not.
    pub fn is_attempt(&self, run: &Run) -> bool {
        run.purpose == Purpose::Attempt && !run.passed() && self.last_tree != Some(run.tree_before)
    }

    /// Adds a run, and blocks the task at `most_attempts` or when retrying cannot help.
    pub fn judge(&mut self, run: &Run, most_attempts: u32) {
        let attempt = self.is_attempt(run);
        let check = run.check_id.clone();
        self.last_tree = Some(run.tree_after);
        self.started = false;
        self.submitted = false;
        self.unflag(FlagKind::is_about_check);
        self.flags.extend(Flag::of_check(&run.check));
        if run.passed() {
            let tree = (run.tree_before == run.tree_after).then_some(run.tree_after);
            self.latest = Some(Latest::Passed { check, tree });
            self.unblock(None);
            return;
        }
        let passed_once = self.latest.as_ref().is_some_and(|latest| {
            *latest.check() == check
                && matches!(latest, Latest::Passed { .. } | Latest::Failed { regressed: true, .. })
        });
        let regressed = passed_once || self.adopted || self.signed_off;
        let summary = format!("{}\n{}", run.outcome(), text::tail(&run.excerpt(), 600));
        self.latest = Some(Latest::Failed { check, regressed, summary });
        self.adopted = false;
        self.signed_off = false;
        self.attempts += u32::from(attempt);
        if run.failure == Some(Failure::NotPermitted) && run.purpose == Purpose::Attempt {
            self.block("Its check is not permitted to start.".to_owned());
        } else if attempt && self.attempts >= most_attempts {
            self.block(format!(
                "Its check {} after {}.",
                run.outcome(),
                text::count(self.attempts as usize, "attempt")
            ));
        }
    }

    /// Under the runner an attempt is a whole agent, so its runs neither use nor renew any.
    pub fn judge_within_attempt(&mut self, run: &Run) {
        let attempts = self.attempts;
        self.judge(run, u32::MAX);
        self.attempts = attempts;
    }

    /// The runner's agent has ended. With a `setback` it has used an attempt.
    pub fn end_attempt(&mut self, setback: Option<&str>, most_attempts: u32) {
        self.started = false;
        let Some(setback) = setback else {
            if matches!(self.latest, Some(Latest::Passed { .. })) || self.attested.is_some() {
                (self.attempts, self.setbacks) = (0, Vec::new());
            }
            return;
        };
        self.attempts += 1;
        self.setbacks.push(setback.to_owned());
        self.setbacks.drain(..self.setbacks.len().saturating_sub(MOST_SETBACKS));
        if self.attempts >= most_attempts {
            let attempts = text::count(self.attempts as usize, "attempt");
            let last = setback.lines().next().unwrap_or_default();
            self.block(format!("It is not done after {attempts}. {last}"));
        }
    }

    pub fn block(&mut self, reason: String) {
        self.started = false;
        self.blocked.get_or_insert(reason);
    }

    /// Gives the task fresh attempts.
    pub fn unblock(&mut self, guidance: Option<String>) {
        self.blocked = None;
        self.stays_blocked = false;
        self.attempts = 0;
        self.guidance = guidance;
    }

    pub fn attest(&mut self, evidence: String) {
        self.attested = Some(evidence);
        self.started = false;
    }

    pub fn sign_off(&mut self) {
        self.unblock(None);
        self.signed_off = true;
        self.started = false;
        self.submitted = false;
    }

    /// Its work was taken back or turned down, so nothing that was proven holds. A block stays.
    pub fn reopen(&mut self) {
        let Self { blocked, stays_blocked, attempts, guidance, setbacks, .. } =
            std::mem::take(self);
        *self = Self { blocked, stays_blocked, attempts, guidance, setbacks, ..Self::default() };
    }

    pub fn flag(&mut self, flag: Flag) {
        self.unflag(|code| code == flag.code);
        self.flags.push(flag);
    }

    pub fn unflag(&mut self, which: impl Fn(FlagKind) -> bool) {
        self.flags.retain(|flag| !which(flag.code));
    }

    /// How the latest run failed, with the end of its output.
    pub fn last_failure(&self) -> Option<&str> {
        match &self.latest {
            Some(Latest::Failed { summary, .. }) => Some(summary),
            _ => None,
        }
    }

    /// Whether its latest run passed, with no flag to hold it.
    pub fn has_unheld_pass(&self) -> bool {
        matches!(self.latest, Some(Latest::Passed { .. })) && !self.flags.iter().any(|it| it.holds)
    }

    /// Whether only the tree's digest can tell `proven` from `earlier`.
    pub fn has_pass(&self) -> bool {
        matches!(self.latest, Some(Latest::Passed { tree: Some(_), .. }))
    }
}
