//! What judges an agent's work, and the accepted version of whatever the agent has changed of it.
//!
//! The file says what the agent wrote. Laying the [`Goalposts`] over it gives the plan in force.

mod put_back;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Card, Change, ChangeKind, Edit, FieldChange, Mark, Moscow, Patch, Plan, PlanFile, Task, TaskId,
};
use crate::json::Step;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Goalposts {
    cards: Vec<Accepted>,
    /// The plan's project-wide check; empty when it had none.
    check: Option<String>,
}

/// The accepted version of the parts of one card that were changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Accepted {
    card: Card,
    fields: Patch,
    /// It was not skipped, and now it is.
    unskipped: bool,
    removed: Option<Box<Removed>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Removed {
    task: Task,
    position: usize,
    dependents: Vec<TaskId>,
    /// Where it stood in the file, and as what.
    path: Vec<Step>,
    entry: Value,
}

impl Accepted {
    fn is_empty(&self) -> bool {
        self.fields == Patch::default() && !self.unskipped && self.removed.is_none()
    }
}

impl Goalposts {
    pub fn is_empty(&self) -> bool {
        self.cards.is_empty() && self.check.is_none()
    }

    pub fn holds(&self, card: &Card) -> bool {
        self.cards.iter().any(|held| held.card == *card)
    }

    /// What the step from `old` to `new` moved. Dropping a task that is `finished` moves nothing.
    pub fn moved(old: &PlanFile, new: &Plan, finished: impl Fn(&Task) -> bool) -> Self {
        let mut dependents: HashMap<&TaskId, Vec<TaskId>> = HashMap::new();
        for task in &old.plan.tasks {
            for gone in task.depends_on.iter().filter(|id| new.task(id).is_none()) {
                dependents.entry(gone).or_default().push(task.id.clone());
            }
        }
        let removed = |task: &Task| {
            let node = old.entry(&Card::Task(task.id.clone()))?;
            Some(Box::new(Removed {
                task: task.clone(),
                position: old.plan.position(&task.id)?,
                dependents: dependents.get(&task.id).cloned().unwrap_or_default(),
                path: node.path(),
                entry: node.value(),
            }))
        };
        Self::between(&old.plan, new, finished, removed)
    }

    fn between(
        old: &Plan,
        new: &Plan,
        finished: impl Fn(&Task) -> bool,
        removed: impl Fn(&Task) -> Option<Box<Removed>>,
    ) -> Self {
        let is_wont = |moscow| moscow == Some(Moscow::Wont);
        let mut cards = Vec::new();
        let mut shelved = HashSet::new();
        for task in &old.tasks {
            let open = !task.skipped && !is_wont(old.moscow_of(task)) && !finished(task);
            let (mut fields, mut unskipped, mut gone) = (Patch::default(), false, None);
            match new.task(&task.id) {
                None => gone = removed(task).filter(|_| open),
                Some(now) => {
                    fields.check =
                        (now.check != task.check).then(|| task.check.clone().unwrap_or_default());
                    fields.criteria =
                        (now.criteria != task.criteria).then(|| task.criteria.clone());
                    unskipped = open && now.skipped;
                    if open && is_wont(new.moscow_of(now)) {
                        fields.moscow =
                            (is_wont(now.moscow) && !is_wont(task.moscow)).then_some(task.moscow);
                        fields.feature = (now.feature != task.feature)
                            .then(|| task.feature.clone().unwrap_or_default());
                        shelved.extend(&task.feature);
                    }
                }
            }
            cards.push(Accepted {
                card: Card::Task(task.id.clone()),
                fields,
                unskipped,
                removed: gone,
            });
            cards.pop_if(|held| held.is_empty());
        }
        for feature in old.features.iter().filter(|feature| shelved.contains(&feature.id)) {
            let moscow = new
                .feature(&feature.id)
                .filter(|now| now.moscow != feature.moscow)
                .map(|_| feature.moscow);
            let fields = Patch { moscow, ..Patch::default() };
            cards.push(Accepted {
                card: Card::Feature(feature.id.clone()),
                fields,
                unskipped: false,
                removed: None,
            });
            cards.pop_if(|held| held.is_empty());
        }
        let check = (old.check != new.check).then(|| old.check.clone().unwrap_or_default());
        Self { cards, check }
    }

