//! Setting a project up, its health, the host's other files, and the settings.

use std::path::PathBuf;

use ballast_core::{
    kit::{
        self, Conversion, ConvertOptions, Diagnosis, InitOptions, Inventory, McpOptions, McpSync,
        Removal, Setup, System,
    },
    project::{Config, Repaired},
};
use serde_json::Value;

commands! {
    fn init(call, options: InitOptions) -> Setup {
        kit::init(&call.workspace()?, &options, &call.progress)
    }
    fn uninstall(call, dry_run: bool) -> Removal { kit::uninstall(&call.workspace()?, dry_run) }
    fn doctor(call) -> Diagnosis { Ok(kit::doctor(&call.workspace()?, false)) }
    fn repair_store(call) -> Repaired { call.workspace()?.repair(&call.progress) }

    fn sync_mcp(call, apply: bool, force: bool) -> McpSync {
        kit::sync_mcp(call.env(), &call.workspace()?.root, McpOptions { apply, force })
    }
    fn convert(call, check: bool, force: bool) -> Conversion {
        kit::convert(call.env(), &call.workspace()?.root, ConvertOptions { check, force })
    }
    fn build_plugin(call, out: PathBuf) -> Inventory {
        kit::build_plugin(call.env(), &call.workspace()?.root.join(out), System::THIS)
    }

    fn config(call) -> Config { call.workspace()?.config() }
    fn configure(call, key: String, value: Value) -> Config {
        call.project()?.configure(&[(key, value)])
    }
}
