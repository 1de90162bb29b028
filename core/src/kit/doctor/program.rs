//! Whether the program that hooks and the agent run is there, and answers.

use std::{fs, process::Command};

use super::RUN_INIT;
use crate::{
    base::{Actor, At, Environment, Error, Result},
    host::Host,
    kit::{
        binary::{self, Installed, VERSION},
        finding::{Check, Finding, Mend},
        layout, probe,
        wiring::{self, State, System},
    },
    project::{Inherit, Project, Workspace},
};

const BINARY: Check = Check("binary");
const PATH: Check = Check("path");
const TEST_EVENT: Check = Check("test-event");

pub fn installed(env: &Environment) -> [Finding; 2] {
    let place = binary::path(env).display().to_string();
    let copy = match binary::inspect(env) {
        Installed::Current => BINARY.ok(format!("{place} is Ballast {VERSION}.")),
        Installed::Missing => BINARY.needs_init(format!("{place} is missing or cannot be run.")),
        Installed::Foreign => BINARY.error(binary::foreign(env), RUN_INIT),
        Installed::Older(version) => BINARY
            .warn(
                format!("{place} is Ballast {version}, older than this build of {VERSION}."),
                RUN_INIT,
            )
            .mended_by(Mend::Init),
        Installed::Newer(version) => BINARY.warn(
            format!("{place} is Ballast {version}, and this one is only {VERSION}."),
            format!("Upgrade {}.", env.cli.display()),
        ),
    };
    [copy, on_path(env)]
}

/// The host passes its own `PATH` to the agent. Ballast sees only the one that it was started with.
fn on_path(env: &Environment) -> Finding {
    let folder = env.programs().display().to_string();
    let fix = format!("Put {folder} first in PATH, in your shell's profile, and restart the host.");
    let Some(found) = binary::on_path(env) else {
        return PATH.warn("`ballast` is not on the PATH, so the agent will not find it.", fix);
    };
    let installed = binary::path(env);
    let name = found.display();
    if found == installed || binary::version_of(&found) == binary::version_of(&installed) {
        return PATH.ok(format!("The agent finds `ballast` at {name}."));
    }
    PATH.warn(format!("The agent would run {name}, which is not the version that hooks run."), fix)
}

/// Only a command that is exactly Ballast's own is ever run.
pub fn test_event(workspace: &Workspace, host: Host) -> Option<Finding> {
    let runnable = wiring::state(&workspace.root, host, System::THIS) == State::Wired
        && binary::inspect(&workspace.env) != Installed::Foreign
        && System::THIS.of(host) == System::THIS;
    runnable.then(|| match denies(workspace, host) {
        Ok(()) => TEST_EVENT.ok(format!("{host}'s hook command answered a test event.")),
        Err(error) => {
            TEST_EVENT.needs_init(format!("{host}'s hook command failed a test event. {error}"))
        }
    })
}

/// The event is about a throwaway project with a store of its own, so this one records nothing. It
/// asks about a command that must be denied, since silence is also what a missing program gives.
fn denies(workspace: &Workspace, host: Host) -> Result<()> {
    let scratch = tempfile::tempdir().at("make", "a temporary folder")?;
    let (root, data) = (scratch.path().join("project"), scratch.path().join("store"));
    fs::create_dir(&root).at("create", &root)?;
    let env = Environment { data, actor: Actor::Lead, ..workspace.env.clone() };
    let project = Project::create(Workspace::at(&env, &root)?, Inherit::No)?;
    let (shell, flag) = if cfg!(windows) { ("cmd", "/c") } else { ("/bin/sh", "-c") };
    let mut command = Command::new(shell);
    command
        .args([flag, &wiring::command(host, "PreToolUse", System::THIS)])
        .current_dir(workspace.root.join(layout::folder(host)))
        .env("HOME", &env.home)
        .env("PATH", &env.search_path)
        .env("BALLAST_HOME", &env.data)
        .env("CLAUDE_PROJECT_DIR", project.root());
    let payload = host.sample_call(project.root(), "rm -rf /");
    let reply = probe::output(&mut command, payload.as_bytes()).at("run", "it")?;
    let denied =
        serde_json::from_str::<serde_json::Value>(&reply).is_ok() && reply.contains("\"deny\"");
    if denied { Ok(()) } else { Err(Error::invalid("It did not refuse a forbidden command.")) }
}
