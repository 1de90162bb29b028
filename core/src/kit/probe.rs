//! Runs one short program, to see how it answers.

use std::{
    ffi::{OsStr, OsString},
    io::{self, Read, Seek, Write},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

const PATIENCE: Duration = Duration::from_secs(5);
const MOST_OUTPUT: u64 = 64 << 10;

/// The `PATH` that the lead's terminal has, which an app that Finder starts does not.
pub fn login_path(shell: &OsStr) -> Option<OsString> {
    // A profile may print anything first.
    let answer = output(Command::new(shell).args(["-ilc", "/usr/bin/env"]), b"").ok()?;
    answer.lines().rev().find_map(|line| line.strip_prefix("PATH=")).map(OsString::from)
}

/// What the program printed. Files stand in for pipes, so neither side can wait on the other.
pub fn output(command: &mut Command, input: &[u8]) -> io::Result<String> {
    let (mut stdin, mut stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    // The app has no console, and Windows would flash one up.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        command,
        crate::base::windows::CREATE_NO_WINDOW,
    );
    let mut child =
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(Stdio::null()).spawn()?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if started.elapsed() > PATIENCE {
            child.kill()?;
            child.wait()?;
            return Err(io::Error::other("it did not answer in time"));
        }
        thread::sleep(Duration::from_millis(1));
    };
    if !status.success() {
        return Err(io::Error::other(format!("it ended with {status}")));
    }
    let mut bytes = Vec::new();
    stdout.rewind()?;
    stdout.take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    Ok(crate::base::text::decode(&bytes).into_owned())
}
