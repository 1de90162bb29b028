//! Runs a command in a process group of its own, under a time limit, with its output masked.

use std::{
    io::{self, Read},
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::output::Capture;
use crate::base::Progress;

const POLL: Duration = Duration::from_millis(20);
/// How long a process that left the group may keep the pipe open after the command has ended.
const LINGER: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// As a shell reports it: a signal is 128 plus its number.
    Exited(i32),
    TimedOut,
    Cancelled,
}

/// However it ends, nothing that it started is left running. Both output streams go to `capture`.
pub fn run(
    mut command: Command,
    limit: Duration,
    capture: &mut Capture<'_>,
    progress: &Progress,
) -> io::Result<Ending> {
    let (mut pipe, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = spawn_group(command)?;

    let (sender, chunks) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(read @ 1..) = pipe.read(&mut buffer) {
            if sender.send(buffer[..read].to_vec()).is_err() {
                break;
            }
        }
    });

    let began = Instant::now();
    let ending = loop {
        match chunks.recv_timeout(POLL) {
            Ok(chunk) => capture.push(&chunk),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL.min(began.elapsed() / 8)),
        }
        match child.inner_mut().try_wait() {
            Ok(Some(status)) => break Ok(Ending::Exited(code(status))),
            Ok(None) if progress.proceed().is_err() => break Ok(Ending::Cancelled),
            Ok(None) if began.elapsed() >= limit => break Ok(Ending::TimedOut),
            Ok(None) => {}
            Err(error) => break Err(error),
        }
    };
    // This fails when the group is already empty.
    let _ = child.start_kill();
    let _ = child.inner_mut().wait();

    let ended = Instant::now();
    while let Some(Ok(chunk)) =
        LINGER.checked_sub(ended.elapsed()).map(|left| chunks.recv_timeout(left))
    {
        capture.push(&chunk);
    }
    ending
}

/// Takes the command so that its ends of the pipe close once the child has them.
fn spawn_group(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command
        .wrap(process_wrap::std::CreationFlags(crate::base::windows::CREATE_NO_WINDOW))
        .wrap(process_wrap::std::JobObject);
    command.spawn()
}

fn code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
