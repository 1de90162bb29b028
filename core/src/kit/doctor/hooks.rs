//! Whether the hosts load Ballast's hooks, and everybody else's.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::bases;
use crate::{
    base::{Error, files, text},
    host::Host,
    json::{Document, Node, Syntax},
    kit::{
        finding::{Check, Finding, Mend, Status},
        hooks_file::{self, CHECK},
        layout::{self, FILE_LIMIT, shown},
        repair,
        wiring::{self, State, System},
    },
    project::Workspace,
};

const WIRING: Check = Check("wiring");
const TWICE: Check = Check("hooks-twice");
const TRUST: Check = Check("trust");
const PLUGINS: Check = Check("plugins");

/// It reads a few small files, so it suits `status`.
pub fn wiring(workspace: &Workspace, host: Host) -> Finding {
    let (root, file) = (&workspace.root, layout::hooks_file(host));
    let unprotected = |cause: &str| format!("{host} is not protected: {cause}.");
    match wiring::state(root, host, System::THIS) {
        State::Wired => WIRING.ok(format!("{file} holds Ballast's hooks for {host}.")),
        State::Missing => match (host, callers(workspace, &bases(workspace)).first()) {
            (Host::Antigravity, Some(other)) if other != file => {
                WIRING.ok(format!("{other} holds Ballast's hooks for {host}."))
            }
            _ => WIRING.needs_init(unprotected(&format!("Ballast's hooks are gone from {file}"))),
        },
        State::Altered => WIRING.needs_init(format!(
            "Ballast's hooks in {file} were edited, or written for another system or version."
        )),
        State::Disabled if host == Host::Claude => WIRING
            .fail(unprotected(&format!("{file} turns all hooks off")), "Remove disableAllHooks."),
        State::Disabled => WIRING.needs_init(unprotected(&format!("{file} turns Ballast off"))),
        State::Dropped => {
            let cause = wiring::read(root, host)
                .and_then(|read| read.map_or(Ok(()), |document| wiring::loadable(&document, host)));
            let cause = cause.err().map(|error| error.message).unwrap_or_default();
            WIRING.fail(unprotected(cause.trim_end_matches('.')), format!("Mend {file}."))
        }
    }
}

fn read(root: &Path, file: &Path) -> Result<Option<Document>, Error> {
    let bytes = files::read(file, FILE_LIMIT)?;
    bytes.map(|bytes| Document::parse(&shown(root, file), bytes, Syntax::Strict)).transpose()
}

