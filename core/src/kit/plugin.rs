//! The bundle that `agy plugin install` takes. It is made from the binary alone, so two builds are
//! the same and nothing of the machine gets in.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::{
    assets::ASSETS,
    binary::VERSION,
    changes::Changes,
    layout,
    wiring::{self, System},
};
use crate::base::{Environment, Error, Result, text};

const INVENTORY: &str = "PLUGIN_CONTENTS.json";

/// The content of `PLUGIN_CONTENTS.json`: every other file of the bundle.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "PluginInventory")]
pub struct Inventory {
    pub name: String,
    pub version: String,
    pub files: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "PluginFile")]
pub struct Entry {
    pub path: String,
    pub bytes: usize,
    pub sha256: String,
}

/// Writes the bundle into `out`, which is new, empty or an earlier bundle.
pub fn build_plugin(env: &Environment, out: &Path, system: System) -> Result<Inventory> {
    env.require_lead("build the plugin")?;
    let files = contents(system);
    let entries = files.iter().map(|(path, text)| Entry {
        path: path.clone(),
        bytes: text.len(),
        sha256: Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect(),
    });
    let inventory = Inventory {
        name: wiring::NAME.to_owned(),
        version: VERSION.to_owned(),
        files: entries.collect(),
    };
    let mut changes = Changes::new(out);
    for path in earlier_files(out)? {
        if !files.contains_key(&path) {
            changes.remove(&path, "");
        }
    }
    // First, so that a build which is cut short can be run again.
    changes.write(INVENTORY, serde_json::to_string_pretty(&inventory)? + "\n", "")?;
    for (path, text) in files {
        changes.write(&path, text, "")?;
    }
    changes.apply(&[])?;
    Ok(inventory)
}

fn contents(system: System) -> BTreeMap<String, String> {
    let manifest = json!({
        "name": wiring::NAME,
        "version": VERSION,
        "description": "Plans, proof, backups and gates for projects that ran `ballast init`",
    });
    let hooks = json!({ wiring::NAME: wiring::antigravity_hook(system) });
    let fixed =
        [("plugin.json", format!("{manifest:#}\n")), ("hooks.json", format!("{hooks:#}\n"))];
    let script =
        (system == System::Windows).then(|| (wiring::SCRIPT_PATH, wiring::SCRIPT.to_owned()));
    (fixed.into_iter().chain(script).map(|(path, text)| (path.to_owned(), text)))
        .chain(ASSETS.iter().map(|asset| (asset.kind.path(asset.name), asset.text())))
        .collect()
}

/// What an earlier build left in `out`. Anything else there would be shipped unlisted, or lost.
fn earlier_files(out: &Path) -> Result<Vec<String>> {
    let earlier = layout::read_text(&out.join(INVENTORY))?
        .and_then(|text| serde_json::from_str::<Inventory>(&text).ok())
        .filter(|inventory| inventory.name == wiring::NAME);
    let (listed, others): (Vec<_>, Vec<_>) = match earlier {
        Some(earlier) => (layout::files_under(out).into_iter().filter(|path| path != INVENTORY))
            .partition(|path| earlier.files.iter().any(|entry| entry.path == *path)),
        None => {
            let names = layout::entries(out).into_iter().map(|path| layout::shown(out, &path));
            (Vec::new(), names.filter(|name| name != ".git").collect())
        }
    };
    if others.is_empty() {
        return Ok(listed);
    }
    let message = format!("{} holds other files: {}.", out.display(), text::list(&others, 3));
    Err(Error::invalid(message).hint("Give --out a new or empty folder."))
}
