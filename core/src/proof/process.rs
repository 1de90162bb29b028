//! Runs a command in a process group of its own, under a time limit.

use std::{
    io::{self, Read},
    process::{Command, ExitStatus, Stdio},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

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

/// However it ends, nothing that it started is left running. Both of its streams go to `output`.
pub fn run(
    mut command: Command,
    limit: Duration,
    mut output: impl FnMut(&[u8]),
    progress: &Progress,
) -> io::Result<Ending> {
    let (mut pipe, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = spawn_group(command)?;
    #[cfg(unix)]
    let watchdog = watchdog(child.id());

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
            Ok(chunk) => output(&chunk),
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
    #[cfg(unix)]
    if !matches!(ending, Ok(Ending::Exited(_))) {
        ask_to_end(child.as_mut());
    }
    // This fails when the group is already empty.
    let _ = child.start_kill();
    let _ = child.inner_mut().wait();
    #[cfg(unix)]
    let _ = watchdog.and_then(|mut watchdog| watchdog.wait());

    let ended = Instant::now();
    while let Some(Ok(chunk)) =
        LINGER.checked_sub(ended.elapsed()).map(|left| chunks.recv_timeout(left))
    {
        output(&chunk);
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

/// Joins the group, and kills it when its input closes: that is, when this process dies, however
/// it dies.
#[cfg(unix)]
fn watchdog(group: u32) -> io::Result<std::process::Child> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", "trap '' TERM; read -r _; kill -s KILL 0"]);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    std::os::unix::process::CommandExt::process_group(&mut command, group.cast_signed()).spawn()
}

/// Lets the command end what it started in groups of their own.
#[cfg(unix)]
fn ask_to_end(child: &mut dyn ChildWrapper) {
    const GRACE: Duration = Duration::from_secs(2);
    let asked = Instant::now();
    let _ = child.signal(rustix::process::Signal::TERM.as_raw());
    while matches!(child.inner_mut().try_wait(), Ok(None)) && asked.elapsed() < GRACE {
        thread::sleep(POLL);
    }
}

fn code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}
