//! Noticing what changed in the plan and the config since the store last saw them, and who did it.

use std::time::Duration;

use super::{Books, CONFIG, Config, GoalFiles, Project, Receipt, Situation, State, stamp::Stamp};
use crate::{
    Actor, Code, Error, Result, Time,
    plan::{Plan, PlanFile, Task},
    snapshot::Digest,
    store::{Author, EventKind},
};

/// A call that has been open for this long was cut off without a hook to say so.
const LONGEST_CALL: Duration = Duration::from_secs(60 * 60);

/// The files as they are now.
pub(super) struct Sight {
    pub situation: Situation,
    pub stamps: [Stamp; 2],
    pub config_before: Config,
}

impl Project {
    /// Whose doing a change seen now is, and the conversation when it is one agent's.
    pub(super) fn writer_now(&self) -> Result<(Author, Option<String>)> {
        let mut writers =
            self.store.writers(Time(self.now().0 - LONGEST_CALL.as_millis() as i64))?;
        Ok(match writers.len() {
            0 => (Author::Lead, None),
            1 => (Author::Agent, writers.pop()),
            _ => (Author::Unknown, None),
        })
    }

    pub(super) fn look(&self, mut state: State, _author: Author) -> Result<Sight> {
        let config_before = state.config.clone();
        let config_stamp = Stamp::of(&self.root().join(CONFIG));
        state.warnings.clear();
        match Config::read(self.root()) {
            Ok(config) => state.config = config,
            Err(error) => {
                state.warnings.push(format!("{error} The last good settings stay in force."))
            }
        }
        let plan_stamp = Stamp::of(&self.root().join(state.config.plan_path(self.root())));
        Ok(Sight {
            situation: self.load(state)?,
            stamps: [plan_stamp, config_stamp],
            config_before,
        })
    }

    /// Reads the plan that `state` names, or else its last good revision.
    pub(super) fn load(&self, state: State) -> Result<Situation> {
        let plan_path = state.config.plan_path(self.root());
        let (file, damage) = match PlanFile::read(&self.root().join(&plan_path)) {
            Ok(Some(file)) => (Some(file), None),
            unread => {
                let last = self.last_revision(&plan_path)?;
                let deleted = last
                    .as_ref()
                    .map(|_| Error::new(Code::PlanDamaged, format!("{plan_path} was deleted.")));
                (last, unread.err().or(deleted))
            }
        };
        Ok(Situation {
            state,
            plan_path,
            file,
            damage,
            initialized: true,
            goals: GoalFiles::read(self.root()),
        })
    }

    fn last_revision(&self, path: &str) -> Result<Option<PlanFile>> {
        self.store.latest_revision(path)?.map(|bytes| PlanFile::parse(path, bytes)).transpose()
    }
}

impl Books<'_> {
    /// Observes the files again, after `author` changed them under the lock.
    pub fn look_again(&mut self, author: Author) -> Result<()> {
        let sight = self.project.look(self.situation.state.clone(), author)?;
        (self.situation, self.stamps) = (sight.situation, sight.stamps);
        self.observe(&sight.config_before, author, &[])
    }

    pub(super) fn observe(
        &mut self,
        config_before: &Config,
        author: Author,
        receipts: &[&Receipt],
    ) -> Result<()> {
        let (project, path) = (self.project, &self.situation.plan_path);
        if config_before != self.situation.config() {
            self.note(project.now(), EventKind::Config, None, "The settings changed.")?;
        }
        let Some(bytes) = self.situation.plan_bytes().filter(|_| self.situation.damage.is_none())
        else {
            return Ok(());
        };
        let previous = project.store.latest_revision(path)?;
        if previous.as_deref() == Some(&bytes) {
            return Ok(());
        }
        let digest = Digest::of(&bytes);
        let receipt = receipts.iter().rfind(|receipt| receipt.plan == Some(digest));
        let author = receipt.map_or(author, |receipt| {
            if receipt.by == Actor::Lead { Author::Lead } else { Author::Agent }
        });
        project.store.add_revision(project.now(), path, author, &bytes)?;
        if receipt.is_none() {
            self.note(project.now(), EventKind::Plan, None, &format!("{path} changed."))?;
        }
        let previous = previous.map(|bytes| PlanFile::parse(path, bytes)).transpose()?;
        self.follow_plan(previous.as_ref().map(PlanFile::plan), author);
        Ok(())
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
            if replaced {
                state.records.remove(&task.id);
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
