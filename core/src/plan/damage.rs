//! Telling a plan that was wrecked from one that was edited.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    PlanFile,
    read::says_something,
    words::{Field, Fields},
};
use crate::{
    base::{Error, text},
    json::{ENDS_EARLY, Kind},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DamageKind {
    Deleted,
    Emptied,
    CutShort,
    NotJson,
    /// One task, or the bare list of tasks, stands in place of the whole plan.
    Flattened,
    /// A writer that held an older copy undid the lead's edit.
    Reverted,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Damage {
    pub kind: DamageKind,
    /// What happened, as a sentence.
    pub message: String,
}

impl Damage {
    pub fn deleted(name: &str) -> Self {
        Self { kind: DamageKind::Deleted, message: format!("{name} was deleted.") }
    }

    /// From the error that `bytes` gave when they were read.
    pub fn unreadable(bytes: &[u8], error: &Error) -> Self {
        let kind = match text::decode(bytes).trim_matches(|c: char| c.is_whitespace() || c == '\0')
        {
            "" => DamageKind::Emptied,
            _ if error.message.contains(ENDS_EARLY) => DamageKind::CutShort,
            _ => DamageKind::NotJson,
        };
        Self { kind, message: error.message.clone() }
    }
}

impl PlanFile {
    /// Whether the whole file is one task. That is plain without knowing what it held before.
    pub fn is_one_task(&self) -> bool {
        let root = self.document.root();
        let fields = Fields::of(root);
        let marked = fields.flag(Field::Done).is_some()
            || (fields.status().is_some()
                && [Field::Check, Field::Verification, Field::Feature, Field::Dependencies]
                    .iter()
                    .any(|field| fields.get(*field).is_some()));
        let titled = fields.get(Field::Title).or(fields.get(Field::Description)).is_some();
        !self.has_task_list() && self.plan.features.is_empty() && marked && titled
    }

    /// What is wrong with this version, which parses, given the `good` one before it.
    pub fn damage_since(&self, good: Option<&Self>) -> Option<Damage> {
        let damage = |kind, predicate: &str| {
            Some(Damage { kind, message: format!("{} {predicate}.", self.document.name()) })
        };
        if self.is_one_task() {
            return damage(DamageKind::Flattened, "holds a single task in place of the plan");
        }
        let good = good?;
        let (root, old_root) = (self.document.root(), good.document.root());
        let (tasks, old_tasks) = (&self.plan.tasks, &good.plan.tasks);
        if !says_something(root)
            && tasks.is_empty()
            && (says_something(old_root) || !old_tasks.is_empty())
        {
            return damage(DamageKind::Emptied, "was emptied");
        }
        if !self.has_task_list() && !old_tasks.is_empty() {
            let id = Fields::of(root).get(Field::Id).and_then(super::ids::read_id);
            return match id.and_then(|id| good.plan.task(id)) {
                Some(_) => {
                    damage(DamageKind::Flattened, "holds a single task in place of the plan")
                }
                None => damage(DamageKind::Emptied, "has lost its list of tasks"),
            };
        }
        let describes = |file: &Self| {
            !file.plan.name.is_empty() || file.plan.has_vision || !file.plan.features.is_empty()
        };
        let all_known =
            !tasks.is_empty() && tasks.iter().all(|task| good.plan.task(&task.id).is_some());
        let lost_the_rest = all_known && describes(good) && !describes(self);
        if lost_the_rest && tasks.len() == 1 && old_tasks.len() > 1 {
            return damage(DamageKind::Flattened, "holds a single task in place of the plan");
        }
        damage(DamageKind::Flattened, "holds only the tasks of the plan")
            .filter(|_| lost_the_rest && root.kind() == Kind::Array)
    }
}
