//! Follows every known project: tells the window what changed, counts requests in the tray, and
//! announces new ones.

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
    sync::{
        Mutex,
        mpsc::{self, Receiver, SyncSender},
    },
    thread,
    time::{Duration, Instant},
};

use ballast_core::{
    base::text,
    project::{Topic, Watch, Workspace},
    store::Request,
};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use tauri::{AppHandle, Manager};
use tauri_plugin_notification::NotificationExt;

use crate::{Shared, events::Event, lock, tray};

/// One save or one hook is several writes, which this gathers into one look.
const GATHER: Duration = Duration::from_millis(8);
/// SQLite publishes a commit through shared memory, after the write that woke us.
const SECOND_LOOK: Duration = Duration::from_millis(60);
/// Covers missed wake-ups, and filesystems that give none.
const SLOW_TIMER: Duration = Duration::from_secs(4);

pub struct Watcher {
    watches: Mutex<BTreeMap<PathBuf, Watch>>,
    wake: SyncSender<()>,
    /// Held by the watcher's thread.
    wakes: Mutex<Receiver<()>>,
}

impl Watcher {
    pub fn new() -> Self {
        let (wake, wakes) = mpsc::sync_channel(1);
        Self { watches: Mutex::default(), wake, wakes: Mutex::new(wakes) }
    }

    /// Whatever changes after this returns is reported. False when it was already followed.
    pub fn follow(&self, workspace: Workspace) -> bool {
        let mut watches = lock(&self.watches);
        let new = !watches.contains_key(&workspace.root);
        if new {
            watches.insert(workspace.root.clone(), Watch::new(workspace));
            let _ = self.wake.try_send(());
        }
        new
    }
}

pub fn start(app: AppHandle) {
    thread::spawn(move || {
        let shared = app.state::<Shared>();
        let wakes = lock(&shared.watcher.wakes);
        let mut folders = Folders::new(shared.watcher.wake.clone());
        let (mut counted, mut discovered) = (0, None::<Instant>);
        let mut patience = Duration::ZERO;
        loop {
            let woken = wakes.recv_timeout(patience).is_ok();
            if woken {
                thread::sleep(GATHER);
                let _ = wakes.try_recv();
            }
            // By the clock, since an agent at work may never leave a quiet moment.
            if discovered.is_none_or(|at| at.elapsed() >= SLOW_TIMER) {
                discover(&app, &shared, discovered.is_none());
                discovered = Some(Instant::now());
            }
            let (wanted, requests) = look(&app, &shared.watcher);
            let added = folders.watch_only(wanted);
            if requests != counted && tray::show_count(&app, requests).is_ok() {
                counted = requests;
            }
            patience = if woken || added { SECOND_LOOK } else { SLOW_TIMER };
        }
    });
}

/// Finds the projects that were set up from a terminal.
fn discover(app: &AppHandle, shared: &Shared, first: bool) {
    for workspace in Workspace::known(&shared.env) {
        let root = workspace.root.clone();
        if shared.watcher.follow(workspace) && !first {
            Event::Changed { root, topics: vec![Topic::Setup, Topic::Requests] }.send(app);
        }
    }
}

/// Gives the folders to watch, and the number of open requests.
fn look(app: &AppHandle, watcher: &Watcher) -> (HashSet<PathBuf>, usize) {
    let mut watches = lock(&watcher.watches);
    for (root, watch) in watches.iter_mut() {
        let news = watch.look();
        if !news.topics.is_empty() {
            Event::Changed { root: root.clone(), topics: Vec::from_iter(news.topics) }.send(app);
        }
        if let Some(first) = news.requests.first() {
            announce(app, &watch.workspace().describe().name, first, news.requests.len() - 1);
        }
    }
    (
        watches.values().flat_map(Watch::folders).collect(),
        watches.values().map(Watch::open_requests).sum(),
    )
}

fn announce(app: &AppHandle, project: &str, request: &Request, others: usize) {
    let mut body = text::line(&request.reason, 240);
    if others > 0 {
        body += &format!(" And {}.", text::count(others, "other request"));
    }
    if cfg!(target_os = "linux") {
        // Notification servers read the body as markup.
        body = body.replace('&', "&amp;").replace('<', "&lt;");
    }
    // Without a notification server there are still the tray and the window.
    let _ = app.notification().builder().title(format!("{project} needs you")).body(body).show();
}

struct Folders {
    /// `None` when the system has no watches left; the slow timer then does it all.
    watcher: Option<RecommendedWatcher>,
    watched: HashSet<PathBuf>,
}

impl Folders {
    fn new(wake: SyncSender<()>) -> Self {
        // Without reads: a look opens files too, and must not cause the next. Errors and overflows
        // wake it like any event, since a look goes by what is on the disk.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let on_event = move |_: notify::Result<notify::Event>| {
            let _ = wake.try_send(());
        };
        let watcher = RecommendedWatcher::new(on_event, config);
        Self { watcher: watcher.ok(), watched: HashSet::new() }
    }

    /// True when a folder is watched that was not before, and so may have changed unseen.
    fn watch_only(&mut self, mut wanted: HashSet<PathBuf>) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        // A deleted folder loses its watch, and needs another when it is made again.
        if let Ok(alive) = watcher.watched_paths() {
            self.watched = alive.into_iter().map(|watched| watched.path).collect();
        }
        self.watched.difference(&wanted).for_each(|folder| drop(watcher.unwatch(folder)));
        wanted.retain(|folder| {
            self.watched.contains(folder)
                || watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
        });
        let added = !wanted.is_subset(&self.watched);
        self.watched = wanted;
        added
    }
}
