//! Which paths a snapshot keeps. Patterns are compiled on first use, which most walks never reach.

use std::{path::Path, sync::OnceLock};

use bstr::ByteSlice;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Settings,
    tree::{MAX_DEPTH, RawPath, within},
};
use crate::base::{files, text};

pub(super) const IGNORE_FILE: &str = ".gitignore";
pub(super) const IGNORE_FILE_LIMIT: u64 = 4 << 20;
/// What a restore writes a file as, before it moves it into place.
pub(super) const PARTIAL_FILE: &str = ".ballast-restoring";
/// Marks a store, which the user may have put inside a project.
pub(super) const LOCK_FILE: &str = "ballast-objects.lock";

const OWN_FOLDER: &[u8] = b".p0g";
const KEPT_IN_OWN_FOLDER: &[&str] = &["config.json", "goals"];

/// The method's own files, without which a deleted project does not come back whole.
const ALWAYS_KEPT: &[&str] =
    &["prd.json", "progress.txt", "errors.log", "AGENTS.md", ".agents/hooks.json"];

/// Written by merely running a check, and never by hand.
const CACHES: &[&str] = &["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"];

/// Left out where no ignore file speaks for the project. `build` and `dist` are often source.
const DEPENDENCIES: &[&str] = &[
    "node_modules",
    "bower_components",
    ".pnpm-store",
    ".venv",
    ".tox",
    ".nox",
    ".cache",
    ".next",
    ".nuxt",
    ".svelte-kit",
    ".turbo",
    ".parcel-cache",
    ".gradle",
    ".dart_tool",
    ".terraform",
];

/// As [`DEPENDENCIES`], but ordinary words further down.
const ROOT_DEPENDENCIES: &[&str] = &["target", "venv"];

/// Why something is not in a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "LeftOutReason")]
pub enum Reason {
    Ignored,
    Dependencies,
    Excluded,
    Repository,
    Own,
    TooLarge,
    TooDeep,
    Unreadable,
    Special,
}

impl Reason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Ignored => "named by an ignore file",
            Self::Dependencies => "a dependency or cache folder",
            Self::Excluded => "named by backup.exclude",
            Self::Repository => "git's own data",
            Self::Own => "Ballast's own state",
            Self::TooLarge => "larger than backup.max_file_mb",
            Self::TooDeep => "nested too deeply",
            Self::Unreadable => "cannot be read",
            Self::Special => "a socket, pipe or device",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Standing {
    Plain,
    /// Kept although the rules leave it out.
    Spared,
    /// A folder that is left out, but searched for what is spared.
    Sifted(Reason),
    Out(Reason),
}

/// One ignore file, linked to those above it.
pub(super) struct Layer<'a> {
    above: Option<&'a Layer<'a>>,
    /// How much of a path leads to the file's folder.
    prefix: usize,
    text: &'a str,
    compiled: OnceLock<Gitignore>,
}

impl<'a> Layer<'a> {
    /// The bottom layer, from [`local_excludes`].
    pub fn base(text: &'a str) -> Self {
        Self { above: None, prefix: 0, text, compiled: OnceLock::new() }
    }

    pub fn below(&'a self, folder: &RawPath, text: &'a str) -> Self {
        let prefix = if folder.is_root() { 0 } else { folder.0.len() + 1 };
        Self { above: Some(self), prefix, ..Self::base(text) }
    }

    /// Whether the nearest pattern that matches ignores the path, or brings it back.
    fn ignores(&self, path: &RawPath, is_folder: bool) -> Option<bool> {
        let patterns = self.compiled.get_or_init(|| compile_patterns(self.text.lines()));
        let found = patterns.matched(path.0[self.prefix..].to_path_lossy(), is_folder);
        if found.is_none() { self.above?.ignores(path, is_folder) } else { Some(found.is_ignore()) }
    }
}

/// The repository's own excludes. A linked worktree's lie outside the agent's sandbox, as the
/// global ones do, so they do not count.
pub(super) fn local_excludes(root: &Path) -> String {
    ignore_text(&root.join(".git/info/exclude")).unwrap_or_default()
}

pub(super) fn ignore_text(file: &Path) -> Option<String> {
    let bytes = files::read(file, IGNORE_FILE_LIMIT).ok()??;
    Some(text::decode(&bytes).into_owned())
}

