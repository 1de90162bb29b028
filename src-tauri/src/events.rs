//! What the window is told without asking.

use std::path::PathBuf;

use ballast_core::{base::Step, project::Topic};
use serde::Serialize;
use tauri::{AppHandle, Emitter};
use ts_rs::TS;

#[derive(Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "AppEvent")]
pub enum Event {
    Changed {
        root: PathBuf,
        topics: Vec<Topic>,
    },
    Progress {
        job: String,
        step: Step,
    },
    /// A second instance was started on this folder.
    Open {
        folder: PathBuf,
    },
    ShowInbox,
}

impl Event {
    pub fn send(self, app: &AppHandle) {
        // It fails only while the window is closing.
        let _ = app.emit("ballast", self);
    }
}
