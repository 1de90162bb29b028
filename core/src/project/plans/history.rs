//! The plan's revisions, and repairing it from them.

use serde::Serialize;
use ts_rs::TS;

use crate::{
    Code, Error, Result,
    base::{files, text},
    json,
    plan::{Change, PlanFile, summarise},
    project::{Project, Situation},
    store::{Revision, RevisionId},
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct RevisionDetail {
    pub revision: Revision,
    pub text: String,
    /// Since the good revision before it. None for a damaged one, or the first.
    pub changes: Vec<Change>,
}

/// What is wrong with the plan on disk.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanDamage {
    pub error: Error,
    /// The plan can be used, but a writer with an old copy of it undid an edit of the lead's.
    pub reverted: bool,
    /// `restore_plan` with no revision mends it.
    pub repairable: bool,
    /// `accept_plan` can take the file as it is.
    pub acceptable: bool,
}

/// What restoring would do, or did.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanRestore {
    /// None where only the lead's undone edits are made again.
    pub revision: Option<Revision>,
    /// From the plan as it is shown now.
    pub changes: Vec<Change>,
    /// False when the file is already so.
    pub needed: bool,
    /// It replaces something that may be somebody's work, so ask first.
    pub overwrites: bool,
}

pub(in crate::project) struct Reversion {
    pub error: Error,
    mended: PlanFile,
}

impl Situation {
    pub(in crate::project) fn reversion(&self) -> Option<Reversion> {
        let file = self
            .file
            .as_ref()
            .filter(|_| !self.state.undone.is_empty() && self.damage.is_none())?;
        let mended = file.force(&self.state.undone).ok()?;
        let message = format!(
            "A writer with a stale copy of {} reverted the lead's edit ({}).",
            self.plan_path,
            summarise(&file.changes_to(&mended))
        );
        let hint =
            "`ballast plan restore` makes the edit again, and `ballast plan accept` leaves it out.";
        Some(Reversion { error: Error::new(Code::PlanDamaged, message).hint(hint), mended })
    }
}

impl Project {
    /// Newest first, from the one that comes `before`.
    pub fn plan_history(&self, before: Option<RevisionId>, most: u32) -> Result<Vec<Revision>> {
        self.store.revisions(before, most)
    }

    fn revision(&self, id: RevisionId) -> Result<Revision> {
        let unknown = || {
            Error::unknown("revision", &id.to_string(), [])
                .hint("`ballast plan history` lists them.")
        };
        self.store.revision(id)?.ok_or_else(unknown)
    }

    fn good_revision(&self, id: RevisionId) -> Result<Revision> {
        match self.revision(id)? {
            revision if revision.good => Ok(revision),
            revision => Err(Error::invalid(format!(
                "Revision {id} is not a usable plan: {}.",
                revision.summary
            ))),
        }
    }

    pub fn plan_revision(&self, id: RevisionId) -> Result<RevisionDetail> {
        let revision = self.revision(id)?;
        let earlier = self.store.good_revision(&revision.path, Some(id))?.filter(|_| revision.good);
        let changes = earlier.map(|earlier| self.plan_changes(earlier.id, Some(id))).transpose()?;
        let text = text::decode(&self.store.revision_content(&revision)?).into_owned();
        Ok(RevisionDetail { revision, text, changes: changes.unwrap_or_default() })
    }

    /// From one revision to another, or else to the plan as it is now.
    pub fn plan_changes(&self, from: RevisionId, to: Option<RevisionId>) -> Result<Vec<Change>> {
        let to = match to {
            Some(to) => Some(self.plan_at(&self.good_revision(to)?)?),
            None => self.situation()?.file,
        };
        let from = self.plan_at(&self.good_revision(from)?)?;
        Ok(to.map(|to| from.changes_to(&to)).unwrap_or_default())
    }

    pub fn plan_damage(&self) -> Result<Option<PlanDamage>> {
        self.damage_of(&self.situation()?)
    }