/// The hooks that are switched on in each of Antigravity's files, by the file's name.
fn for_each_hook(workspace: &Workspace, bases: &[PathBuf], mut visit: impl FnMut(&str, Node<'_>)) {
    for base in bases {
        let Ok(Some(document)) = read(&workspace.root, &base.join("hooks.json")) else { continue };
        let enabled = |hook: &Node<'_>| hook.get("enabled").and_then(Node::as_bool) != Some(false);
        document.root().children().filter(enabled).for_each(|hook| visit(document.name(), hook));
    }
}

/// The file of each hook that calls Ballast.
fn callers(workspace: &Workspace, bases: &[PathBuf]) -> Vec<String> {
    let mut files = Vec::new();
    for_each_hook(workspace, bases, |file, hook| {
        files.extend(calls_ballast(hook).then(|| file.to_owned()));
    });
    files
}

fn calls_ballast(hook: Node<'_>) -> bool {
    hooks_file::commands(hook).iter().any(|command| wiring::calls_ballast(command))
}

pub fn antigravity(workspace: &Workspace, bases: &[PathBuf]) -> Vec<Finding> {
    let root = &workspace.root;
    let mut problems: Vec<_> = bases.iter().flat_map(|base| file_problems(root, base)).collect();
    // The project's own file comes first, and one repair mends all of its faults.
    if wiring::state(root, Host::Antigravity, System::THIS) == State::Dropped
        && repair::repaired(root).is_some()
        && let Some(first) = problems.iter_mut().find(|finding| finding.status == Status::Fail)
    {
        first.fix.iter_mut().for_each(|fix| *fix = format!("{fix} Or: {}", repair::ADVICE));
        first.mend = Some(Mend::FixHooks);
    }
    problems.extend(misplaced(workspace, bases));
    let count = bases.iter().filter(|base| base.join("hooks.json").exists()).count();
    let summary = format!("{} that Antigravity loads.", text::count(count, "hooks file"));
    [CHECK.or_ok(problems, summary), twice(workspace, bases), plugins(root, bases)].concat()
}

/// A project that is not set up for Antigravity still hears of its own broken file.
pub fn unused_antigravity(workspace: &Workspace) -> Vec<Finding> {
    let base = workspace.root.join(layout::folder(Host::Antigravity));
    let problems = file_problems(&workspace.root, &base).into_iter();
    problems.map(|finding| Finding { status: Status::Warn, ..finding }).collect()
}

fn file_problems(root: &Path, base: &Path) -> Vec<Finding> {
    let (file, name) = (base.join("hooks.json"), shown(root, &base.join("hooks.json")));
    let document = match read(root, &file) {
        Ok(Some(document)) => document,
        Ok(None) => return Vec::new(),
        Err(error) => {
            let cause = error.message.strip_prefix(&name).unwrap_or(&error.message).trim();
            let fix = "Make it strict JSON, with no comments and no trailing commas.";
            return vec![hooks_file::dropped(&name, cause, fix)];
        }
    };
    let mut problems = hooks_file::check(&document, &name, Some(base));
    let (bytes, fix) = (document.bytes(), "Save it as UTF-8 with no byte-order mark.");
    if bytes.starts_with("\u{feff}".as_bytes()) {
        let message =
            format!("{name} starts with a byte-order mark, so builds before 1.5.8 drop it.");
        problems.push(CHECK.warn(message, fix));
    } else if encoding_rs::Encoding::for_bom(&bytes).is_some() {
        problems.push(hooks_file::dropped(&name, "it is UTF-16.", fix));
    }
    problems
}

/// Hooks in places that Antigravity does not read.
fn misplaced(workspace: &Workspace, bases: &[PathBuf]) -> Vec<Finding> {
    let gemini = workspace.env.home.join(".gemini");
    let global = ["settings.json", "hooks.json", "antigravity-cli/settings.json"];
    let beside = bases.iter().flat_map(|base| {
        let inner = (!base.join("hooks.json").exists()).then(|| base.join("hooks/hooks.json"));
        inner.into_iter().chain([base.join("settings.json")])
    });
    let holds_hooks = |file: &PathBuf| match layout::read_json(file, "", Syntax::Commented) {
        Ok(Some(document)) => {
            file.ends_with("hooks.json") || document.root().get("hooks").is_some()
        }
        _ => false,
    };
    let fix = "For Antigravity, put them in hooks.json in .agents/, ~/.gemini/config/ or a plugin's root.";
    (global.map(|file| gemini.join(file)).into_iter().chain(beside).filter(holds_hooks))
        .map(|file| {
            format!("Antigravity does not load the hooks in {}.", shown(&workspace.root, &file))
        })
        .map(|message| CHECK.warn(message, fix))
        .collect()
}

fn twice(workspace: &Workspace, bases: &[PathBuf]) -> Vec<Finding> {
    let mut files_by_name = BTreeMap::<String, Vec<String>>::new();
    for_each_hook(workspace, bases, |file, hook| {
        let name =
            if calls_ballast(hook) { wiring::NAME.into() } else { hook.key().unwrap_or_default() };
        files_by_name.entry(name.into_owned()).or_default().push(file.to_owned());
    });
    let repeated = files_by_name.into_iter().filter(|(_, files)| files.len() > 1);
    let problems = repeated.map(|(name, files)| installed_twice(&name, &files));
    TWICE.or_ok(problems.collect(), "No hook is installed twice.")
}

fn installed_twice(name: &str, files: &[String]) -> Finding {
    let message =
        format!("The hook {name} is installed twice, and each copy runs: {}.", files.join(", "));
    TWICE.warn(message, "Remove it from all but one of those places.")
}

fn plugins(root: &Path, bases: &[PathBuf]) -> Vec<Finding> {
    let (mut problems, mut names) = (Vec::new(), Vec::new());
    for plugin in
        bases.iter().filter(|base| base.parent().is_some_and(|up| up.ends_with("plugins")))
    {
        let folder = shown(root, plugin);
        let manifest = read(root, &plugin.join("plugin.json")).ok().flatten();
        let name =
            manifest.and_then(|manifest| Some(manifest.root().get("name")?.as_str()?.into_owned()));
        let kebab = |name: &str| {
            name.split('-').all(|word| {
                !word.is_empty()
                    && word.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit())
            })
        };
        match name {
            Some(name) if names.contains(&name) => problems.push(PLUGINS.warn(
                format!("{folder} is the second plugin named {name}, so one of them is dropped."),
                "Remove or rename one.",
            )),
            Some(name) if kebab(&name) => names.push(name),
            None if plugin.join("gemini-extension.json").exists() => {}
            _ => problems.push(PLUGINS.warn(
                format!("{folder} has no plugin.json with a kebab-case name."),
                r#"Write {"name": "my-plugin", "version": "1.0.0", "description": "…"} there."#,
            )),
        }
        for idle in ["workflows", "commands"].into_iter().filter(|idle| plugin.join(idle).is_dir())
        {
            let message = format!("Antigravity does not load {folder}/{idle}/.");
            problems.push(PLUGINS.warn(message, "Ship them in skills/ instead."));
        }
    }
    problems
}

