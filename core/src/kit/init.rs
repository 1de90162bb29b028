//! `init`: everything that sets a project up. It only adds, and can be run again at any time.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{
    assets, binary,
    changes::{Action, Change, Changes},
    layout,
    proposal::{self, Proposal},
    record::{self, Record},
    wiring::{self, System},
};
use crate::{
    base::{Error, Progress, Result},
    host::Host,
    plan::{Plan, PlanFile},
    project::{CONFIG, Config, Inherit, Place, Project, Workspace, backups::Cause},
    shell,
};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct InitOptions {
    /// With none: the hosts that the project already uses, else Antigravity.
    pub hosts: Vec<Host>,
    /// The project-wide check that the lead chose.
    pub check: Option<String>,
    /// Take over the history of an earlier project at this path.
    pub inherit: bool,
    /// Rewrite a `hooks.json` that Antigravity drops, where it is plain what was meant.
    pub fix_hooks: bool,
    /// Only say what would be written.
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Setup {
    pub root: String,
    pub hosts: Vec<Host>,
    pub dry_run: bool,
    pub changes: Vec<Change>,
    /// The plan's path, where there is one.
    pub plan: Option<String>,
    pub tasks: usize,
    /// The project-wide check in force.
    pub check: Option<String>,
    /// Where tasks need one and there is none: what the lead could choose, best first.
    pub proposals: Vec<Proposal>,
    /// An earlier project at this path has a history, which `inherit` would take over.
    pub inheritable: bool,
    /// What the lead should know or do next, as sentences.
    pub notes: Vec<String>,
}

/// Nothing is written until every file has been read and every change worked out.
pub fn init(workspace: &Workspace, options: &InitOptions, progress: &Progress) -> Result<Setup> {
    let Workspace { env, root } = workspace;
    if !options.dry_run {
        env.require_lead("set Ballast up")?;
    }
    workspace.require_project_folder()?;
    let config = Config::read(root)?;
    let in_use = record::hosts_in_use(workspace);
    let hosts = chosen_hosts(&options.hosts, &in_use);
    let mut settings = settings(&config, options, [in_use, hosts.clone()].concat())?;
    if is_empty(root) {
        settings.push(("guard.plan_first".to_owned(), json!(true)));
    }

    let mut changes = Changes::new(root);
    for &host in &hosts {
        wiring::wire(&mut changes, host, System::THIS, options.fix_hooks)?;
        assets::install(&mut changes, host)?;
    }
    assets::install_guide(&mut changes)?;
    let listed = (changes.list().into_iter())
        .chain(config_change(root, &settings))
        .chain(binary::preview(env)?);
    let setup = describe(workspace, options, config, hosts, listed.collect());
    if options.dry_run {
        return Ok(setup);
    }

    let mut record = Record::load(workspace);
    let config_before = layout::read_text(&root.join(CONFIG))?;
    let only_ours = record.hosts.is_empty() || record.config == config_before;
    record.observe(workspace, &setup.hosts)?;
    let inherit = if options.inherit { Inherit::Yes } else { Inherit::No };
    let project = Project::create(workspace.clone(), inherit)?;
    if !settings.is_empty() {
        project.configure(&settings)?;
    }
    record.config = layout::read_text(&root.join(CONFIG))?.filter(|_| only_ours);
    record.save(project.store.folder())?;
    binary::install(env)?;
    changes.apply(&[])?;
    project.snapshot(Cause::Init.into(), None, progress)?;
    project.watch_drift()?;
    Ok(setup)
}

/// Nothing but hidden files, such as git's, and no settings to respect.
fn is_empty(root: &Path) -> bool {
    let hidden = |path: &std::path::PathBuf| layout::shown(root, path).starts_with('.');
    !root.join(CONFIG).exists() && layout::entries(root).iter().all(hidden)
}

fn chosen_hosts(named: &[Host], in_use: &[Host]) -> Vec<Host> {
    let chosen = [named, in_use].into_iter().find(|hosts| !hosts.is_empty());
    chosen.map_or_else(|| vec![Host::default()], in_order)
}

fn in_order(hosts: &[Host]) -> Vec<Host> {
    Host::ALL.into_iter().filter(|host| hosts.contains(host)).collect()
}

/// The settings that differ from `config`.
fn settings(
    config: &Config,
    options: &InitOptions,
    hosts: Vec<Host>,
) -> Result<Vec<(String, Value)>> {
    let mut settings = vec![("hosts", json!(in_order(&hosts)))];
    if let Some(check) = &options.check {
        if let Err(cause) = shell::check(check) {
            return Err(Error::invalid(format!("The check is not valid shell: {cause}.")));
        }
        settings.push(("check", json!(check)));
    }
    settings.retain(|(key, value)| config.setting(key).as_ref() != Ok(value));
    Ok(settings.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn config_change(root: &Path, settings: &[(String, Value)]) -> Option<Change> {
    let action = if root.join(CONFIG).exists() { Action::Update } else { Action::Create };
    let keys: Vec<_> = settings.iter().map(|(key, _)| key.as_str()).collect();
    (!keys.is_empty()).then(|| Change::new(CONFIG, action, format!("sets {}", keys.join(", "))))
}

fn describe(
    workspace: &Workspace,
    options: &InitOptions,
    config: Config,
    hosts: Vec<Host>,
    changes: Vec<Change>,
) -> Setup {
    let Workspace { env, root } = workspace;
    let path = config.plan_path(root);
    let read = PlanFile::read(&root.join(&path));
    let mut notes = Vec::from_iter(read.as_ref().err().map(Error::to_string));
    let file = read.ok().flatten();
    let empty = Plan::default();
    let plan = file.as_ref().map_or(&empty, PlanFile::plan);
    let check = plan.check.clone().or(options.check.clone()).or(config.check);
    let needs_check = plan.tasks.is_empty() || plan.tasks.iter().any(|task| task.check.is_none());
    let mut proposals = Vec::new();
    if check.is_none() && needs_check {
        proposals = proposal::from_manifests(root);
        proposal::add_from_plan(&mut proposals, plan, &path);
    }
    for host in &hosts {
        if changes.iter().any(|change| change.path == layout::hooks_file(*host)) {
            notes.push(format!("Restart {host}, so that it loads the hooks."));
        }
    }
    if !binary::is_on_path(env) && binary::on_path(env).is_none() {
        let folder = env.programs();
        notes.push(format!(
            "Add {} to your PATH, so that the agent finds `ballast`.",
            folder.display()
        ));
    }
    let has_store = Place::store_of(env, root).is_some() && !layout::entries(root).is_empty();
    Setup {
        root: root.display().to_string(),
        dry_run: options.dry_run,
        plan: file.is_some().then_some(path),
        tasks: plan.tasks.len(),
        inheritable: !options.inherit && !has_store && Project::earlier(workspace).is_some(),
        hosts,
        changes,
        check,
        proposals,
        notes,
    }
}
