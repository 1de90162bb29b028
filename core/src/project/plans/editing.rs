//! Editing the plan. The lead's edits go straight to the store; an agent's leave a receipt.

use serde::Serialize;
use ts_rs::TS;

use super::versions::require_unchanged;
use crate::{
    Actor, Code, Error, Result,
    plan::{Applied, Card, Change, Edit, Patch, PlanFile, Topic},
    project::{Books, Deed, Project, Receipt, Situation, Token, Workspace, stamp::Stamp},
    shell,
    snapshot::Digest,
};

/// How often an edit starts again because another program wrote the file meanwhile.
const TRIES: usize = 5;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct PlanEdited {
    /// The cards that were added, in the order of the edits.
    pub added: Vec<Card>,
    pub changes: Vec<Change>,
    /// The edits that take this one back, leaving what others have changed since. Their own `undo` is
    /// the redo.
    pub undo: Vec<Edit>,
    pub warnings: Vec<String>,
    /// The store was out of reach, so the receipt waits in the outbox.
    pub queued: bool,
}

impl Workspace {
    /// Makes all of the edits or none. A project with no plan gets a new one first.
    pub fn edit_plan(&self, edits: &[Edit]) -> Result<PlanEdited> {
        let mut result = self.try_edit(edits);
        for _ in 1..TRIES {
            match &result {
                Err(error) if error.code == Code::Busy => result = self.try_edit(edits),
                _ => break,
            }
        }
        result
    }

    /// Writes sections such as the vision, each under the key that the file has for it.
    pub fn describe_project(&self, sections: &[(Topic, Vec<String>)]) -> Result<PlanEdited> {
        let situation = self.situation()?;
        let file =
            situation.file.map_or_else(|| PlanFile::new(&situation.plan_path, &self.name()), Ok)?;
        let edits = sections.iter().map(|(topic, texts)| file.filling(*topic, texts));
        self.edit_plan(&edits.collect::<Result<Vec<_>>>()?)
    }

    fn try_edit(&self, edits: &[Edit]) -> Result<PlanEdited> {
        if self.env.actor == Actor::Lead
            && let Ok(project) = Project::open(self.clone())
        {
            let mut began = false;
            let result = project.amend(|books| {
                began = true;
                books.edit_plan(edits)
            });
            if began {
                return result;
            }
        }
        self.edit_by_receipt(edits)
    }

    fn edit_by_receipt(&self, edits: &[Edit]) -> Result<PlanEdited> {
        self.require_project_folder()?;
        self.catch_up();
        let lock = self.lock()?;
        let config = self
            .read_state()
            .map_or_else(|| crate::project::Config::read(&self.root), |state| Ok(state.config))?;
        let path = self.root.join(config.plan_path(&self.root));
        let mut stamp = Stamp::of(&path);
        let mut situation = self.read_situation()?;
        let (file, mut edited) = self.apply(&situation, edits)?;
        let previous = situation.file.replace(file);
        if situation.plan_bytes() == previous.as_ref().map(PlanFile::bytes) {
            return Ok(edited);
        }
        require_unchanged(&mut stamp, &path)?;
        let file = situation.file.as_ref();
        edited.changes.extend(previous.iter().zip(file).flat_map(|(old, new)| old.changes_to(new)));
        if situation.initialized {
            let by_agent = previous.filter(|_| self.env.actor == Actor::Agent);
            let mut moved = by_agent.map(|old| situation.goalposts_moved(&old)).unwrap_or_default();
            if !moved.is_empty() {
                situation.state.goalposts.extend(&moved);
                situation.enforce();
                edited.warnings.extend(situation.goalpost_warning());
                // The version before this edit may itself be one that nobody accepted.
                moved = situation.state.goalposts.clone();
            }
            let receipt = Receipt {
                id: Token::random()?,
                token: situation.state.token.clone(),
                at: self.env.now(),
                by: self.env.actor,
                tree: None,
                plan: situation.plan_bytes().as_deref().map(Digest::of),
                deed: Deed::Edited { moved },
            };
            receipt.leave(&self.root, &lock)?;
        }
        situation.write_plan(&self.root)?;
        drop(lock);
        Ok(PlanEdited { queued: situation.initialized && !self.catch_up(), ..edited })
    }

    /// The edited file, and all that can be said of it before it is written.
    fn apply(&self, situation: &Situation, edits: &[Edit]) -> Result<(PlanFile, PlanEdited)> {
        let fresh;
        let before = match &situation.file {
            Some(file) => file,
            None => {
                fresh = PlanFile::new(&situation.plan_path, &self.name())?;
                &fresh
            }
        };
        let Applied { file, added } = before.apply(edits)?;
        let undo = match edits {
            [Edit::ReplaceText { expected, .. }]
                if expected.as_deref().is_none_or(|text| text == before.document().text()) =>
            {
                let (text, expected) =
                    (before.document().text().into(), Some(file.document().text().into()));
                vec![Edit::ReplaceText { text, expected }]
            }
            _ => file.edits_to(before),
        };
        let warnings = edits.iter().filter_map(check_warning).collect();
        // A new plan is told as what was added to an empty one.
        let changes = if situation.file.is_none() { before.changes_to(&file) } else { Vec::new() };
        Ok((file, PlanEdited { added, changes, undo, warnings, ..PlanEdited::default() }))
    }
}

impl Books<'_> {
    fn edit_plan(&mut self, edits: &[Edit]) -> Result<PlanEdited> {
        let situation = &self.situation;
        let (file, mut edited) = match (&situation.damage, edits) {
            // The way to mend a file by hand.
            (Some(_), [Edit::ReplaceText { text, .. }]) => {
                (PlanFile::parse(&situation.plan_path, text.as_str())?, PlanEdited::default())
            }
            (Some(damage), _) => return Err(damage.clone()),
            (None, _) => self.project.workspace.apply(situation, &overriding(situation, edits))?,
        };
        if file.is_one_task() {
            return Err(Error::invalid("That is a single task, and not a plan."));
        }
        if situation.damage.is_none() && situation.plan_bytes() == Some(file.bytes()) {
            return Ok(edited);
        }
        edited.changes.extend(self.replace_plan(file, None)?);
        Ok(edited)
    }
}

/// The lead is shown the accepted version of a card, so the agent's in the file is no conflict.
fn overriding(situation: &Situation, edits: &[Edit]) -> Vec<Edit> {
    let mut edits = edits.to_vec();
    for edit in &mut edits {
        if let Edit::Change { card, expected, .. } = edit
            && situation.state.goalposts.holds(card)
        {
            *expected = Patch::default();
        }
    }
    edits
}

fn check_warning(edit: &Edit) -> Option<String> {
    let (Edit::AddTask { fields, .. } | Edit::Change { fields, .. }) = edit else { return None };
    let check = fields.check.as_deref().filter(|check| !check.trim().is_empty())?;
    let shown = crate::base::text::line(check, 80);
    match shell::check(check) {
        Err(cause) => Some(format!("`{shown}` is not valid shell: {cause}.")),
        Ok(()) => shell::never_fails(check)
            .then(|| format!("`{shown}` can never fail, so it proves nothing.")),
    }
}
