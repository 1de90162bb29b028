//! Turns as the lead reads them: the prompt, each call, the changed files and what the gates decided.

use serde::Serialize;
use ts_rs::TS;

use super::Page;
use crate::{
    Error, Result, Time,
    project::{Project, backups::TaskChange, hooks::Conversation},
    snapshot::ChangeKind,
    store::{CallId, EventKind, Filter, SnapshotId, StoredTurn, TurnId},
    turn::{Call, CallKind, CheckKind, Decision, Exit, Ledger, Route, Turn, TurnState},
};

const MOST_GAPS: u32 = 50;

#[derive(Clone, Debug, Serialize, TS)]
pub struct TurnSummary {
    pub id: TurnId,
    pub conversation: String,
    /// Its place in the conversation, from one.
    pub number: u32,
    pub prompt: String,
    pub route: Route,
    pub task: Option<String>,
    pub state: TurnState,
    pub started_at: Time,
    pub ended_at: Option<Time>,
    pub calls: usize,
    pub failures: usize,
    pub files: usize,
    /// Oldest first. The last one of an ended turn is its verdict.
    pub decisions: Vec<Decision>,
    /// It is among the gaps.
    pub flagged: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TurnDetail {
    #[serde(flatten)]
    pub summary: TurnSummary,
    /// The end of the agent's final reply.
    pub reply: String,
    pub steps: Vec<TurnCall>,
    /// What differs between the start of the turn and its end.
    pub changes: Vec<TaskChange>,
    /// The backup from before its first change.
    pub backup: Option<SnapshotId>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TurnCall {
    pub id: CallId,
    pub tool: String,
    pub kind: CallKind,
    /// The command, the path, or what else the tool was given.
    pub subject: String,
    pub started_at: Time,
    pub ended_at: Option<Time>,
    pub exit: Exit,
    /// The end of what a failure printed, or the reason for a denial.
    pub output: String,
    pub check: Option<TurnCheck>,
    pub changes: Vec<TaskChange>,
    /// The backup from just before it.
    pub backup: Option<SnapshotId>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TurnCheck {
    pub kind: CheckKind,
    /// Why it does not count, whatever its exit code.
    pub flaw: Option<String>,
}

/// A turn that ended with changes that no check covers, or on a bare claim.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "TurnGap")]
pub struct Gap {
    pub turn: TurnId,
    pub conversation: String,
    pub prompt: String,
    pub task: Option<String>,
    /// `unverified`, or `excused` with the agent's reason.
    pub verdict: Decision,
}

impl Project {
    /// The turns that fit `filter`, from below `before`.
    pub fn turns(
        &self,
        filter: &Filter,
        before: Option<TurnId>,
        most: u32,
    ) -> Result<Page<TurnSummary>> {
        let Page { items, more } =
            Page::of(self.store.turns(filter, before, most.saturating_add(1))?, most);
        let summary = |turn: StoredTurn<Turn>| self.summarise(&self.calls_of(turn.id)?.1, turn);
        Ok(Page { items: items.into_iter().map(summary).collect::<Result<_>>()?, more })
    }

    pub fn turn(&self, id: TurnId) -> Result<TurnDetail> {
        let turn: StoredTurn<Turn> = self.store.turn(id)?.ok_or_else(|| unknown(id))?;
        let (ids, calls) = self.calls_of(id)?;
        let ledger = Ledger::new(&calls);
        let step = |(id, call): (CallId, &Call)| TurnCall {
            id,
            tool: call.tool.clone(),
            kind: call.kind,
            subject: call.subject.clone(),
            started_at: call.started_at,
            ended_at: call.ended_at,
            exit: call.exit,
            output: call.output.clone(),
            check: ledger.check(call).map(|(kind, flaw)| TurnCheck { kind, flaw }),
            changes: changes(&Ledger::new(std::slice::from_ref(call))),
            backup: call.backup,
        };
        Ok(TurnDetail {
            reply: turn.value.reply.clone(),
            steps: ids.into_iter().zip(&calls).map(step).collect(),
            changes: changes(&ledger),
            backup: calls.iter().find(|call| !call.changes.is_empty()).and_then(|call| call.backup),
            summary: self.summarise(&calls, turn)?,
        })
    }

    /// Newest first. One goes when the lead dismisses it, or a later check of its conversation passes.
    pub fn gaps(&self) -> Result<Vec<Gap>> {
        let gap = |StoredTurn { id, conversation, value, .. }: StoredTurn<Turn>| {
            let verdict = value.decisions.into_iter().rfind(|it| it.kind.leaves_gap())?;
            Some(Gap { turn: id, conversation, prompt: value.prompt, task: value.task, verdict })
        };
        Ok(self.store.flagged_turns(MOST_GAPS)?.into_iter().filter_map(gap).collect())
    }

    pub fn dismiss_gap(&self, id: TurnId) -> Result<()> {
        self.env().require_lead("dismiss a turn that has no proof")?;
        self.store.write(|| match self.store.flag_turn(id, false)? {
            true => self.note(
                EventKind::Gate,
                None,
                &format!("The lead accepted turn {id} without proof."),
            ),
            false => Err(unknown(id)),
        })
    }

    fn calls_of(&self, turn: TurnId) -> Result<(Vec<CallId>, Vec<Call>)> {
        Ok(self.store.calls_of(turn, false)?.into_iter().map(|call| (call.id, call.value)).unzip())
    }

    fn summarise(&self, calls: &[Call], stored: StoredTurn<Turn>) -> Result<TurnSummary> {
        let StoredTurn { id, conversation, flagged, value: turn } = stored;
        let mut state = turn.state;
        if state == TurnState::Working {
            let it: Conversation = self.store.conversation(&conversation)?.unwrap_or_default();
            state = if it.is_working(self.now()) { state } else { TurnState::Interrupted };
        }
        Ok(TurnSummary {
            id,
            conversation,
            number: turn.number,
            prompt: turn.prompt,
            route: turn.route,
            task: turn.task,
            state,
            started_at: turn.started_at,
            ended_at: turn.ended_at,
            calls: calls.len(),
            failures: calls.iter().filter(|call| call.exit.is_failure()).count(),
            files: Ledger::new(calls).net_changes().count(),
            decisions: turn.decisions,
            flagged,
        })
    }
}

fn changes(ledger: &Ledger<'_>) -> Vec<TaskChange> {
    let changes = ledger.net_changes().filter_map(|(change, trees)| {
        let (before, after) = trees?;
        let kind = ChangeKind::of(change.before.is_some(), change.after.is_some());
        Some(TaskChange { path: change.path, kind, before, after })
    });
    changes.collect()
}

fn unknown(id: TurnId) -> Error {
    Error::unknown("turn", &id.to_string(), []).hint("`ballast log --turns` lists them.")
}
