//! The copy of `ballast` in `~/.local/bin`. Hooks and the sandboxed agent run that one, so moving
//! or removing the app breaks nothing.

use std::{
    env::consts::EXE_SUFFIX,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::Command,
    time::SystemTime,
};

use semver::Version;

use super::{
    changes::{Action, Change},
    probe,
};
use crate::base::{At, Environment, Error, Result};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// How the installed copy compares with the running Ballast.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Installed {
    Missing,
    Current,
    /// An earlier version, or an earlier build of this one.
    Older(Version),
    Newer(Version),
    /// A file that does not answer as Ballast.
    Foreign,
}

pub fn path(env: &Environment) -> PathBuf {
    env.programs().join(format!("ballast{EXE_SUFFIX}"))
}

/// The `ballast` that a shell with this process's `PATH` would run.
pub fn on_path(env: &Environment) -> Option<PathBuf> {
    which::which_in("ballast", Some(&env.search_path), &env.home).ok()
}

pub fn is_on_path(env: &Environment) -> bool {
    std::env::split_paths(&env.search_path).any(|entry| entry == env.programs())
}

pub fn inspect(env: &Environment) -> Installed {
    let target = path(env);
    let Some(installed) = build(&target) else { return Installed::Missing };
    let running = build(&env.cli);
    if running == Some(installed) {
        return if which::which(&target).is_ok() { Installed::Current } else { Installed::Missing };
    }
    let Some(version) = version_of(&target) else { return Installed::Foreign };
    let ours = Version::parse(VERSION).expect("cargo checks the version");
    let rebuilt = running.is_some_and(|running| running.0 > installed.0);
    if version > ours {
        Installed::Newer(version)
    } else if version < ours || rebuilt {
        Installed::Older(version)
    } else {
        Installed::Current
    }
}

/// A copy keeps its source's time, so this tells builds apart without reading them.
fn build(program: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(program).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub fn version_of(program: &Path) -> Option<Version> {
    let answer = probe::output(Command::new(program).arg("--version"), b"").ok()?;
    answer.trim().strip_prefix("ballast ")?.parse().ok()
}

/// What [`install`] would do, if anything.
pub fn preview(env: &Environment) -> Result<Option<Change>> {
    let target = path(env).display().to_string();
    let action = match inspect(env) {
        Installed::Current | Installed::Newer(_) => return Ok(None),
        Installed::Foreign => return Err(foreign(env)),
        Installed::Missing => Action::Create,
        Installed::Older(_) => Action::Update,
    };
    if !env.cli.is_file() {
        let message = format!("The ballast command is not at {}.", env.cli.display());
        return Err(Error::invalid(message).hint("Install the ballast-cli package beside the app."));
    }
    Ok(Some(Change::new(target, action, "the program that hooks and the agent run")))
}

pub fn foreign(env: &Environment) -> Error {
    let target = path(env);
    Error::invalid(format!("{} does not answer as Ballast, and hooks run it.", target.display()))
        .hint("Move that file away, then run `ballast init`.")
}

pub fn install(env: &Environment) -> Result<()> {
    if preview(env)?.is_some() {
        let target = path(env);
        copy(&env.cli, &env.programs(), &target).at("install", &target)?;
    }
    Ok(())
}

/// Brings an installed copy up to the running Ballast. It never installs one, and is cheap enough
/// for every start.
pub fn refresh_cli(env: &Environment) -> Result<()> {
    if matches!(inspect(env), Installed::Older(_)) { install(env) } else { Ok(()) }
}

/// A hook that starts meanwhile runs the old program or the new one, never a part of one.
fn copy(source: &Path, folder: &Path, target: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut original = File::open(source)?;
    let mut copy = tempfile::Builder::new().prefix(".ballast-").tempfile_in(folder)?;
    io::copy(&mut original, copy.as_file_mut())?;
    #[cfg(unix)]
    copy.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    copy.as_file().set_modified(original.metadata()?.modified()?)?;
    copy.as_file().sync_all()?;
    // Unix will not run a file that is open for writing.
    let Err(refused) = copy.into_temp_path().persist(target) else { return Ok(()) };
    if !cfg!(windows) {
        return Err(refused.error);
    }
    // Windows lets a running program be renamed, but not replaced.
    fs::rename(target, target.with_extension("old"))?;
    refused.path.persist(target).map_err(|failed| failed.error)
}
