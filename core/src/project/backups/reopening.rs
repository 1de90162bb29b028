//! What follows a restore: tasks whose work it took back are reopened, and the agent is told.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::{RestoreRequest, Snapshot, taking::Desk};
use crate::{
    Result,
    base::text,
    json,
    plan::{Edit, Mark, PlanFile, TaskId},
    project::{Books, PROGRESS, Project},
    proof::Record,
    snapshot::{Effect, Objects, TreeId},
    store::{EventKind, Restore},
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sequel {
    pub summary: String,
    pub reopen: Vec<TaskId>,
    /// For an undo, what the restore before it did to tasks.
    reverse: Vec<Shift>,
    /// What this one did to tasks, once it is concluded.
    shifts: Vec<Shift>,
    /// The stretches of work that it takes back whole, or as an undo brings back.
    stretches: Vec<i64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Shift {
    task: TaskId,
    was_passed: bool,
    before: Record,
    after: Record,
}

impl Sequel {
    pub fn of(restore: &Restore) -> Result<Self> {
        Ok(Self::deserialize(&restore.detail)?)
    }
}

impl Project {
    fn plan_in(&self, objects: &Objects, tree: TreeId) -> Option<PlanFile> {
        let path = self.summary().ok()?.plan_path;
        PlanFile::parse(&path, objects.read(tree, &path, json::MAX_BYTES).ok()??).ok()
    }

    pub(super) fn require_task(&self, objects: &Objects, now: TreeId, task: &str) -> Result<()> {
        self.plan_in(objects, now).map_or(Ok(()), |file| file.plan().require_task(task).map(drop))
    }
}

impl Desk<'_> {
    /// Its summary lacks the subject: " restored backup 4, …".
    pub fn sequel(
        &self,
        request: &RestoreRequest,
        backup: Option<&Snapshot>,
        now: TreeId,
        effect: &Effect,
    ) -> Result<Sequel> {
        let mut sequel = Sequel::default();
        if effect.changes.is_empty() {
            return Ok(sequel);
        }
        let deed = match (request, backup) {
            (RestoreRequest::Backup { paths, .. }, Some(backup)) => {
                sequel.reopen = self.taken_back(backup, now, effect, paths.is_empty())?;
                format!("restored backup {}", self.project.as_listed(backup.clone()).id)
            }
            (RestoreRequest::Task { task }, _) => {
                sequel.reopen.push(task.as_str().into());
                if effect.overlaps().next().is_none() {
                    let work = self.project.store.work_of(task)?;
                    sequel.stretches = work.iter().map(|stretch| stretch.id).collect();
                }
                format!("rolled back task {task}")
            }
            _ => {
                let last = self.project.store.last_restore()?;
                let last = last.as_ref().map(Sequel::of).transpose()?.unwrap_or_default();
                (sequel.reverse, sequel.stretches) = (last.shifts, last.stretches);
                "undid the last restore".to_owned()
            }
        };
        let paths: Vec<_> =
            effect.changes.iter().map(|change| text::line(&change.path, 120)).collect();
        sequel.summary = format!(" {deed}, which changed {}.", text::list(&paths, 8));
        Ok(sequel)
    }

    /// The tasks that changed one of the restored files after the backup. Where a task's work is not
    /// on record, a `whole` restore takes it back if the task passed since.
    fn taken_back(
        &self,
        backup: &Snapshot,
        now: TreeId,
        effect: &Effect,
        whole: bool,
    ) -> Result<Vec<TaskId>> {
        let project = self.project;
        let restored: HashSet<&str> = effect.changes.iter().map(|change| &*change.path).collect();
        let work = project.store.all_work()?;
        let mut tasks = BTreeSet::new();
        for stretch in &work {
            let later = stretch.end.is_none_or(|(_, until)| until > backup.id)
                || backup.occasion.cause == super::Cause::Archive;
            if !later || tasks.contains(&*stretch.task) {
                continue;
            }
            let (before, after) = project.span(stretch, || Ok(now))?;
            // A stretch that is damaged must not stand in the way of the restore.
            for change in self.objects.diff(before, after).unwrap_or_default() {
                if restored.contains(&*change.path)
                    && self.objects.change_of(after, backup.tree, &change.path)?.is_some()
                {
                    tasks.insert(&*stretch.task);
                    break;
                }
            }
        }
        let plan_path = project.summary()?.plan_path;
        let marked_since = whole && self.objects.change_of(backup.tree, now, &plan_path)?.is_some();
        if tasks.is_empty() && !marked_since {
            return Ok(Vec::new());
        }
        let Some(file) = project.plan_in(self.objects, now) else { return Ok(Vec::new()) };
        let earlier = marked_since.then(|| project.plan_in(self.objects, backup.tree)).flatten();
        let on_record: HashSet<&str> = work.iter().map(|stretch| &*stretch.task).collect();
        let taken_back = file.plan().tasks.iter().filter(|task| {
            let passed_since = earlier.as_ref().is_some_and(|earlier| {
                task.passed && !earlier.plan().task(&task.id).is_some_and(|then| then.passed)
            });
            tasks.contains(task.id.as_str())
                || passed_since && !on_record.contains(task.id.as_str())
        });
        Ok(taken_back.map(|task| task.id.clone()).collect())
    }
}

impl Books<'_> {
    /// Brings the tasks into line with the restores whose files are in place.
    pub(in crate::project) fn conclude_restores(&mut self) -> Result<()> {
        let project = self.project;
        for restore in project.store.applied_restores()? {
            let mut sequel = Sequel::of(&restore)?;
            let marks = self.shift_tasks(&mut sequel);
            // A damaged plan takes no marks. The records still keep its claims from counting.
            if self.situation.damage.is_none() {
                self.mark(&marks)?;
            }
            let mut summary = sequel.summary.clone();
            if !sequel.reopen.is_empty() {
                summary += &format!(" Reopened: task {}.", text::list(&sequel.reopen, 20));
            }
            let only = sequel.reopen.first().filter(|_| sequel.reopen.len() == 1);
            project.note(EventKind::Restore, only.map(TaskId::as_str), &summary)?;
            project.workspace.log(PROGRESS, "ROLLBACK", &summary)?;
            let told = format!("{summary} Read those files again before you rely on them.");
            project.store.add_notice(None, None, &told)?;
            project.store.flip_stretches(&sequel.stretches)?;
            project.store.conclude_restore(restore.id, &sequel)?;
        }
        Ok(())
    }

    /// An undo puts a task back as it stood, unless something has happened to it since.
    fn shift_tasks(&mut self, sequel: &mut Sequel) -> Vec<Edit> {
        let mut wanted: Vec<(TaskId, Record, bool)> = Vec::new();
        for task in &sequel.reopen {
            let mut record = self.state().record(task).clone();
            record.reopen();
            wanted.push((task.clone(), record, false));
        }
        for shift in std::mem::take(&mut sequel.reverse) {
            if *self.state().record(&shift.task) == shift.after {
                wanted.push((shift.task, shift.before, shift.was_passed));
            }
        }
        let mut marks = Vec::new();
        for (task, after, passed) in wanted {
            let Some(was_passed) = self.situation.task(&task).map(|task| task.passed) else {
                continue;
            };
            let before = std::mem::replace(self.state().record(&task), after.clone());
            marks.push(Edit::mark(&task, if passed { Mark::Passed } else { Mark::NotPassed }));
            sequel.shifts.push(Shift { task, was_passed, before, after });
        }
        marks
    }
}
