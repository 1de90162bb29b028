//! Where projects keep their plans.

use std::{
    fs,
    path::{Path, PathBuf},
};

pub const DEFAULT_PATH: &str = "prd.json";

/// In order of preference.
const FOLDERS: [&str; 9] = [
    "",
    "scripts/ralph",
    "ralph",
    ".ralph",
    "plans",
    "tasks",
    ".agent",
    ".agents",
    ".agents/tasks",
];

/// Folders that hold a `prd-NAME.json` for each piece of work.
const FOLDERS_OF_MANY: [&str; 2] = [".agents/tasks", "tasks"];

/// The plan files under `root`, relative to it, the preferred one first. Lazy: taking only the first
/// costs one `stat` when it is at the root.
pub fn locate(root: &Path) -> impl Iterator<Item = PathBuf> {
    let single = FOLDERS.iter().map(|folder| Path::new(folder).join(DEFAULT_PATH));
    let named = FOLDERS_OF_MANY.iter().flat_map(|folder| {
        let names = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            names.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| name.starts_with("prd-") && name.ends_with(".json"));
        names.sort();
        names.into_iter().map(move |name| Path::new(folder).join(name))
    });
    single.chain(named).filter(|path| root.join(path).is_file())
}
