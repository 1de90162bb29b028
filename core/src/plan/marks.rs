//! The loop's marks on a task, written so that the file's other readers see them too.

use super::{
    Mark,
    dialect::flag_value,
    read::filled,
    words::{self, Field, Status},
    write::{Entry, Writer},
};

impl<'a> Writer<'a> {
    pub fn mark(&mut self, task: &mut Entry<'a>, mark: &Mark) {
        let status = task.status();
        let back_from = |undone| (status == Some(undone)).then_some(Status::Pending);
        let to = match mark {
            Mark::Started => status
                .filter(|s| matches!(s, Status::Pending | Status::Failed))
                .map(|_| Status::InProgress),
            Mark::Passed => Some(Status::Done),
            Mark::Blocked(_) => Some(Status::Blocked),
            Mark::Skipped => Some(Status::Skipped),
            Mark::NotPassed => back_from(Status::Done),
            Mark::Unblocked => back_from(Status::Blocked),
            Mark::Unskipped => back_from(Status::Skipped),
        };
        // A task with no mark of either kind is marked as its siblings are.
        let has_status = task.get(Field::Status).is_some_and(|s| !s.is_container())
            || (task.dialect.sample(Field::Status).is_some_and(|s| filled(s).is_some())
                && task.dialect.sample(Field::Done).is_none());
        if let Some(to) = to.filter(|to| has_status && status != Some(*to)) {
            let word = self.status_word(task, to);
            self.put(task, Field::Status, word);
        }
        match mark {
            Mark::Started => {}
            Mark::Passed => self.raise(task, Field::Done, has_status),
            Mark::NotPassed => self.set_done_marks(task, false),
            Mark::Blocked(reason) => {
                self.raise(task, Field::Blocked, has_status);
                self.put(task, Field::BlockerReason, reason.as_str().into());
            }
            Mark::Skipped => self.raise(task, Field::Skipped, has_status),
            Mark::Unblocked | Mark::Unskipped => {}
        }
        if matches!(mark, Mark::Passed | Mark::Skipped | Mark::Unblocked) {
            self.lower(task, Field::Blocked, Some(Field::BlockerReason));
        }
        if matches!(mark, Mark::Passed | Mark::Unskipped) {
            self.lower(task, Field::Skipped, None);
        }
    }

    /// Sets a flag, unless the status says it and the file has no such flag.
    fn raise(&mut self, task: &mut Entry<'a>, field: Field, said: bool) {
        let like = task.get(field).or(task.dialect.sample(field));
        if field == Field::Done && task.get(field).is_some() {
            self.set_done_marks(task, true);
        } else if like.is_some() || !said {
            self.put(task, field, flag_value(like.or(task.dialect.sample(Field::Done)), true));
        }
    }

    /// Sets every spelling of the done mark that the task has, so that they agree.
    fn set_done_marks(&mut self, task: &Entry<'a>, done: bool) {
        let marks = task.node.into_iter().flat_map(|n| words::find_all(n, Field::Done.spellings()));
        let first = task.get(Field::Done).map(|first| first.id());
        for mark in marks.filter(|mark| Some(mark.id()) == first || words::flag(*mark).is_some()) {
            if words::flag(mark).unwrap_or(false) != done {
                self.draft.set(mark, &flag_value(Some(mark), done));
            }
        }
    }

    /// Takes a flag and its `note` out again, or sets it to no where other tasks spell that out.
    fn lower(&mut self, task: &mut Entry<'a>, field: Field, note: Option<Field>) {
        let raised =
            task.get(field).filter(|flag| words::flag(*flag).unwrap_or(filled(*flag).is_some()));
        let note = note.filter(|note| task.get(*note).and_then(filled).is_some());
        if raised.is_none() && note.is_none() {
            return;
        }
        let dialect = task.dialect;
        if *self.spelled_out.entry(field as usize).or_insert_with(|| dialect.spells_out_no(field)) {
            raised
                .into_iter()
                .for_each(|flag| self.draft.set(flag, &flag_value(Some(flag), false)));
            note.into_iter().for_each(|note| self.put(task, note, "".into()));
        } else {
            raised.map(|_| field).into_iter().chain(note).for_each(|f| self.drop_field(task, f));
        }
    }
}
