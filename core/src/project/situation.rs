//! The plan and the state together: all that is needed to say where tasks stand.

use std::{borrow::Cow, path::Path, sync::LazyLock};

use super::{Config, GoalFiles, Hooks, State, Workspace, outbox::Pending};
use crate::{
    Actor, Error, Result,
    base::files,
    plan::{Edit, Plan, PlanFile},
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
}

static NO_PLAN: LazyLock<Plan> = LazyLock::new(Plan::default);

impl Situation {
    pub fn config(&self) -> &Config {
        &self.state.config
    }

    pub fn plan(&self) -> &Plan {
        self.file.as_ref().map_or(&NO_PLAN, PlanFile::plan)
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
            held_checks: &self.state.held_checks,
            default_check: self.config().check.as_deref(),
            adopts_claims: !self.initialized,
            tree,
        }
    }

    /// Makes the loop's `marks` in memory, and writes the phase that they lead to. True when the
    /// plan changed.
    pub(super) fn mark(&mut self, marks: &[Edit]) -> Result<bool> {
        self.damage.clone().map_or(Ok(()), Err)?;
        let marks = &self.mark_stories(marks)?;
        let Some(before) = self.file.as_ref().filter(|_| !marks.is_empty()) else {
            return Ok(false);
        };
        let marked = before.apply(marks)?.file;
        let before = self.file.replace(marked);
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
            None => (State { config: Config::read(&self.root)?, ..State::default() }, false),
        };
        let plan_path = state.config.plan_path(&self.root);
        let file = PlanFile::read(&self.root.join(&plan_path))?;
        Ok(Situation {
            state,
            plan_path,
            file,
            damage: None,
            initialized,
            goals: GoalFiles::read(&self.root),
        })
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
