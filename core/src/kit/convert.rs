//! Claude Code's commands and agents, playbooks and retired workflows, as skills and personas that
//! Antigravity loads. Each result is a twin of its source, and is stamped with it.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde::Serialize;
use ts_rs::TS;

use super::{
    assets,
    changes::{Change, Changes},
    frontmatter::{self, Frontmatter},
    layout::{self, ANTIGRAVITY_FOLDERS, Kind},
    stamp::{self, Found},
};
use crate::base::{Environment, Result, text};

/// Where sources are. Those that are not `lasting` are meant to be deleted once converted.
struct Shelf {
    folder: String,
    kind: Kind,
    lasting: bool,
}

fn shelves() -> Vec<Shelf> {
    let lasting = [
        (".claude/commands", Kind::Skill),
        (".claude/agents", Kind::Persona),
        (".claude/playbooks", Kind::Skill),
        (".agents/playbooks", Kind::Skill),
        (".agent/playbooks", Kind::Skill),
        ("docs/playbooks", Kind::Skill),
        ("playbooks", Kind::Skill),
    ]
    .map(|(folder, kind)| Shelf { folder: folder.to_owned(), kind, lasting: true });
    let retired = ANTIGRAVITY_FOLDERS.into_iter().flat_map(|host| {
        [("workflows", Kind::Skill), ("agent", Kind::Persona)].map(|(name, kind)| Shelf {
            folder: format!("{host}/{name}"),
            kind,
            lasting: false,
        })
    });
    lasting.into_iter().chain(retired).collect()
}

struct Source {
    path: String,
    kind: Kind,
    name: String,
    text: String,
}

/// The path of each source's twin, by the source's path.
type Twins<'a> = BTreeMap<&'a str, String>;

