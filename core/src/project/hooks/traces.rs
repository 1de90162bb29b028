//! What a silent hook leaves behind for people: its faults, and with the debug switch its payloads.

use std::{fs, io::Write, path::Path, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Hook;
use crate::{
    Time,
    base::{files, secrets::mask, text},
    project::{Config, Workspace, workspace::FAULTS},
};

const LONGEST_LOG: u64 = 64 << 10;
const RECENT: Duration = Duration::from_secs(24 * 60 * 60);

/// A hook that gave up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub at: Time,
    pub event: String,
    pub cause: String,
}

impl Workspace {
    /// There is nobody to tell if this fails too.
    pub(super) fn leave_fault(&self, event: &str, cause: &str) {
        let path = self.root.join(FAULTS);
        let (event, cause) = (text::line(event, 40), text::line(&mask(cause), 400));
        let Ok(line) = serde_json::to_string(&Fault { at: self.env.now(), event, cause }) else {
            return;
        };
        if fs::symlink_metadata(&path).is_ok_and(|log| !log.is_file() || log.len() > LONGEST_LOG) {
            let _ = fs::remove_file(&path);
        }
        let log = fs::OpenOptions::new().create(true).append(true).open(&path);
        let _ = log.and_then(|mut log| log.write_all(format!("{line}\n").as_bytes()));
    }

    /// The faults of the last day, oldest first.
    pub fn hook_faults(&self) -> Vec<Fault> {
        let path = self.root.join(FAULTS);
        let Ok(Some(log)) = files::read(&path, 2 * LONGEST_LOG) else { return Vec::new() };
        let mut faults: Vec<Fault> =
            text::decode(&log).lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        if !log.ends_with(b"\n") {
            let age = fs::metadata(&path).and_then(|log| log.modified()).ok();
            let age = age.and_then(|modified| modified.elapsed().ok()).unwrap_or_default();
            faults.push(Fault {
                at: self.env.now().before(age),
                event: "last".to_owned(),
                cause: "It could not even write down why, so the disk may be full.".to_owned(),
            });
        }
        faults.retain(|fault| self.env.now().since(fault.at) < RECENT);
        faults
    }
}

impl Hook {
    pub(super) fn keep_payload(&self, config: &Config, store: &Path) {
        let Some(payload) = self.payload.get().filter(|_| config.hooks.debug) else { return };
        let Some(name) = self.host.event_name(&self.name) else { return };
        // JSON's escapes hide where a secret begins, and its keys say that a value is one.
        let text = serde_json::from_str(payload)
            .map_or_else(|_| payload.clone(), |value| format!("{:#}\n", masked(value)));
        let file = store.join("debug").join(format!("{}-{name}.json", self.host.name()));
        let _ = files::replace_cache(&file, mask(&text).as_bytes());
    }
}

fn masked(value: Value) -> Value {
    match value {
        Value::String(text) => mask(&text).into(),
        Value::Array(items) => items.into_iter().map(masked).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key, masked(value))).collect()
        }
        other => other,
    }
}
