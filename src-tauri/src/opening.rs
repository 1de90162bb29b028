//! Start-up. What the first screen shows is read while the web view is still starting, and all
//! that it does not need waits until it is drawn.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Mutex, Once},
    thread::{self, JoinHandle},
};

use ballast_core::{Result, kit, project::Workspace};
use serde::Serialize;
use serde_json::json;
use tauri::{AppHandle, Manager};
use ts_rs::TS;

use crate::{Shared, call::Call, commands, lock, tray, watcher};

/// The commands that the sidebar and the overview ask first.
const ASKED_FIRST: [&str; 8] =
    ["status", "projects", "inbox", "presence", "recent", "gaps", "drift", "plan_damage"];

#[derive(Serialize, TS)]
pub struct FirstScreen {
    /// None for the welcome screen.
    root: Option<PathBuf>,
    /// As JSON text, by command. One that failed is left out, and fails again when it is asked.
    answers: BTreeMap<&'static str, String>,
}

pub struct Opening {
    /// The folder that was named on the command line.
    folder: Option<PathBuf>,
    reading: Mutex<Option<JoinHandle<Result<FirstScreen>>>>,
    finished: Once,
}

impl Opening {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, reading: Mutex::default(), finished: Once::new() }
    }
}

pub fn begin(app: &AppHandle) {
    let reader = app.clone();
    *lock(&app.state::<Shared>().opening.reading) = Some(thread::spawn(move || read(&reader)));
}

/// A page that is loaded again gets a fresh reading.
pub fn first_screen(app: &AppHandle) -> Result<FirstScreen> {
    let reading = lock(&app.state::<Shared>().opening.reading).take();
    reading.and_then(|reading| reading.join().ok()).unwrap_or_else(|| read(app))
}

fn read(app: &AppHandle) -> Result<FirstScreen> {
    let call = Call::new(app.clone(), None, None);
    let last = || Workspace::last_visited(call.env()).map(|workspace| workspace.root);
    let folder = call.shared().opening.folder.clone().or_else(last);
    let root = folder.map(|folder| call.open(&folder)).transpose()?;
    let call = Call::new(app.clone(), root.clone(), None);
    let answers = commands::all()
        .filter(|command| ASKED_FIRST.contains(&command.name))
        .filter_map(|command| Some((command.name, (command.run)(&call, json!({})).ok()?)));
    Ok(FirstScreen { root, answers: answers.collect() })
}

/// The page listens by now, so it hears of whatever has changed since the first reading.
pub fn finish(app: &AppHandle) {
    let shared = app.state::<Shared>();
    shared.opening.finished.call_once(|| {
        // Not every desktop has a tray, and the window counts requests too.
        let _ = tray::create(app);
        watcher::start(app.clone());
        // Hooks run a copy of the CLI, which follows an upgrade of the app. Doctor reports a failure.
        let _ = kit::refresh_cli(&shared.env);
    });
}
