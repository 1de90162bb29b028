//! The guard's facts, from the disk and the project. Each is looked up only when a rule asks.

use std::{cell::OnceCell, fs, path::Path};

use super::Impacts;
use crate::{
    base::{files, text},
    guard::{CheckRun, Entry, Facts, Folders, Gated, Guard},
    json,
    project::{Config, Project, Situation, Workspace},
    proof::Phase,
    shell::path,
    snapshot::{self, Coverage, Reason},
};

/// The most names that are read from one folder.
const MOST_NAMES: usize = 20_000;

pub(super) struct Surroundings<'a> {
    workspace: &'a Workspace,
    config: &'a Config,
    /// Without it no protected path is approved.
    caller: Option<(&'a Project, &'a str)>,
    phase: OnceCell<Option<Phase>>,
    impacts: OnceCell<Impacts>,
}

impl<'a> Surroundings<'a> {
    /// From the workspace alone.
    pub fn new(workspace: &'a Workspace, config: &'a Config) -> Self {
        Self { workspace, config, caller: None, phase: OnceCell::new(), impacts: OnceCell::new() }
    }

    pub fn of_conversation(
        project: &'a Project,
        config: &'a Config,
        conversation: &'a str,
    ) -> Self {
        Self { caller: Some((project, conversation)), ..Self::new(&project.workspace, config) }
    }

    /// Spares reading the plan.
    pub fn in_phase(self, phase: Phase) -> Self {
        Self { phase: Some(phase).into(), ..self }
    }

    pub fn judge<T>(&self, judge: impl FnOnce(&Guard<'_>) -> T) -> T {
        let Workspace { env, root } = self.workspace;
        // The root is canonical, so whatever it is compared with must be too.
        let [home, store] = [&env.home, &env.data].map(|folder| self.real(&path::normal(folder)));
        let folders =
            Folders { root: path::normal(root), home, temp: path::normal(&env.temp), store };
        judge(&Guard { folders: &folders, settings: &self.config.guard, facts: self })
    }

    fn impacts(&self) -> &Impacts {
        self.impacts.get_or_init(|| {
            let saved = self.caller.and_then(|(project, _)| project.saved_state().ok());
            saved.or_else(|| self.workspace.read_state()).unwrap_or_default().impacts
        })
    }
}

impl Facts for Surroundings<'_> {
    fn entry(&self, path: &str) -> Option<Entry> {
        let found = fs::metadata(path).ok()?;
        Some(match found.is_dir() {
            true if fs::read_dir(path).is_ok_and(|mut names| names.next().is_none()) => {
                Entry::Empty
            }
            true => Entry::Folder,
            false if found.len() == 0 || !found.is_file() => Entry::Empty,
            false if is_compiled(path) => Entry::Program,
            false => Entry::File,
        })
    }

    fn names_in(&self, path: &str) -> Vec<String> {
        let entries = fs::read_dir(path).into_iter().flatten().flatten().take(MOST_NAMES);
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    fn real(&self, path: &str) -> String {
        let real = Some(Path::new(path)).filter(|path| path.is_absolute()).and_then(files::resolve);
        real.map_or_else(|| path.to_owned(), |real| path::normal(&real))
    }

    fn unsaved(&self, inside: &str) -> Vec<String> {
        let coverage =
            snapshot::coverage(&self.workspace.root, &self.config.backup, Path::new(inside));
        let Coverage::Except(left_out) = coverage else { return Vec::new() };
        let missed = left_out.into_iter().filter(|left| match left.reason {
            Reason::Dependencies | Reason::Special | Reason::Own => false,
            // A submodule's `.git` is only a pointer.
            Reason::Repository => left.is_folder,
            _ => true,
        });
        missed.map(|left| left.path).collect()
    }

    fn package_script(&self, path: &str, name: &str) -> Option<String> {
        let read =
            |folder: &Path| files::read(&folder.join("package.json"), json::MAX_BYTES).ok()?;
        let manifest = Path::new(path).ancestors().find_map(read)?;
        let manifest: serde_json::Value = serde_json::from_str(&text::decode(&manifest)).ok()?;
        Some(manifest["scripts"][name].as_str()?.to_owned())
    }

    fn checks(&self, path: &str, run: CheckRun<'_>) -> Vec<String> {
        let named = Workspace::find(&self.workspace.env, Path::new(path));
        let situation = named.as_ref().unwrap_or(self.workspace).read_situation();
        situation.map(|situation| checks(&situation, run)).unwrap_or_default()
    }

    fn is_cleared(&self, gated: Gated, inside: &str) -> bool {
        match gated {
            Gated::HighRisk => self.impacts().cover(inside, self.workspace.env.now()),
            Gated::Protected => self.caller.is_some_and(|(project, conversation)| {
                project.is_path_approved(conversation, inside)
            }),
        }
    }

    /// A goal is a plan too, and a plan that cannot be read holds nobody up.
    fn plan_is_ready(&self) -> bool {
        let read = || Some(self.workspace.read_situation().ok()?.standings().phase());
        !matches!(
            self.phase.get_or_init(read),
            Some(Phase::NeedsContext | Phase::NeedsFeatures | Phase::NeedsTasks)
        ) || self.workspace.read_situation().is_ok_and(|situation| situation.has_story_to_do())
    }
}

fn checks(situation: &Situation, run: CheckRun<'_>) -> Vec<String> {
    match run {
        CheckRun::Start(id) => {
            Vec::from_iter(situation.task(id).and_then(|task| task.check.clone()))
        }
        CheckRun::Verify(id) => situation.checks(Some(id)).unwrap_or_default(),
        CheckRun::Again => situation.checks(None).unwrap_or_default(),
        CheckRun::Any => {
            let all = situation.all_standings();
            all.iter()
                .flat_map(|standings| &standings.tasks)
                .filter_map(|standing| standing.check.map(str::to_owned))
                .collect()
        }
    }
}

/// Whether the file starts as an ELF, Mach-O or Windows program does.
fn is_compiled(path: &str) -> bool {
    use std::io::Read;
    let mut start = [0; 4];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && matches!(start, [0x7f, b'E', b'L', b'F'] | [0xcf, 0xfa, 0xed, 0xfe] | [b'M', b'Z', _, 0])
}
