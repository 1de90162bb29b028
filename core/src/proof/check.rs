//! One run of a check: how it is started, and the evidence that it leaves.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Capture, Ending, Failure, flags, process};
use crate::{
    Actor, Environment, Result, Time,
    base::{At, Progress, secrets, text},
    snapshot::{Digest, Fingerprint},
};

const MOST_NAMED_FILES: usize = 50;

/// Ties evidence to a check's exact text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CheckId(String);

impl CheckId {
    pub fn of(check: &str) -> Self {
        Self(blake3::hash(check.as_bytes()).to_hex()[..16].to_owned())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "RunPurpose")]
pub enum Purpose {
    /// Before the work, to learn whether the check already passes.
    Baseline,
    /// To finish the task. A failure can use an attempt.
    Attempt,
    /// To see whether it passes, without using an attempt.
    Recheck,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "CheckRun")]
pub struct Run {
    /// The command, with secrets masked.
    pub check: String,
    #[ts(skip)]
    pub check_id: CheckId,
    pub purpose: Purpose,
    pub by: Actor,
    pub at: Time,
    pub milliseconds: u32,
    /// None when it ran out of time.
    pub exit_code: Option<i32>,
    /// None when it passed.
    pub failure: Option<Failure>,
    pub output: String,
    pub tree_before: Digest,
    pub tree_after: Digest,
    /// Some of the files that changed while it ran.
    pub changed: Vec<String>,
}

impl Run {
    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }

    /// `passed`, or `failed (test failure, exit 1)`.
    pub fn outcome(&self) -> String {
        match (self.failure, self.exit_code) {
            (None, _) => "passed".to_owned(),
            (Some(failure), Some(code)) => format!("failed ({failure}, exit {code})"),
            (Some(failure), None) => {
                format!("failed ({failure} after {} s)", self.milliseconds / 1000)
            }
        }
    }

    /// The last lines of the output, where test runners say what failed.
    pub fn excerpt(&self) -> String {
        let mut lines: Vec<&str> =
            self.output.lines().rev().filter(|line| !line.trim().is_empty()).take(20).collect();
        lines.reverse();
        text::tail(&lines.join("\n"), 2000).into_owned()
    }
}

/// Runs `check` in `root`. `fingerprint` reads the tree, and is called before and after.
pub fn run_check(
    env: &Environment,
    root: &Path,
    check: &str,
    purpose: Purpose,
    limit: Duration,
    fingerprint: impl Fn() -> Result<Fingerprint>,
    progress: &Progress,
) -> Result<Run> {
    let before = fingerprint()?;
    let (at, began) = (env.now(), Instant::now());
    let mut capture = Capture::new(root, progress);
    let ending =
        match process::run(shell(env, root, check), limit, |chunk| capture.push(chunk), progress) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                capture.push(error.to_string().as_bytes());
                Ending::Exited(126)
            }
            other => other.at("run the check in", root)?,
        };
    let milliseconds = began.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
    let output = capture.finish();
    progress.proceed()?;
    let after = fingerprint()?;
    let mut changed = after.changed_since(&before);
    changed.truncate(MOST_NAMED_FILES);
    Ok(Run {
        check: secrets::mask(check).into_owned(),
        check_id: CheckId::of(check),
        purpose,
        by: env.actor,
        at,
        milliseconds,
        exit_code: if let Ending::Exited(code) = ending { Some(code) } else { None },
        failure: Failure::of(ending, &output, flags::only_looks(&crate::shell::commands(check))),
        output,
        tree_before: before.digest(),
        tree_after: after.digest(),
        changed,
    })
}

/// Agents write checks for bash. On Windows `bash` may be WSL's, so there it is Git's, which its
/// installer leaves off the `PATH`.
fn bash(env: &Environment) -> Option<PathBuf> {
    let find = |name| which::which_in_global(name, Some(&env.search_path)).ok()?.next();
    if !cfg!(windows) {
        return find("bash");
    }
    let beside_git = || Some(find("git")?.parent()?.parent()?.join("bin").join("sh.exe"));
    find("sh").or_else(|| beside_git().filter(|shell| shell.is_file()))
}

fn shell(env: &Environment, root: &Path, check: &str) -> Command {
    let mut command = match bash(env) {
        Some(program) => Command::new(program),
        #[cfg(windows)]
        None => {
            let mut command = Command::new("cmd");
            std::os::windows::process::CommandExt::raw_arg(
                &mut command,
                format!("/d /s /c \"{check}\""),
            );
            command.current_dir(root);
            return command;
        }
        #[cfg(not(windows))]
        None => Command::new("/bin/sh"),
    };
    command.args(["-c", "--", check]).current_dir(root);
    command.envs((!env.search_path.is_empty()).then_some(("PATH", &env.search_path)));
    command
}