    /// Adds what a `later` step moved. Where both moved a thing, the earlier version is the accepted one.
    pub fn extend(&mut self, later: &Self) {
        self.check = self.check.take().or_else(|| later.check.clone());
        let places: HashMap<_, _> =
            self.cards.iter().map(|held| held.card.clone()).zip(0..).collect();
        for later in &later.cards {
            let Some(held) = places.get(&later.card).map(|place: &usize| &mut self.cards[*place])
            else {
                self.cards.push(later.clone());
                continue;
            };
            let (own, more) = (std::mem::take(&mut held.fields), later.fields.clone());
            held.fields = Patch {
                check: own.check.or(more.check),
                criteria: own.criteria.or(more.criteria),
                feature: own.feature.or(more.feature),
                moscow: own.moscow.or(more.moscow),
                ..own
            };
            held.unskipped |= later.unskipped;
            held.removed = held.removed.take().or_else(|| later.removed.clone());
        }
    }

    /// The lead, or git, changed `old` to `new`: whatever that touched is accepted as it now is.
    pub fn release(&mut self, old: &PlanFile, new: &PlanFile) {
        self.check.take_if(|_| old.plan.check != new.plan.check);
        for held in &mut self.cards {
            let (before, after) = (old.plan.fields(&held.card), new.plan.fields(&held.card));
            held.fields.check.take_if(|_| before.check != after.check);
            held.fields.criteria.take_if(|_| before.criteria != after.criteria);
            held.fields.feature.take_if(|_| before.feature != after.feature);
            held.fields.moscow.take_if(|_| before.moscow != after.moscow);
            held.unskipped &= before.title.is_some() == after.title.is_some();
            held.removed.take_if(|_| before.title.is_none() && after.title.is_some());
        }
        self.cards.retain(|held| !held.is_empty());
    }

    /// The lead's own skip of a task accepts that it was skipped or removed.
    pub fn overrule(&mut self, mark: &Edit) {
        let Edit::Mark { id, mark: Mark::Skipped } = mark else { return };
        for held in self.cards.iter_mut().filter(|held| held.card == Card::Task(id.clone())) {
            (held.unskipped, held.removed) = (false, None);
        }
        self.cards.retain(|held| !held.is_empty());
    }

    /// Forgets whatever is back at its accepted version in `plan`.
    pub fn settle(&mut self, plan: &Plan) {
        if self.is_empty() {
            return;
        }
        let accepted = self.lay_over(plan, |_| false);
        let gone: HashMap<_, _> = self
            .cards
            .iter()
            .filter_map(|held| Some((held.card.id(), held.removed.as_ref()?)))
            .collect();
        let removed = |task: &Task| {
            let removed = *gone.get(task.id.as_str())?;
            Some(Box::new(Removed { task: task.clone(), ..(**removed).clone() }))
        };
        *self = Self::between(&accepted, plan, |_| false, removed);
    }

