//! Where each host looks for what Ballast installs and checks. Paths in a project are relative,
//! with `/` between their parts.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    base::{Result, files, text},
    host::Host,
    json::{Document, Syntax},
};

/// No settings file, skill or rule of a host comes near this size.
pub const FILE_LIMIT: u64 = 8 << 20;

/// Every folder of a workspace that Antigravity reads. Ballast writes to the first.
pub const ANTIGRAVITY_FOLDERS: [&str; 4] = [".agents", ".agent", "_agents", "_agent"];

pub fn folder(host: Host) -> &'static str {
    match host {
        Host::Antigravity => ANTIGRAVITY_FOLDERS[0],
        Host::Claude => ".claude",
    }
}

pub fn hooks_file(host: Host) -> &'static str {
    match host {
        Host::Antigravity => ".agents/hooks.json",
        Host::Claude => ".claude/settings.json",
    }
}

/// The settings that all of Antigravity's surfaces share.
pub fn global_folder(home: &Path) -> PathBuf {
    home.join(".gemini").join("config")
}

/// What a host loads from Markdown. Both hosts, and a plugin, lay these out alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Skill,
    Persona,
    Rule,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Skill, Self::Persona, Self::Rule];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Skill => "skills",
            Self::Persona => "agents",
            Self::Rule => "rules",
        }
    }

    /// Relative to a host's folder.
    pub fn path(self, name: &str) -> String {
        match self {
            Self::Skill => format!("skills/{name}/SKILL.md"),
            Self::Persona | Self::Rule => format!("{}/{name}.md", self.folder()),
        }
    }
}

/// The files under `folder`, relative to it and sorted. Hidden ones and dependencies are left out.
pub fn files_under(folder: &Path) -> Vec<String> {
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .hidden(true)
        .follow_links(true)
        .max_depth(Some(6))
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .sort_by_file_name(Ord::cmp)
        .build();
    walk.flatten()
        .filter(|entry| entry.depth() > 0 && entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(|entry| shown(folder, entry.path()))
        .collect()
}

pub fn markdown_under(folder: &Path) -> impl Iterator<Item = String> + use<> {
    files_under(folder).into_iter().filter(|path| path.ends_with(".md"))
}

/// What is directly in `folder`, sorted. Nothing when it cannot be listed.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// `path` as messages name it: relative inside `root`, whole outside.
pub fn shown(root: &Path, path: &Path) -> String {
    match path.strip_prefix(root) {
        Ok(inside) => inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        Err(_) => path.display().to_string(),
    }
}

/// A settings file, which errors call `name`. `None` when it is missing or blank.
pub fn read_json(path: &Path, name: &str, syntax: Syntax) -> Result<Option<Document>> {
    let bytes =
        files::read(path, FILE_LIMIT)?.filter(|bytes| !text::decode(bytes).trim().is_empty());
    bytes.map(|bytes| Document::parse(name, bytes, syntax)).transpose()
}

/// A text file with `\n` line ends, however it was saved.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let lines = |bytes: Vec<u8>| text::decode(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    Ok(files::read(path, FILE_LIMIT)?.map(lines))
}
