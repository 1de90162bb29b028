//! What is installed into a host: init, doctor, the plugin, MCP servers and conversion.

mod assets;
mod binary;
mod changes;
mod convert;
mod demo;
mod doctor;
mod documents;
mod finding;
mod frontmatter;
mod hooks_file;
mod init;
mod layout;
mod mcp;
mod plugin;
mod probe;
mod proposal;
mod record;
mod repair;
mod stamp;
#[cfg(test)]
mod tests;
mod uninstall;
mod wiring;

pub use binary::refresh_cli;
pub use changes::{Action, Change};
pub use convert::{Conversion, ConvertOptions, convert};
pub use demo::{demo, sample};
pub use doctor::{Diagnosis, best_status, doctor, status};
pub use finding::{Finding, Mend, Status};
pub use init::{InitOptions, Setup, init};
pub use mcp::{McpAction, McpOptions, McpSync, sync_mcp};
pub use plugin::{Inventory, build_plugin};
pub use probe::login_path;
pub use proposal::Proposal;
pub use uninstall::{Removal, uninstall};
pub use wiring::System;
