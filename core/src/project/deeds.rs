//! Doing a deed in the workspace: its receipt, its marks in the plan, and its lines in the logs.

use super::{Deed, ERRORS, PROGRESS, Receipt, Situation, Token, Workspace};
use crate::{
    Result,
    base::text,
    plan::{Edit, Mark, TaskId},
    proof::{Purpose, Run},
    snapshot::Digest,
};

/// How things stand after a deed.
pub(super) struct Enacted {
    pub situation: Situation,
    /// The store was out of reach, so the receipt is still in the outbox.
    pub queued: bool,
}

impl Workspace {
    /// Does the deed that `decide` settles on, under the lock and on the files as they are then.
    pub(super) fn enact(
        &self,
        tree: Option<Digest>,
        decide: impl FnOnce(&Situation) -> Result<Deed>,
    ) -> Result<Enacted> {
        self.catch_up();
        if !self.root.join(super::STATE).exists() {
            return Err(self.not_initialized());
        }
        let lock = self.lock()?;
        let mut situation = self.read_situation()?;
        if !situation.initialized {
            return Err(self.not_initialized());
        }
        let deed = decide(&situation)?;
        self.account(&situation.state, &deed)?;
        let token = situation.state.token.clone();
        let mut receipt = Receipt {
            id: Token::random()?,
            token,
            at: self.env.now(),
            by: self.env.actor,
            tree,
            plan: None,
            deed,
        };
        situation.state.apply(&receipt);
        let marked = situation.mark(&marks(&situation, &receipt.deed))?;
        receipt.plan = situation.plan_bytes().filter(|_| marked).map(|bytes| Digest::of(&bytes));
        // The receipt goes first: a mark without it would be a bare claim.
        receipt.leave(&self.root, &lock)?;
        if marked {
            situation.write_plan(&self.root)?;
        }
        situation.write_goals(&self.root)?;
        self.log_deed(&situation, &receipt.deed)?;
        drop(lock);

        let queued = !self.catch_up();
        if let Some(state) = self.read_state().filter(|_| !queued) {
            situation.state = state;
            situation.enforce();
        }
        Ok(Enacted { situation, queued })
    }

    fn log_deed(&self, situation: &Situation, deed: &Deed) -> Result<()> {
        match deed {
            Deed::Started { task, .. } => self.log(PROGRESS, "START", &situation.name_of(task)),
            Deed::Checked { tasks, run } => self.log_run(situation, tasks, run),
            Deed::Submitted { task } => self.log(
                PROGRESS,
                "SIGNOFF",
                &format!("{} has no check, and waits for the lead.", situation.name_of(task)),
            ),
            Deed::Attested { task, evidence } => self.log(
                PROGRESS,
                "DONE",
                &format!("{}, in words: {evidence}", situation.name_of(task)),
            ),
            Deed::Returned { task, setback: Some(setback) } => {
                self.log(ERRORS, "ATTEMPT", &format!("{}: {setback}", situation.name_of(task)))?;
                let blocked = situation.state.records.get(task).and_then(|it| it.blocked.as_ref());
                blocked.map_or(Ok(()), |reason| self.log_block(situation, task, reason))
            }
            Deed::Launched { .. } | Deed::Returned { .. } => Ok(()),
            Deed::Aimed { summary } => self.log(PROGRESS, "GOAL", summary),
            Deed::Blocked { task, reason } => self.log_block(situation, task, reason),
            Deed::Analysed { paths, note } => {
                self.log(PROGRESS, "IMPACT", &format!("{}: {note}", text::list(paths, 20)))
            }
            Deed::Noted { text, no_check: false } => self.log(PROGRESS, "NOTE", text),
            Deed::Noted { text, no_check: true } => self.log(PROGRESS, "NO-CHECK", text),
            Deed::Edited { .. }
            | Deed::Heard { .. }
            | Deed::Backup { .. }
            | Deed::Rollback { .. } => Ok(()),
        }
    }

    fn log_run(&self, situation: &Situation, tasks: &[TaskId], run: &Run) -> Result<()> {
        let names =
            text::list(&tasks.iter().map(|task| situation.name_of(task)).collect::<Vec<_>>(), 5);
        let entry = format!("{names}: `{}` {}", text::line(&run.check, 200), run.outcome());
        if run.passed() {
            return self.log(
                PROGRESS,
                if run.purpose == Purpose::Attempt { "DONE" } else { "VERIFY" },
                &entry,
            );
        }
        self.log(ERRORS, "FAILED", &format!("{entry}\n{}", run.excerpt()))?;
        let blocked = tasks
            .iter()
            .filter_map(|task| Some((task, situation.state.records.get(task)?.blocked.as_ref()?)));
        blocked
            .filter(|_| run.purpose == Purpose::Attempt)
            .try_for_each(|(task, reason)| self.log_block(situation, task, reason))
    }

    fn log_block(&self, situation: &Situation, task: &TaskId, reason: &str) -> Result<()> {
        let entry = format!("{}: {reason}", situation.name_of(task));
        [PROGRESS, ERRORS].into_iter().try_for_each(|log| self.log(log, "BLOCKED", &entry))
    }
}

/// What the plan should say of a deed that the state already holds.
fn marks(situation: &Situation, deed: &Deed) -> Vec<Edit> {
    let block =
        |task: &TaskId| situation.state.records.get(task)?.blocked.clone().map(Mark::Blocked);
    let marks: Vec<(&TaskId, Option<Mark>)> = match deed {
        Deed::Started { task, .. } => vec![(task, Some(Mark::Started))],
        Deed::Attested { task, .. } => vec![(task, Some(Mark::Passed))],
        Deed::Checked { tasks, run } if run.passed() => {
            tasks.iter().map(|task| (task, Some(Mark::Passed))).collect()
        }
        Deed::Checked { tasks, .. } => tasks
            .iter()
            .flat_map(|task| [(task, Some(Mark::NotPassed)), (task, block(task))])
            .collect(),
        Deed::Blocked { task, .. } | Deed::Returned { task, setback: Some(_) } => {
            vec![(task, Some(Mark::NotPassed)), (task, block(task))]
        }
        _ => Vec::new(),
    };
    let present = marks.into_iter().filter(|(task, _)| situation.task(task).is_some());
    present.filter_map(|(task, mark)| Some(Edit::mark(task, mark?))).collect()
}

impl Situation {
    /// `Task 3 (Store a photo)`.
    pub fn name_of(&self, task: &TaskId) -> String {
        match self.task(task) {
            Some(found) => format!("Task {task} ({})", text::line(&found.title, 80)),
            None => format!("Task {task}"),
        }
    }
}