    pub(super) fn damage_of(&self, situation: &Situation) -> Result<Option<PlanDamage>> {
        let Some(error) = situation.damage.clone() else {
            let damage =
                |error| PlanDamage { error, reverted: true, repairable: true, acceptable: true };
            return Ok(situation.reversion().map(|reversion| damage(reversion.error)));
        };
        let (repairable, acceptable) = (situation.file.is_some(), self.as_it_is(situation).is_ok());
        Ok(Some(PlanDamage { error, reverted: false, repairable, acceptable }))
    }

    /// What [`Project::restore_plan`] would do.
    pub fn preview_plan_restore(&self, revision: Option<RevisionId>) -> Result<PlanRestore> {
        Ok(self.restoring(&self.situation()?, revision)?.1)
    }

    /// Puts a revision back, by default the last good one. What it replaces stays in the history.
    pub fn restore_plan(&self, revision: Option<RevisionId>) -> Result<PlanRestore> {
        self.env().require_lead("restore the plan")?;
        self.amend(|books| {
            let (file, restore) = self.restoring(&books.situation, revision)?;
            if restore.needed {
                let summary = match &restore.revision {
                    Some(revision) => format!("Restored revision {}", revision.id),
                    None => format!("Made a reverted edit again: {}", summarise(&restore.changes)),
                };
                books.replace_plan(file, Some(summary))?;
            }
            Ok(restore)
        })
    }

    fn restoring(
        &self,
        situation: &Situation,
        id: Option<RevisionId>,
    ) -> Result<(PlanFile, PlanRestore)> {
        let path = &situation.plan_path;
        let (file, revision) = match (id, situation.reversion()) {
            (None, Some(reversion)) => (reversion.mended, None),
            _ => {
                let revision = match id {
                    Some(id) => self.good_revision(id)?,
                    None => self.store.good_revision(path, None)?.ok_or_else(|| {
                        Error::new(
                            Code::NotFound,
                            format!("Ballast has seen no good version of {path}."),
                        )
                    })?,
                };
                if revision.path != *path {
                    let message = format!(
                        "Revision {} is of {}, and the plan is now {path}.",
                        revision.id, revision.path
                    );
                    return Err(
                        Error::refused(message).hint("`ballast plan use` picks another file.")
                    );
                }
                (self.plan_at(&revision)?, Some(revision))
            }
        };
        let needed = situation.damage.is_some() || situation.plan_bytes() != Some(file.bytes());
        // A file with a slip in its syntax may hold a long edit. One that was wrecked holds nothing.
        let overwrites = match &situation.damage {
            Some(error) => {
                self.as_it_is(situation).is_err_and(|_| !crate::plan::is_wreckage(error))
            }
            None => needed && id.is_some(),
        };
        let changes = situation.file.iter().flat_map(|now| now.changes_to(&file)).collect();
        Ok((file, PlanRestore { revision, changes, needed, overwrites }))
    }

    /// The file on disk, unless it could be nobody's plan.
    fn as_it_is(&self, situation: &Situation) -> Result<Option<PlanFile>> {
        let path = &situation.plan_path;
        let bytes = files::read(&self.root().join(path), json::MAX_BYTES)?;
        let file = bytes.map(|bytes| PlanFile::parse(path, bytes)).transpose()?;
        match file.as_ref().and_then(|file| file.damage_since(None)) {
            Some(cause) => Err(Error::new(Code::PlanDamaged, cause)),
            None => Ok(file),
        }
    }

    /// Says that what looked like damage was meant. False when nothing looked so.
    pub fn accept_plan(&self) -> Result<bool> {
        self.env().require_lead("accept a damaged plan")?;
        self.amend(|books| {
            let reverted = !std::mem::take(&mut books.state().undone).is_empty();
            let Some(damage) = books.situation.damage.clone() else { return Ok(reverted) };
            let file = self.as_it_is(&books.situation)?;
            books.accept_plan(
                file,
                format!("Accepted that {}", damage.message.trim_end_matches('.')),
            )?;
            Ok(true)
        })
    }
}
