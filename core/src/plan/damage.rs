//! Telling a plan that was wrecked from one that was edited.

use super::{
    PlanFile,
    read::says_something,
    words::{Field, Fields},
};
use crate::{
    base::Error,
    json::{ENDS_EARLY, IS_EMPTY, Kind},
};

const ONE_TASK: &str = "holds a single task in place of the plan";

/// Whether `damage` left nothing in the file that could be somebody's work.
pub fn is_wreckage(damage: &Error) -> bool {
    [IS_EMPTY, ENDS_EARLY, ONE_TASK].iter().any(|cause| damage.message.contains(cause))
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

    /// What is wrong with this version, which parses, given the `good` one before it. A sentence.
    pub fn damage_since(&self, good: Option<&Self>) -> Option<String> {
        let damage = |predicate: &str| Some(format!("{} {predicate}.", self.document.name()));
        if self.is_one_task() {
            return damage(ONE_TASK);
        }
        let good = good?;
        let (root, old_root) = (self.document.root(), good.document.root());
        let (tasks, old_tasks) = (&self.plan.tasks, &good.plan.tasks);
        if !says_something(root)
            && tasks.is_empty()
            && (says_something(old_root) || !old_tasks.is_empty())
        {
            return damage("was emptied");
        }
        if !self.has_task_list() && !old_tasks.is_empty() {
            let id = Fields::of(root).get(Field::Id).and_then(super::ids::read_id);
            return match id.and_then(|id| good.plan.task(id)) {
                Some(_) => damage(ONE_TASK),
                None => damage("has lost its list of tasks"),
            };
        }
        let describes = |file: &Self| {
            !file.plan.name.is_empty() || file.plan.has_vision || !file.plan.features.is_empty()
        };
        let all_known =
            !tasks.is_empty() && tasks.iter().all(|task| good.plan.task(&task.id).is_some());
        let lost_the_rest = all_known && describes(good) && !describes(self);
        if lost_the_rest && tasks.len() == 1 && old_tasks.len() > 1 {
            return damage(ONE_TASK);
        }
        damage("holds only the tasks of the plan")
            .filter(|_| lost_the_rest && root.kind() == Kind::Array)
    }
}
