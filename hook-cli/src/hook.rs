//! `ballast hook EVENT`: one payload in, at most one reply out, and exit 0 whatever happens.
//!
//! It runs several times for every step of an agent, so it reads its few arguments without clap.

use std::{
    env,
    ffi::OsString,
    io::{self, Read, Write},
    panic,
    path::PathBuf,
    process,
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::Duration,
};

use ballast_core::{
    Environment,
    base::At,
    host::{Host, LARGEST_PAYLOAD},
    project::Hook,
};

/// How long giving up may take.
const GRACE: Duration = Duration::from_secs(2);

/// Returns only if the command line is not a hook's, or asks for help.
pub fn run_if_asked() {
    let mut arguments = env::args_os().skip(1);
    let (mut words, mut host, mut folder) = (Vec::new(), None, None);
    while let Some(argument) = arguments.next() {
        match argument.to_string_lossy().as_ref() {
            "--help" | "-h" => return,
            "-C" => folder = arguments.next(),
            "--host" => host = arguments.next(),
            flag if flag.starts_with('-') => {
                host = flag.strip_prefix("--host=").map(OsString::from).or(host);
            }
            word if words.is_empty() && word != "hook" => return,
            word => words.push(word.to_owned()),
        }
    }
    if words.is_empty() {
        return;
    }
    let host = host.map_or(Ok(Host::default()), |name| name.to_string_lossy().parse());
    match (words.get(1), host) {
        (Some(event), Ok(host)) => run(event, host, folder.map(PathBuf::from)),
        _ => finish(None),
    }
}

pub fn run(event: &str, host: Host, folder: Option<PathBuf>) -> ! {
    let Ok(environment) = Environment::of_process() else { finish(None) };
    let wired_in = env::var_os("CLAUDE_PROJECT_DIR").filter(|_| host == Host::Claude);
    let folder = folder.or(wired_in.map(PathBuf::from)).or_else(|| env::current_dir().ok());
    let hook = Arc::new(Hook::new(environment, host, event, folder.unwrap_or_default()));

    let (panicked, late) = (Arc::clone(&hook), Arc::clone(&hook));
    panic::set_hook(Box::new(move |panic| give_up(&panicked, format!("Ballast {panic}"))));
    // Without this thread the host's own timeout still ends the hook.
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(Hook::DEADLINE);
        give_up(&late, format!("It was not done after {} seconds.", Hook::DEADLINE.as_secs()))
    });

    let mut payload = Vec::with_capacity(8 << 10);
    let read = io::stdin().take(LARGEST_PAYLOAD + 1).read_to_end(&mut payload);
    match read.at("read", "the payload").and_then(|_| hook.answer(&payload)) {
        Ok(reply) => finish(reply),
        Err(error) => give_up(&hook, error.to_string()),
    }
}

/// On a thread of its own, since giving up may hang or panic for the very same cause.
fn give_up(hook: &Arc<Hook>, cause: String) -> ! {
    const NAME: &str = "giving up";
    if thread::current().name() != Some(NAME) {
        let hook = Arc::clone(hook);
        let work = move || finish(hook.give_up(&cause));
        if thread::Builder::new().name(NAME.into()).spawn(work).is_ok() {
            thread::sleep(GRACE);
        }
    }
    finish(None)
}

/// Only the first thread to get here replies.
fn finish(reply: Option<String>) -> ! {
    static FIRST: Mutex<()> = Mutex::new(());
    let _first = FIRST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(reply) = reply {
        let _ = io::stdout().write_all(format!("{reply}\n").as_bytes());
    }
    process::exit(0)
}
