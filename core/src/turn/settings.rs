//! The `hooks` section of the project's config.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "HookSettings")]
pub struct Settings {
    /// Add guidance that fits each new prompt.
    pub router: bool,
    /// Hold a turn until a check has succeeded after its last change.
    pub verification_gate: bool,
    /// Send back a final reply that announces work and does not do it.
    pub early_stop_guard: bool,
    /// Ask for a report when the same failure comes again.
    pub repeated_failure: bool,
    /// Tell each new conversation where the project stands.
    pub boot_context: bool,
    /// Words and phrases for the router, added to the built-in ones.
    pub words: Words,
    /// Commands that count as a check, added to the built-in ones. Each is matched as a prefix.
    pub checks: Vec<String>,
    /// Files that count as docs, added to the built-in ones, as gitignore patterns.
    pub docs: Vec<String>,
    /// Files whose change needs a task or a note, as gitignore patterns. Empty means all but docs.
    pub important: Vec<String>,
    /// Keep each event's latest payload, masked, in the store's folder.
    pub debug: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "RouterWords")]
pub struct Words {
    pub quick: Vec<String>,
    pub deep: Vec<String>,
    pub bug: Vec<String>,
    pub visual: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            router: true,
            verification_gate: true,
            early_stop_guard: true,
            repeated_failure: true,
            boot_context: true,
            words: Words::default(),
            checks: Vec::new(),
            docs: Vec::new(),
            important: Vec::new(),
            debug: false,
        }
    }
}
