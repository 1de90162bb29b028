//! `demo`: a small real project with a week of history, for someone who has no agent at hand.
//!
//! Only the agent is scripted. Its calls go through the hook engine, its checks really run, and the
//! lead's part goes through the same use cases as the app's.

mod stage;
mod week;

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::layout;
use crate::{
    Environment, Error, Result,
    base::{At, Progress},
    project::{Place, Workspace},
};

const SAMPLE: &str = "Ballast sample";

/// Makes the project in `folder`, which must be new or empty, and gives its root. A failure leaves
/// the folder empty.
pub fn demo(env: &Environment, folder: &Path, progress: &Progress) -> Result<PathBuf> {
    env.require_lead("make the sample project")?;
    fs::create_dir_all(folder).at("create", folder)?;
    let workspace = Workspace::at(env, folder)?;
    workspace.require_project_folder()?;
    if fs::read_dir(folder).at("read", folder)?.next().is_some() {
        return Err(Error::refused(format!("{} is not empty.", folder.display()))
            .hint("Name a new folder for the sample."));
    }
    let earlier = Place::store_of(env, &workspace.root);
    week::play(&mut stage::Stage::new(&workspace, progress)).inspect_err(|_| {
        let store =
            Place::store_of(env, &workspace.root).filter(|new| Some(new) != earlier.as_ref());
        for made in layout::entries(&workspace.root).into_iter().chain(store) {
            let _ = if made.is_dir() { fs::remove_dir_all(made) } else { fs::remove_file(made) };
        }
    })?;
    Ok(workspace.root)
}

/// Makes the project in a new folder in the home folder.
pub fn sample(env: &Environment, progress: &Progress) -> Result<PathBuf> {
    let mut folder = env.home.join(SAMPLE);
    let mut number = 1;
    while folder.symlink_metadata().is_ok() {
        number += 1;
        folder.set_file_name(format!("{SAMPLE} {number}"));
    }
    demo(env, &folder, progress)
}
