//! What a command is handed: the project that it is about, and where its progress goes.

use std::path::{Path, PathBuf};

use ballast_core::{
    Environment, Error, Result,
    base::Progress,
    project::{Project, Workspace},
};
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder};

use crate::Shared;

pub struct Call {
    pub app: AppHandle,
    root: Option<PathBuf>,
    job: Option<String>,
    pub progress: Progress,
}

impl Call {
    pub fn new(app: AppHandle, root: Option<PathBuf>, job: Option<String>) -> Self {
        let progress = job.as_ref().map(|job| app.state::<Shared>().jobs.begin(&app, job));
        Self { app, root, job, progress: progress.unwrap_or_default() }
    }

    pub fn shared(&self) -> &Shared {
        self.app.state::<Shared>().inner()
    }

    pub fn env(&self) -> &Environment {
        &self.shared().env
    }

    /// Works before `init`.
    pub fn workspace(&self) -> Result<Workspace> {
        let root = self.root.as_ref().ok_or_else(|| Error::invalid("No project is open."))?;
        Workspace::at(self.env(), root)
    }

    pub fn project(&self) -> Result<Project> {
        Project::open(self.workspace()?)
    }

    /// Makes the project that holds `folder` the last visited, follows it, and gives its root.
    pub fn open(&self, folder: &Path) -> Result<PathBuf> {
        let workspace = Workspace::visit(self.env(), folder)?;
        self.shared().watcher.follow(workspace.clone());
        Ok(workspace.root)
    }

    pub fn file_dialog(&self, title: &str) -> FileDialogBuilder<Wry> {
        self.app.dialog().file().set_title(title)
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.job.iter().for_each(|job| self.shared().jobs.end(job));
    }
}
