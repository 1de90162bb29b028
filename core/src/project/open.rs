//! Joining a workspace to its store, and making a new store.

use std::path::Path;

use super::{Place, Token, Workspace, places::Found};
use crate::{
    Code, Environment, Error, Result, Time,
    store::{EventKind, NewEvent, Store},
};

/// A workspace with its store. It caches nothing, so it may be kept open for long.
pub struct Project {
    pub workspace: Workspace,
    pub store: Store,
    pub(super) place: Place,
}

/// What [`Project::create`] does with the store of an earlier project at the same path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inherit {
    No,
    Yes,
}

impl Project {
    /// Call [`Project::sync`] before relying on what the store says.
    pub fn open(workspace: Workspace) -> Result<Self> {
        match Place::find(&workspace.env, &workspace.root) {
            Found::Here(place) | Found::Gone(place) => Self::with(workspace, place),
            Found::Moved(place) => {
                let from = place.root.clone();
                let mut project = Self::with(workspace, place)?;
                project.reattach()?;
                project.note(
                    EventKind::Setup,
                    None,
                    &format!("The project moved here from {}.", from.display()),
                )?;
                Ok(project)
            }
            Found::Copied => {
                Self::fresh(workspace, "This copy of a project started a history of its own.")
            }
            Found::Nothing => Err(workspace.not_initialized()),
        }
    }

    /// Opens the project, giving it a store if it has none, and adopts its plan.
    pub fn create(workspace: Workspace, inherit: Inherit) -> Result<Self> {
        workspace.env.require_lead("set Ballast up")?;
        workspace.require_project_folder()?;
        let project =
            match (Place::find(&workspace.env, &workspace.root), Self::earlier(&workspace)) {
                (Found::Gone(_) | Found::Nothing, Some(place)) if inherit == Inherit::Yes => {
                    let mut project = Self::with(workspace, place)?;
                    project.reattach()?;
                    project
                }
                (Found::Gone(_) | Found::Nothing, _) => {
                    Self::fresh(workspace, "Ballast was set up.")?
                }
                _ => Self::open(workspace)?,
            };
        project.amend(|_| Ok(()))?;
        Ok(project)
    }

    /// The newest project that had this path, and that the folder there now is not.
    pub fn earlier(workspace: &Workspace) -> Option<Place> {
        Place::all(&workspace.env)
            .into_iter()
            .find(|place| place.root == workspace.root && !place.is_present())
    }

    fn fresh(workspace: Workspace, summary: &str) -> Result<Self> {
        // Several hooks may meet a new copy at once.
        let _lock = workspace.lock()?;
        if let Found::Here(place) = Place::find(&workspace.env, &workspace.root) {
            return Self::with(workspace, place);
        }
        let place = Place::create(&workspace.env, &workspace.root)?;
        let project = Self::with(workspace, place)?;
        project.note(EventKind::Setup, None, summary)?;
        Ok(project)
    }

    fn with(workspace: Workspace, place: Place) -> Result<Self> {
        let store = Store::open(&place.store(&workspace.env))?;
        Ok(Self { workspace, store, place })
    }

    /// False while the project's folder is deleted or empty. Its backups can still be restored.
    pub fn is_present(&self) -> bool {
        self.place.is_present()
    }

    pub(super) fn require_present(&self) -> Result<()> {
        if self.is_present() {
            return Ok(());
        }
        let message = format!("The project is no longer in {}.", self.root().display());
        Err(Error::new(Code::NotFound, message).hint("`ballast backup restore` brings it back."))
    }

    /// Ties the store to the folder that is at the root now, as after restoring a deleted project.
    pub fn reattach(&mut self) -> Result<()> {
        self.place.settle(&self.workspace.env, &self.workspace.root)?;
        // `state.json` names the folder.
        self.outdate()
    }

    pub fn root(&self) -> &Path {
        &self.workspace.root
    }

    pub fn env(&self) -> &Environment {
        &self.workspace.env
    }

    pub fn now(&self) -> Time {
        self.env().now()
    }

    pub fn token(&self) -> &Token {
        &self.place.token
    }

    /// Adds an event that belongs to no conversation.
    pub(crate) fn note(&self, kind: EventKind, task: Option<&str>, summary: &str) -> Result<()> {
        self.store.add_event(&NewEvent { at: self.now(), kind, task, conversation: None, summary })
    }
}

impl Workspace {
    /// Refuses the home folder, what holds it, and a filesystem root: a backup would take in everything.
    pub fn require_project_folder(&self) -> Result<()> {
        let home = dunce::canonicalize(&self.env.home).unwrap_or_else(|_| self.env.home.clone());
        let what = match &self.root {
            root if root.parent().is_none() => "a filesystem root",
            root if *root == home => "the home folder",
            root if home.starts_with(root) => "above the home folder",
            root if !root.is_dir() => "missing",
            _ => return Ok(()),
        };
        Err(Error::refused(format!(
            "{} is {what}, so it cannot be a project.",
            self.root.display()
        ))
        .hint("Go to the project's own folder, or name it with -C."))
    }
}
