//! The skills, personas and rule that are built into Ballast, and their life in a project. Both
//! hosts get the same text. A file that somebody edited is never overwritten or removed.

use std::path::Path;

use super::{
    changes::Changes,
    layout::{self, Kind},
    stamp::{self, Found},
};
use crate::{base::Result, host::Host};

/// What the stamp of an installed asset names as its origin.
pub const ORIGIN: &str = "ballast init";

const GUIDE_PATH: &str = "AGENTS.md";
const GUIDE: &str = include_str!("../../assets/AGENTS.md");

pub struct Asset {
    pub kind: Kind,
    pub name: &'static str,
    source: &'static str,
}

macro_rules! assets {
    ($($kind:ident $folder:literal: $($name:literal)*;)*) => {
        &[
            $($(Asset {
                kind: Kind::$kind,
                name: $name,
                source: include_str!(concat!("../../assets/", $folder, "/", $name, ".md")),
            },)*)*
            Asset { kind: Kind::Rule, name: "ballast", source: include_str!("../../assets/rule.md") },
        ]
    };
}

pub const ASSETS: &[Asset] = assets! {
    Skill "skills": "p0g-context" "p0g-features" "p0g-tasks" "p0g-loop" "p0g-surgeon" "goal"
        "coordinate" "orchestrate" "simulate-impact" "log-session";
    Persona "personas": "discovery" "architect" "tasker" "executor" "reviewer";
};

impl Asset {
    /// With `\n` line ends, whatever the checkout that Ballast was built from had.
    pub fn text(&self) -> String {
        self.source.replace("\r\n", "\n")
    }

    fn path(&self, host: Host) -> String {
        format!("{}/{}", layout::folder(host), self.kind.path(self.name))
    }

    fn note(&self) -> String {
        match self.kind {
            Kind::Skill => format!("the skill /{}", self.name),
            Kind::Persona => format!("the {} persona", self.name),
            Kind::Rule => "the always-on rule".to_owned(),
        }
    }
}

/// Adds what is missing, upgrades what nobody edited, and takes out what Ballast no longer ships.
pub fn install(changes: &mut Changes, host: Host) -> Result<()> {
    for asset in ASSETS {
        let (path, wanted) = (asset.path(host), asset.text());
        match stamp::find(&changes.root().join(&path))? {
            Found::Stamped { edited: true, .. } => {
                changes.keep(&path, "edited here; delete it to get Ballast's version");
            }
            Found::Stamped { text, .. } if text == wanted.trim() => {}
            Found::Foreign => changes.keep(&path, "your own file of that name"),
            _ => changes.write(&path, stamp::stamp(&wanted, ORIGIN), &asset.note())?,
        }
    }
    for (path, edited) in installed(changes.root(), host) {
        if !edited && !ASSETS.iter().any(|asset| asset.path(host) == path) {
            changes.remove(&path, "no longer part of Ballast");
        }
    }
    Ok(())
}

pub fn uninstall(changes: &mut Changes, host: Host) {
    for (path, edited) in installed(changes.root(), host) {
        remove_unless_edited(changes, &path, edited);
    }
}

/// A starting `AGENTS.md` where there is none. From then on it is the project's own.
pub fn install_guide(changes: &mut Changes) -> Result<()> {
    if changes.root().join(GUIDE_PATH).symlink_metadata().is_ok() {
        return Ok(());
    }
    let text = stamp::stamp(&GUIDE.replace("\r\n", "\n"), ORIGIN);
    changes.write(GUIDE_PATH, text, "a start on the project's conventions")
}

pub fn uninstall_guide(changes: &mut Changes) {
    if let Some(edited) = ours(&changes.root().join(GUIDE_PATH)) {
        remove_unless_edited(changes, GUIDE_PATH, edited);
    }
}

fn remove_unless_edited(changes: &mut Changes, path: &str, edited: bool) {
    if edited { changes.keep(path, "edited here") } else { changes.remove(path, "from init") }
}

/// The files that `init` wrote for `host`, and whether each was edited since.
fn installed(root: &Path, host: Host) -> Vec<(String, bool)> {
    documents(root, layout::folder(host))
        .filter_map(|path| ours(&root.join(&path)).map(|edited| (path, edited)))
        .collect()
}

/// The Markdown files among the skills, personas and rules of one host folder.
pub fn documents<'a>(root: &'a Path, folder: &'a str) -> impl Iterator<Item = String> + 'a {
    Kind::ALL.into_iter().flat_map(move |kind| {
        let folder = format!("{folder}/{}", kind.folder());
        layout::markdown_under(&root.join(&folder)).map(move |path| format!("{folder}/{path}"))
    })
}

/// Whether a file from `init` was edited; `None` for any other file.
pub fn ours(path: &Path) -> Option<bool> {
    match stamp::find(path) {
        Ok(Found::Stamped { origin, edited, .. }) if origin == ORIGIN => Some(edited),
        _ => None,
    }
}
