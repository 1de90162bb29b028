//! Noticing what changed in the plan and the config since the store last saw them, and who did it.

use std::time::Duration;

use super::{
    Books, CONFIG, Project, Receipt, Situation, State,
    plans::{ConfigNews, Version},
    stamp::Stamp,
};
use crate::{
    Result,
    plan::{Card, Plan, Task},
    store::Author,
};

/// A call that has been open for this long was cut off without a hook to say so.
const LONGEST_CALL: Duration = Duration::from_secs(60 * 60);

/// The files as they are now.
pub(super) struct Sight {
    pub situation: Situation,
    pub stamps: [Stamp; 2],
    pub news: Unrecorded,
}

/// What the store has yet to record.
pub(super) struct Unrecorded {
    config: ConfigNews,
    plan: Option<Version>,
}

impl Project {
    /// Whose doing a change seen now is, and the conversation when it is one agent's.
    pub(super) fn writer_now(&self) -> Result<(Author, Option<String>)> {
        let mut writers = self.store.writers(self.now().before(LONGEST_CALL))?;
        Ok(match writers.len() {
            0 => (Author::Lead, None),
            1 => (Author::Agent, writers.pop()),
            _ => (Author::Unknown, None),
        })
    }

    /// `writer` is whoever could have written since the last look; `receipts` are those not yet taken in.
    pub(super) fn look(
        &self,
        mut state: State,
        writer: Author,
        receipts: &[&Receipt],
    ) -> Result<Sight> {
        if writer == Author::Agent && state.executing {
            self.pin_plan(&mut state)?;
        }
        let config_stamp = Stamp::of(&self.root().join(CONFIG));
        state.warnings.clear();
        let config = self.look_at_config(&mut state, writer)?;
        let path = self.plan_path(&state.config)?;
        let plan_stamp = Stamp::of(&self.root().join(&path));
        let (situation, plan) = self.look_at_plan(state, path, writer, receipts)?;
        Ok(Sight {
            situation,
            stamps: [plan_stamp, config_stamp],
            news: Unrecorded { config, plan },
        })
    }

    /// Reads the plan that `state` names, or else its last good revision.
    pub(super) fn load(&self, state: State) -> Result<Situation> {
        let path = self.plan_path(&state.config)?;
        Ok(self.look_at_plan(state, path, Author::Unknown, &[])?.0)
    }
}

impl Books<'_> {
    /// Observes the files again, after `author` changed them under the lock.
    pub fn look_again(&mut self, author: Author) -> Result<()> {
        let sight = self.project.look(self.situation.state.clone(), author, &[])?;
        (self.situation, self.stamps) = (sight.situation, sight.stamps);
        self.observe(sight.news)
    }

    pub(super) fn observe(&mut self, news: Unrecorded) -> Result<()> {
        self.keep_config(news.config)?;
        news.plan.map_or(Ok(()), |version| self.keep_version(version).map(drop))
    }

    /// Brings the records into line with a plan that `author` changed from `previous`.
    pub(super) fn follow_plan(&mut self, previous: Option<&Plan>, author: Author) {
        let Situation { state, file: Some(file), .. } = &mut self.situation else { return };
        let accepted = matches!(author, Author::Lead | Author::Git);
        let adopts = author == Author::Git
            || (accepted && previous.is_none_or(|plan| plan.tasks.is_empty()));
        for task in &file.plan().tasks {
            let before = previous.and_then(|plan| plan.task(&task.id));
            let replaced = before.is_some_and(|before| is_another_story(before, task));
            // The id of a task that was removed can be given out again.
            let is_new = before.is_none() && previous.is_some() && author != Author::Git;
            if replaced
                || (is_new
                    && !task.passed
                    && !task.blocked
                    && !state.goalposts.holds(&Card::Task(task.id.clone())))
            {
                // Rewording a task is no way for an agent to get round its block.
                match state.records.get_mut(&task.id).filter(|_| replaced && !accepted) {
                    Some(record) => record.reopen(),
                    None => drop(state.records.remove(&task.id)),
                }
            }
            let before = before.filter(|_| !replaced);
            if task.passed && adopts && !before.is_some_and(|before| before.passed) {
                state.record(&task.id).adopted = true;
            }
            let (Some(before), Some(record)) = (before, state.records.get_mut(&task.id)) else {
                continue;
            };
            if accepted && before.passed && !task.passed && author == Author::Lead {
                record.signed_off = false;
            }
            if accepted && before.blocked && !task.blocked {
                record.unblock(None);
            }
        }
    }
}

/// Real plans reuse an id for a different story, which must not inherit the proof.
fn is_another_story(before: &Task, after: &Task) -> bool {
    let same_body = before.description == after.description
        && before.criteria == after.criteria
        && before.passed == after.passed;
    let title = |task: &Task| crate::base::text::head(&task.title, 200).to_lowercase();
    before.title != after.title
        && !same_body
        && strsim::sorensen_dice(&title(before), &title(after)) < 0.5
}
