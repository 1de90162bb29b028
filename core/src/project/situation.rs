//! The plan and the state together: all that is needed to say where tasks stand.

use std::{borrow::Cow, path::Path, sync::LazyLock};

use super::{Config, GoalFiles, Hooks, State, Workspace, outbox::Pending};
use crate::{
    Actor, Error, Result,
    base::files,
    json,
    plan::{Edit, Plan, PlanFile, TaskId},
    proof::{Judge, Standings},
    snapshot::Digest,
};

pub struct Situation {
    pub state: State,
    /// From the root.
    pub plan_path: String,
    /// `None` while the project has no plan.
    pub file: Option<PlanFile>,
    /// Why the plan on disk cannot be used. `file` is then the last good one.
    pub damage: Option<Error>,
    pub initialized: bool,
    pub goals: GoalFiles,
    /// The file's plan with the accepted goalposts laid over it, where there are any.
    in_force: Option<Plan>,
}

static NO_PLAN: LazyLock<Plan> = LazyLock::new(Plan::default);

impl Situation {
    pub(super) fn new(state: State, plan_path: String, file: Option<PlanFile>) -> Self {
        let goals = GoalFiles::read(&state.root);
        let mut situation =
            Self { state, plan_path, file, damage: None, initialized: true, goals, in_force: None };
        situation.lay_goalposts();
        situation
    }

    /// Works out the plan in force again, after the file or the state has changed.
    pub(super) fn enforce(&mut self) {
        self.file.iter().for_each(|file| self.state.goalposts.settle(file.plan()));
        self.lay_goalposts();
    }

    fn lay_goalposts(&mut self) {
        self.in_force = self.file.as_ref().and_then(|file| self.accepted(file));
    }

    /// The plan in force if `file` were the plan; `None` when that is what the file says.
    pub(super) fn accepted(&self, file: &PlanFile) -> Option<Plan> {
        let State { goalposts, records, .. } = &self.state;
        let passed = |task: &TaskId| {
            records.get(task).is_some_and(|record| record.has_pass() || record.signed_off)
        };
        (!goalposts.is_empty()).then(|| goalposts.lay_over(file.plan(), passed))
    }

    pub fn config(&self) -> &Config {
        &self.state.config
    }

    /// The plan in force: an agent's changes to what judges it are left out until they are approved.
    pub fn plan(&self) -> &Plan {
        self.in_force.as_ref().or(self.file.as_ref().map(PlanFile::plan)).unwrap_or(&NO_PLAN)
    }

    /// Without the tree's digest, so a pass shows as `earlier`: enough to know what is done and next.
    pub fn standings(&self) -> Standings<'_> {
        self.standings_on(None)
    }

    pub fn standings_on(&self, tree: Option<Digest>) -> Standings<'_> {
        Standings::of(self.plan(), &self.judge(tree))
    }

    pub(super) fn judge(&self, tree: Option<Digest>) -> Judge<'_> {
        Judge {
            records: &self.state.records,
            default_check: self.config().check.as_deref(),
            adopts_claims: !self.initialized,
            tree,
        }
    }

    /// Makes the loop's `marks` in memory, and writes the phase that they lead to. True when the
    /// plan changed.
    pub(super) fn mark(&mut self, marks: &[Edit]) -> Result<bool> {
        self.damage.clone().map_or(Ok(()), Err)?;
        let mut marks = self.mark_stories(marks)?;
        let Some(before) = self.file.as_ref().filter(|_| !marks.is_empty()) else {
            return Ok(false);
        };
        // A task that an agent removed is still in force, and has no entry to mark.
        marks.retain(
            |mark| !matches!(mark, Edit::Mark { id, .. } if before.plan().task(id).is_none()),
        );
        let marked = before.apply(&marks)?.file;
        let before = self.file.replace(marked);
        self.enforce();
        let phase = Edit::SetPhase { word: self.standings().phase().to_string() };
        self.file = self
            .file
            .as_ref()
            .map(|file| file.apply(&[phase]))
            .transpose()?
            .map(|applied| applied.file);
        Ok(self.plan_bytes() != before.as_ref().map(PlanFile::bytes))
    }

    pub(super) fn plan_bytes(&self) -> Option<Cow<'_, [u8]>> {
        self.file.as_ref().map(PlanFile::bytes)
    }

    pub(super) fn write_plan(&self, root: &Path) -> Result<()> {
        self.plan_bytes()
            .map_or(Ok(()), |bytes| files::replace(&root.join(&self.plan_path), &bytes))
    }
}

impl Workspace {
    /// Catches up with the store where it can, then reads the workspace. Before `init` it creates nothing.
    pub fn situation(&self) -> Result<Situation> {
        self.catch_up();
        self.read_situation()
    }

    pub(super) fn read_situation(&self) -> Result<Situation> {
        let (state, initialized) = match self.read_state() {
            Some(state) => (state, true),
            None => (
                State {
                    config: Config::read(&self.root)?,
                    root: self.root.clone(),
                    ..State::default()
                },
                false,
            ),
        };
        let plan_path = state.config.plan_path(&self.root);
        let bytes = files::read(&self.root.join(&plan_path), json::MAX_BYTES)?;
        state.wreck.iter().try_for_each(|wreck| wreck.require_mended(bytes.as_deref()))?;
        let file = bytes.map(|bytes| PlanFile::parse(&plan_path, bytes)).transpose()?;
        let mut situation = Situation { initialized, ..Situation::new(state, plan_path, file) };
        situation.enforce();
        Ok(situation)
    }

    /// `state.json` plus the receipts not yet taken in.
    pub(super) fn read_state(&self) -> Option<State> {
        // Read first: intake writes `state.json` before it deletes a receipt.
        let pending = Pending::read(&self.root);
        let mut state = State::in_workspace(&self.root)?;
        for receipt in &pending.receipts {
            if receipt.token == state.token && !state.taken.contains(&receipt.id) {
                state.apply(receipt);
                let unseen = state.hooks == Hooks::NotYet
                    || self.env.now().since(receipt.at) > Hooks::SILENCE;
                if receipt.by == Actor::Agent && unseen {
                    state.hooks = Hooks::Silent;
                }
            }
        }
        Some(state)
    }

    /// The tree's digest, where some task's proof depends on it.
    pub fn tree_for(&self, situation: &Situation) -> Result<Option<Digest>> {
        let needed = situation.state.records.values().any(crate::proof::Record::has_pass)
            && self.root.is_dir();
        needed.then(|| Ok(self.fingerprint(situation.config())?.digest())).transpose()
    }
}
