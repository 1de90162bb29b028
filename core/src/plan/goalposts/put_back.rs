//! Writing the accepted versions into the file again, when the lead rejects a change.

use std::collections::{BTreeMap, HashSet};

use super::{Goalposts, Removed};
use crate::{
    base::Result,
    json::Step,
    plan::{Card, Edit, Mark, Patch, Plan, PlanFile, TaskId, words},
};

impl Goalposts {
    /// `file` with the accepted versions put back, and nothing else changed.
    pub fn put_back(&self, file: &PlanFile) -> Result<PlanFile> {
        let mut removed: Vec<_> =
            self.cards.iter().filter_map(|held| held.removed.as_deref()).collect();
        removed.sort_by_key(|removed| removed.position);
        let returns: Vec<_> = removed.iter().map(|removed| removed.returning(file)).collect();
        let file = file.force(&returns)?;
        let file = file.force(&relinking(&removed, &file.plan))?;
        let mut rest = self.clone();
        rest.settle(&file.plan);
        let (mut edits, mut marks) = (Vec::new(), Vec::new());
        for held in rest.cards {
            marks.extend(
                held.unskipped.then(|| Edit::mark(&held.card.id().into(), Mark::Unskipped)),
            );
            edits.push(Edit::change(held.card, held.fields));
        }
        edits.extend(marks);
        edits.extend(rest.check.map(|check| file.setting_check(check)));
        file.force(&edits)
    }
}

/// Whatever waited for a task that is back waits for it again, and it waits for nothing that is gone.
fn relinking(returned: &[&Removed], plan: &Plan) -> Vec<Edit> {
    let mut needs: BTreeMap<&TaskId, Vec<&TaskId>> = BTreeMap::new();
    for Removed { task, dependents, .. } in returned {
        needs.entry(&task.id).or_default();
        dependents.iter().for_each(|waiting| needs.entry(waiting).or_default().push(&task.id));
    }
    let relink = |(id, more): (&TaskId, Vec<&TaskId>)| {
        let (now, mut seen) = (&plan.task(id)?.depends_on, HashSet::new());
        let ids: Vec<_> = now
            .iter()
            .chain(more)
            .filter(|id| plan.task(id).is_some() && seen.insert(*id))
            .collect();
        let depends_on = Some(ids.iter().map(ToString::to_string).collect());
        let edit = Edit::change(Card::Task(id.clone()), Patch { depends_on, ..Patch::default() });
        ids.into_iter().ne(now).then_some(edit)
    };
    needs.into_iter().filter_map(relink).collect()
}

impl Removed {
    /// Back to its place, or to the end of the tasks where that place is gone.
    fn returning(&self, file: &PlanFile) -> Edit {
        let value = self.entry.clone();
        match self.path.split_last().filter(|(_, list)| {
            !file.has_task_list() || file.document.get(list).is_some_and(|l| l.is_container())
        }) {
            Some((Step::Index(index), list)) => {
                Edit::Insert { within: None, path: list.to_vec(), index: Some(*index), value }
            }
            Some(_) => Edit::Set { within: None, path: self.path.clone(), value, expected: None },
            None => {
                Edit::AddTask { id: Some(self.task.id.clone()), fields: Patch::from(&self.task) }
            }
        }
    }
}

impl PlanFile {
    /// The edit that makes `check` the project-wide one; empty for none.
    fn setting_check(&self, check: String) -> Edit {
        let shape = self.shape();
        let objects = shape.project().into_iter().chain([shape.body]);
        let node =
            objects.into_iter().find_map(|object| words::find(object, words::PROJECT_CHECKS));
        let fresh = || {
            [shape.body.path(), vec![Step::Key(words::camel(words::PROJECT_CHECKS[0]))]].concat()
        };
        let path = node.map_or_else(fresh, |node| node.path());
        match check.is_empty() {
            true => Edit::Remove { within: None, path, expected: None },
            false => Edit::Set { within: None, path, value: check.into(), expected: None },
        }
    }
}
