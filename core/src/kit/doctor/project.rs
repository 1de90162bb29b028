//! Ballast's own part of a project: its set-up, assets, config, plan and store.

use std::path::Path;

use super::RUN_INIT;
use crate::{
    base::{Actor, Code, Result, text},
    host::Host,
    kit::{
        Action, assets,
        changes::Changes,
        finding::{Check, Finding, Mend},
    },
    plan::{PlanFile, Severity},
    project::{CONFIG, Config, Fault, Health, Hooks, Workspace},
};

const RUN_REPAIR: &str = "Run `ballast repair`.";

const SETUP: Check = Check("setup");
const ASSETS: Check = Check("assets");
const EVENTS: Check = Check("last-event");
const FAULTS: Check = Check("hook-faults");
const SETTINGS: Check = Check("config");
const PLAN: Check = Check("plan");
const BACKUPS: Check = Check("backups");
const STORE: Check = Check("store");

pub fn setup(workspace: &Workspace, hosts: &[Host], health: &Result<Option<Health>>) -> Finding {
    let names: Vec<_> = hosts.iter().map(Host::to_string).collect();
    match health {
        _ if hosts.is_empty() => SETUP.needs_init("Ballast is not set up in this project."),
        Ok(None) if workspace.env.actor == Actor::Agent => SETUP.warn(
            "The store cannot be reached from here, so it was not checked.",
            "Ask the lead to run `ballast doctor`.",
        ),
        Ok(None) => SETUP.needs_init("This copy of the project has no store on this machine yet."),
        Ok(Some(Health { retired: true, .. })) => {
            SETUP.needs_init("Ballast was taken out of this project, so its hooks do nothing.")
        }
        _ => SETUP.ok(format!("Set up for {}.", names.join(" and "))),
    }
}

pub fn assets(root: &Path, host: Host) -> Vec<Finding> {
    let mut changes = Changes::new(root);
    if let Err(error) = assets::install(&mut changes, host) {
        return vec![ASSETS.error(error, "Mend or remove that file.")];
    }
    let (kept, due): (Vec<_>, Vec<_>) =
        changes.list().into_iter().partition(|change| change.action == Action::Keep);
    let paths = |changes: Vec<crate::kit::Change>| {
        text::list(&changes.into_iter().map(|change| change.path).collect::<Vec<_>>(), 3)
    };
    if !due.is_empty() {
        let message = format!("Missing or out of date: {}.", paths(due));
        return vec![ASSETS.warn(message, RUN_INIT).mended_by(Mend::Init)];
    }
    let yours =
        if kept.is_empty() { String::new() } else { format!(", except your own {}", paths(kept)) };
    vec![ASSETS.ok(format!("{host} has Ballast's current skills, personas and rule{yours}."))]
}

/// Only a real event shows that the host runs the hooks.
pub fn events(health: &Health) -> Finding {
    let fix = "Restart the host in this folder and send a prompt. In Antigravity, /hooks lists what it loaded.";
    match (health.hooks, health.last_hook) {
        (Hooks::Silent, _) => EVENTS.fail("An agent ran commands here, and no hook fired.", fix),
        (_, Some(time)) => EVENTS.ok(format!("The last hook event arrived at {time}.")),
        (_, None) => EVENTS.warn("No hook event has arrived yet.", fix),
    }
}

/// Needs no store, which is the likeliest cause.
pub fn faults(workspace: &Workspace) -> Option<Finding> {
    let faults = workspace.hook_faults();
    let (Fault { at, event, cause }, count) = (faults.last()?, text::count(faults.len(), "event"));
    let message =
        format!("Hooks gave up on {count} in the last day. The {event} hook at {at}: {cause}");
    Some(
        FAULTS.warn(
            message,
            "The agent went on. If it recurs, set hooks.debug to keep the payloads.",
        ),
    )
}

pub fn config_and_plan(workspace: &Workspace) -> Vec<Finding> {
    let root = &workspace.root;
    let config = Config::read(root);
    let problems = match &config {
        Err(error) => vec![SETTINGS.error(error.clone(), "Mend that file.")],
        Ok(_) => (Config::unknown_keys(root).into_iter())
            .map(|error| {
                let fix = error.hint.unwrap_or_else(|| "Remove it.".to_owned());
                SETTINGS.warn(format!("{CONFIG}: {}", error.message), fix)
            })
            .collect(),
    };
    let mut findings = SETTINGS.or_ok(problems, "The settings are valid.");
    findings.push(plan(root, &config.unwrap_or_default().plan_path(root)));
    findings
}

fn plan(root: &Path, path: &str) -> Finding {
    let file = match PlanFile::read(&root.join(path)) {
        Ok(Some(file)) => file,
        Ok(None) => return PLAN.ok("There is no plan yet. /p0g-context starts one."),
        Err(error) => return PLAN.error(error, "Mend it, or run `ballast plan restore`."),
    };
    let errors = file.lint().iter().filter(|problem| problem.severity == Severity::Error).count();
    if errors > 0 {
        let message = format!("{path} has {}.", text::count(errors, "lint error"));
        return PLAN.warn(message, "`ballast lint` lists them.");
    }
    PLAN.ok(format!("{path} has {}.", text::count(file.plan().tasks.len(), "task")))
}

pub fn backups(health: &Health) -> Finding {
    match (health.backup, health.backup_gap) {
        (Some((_, false)), _) => {
            BACKUPS.fail("The newest backup cannot be read.", RUN_REPAIR).mended_by(Mend::Repair)
        }
        (_, Some(since)) => BACKUPS.warn(
            format!("Changes since {since} have no backup."),
            "`ballast backup create` takes one, or says why it cannot.",
        ),
        (Some((at, true)), None) => BACKUPS.ok(format!("The newest backup is of {at}.")),
        (None, None) => BACKUPS.warn("There is no backup yet.", RUN_INIT).mended_by(Mend::Init),
    }
}

pub fn store(health: Result<Option<Health>>) -> Option<Finding> {
    let found = health.transpose()?;
    Some(found.map_or_else(
        |error| Finding {
            mend: (error.code == Code::Store).then_some(Mend::Repair),
            ..STORE.error(error, RUN_REPAIR)
        },
        |health| STORE.ok(format!("The store in {} is sound.", health.folder.display())),
    ))
}