/// Like git, this passes over a line that is no pattern.
pub fn compile_patterns(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for line in lines {
        let _ = builder.add_line(None, line.as_ref());
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

pub(super) fn is_env_file(name: &[u8]) -> bool {
    name.starts_with(b".env")
}

fn among(names: &[&str], name: &[u8]) -> bool {
    names.iter().any(|known| known.as_bytes() == name)
}

/// What no snapshot, archive or restore touches, whatever the settings.
pub(super) fn off_limits(path: &RawPath) -> Option<Reason> {
    let (folder, name) = path.split();
    let in_own_folder = folder.rsplit_str("/").next() == Some(OWN_FOLDER);
    if name.eq_ignore_ascii_case(b".git") {
        Some(Reason::Repository)
    } else if name == PARTIAL_FILE.as_bytes() || in_own_folder && !among(KEPT_IN_OWN_FOLDER, name) {
        Some(Reason::Own)
    } else {
        None
    }
}

pub(super) struct Rules<'a> {
    settings: &'a Settings,
    include: OnceLock<Gitignore>,
    exclude: OnceLock<Gitignore>,
}

impl<'a> Rules<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, include: OnceLock::new(), exclude: OnceLock::new() }
    }

    /// The standing of `path`, in a folder that has `layer` and the standing `parent`.
    pub fn judge(
        &self,
        layer: &Layer,
        parent: Standing,
        path: &RawPath,
        is_folder: bool,
    ) -> Standing {
        let name = path.split().1;
        if let Some(reason) = off_limits(path) {
            return Standing::Out(reason);
        }
        if is_folder && path.depth() > MAX_DEPTH {
            return Standing::Out(Reason::TooDeep);
        }
        let reason = match parent {
            Standing::Out(_) | Standing::Spared => return parent,
            Standing::Sifted(Reason::Own) => return Standing::Spared,
            _ if is_folder && name == OWN_FOLDER => return Standing::Sifted(Reason::Own),
            Standing::Sifted(reason) => reason,
            Standing::Plain => match self.reason_against(layer, path, is_folder) {
                None => return Standing::Plain,
                // A restore needs to know what was ignored at the time.
                Some(_) if !is_folder && name == IGNORE_FILE.as_bytes() => return Standing::Spared,
                Some(reason) => reason,
            },
        };
        let needed = !is_folder && (is_env_file(name) || among(ALWAYS_KEPT, &path.0));
        if needed || self.included().matched(path.as_path(), is_folder).is_ignore() {
            Standing::Spared
        } else if is_folder && self.may_hold_spared(path) {
            Standing::Sifted(reason)
        } else {
            Standing::Out(reason)
        }
    }

    fn reason_against(&self, layer: &Layer, path: &RawPath, is_folder: bool) -> Option<Reason> {
        let excluded = self.exclude.get_or_init(|| compile_patterns(&self.settings.exclude));
        if excluded.matched(path.as_path(), is_folder).is_ignore() {
            return Some(Reason::Excluded);
        }
        if let Some(ignored) = layer.ignores(path, is_folder) {
            return ignored.then_some(Reason::Ignored);
        }
        let unruled = layer.above.is_none();
        (is_folder && (among(CACHES, path.split().1) || unruled && is_dependencies(path)))
            .then_some(Reason::Dependencies)
    }

    fn included(&self) -> &Gitignore {
        self.include.get_or_init(|| compile_patterns(&self.settings.include))
    }

    /// A pattern with no folder in it is looked for everywhere but among dependencies.
    fn may_hold_spared(&self, folder: &RawPath) -> bool {
        let leads_through = |pattern: &str| {
            let anchored = pattern.trim_end_matches('/').contains('/');
            let pattern = pattern.trim_start_matches('/');
            let literal = match pattern.find(['*', '?', '[', '{']) {
                _ if !anchored => "",
                Some(wild) => pattern[..wild].rsplit_once('/').map_or("", |(literal, _)| literal),
                None => return within(pattern, folder),
            };
            within(literal, folder) || within(folder, literal) && !is_dependencies(folder)
        };
        ALWAYS_KEPT.iter().any(|kept| within(kept, folder))
            || self.settings.include.iter().any(|pattern| leads_through(pattern))
    }
}

fn is_dependencies(folder: &RawPath) -> bool {
    among(DEPENDENCIES, folder.split().1) || among(ROOT_DEPENDENCIES, &folder.0)
}

/// Which files may hold secrets: `.env*` and what `backup.include` names, ignored or not.
pub struct Privacy(Vec<Gitignore>);

impl Privacy {
    /// What is private under any of these settings.
    pub fn new(settings: impl IntoIterator<Item = Settings>) -> Self {
        Self(settings.into_iter().map(|settings| compile_patterns(settings.include)).collect())
    }

    /// `path` leads from the project's root to a file.
    pub fn covers(&self, path: &str) -> bool {
        let path = RawPath::of(path.trim_matches('/'));
        self.matches(&path, false) || path.folders().any(|folder| self.matches(&folder, true))
    }

    pub(super) fn matches(&self, path: &RawPath, is_folder: bool) -> bool {
        let names = |patterns: &Gitignore| patterns.matched(path.as_path(), is_folder).is_ignore();
        is_env_file(path.split().1) || self.0.iter().any(names)
    }
}
