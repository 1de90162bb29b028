//! What is installed into a host: init, doctor, the plugin, MCP servers and conversion.

mod assets;
mod binary;
mod changes;
mod convert;
mod documents;
mod finding;
mod frontmatter;
mod hooks_file;
mod layout;
mod mcp;
mod plugin;
mod probe;
mod proposal;
mod stamp;
#[cfg(test)]
mod tests;
mod wiring;

pub use binary::refresh_cli;
pub use changes::{Action, Change};
pub use convert::{Conversion, ConvertOptions, convert};
pub use finding::{Finding, Mend, Status};
pub use mcp::{McpAction, McpOptions, McpSync, sync_mcp};
pub use plugin::{Inventory, build_plugin};
pub use proposal::Proposal;
pub use wiring::System;