/// Only the `agy` CLI asks for trust; the app loads any workspace's hooks.
pub fn trust(workspace: &Workspace) -> Finding {
    let folder = workspace.env.home.join(".gemini").join("antigravity-cli");
    if !folder.is_dir() {
        return TRUST.ok("The agy CLI has not been used here, and the app asks for no trust.");
    }
    let file = folder.join("settings.json");
    let settings = match layout::read_json(&file, &file.display().to_string(), Syntax::Commented) {
        Ok(settings) => settings,
        Err(error) => return TRUST.warn(error.message, "Mend the JSON there."),
    };
    let listed = settings.as_ref().and_then(|settings| settings.root().get("trustedWorkspaces"));
    let mut paths = listed.into_iter().flat_map(Node::children).filter_map(Node::as_str);
    if paths.any(|path| dunce::canonicalize(&*path).is_ok_and(|path| path == workspace.root)) {
        return TRUST.ok("The agy CLI trusts this folder.");
    }
    let fix = format!(
        "Start agy in this very folder and trust it, or add the path to trustedWorkspaces in {}.",
        file.display()
    );
    TRUST.warn("The agy CLI does not trust this folder, so it loads none of its hooks.", fix)
}

/// Claude Code's other settings files, which can repeat the hooks or turn them off.
pub fn claude(workspace: &Workspace) -> Vec<Finding> {
    let (root, own) = (&workspace.root, layout::hooks_file(Host::Claude));
    let others = [root.join(".claude/settings.local.json"), workspace.env.home.join(own)];
    let mut problems = Vec::new();
    for file in others {
        let name = shown(root, &file);
        match layout::read_json(&file, &name, Syntax::Strict) {
            Ok(Some(settings))
                if settings.root().get("disableAllHooks").and_then(Node::as_bool) == Some(true) =>
            {
                let message = format!("Claude Code is not protected: {name} turns all hooks off.");
                problems.push(WIRING.fail(message, "Remove disableAllHooks."));
            }
            Ok(Some(settings)) if wiring::claude_handlers(&settings).next().is_some() => {
                problems.push(installed_twice(wiring::NAME, &[own.to_owned(), name]));
            }
            Ok(_) => {}
            Err(error) => problems.push(CHECK.warn(error.message, "Mend the JSON there.")),
        }
    }
    problems
}