    /// The plan in force. A removed task has no done mark in the file, so `passed` supplies it.
    pub fn lay_over(&self, plan: &Plan, passed: impl Fn(&TaskId) -> bool) -> Plan {
        let mut tasks = plan.tasks.clone();
        let mut removed: Vec<_> =
            self.cards.iter().filter_map(|held| held.removed.as_ref()).collect();
        removed.sort_by_key(|removed| removed.position);
        for Removed { task, .. } in removed.iter().map(|removed| &***removed) {
            if let Some(back) = plan.position(&task.id).map(|position| &mut tasks[position]) {
                (back.check, back.criteria, back.skipped) =
                    (task.check.clone(), task.criteria.clone(), false);
            }
        }
        removed.retain(|removed| plan.task(&removed.task.id).is_none());
        for removed in &removed {
            let task = Task { passed: passed(&removed.task.id), ..removed.task.clone() };
            tasks.insert(removed.position.min(tasks.len()), task);
        }
        let mut accepted = Plan {
            name: plan.name.clone(),
            has_vision: plan.has_vision,
            check: self.check.clone().or(plan.check.clone()).filter(|check| !check.is_empty()),
            check_candidates: plan.check_candidates.clone(),
            ..Plan::new(tasks, plan.features.clone())
        };
        for (removed, id) in removed.iter().flat_map(|r| r.dependents.iter().map(move |id| (r, id)))
        {
            let waiting =
                accepted.position(id).map(|position| &mut accepted.tasks[position].depends_on);
            if let Some(ids) = waiting.filter(|ids| !ids.contains(&removed.task.id)) {
                ids.push(removed.task.id.clone());
            }
        }
        // A finished task that went with it is not waited for.
        for position in
            removed.iter().filter_map(|it| accepted.position(&it.task.id)).collect::<Vec<_>>()
        {
            let mut needed = std::mem::take(&mut accepted.tasks[position].depends_on);
            needed.retain(|id| accepted.task(id).is_some());
            accepted.tasks[position].depends_on = needed;
        }
        self.cards.iter().for_each(|held| held.lay_over(&mut accepted));
        accepted
    }

    /// From the accepted version to what `file` says, a change for each card. The one with no card is
    /// about the project-wide check.
    pub fn changes(&self, file: &PlanFile) -> Vec<Change> {
        let mut changes: Vec<_> = self.cards.iter().map(|held| held.change(file)).collect();
        changes.extend(self.check.as_deref().map(|check| Change {
            card: None,
            title: file.plan.name.clone(),
            kind: ChangeKind::Changed,
            fields: vec![FieldChange::new(
                "check".into(),
                &check.into(),
                &file.plan.check.clone().into(),
            )],
        }));
        changes
    }

    /// Takes out those about `cards`, where `None` is the project-wide check.
    pub fn take(&mut self, cards: &HashSet<Option<Card>>) -> Self {
        let taken = self.cards.extract_if(.., |held| cards.contains(&Some(held.card.clone())));
        Self { cards: taken.collect(), check: self.check.take_if(|_| cards.contains(&None)) }
    }
}

impl Accepted {
    fn lay_over(&self, plan: &mut Plan) {
        let Patch { check, criteria, feature, moscow, .. } = self.fields.clone();
        match &self.card {
            Card::Feature(id) => {
                if let Some((position, moscow)) = plan.feature_position(id).zip(moscow) {
                    plan.features[position].moscow = moscow;
                }
            }
            Card::Task(id) => {
                let Some(task) = plan.position(id).map(|position| &mut plan.tasks[position]) else {
                    return;
                };
                task.check = check.or(task.check.take()).filter(|check| !check.is_empty());
                task.feature = feature.or(task.feature.take()).filter(|id| !id.as_str().is_empty());
                task.criteria = criteria.unwrap_or(std::mem::take(&mut task.criteria));
                task.moscow = moscow.unwrap_or(task.moscow);
                task.skipped &= !self.unskipped;
            }
        }
    }

    fn change(&self, file: &PlanFile) -> Change {
        let (card, now) = (Some(self.card.clone()), file.plan.fields(&self.card));
        if let Some(removed) = &self.removed {
            let check =
                FieldChange::new("check".into(), &removed.task.check.clone().into(), &Value::Null);
            let fields = Some(check).filter(|check| check.before.is_some()).into_iter().collect();
            return Change {
                card,
                title: removed.task.title.clone(),
                kind: ChangeKind::Removed,
                fields,
            };
        }
        let values = now.given();
        let field = |(name, accepted): (String, Value)| {
            let now = values.get(&name).unwrap_or(&Value::Null);
            FieldChange::new(name, &accepted, now)
        };
        let mut fields: Vec<_> = self.fields.given().into_iter().map(field).collect();
        fields.extend(
            self.unskipped.then(|| FieldChange::new("skipped".into(), &false.into(), &true.into())),
        );
        Change { card, title: now.title.unwrap_or_default(), kind: ChangeKind::Changed, fields }
    }
}