impl Source {
    fn target(&self) -> String {
        format!("{}/{}", ANTIGRAVITY_FOLDERS[0], self.kind.path(&self.name))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ConvertOptions {
    /// Only say what differs.
    pub check: bool,
    /// Also overwrite twins that were edited or written by hand.
    pub force: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Conversion {
    pub sources: usize,
    /// What was done, or with `check` would be.
    pub changes: Vec<Change>,
    /// Whether every source and its twin now agree.
    pub in_step: bool,
}

pub fn convert(env: &Environment, root: &Path, options: ConvertOptions) -> Result<Conversion> {
    if !options.check {
        env.require_lead("convert commands and workflows")?;
    }
    let sources = sources(root)?;
    let twins = sources.iter().map(|source| (source.path.as_str(), source.target())).collect();
    let mut changes = Changes::new(root);
    for source in &sources {
        pair(&mut changes, source, &render(source, &twins), options.force)?;
    }
    settle_orphans(&mut changes, &twins)?;
    let list = changes.list();
    let mut in_step = list.is_empty();
    if !options.check {
        changes.apply(&[])?;
        in_step = list.iter().all(|change| change.action != super::Action::Keep);
    }
    Ok(Conversion { sources: sources.len(), changes: list, in_step })
}

/// The sources that are meant to be given up and have no twin yet, by folder.
pub fn unconverted(root: &Path) -> Vec<(String, Vec<String>)> {
    let sources = sources(root).unwrap_or_default();
    let waiting = |folder: &str| {
        let bare = sources.iter().filter(|source| !root.join(source.target()).exists());
        bare.filter_map(|source| {
            source.path.strip_prefix(folder)?.strip_prefix('/').map(str::to_owned)
        })
        .collect::<Vec<_>>()
    };
    let retired = shelves().into_iter().filter(|shelf| !shelf.lasting);
    retired
        .map(|shelf| (shelf.folder.clone(), waiting(&shelf.folder)))
        .filter(|(_, paths)| !paths.is_empty())
        .collect()
}

fn sources(root: &Path) -> Result<Vec<Source>> {
    let mut found = BTreeMap::new();
    for Shelf { folder, kind, lasting } in shelves() {
        let mut paths: Vec<_> = layout::markdown_under(&root.join(&folder)).collect();
        paths.sort_by_key(|path| path.matches('/').count());
        for inside in paths {
            let path = format!("{folder}/{inside}");
            let whole = inside.trim_end_matches(".md");
            let stem = slug(whole.rsplit('/').next().unwrap_or(whole));
            // Ballast's own skills are the successors of P0G's workflows.
            let built_in =
                |name: &str| assets::ASSETS.iter().any(|a| a.kind == kind && a.name == name);
            let succeeded = !lasting && kind == Kind::Skill && built_in(&stem);
            if stem == "readme" || succeeded || assets::ours(&root.join(&path)).is_some() {
                continue;
            }
            let Some(text) = layout::read_text(&root.join(&path))? else { continue };
            let full = slug(path.trim_end_matches(".md"));
            let numbered = (2..).map(|n| format!("{full}-{n}"));
            let name = ([stem, slug(whole), full.clone()].into_iter().chain(numbered))
                .find(|name| {
                    !name.is_empty() && !built_in(name) && !found.contains_key(&kind.path(name))
                })
                .unwrap_or_default();
            found.insert(kind.path(&name), Source { path, kind, name, text });
        }
    }
    Ok(found.into_values().collect())
}

fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// Claude Code's `tools` and `model` are left out: a name that Antigravity lacks can hang an agent.
fn render(source: &Source, twins: &Twins<'_>) -> String {
    let (block, body) = frontmatter::split(&source.text);
    let fields = block.map(Frontmatter::parse_loosely).unwrap_or_default();
    let first_line =
        body.lines().map(|line| line.trim_matches(['#', '>', ' '])).find(|line| !line.is_empty());
    let description = fields.text("description").or(first_line).unwrap_or(&source.name);
    let description = text::line(&description.replace("$ARGUMENTS", "<arguments>"), 1024);
    let body = relink(&body.trim().replace("$ARGUMENTS", "<arguments>"), twins);
    // A JSON string is a YAML string, whatever it holds.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let plain = source.name.starts_with(|c: char| c.is_ascii_alphabetic());
    let name = if plain { source.name.clone() } else { quoted(&source.name) };
    let notes =
        if source.kind == Kind::Skill { notes(source, &fields, &body) } else { String::new() };
    format!("---\nname: {name}\ndescription: {}\n---\n\n{notes}{body}", quoted(&description))
}

/// Makes each path that names a source name its twin.
fn relink(body: &str, twins: &Twins<'_>) -> String {
    let ends_path = |c: char| !c.is_alphanumeric() && !"._-/".contains(c);
    let relinked = body.split_inclusive(ends_path).map(|word| {
        let path = word.trim_end_matches(ends_path).trim_end_matches('.').trim_start_matches("./");
        twins.get(path).map_or(Cow::Borrowed(word), |twin| word.replacen(path, twin, 1).into())
    });
    relinked.collect()
}

/// Antigravity substitutes and runs nothing in a skill, so the agent is told to.
fn notes(source: &Source, fields: &Frontmatter, body: &str) -> String {
    let command = source.path.starts_with(".claude/commands/");
    let call = format!("what the user wrote after `/{}`", source.name);
    let hint = fields.text("argument-hint").map(|hint| format!(" ({hint})")).unwrap_or_default();
    [
        (body.contains("<arguments>"), format!("`<arguments>` stands for {call}{hint}.")),
        (command && body.contains("$1"), format!("`$1`, `$2` and so on are the words of {call}.")),
        (
            command && (body.contains(" !`") || body.contains("\n!`") || body.starts_with("!`")),
            "First run each command that has `!` before it, and use its output there.".to_owned(),
        ),
    ]
    .into_iter()
    .filter_map(|(applies, note)| applies.then(|| note + "\n\n"))
    .collect()
}

fn pair(changes: &mut Changes, source: &Source, wanted: &str, force: bool) -> Result<()> {
    let (target, from) = (source.target(), &source.path);
    match stamp::find(&changes.root().join(&target))? {
        Found::Stamped { text, edited: false, .. } if text == wanted.trim() => {}
        Found::Stamped { edited: true, .. } if !force => {
            changes.keep(&target, &format!("edited here, so it differs from {from}"));
        }
        Found::Foreign if !force => {
            changes.keep(&target, &format!("written by hand, in the place of {from}"));
        }
        _ => changes.write(&target, stamp::stamp(wanted, from), &format!("from {from}"))?,
    }
    Ok(())
}

/// A twin goes with its source, unless it is now the only copy of something that is wanted: it was
/// edited, its source was a retired one, or the whole folder of sources was given up.
fn settle_orphans(changes: &mut Changes, twins: &Twins<'_>) -> Result<()> {
    let root = changes.root().to_owned();
    let (shelves, targets) = (shelves(), twins.values().collect::<BTreeSet<_>>());
    for path in assets::documents(&root, ANTIGRAVITY_FOLDERS[0]) {
        let Ok(Found::Stamped { origin, text, edited }) = stamp::find(&root.join(&path)) else {
            continue;
        };
        let shelf = shelves.iter().find(|shelf| origin.starts_with(&format!("{}/", shelf.folder)));
        let Some(shelf) = shelf.filter(|_| !targets.contains(&path)) else { continue };
        if edited || !shelf.lasting || !root.join(&shelf.folder).exists() {
            changes.write(
                &path,
                text + "\n",
                &format!("stands alone now that {origin} is gone"),
            )?;
        } else {
            changes.remove(&path, &format!("no longer the twin of {origin}"));
        }
    }
    Ok(())
}
