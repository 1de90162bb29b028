//! The lead's projects: those with a store on this machine, and those opened lately.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use ts_rs::TS;

use super::{InboxItem, Place, Project, Workspace, workspace::FOLDER};
use crate::{
    Environment, Error, Result,
    base::{At, files},
};

const RECENT: &str = "recent.json";
const MOST_RECENT: usize = 20;
const MOST_ANSWERS: u32 = 50;

#[derive(Clone, Debug, Serialize, TS)]
pub struct KnownProject {
    pub root: PathBuf,
    /// The root as the lead would write it, with `~` for the home folder.
    pub folder: String,
    pub name: String,
    /// False once its folder is deleted. Its backups can still be restored.
    pub present: bool,
    pub requests: usize,
}

/// A request, with the project that it belongs to.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ProjectRequest {
    pub root: PathBuf,
    pub project: String,
    #[serde(flatten)]
    pub item: InboxItem,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct SharedInbox {
    /// Oldest first.
    pub open: Vec<ProjectRequest>,
    /// Newest first.
    pub answered: Vec<ProjectRequest>,
}

fn recent(env: &Environment) -> Vec<PathBuf> {
    let saved = fs::read(env.data.join(RECENT)).ok();
    saved.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// The folder that the lead typed for a new project. `~` and a relative path lead from home.
fn new_project_folder(env: &Environment, typed: &str) -> Result<PathBuf> {
    let typed = Path::new(typed.trim());
    let folder = env.home.join(typed.strip_prefix("~").unwrap_or(typed));
    let mut above = folder.ancestors().skip(1).take_while(|above| *above != env.home);
    match above.find(|above| above.join(FOLDER).is_dir()) {
        None => Ok(folder),
        Some(outer) => {
            let message =
                format!("{} is inside the project {}.", folder.display(), outer.display());
            Err(Error::refused(message).hint("Choose a folder outside it."))
        }
    }
}

impl Workspace {
    /// Opens the project that holds `folder` for the lead, and lists it first from now on.
    pub fn visit(env: &Environment, folder: &Path) -> Result<Self> {
        let workspace = Self::find(env, folder)?;
        if workspace.root.is_dir() {
            workspace.require_project_folder()?;
        }
        let mut roots = recent(env);
        if roots.first() != Some(&workspace.root) {
            roots.retain(|root| *root != workspace.root);
            roots.insert(0, workspace.root.clone());
            roots.truncate(MOST_RECENT);
            files::make_private_folder(&env.data)?;
            files::replace_cache(&env.data.join(RECENT), &serde_json::to_vec(&roots)?)?;
        }
        Ok(workspace)
    }

    /// Gives the folder that the lead typed an empty plan, and makes it if need be. A plan that is
    /// already there stays as it is.
    pub fn start_plan(env: &Environment, typed: &str) -> Result<Self> {
        let folder = new_project_folder(env, typed)?;
        fs::create_dir_all(&folder).at("create", &folder)?;
        let workspace = Self::at(env, &folder)?;
        workspace.edit_plan(&[])?;
        Ok(workspace)
    }

    pub fn last_visited(env: &Environment) -> Option<Self> {
        Self::at(env, recent(env).first()?).ok()
    }

    /// The last visited first.
    pub fn known(env: &Environment) -> Vec<Self> {
        let mut seen = HashSet::new();
        let roots =
            recent(env).into_iter().chain(Place::all(env).into_iter().map(|place| place.root));
        let workspaces = roots.filter_map(|root| Self::at(env, &root).ok());
        workspaces.filter(|workspace| seen.insert(workspace.root.clone())).collect()
    }

    /// A project whose store is broken is still listed, so that the lead can open it and see why.
    pub fn describe(&self) -> KnownProject {
        let project = Project::open(self.clone()).ok();
        let name = match &project {
            Some(project) => project.summary().map(|summary| summary.name),
            None => self.read_situation().map(|situation| self.title(&situation)),
        };
        let below_home =
            self.root.strip_prefix(&self.env.home).map(|below| Path::new("~").join(below));
        KnownProject {
            root: self.root.clone(),
            folder: below_home.as_ref().unwrap_or(&self.root).display().to_string(),
            name: name.ok().filter(|name| !name.is_empty()).unwrap_or_else(|| self.name()),
            present: project.as_ref().is_none_or(Project::is_present),
            requests: project
                .filter(Project::is_present)
                .and_then(|project| project.store.open_requests().ok())
                .map_or(0, |open| open.len()),
        }
    }
}

impl SharedInbox {
    /// The requests of every project whose store can be read.
    pub fn read(env: &Environment) -> Self {
        let mut all = Self::default();
        for workspace in Workspace::known(env) {
            let _ = Project::open(workspace).and_then(|project| all.add(&project));
        }
        all.open.sort_by_key(|entry| entry.item.request.opened_at);
        all.answered.sort_by_key(|entry| std::cmp::Reverse(entry.item.request.answered_at));
        all.answered.truncate(MOST_ANSWERS as usize);
        all
    }

    fn add(&mut self, project: &Project) -> Result<()> {
        if !project.is_present() {
            return Ok(());
        }
        let name = project.summary()?.name;
        let entry =
            |item| ProjectRequest { root: project.root().to_owned(), project: name.clone(), item };
        self.open.extend(project.inbox()?.into_iter().map(entry));
        self.answered.extend(project.answered(MOST_ANSWERS)?.into_iter().map(entry));
        Ok(())
    }
}
