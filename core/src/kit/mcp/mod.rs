//! The workspace's MCP servers, merged into the one global file that every surface of Antigravity
//! reads.

mod servers;

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use self::servers::{CHECK, SERVERS};
use super::{
    finding::Finding,
    layout::{self, ANTIGRAVITY_FOLDERS},
};
use crate::{
    base::{At, Code, Environment, Error, Result, files, text},
    json::{Document, Kind, Syntax, path},
};

const FILE: &str = "mcp_config.json";

#[derive(Clone, Copy, Debug, Default)]
pub struct McpOptions {
    pub apply: bool,
    /// Replace a global server of the same name.
    pub force: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum McpAction {
    Add,
    Replace,
    /// The global file has another server of this name.
    Keep,
    Same,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct McpServer {
    pub name: String,
    pub action: McpAction,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct McpSync {
    pub source: String,
    pub target: String,
    pub servers: Vec<McpServer>,
    /// Any one of these blocks the merge.
    pub problems: Vec<Finding>,
    /// The global file after the merge, with secrets masked.
    pub merged: Value,
    pub written: bool,
    pub backup: Option<String>,
}

impl McpAction {
    fn writes(self) -> bool {
        matches!(self, Self::Add | Self::Replace)
    }
}

impl McpSync {
    pub fn has_changes(&self) -> bool {
        self.servers.iter().any(|server| server.action.writes())
    }
}

pub fn sync_mcp(env: &Environment, root: &Path, options: McpOptions) -> Result<McpSync> {
    let target = layout::global_folder(&env.home).join(FILE);
    if options.apply {
        env.require_lead("change the global MCP servers")?;
    }
    let source = workspace_file(root)?;
    let mut global = global_file(&target)?;
    let mut merge = Vec::new();
    for (name, server) in servers::of(&source) {
        let place = path(&[SERVERS, &name]);
        let action = match global.get(&place) {
            None => McpAction::Add,
            Some(existing) if existing.equals(&server) => McpAction::Same,
            Some(_) if options.force => McpAction::Replace,
            Some(_) => McpAction::Keep,
        };
        if action.writes() {
            global.set(&place, &server)?;
        }
        merge.push(McpServer { name, action });
    }
    let mut report = McpSync {
        source: source.name().to_owned(),
        target: target.display().to_string(),
        servers: merge,
        problems: servers::check(&source),
        merged: servers::masked(&global.value(), "", false),
        written: false,
        backup: None,
    };
    if options.apply && report.has_changes() && report.problems.is_empty() {
        report.backup =
            write(env, &target, &global.bytes())?.map(|path| path.display().to_string());
        report.written = true;
    }
    Ok(report)
}

fn workspace_file(root: &Path) -> Result<Document> {
    for name in ANTIGRAVITY_FOLDERS.map(|folder| format!("{folder}/{FILE}")) {
        if let Some(document) = layout::read_json(&root.join(&name), &name, Syntax::Commented)? {
            return Ok(document);
        }
    }
    Err(Error::new(Code::NotFound, format!("This project has no .agents/{FILE}."))
        .hint("List its servers there, under \"mcpServers\"."))
}

fn global_file(target: &Path) -> Result<Document> {
    let (name, hint) = (target.display().to_string(), "Nothing was changed. Mend that file first.");
    let found = layout::read_json(target, &name, Syntax::Commented).map_err(|e| e.hint(hint))?;
    let Some(document) = found else { return Document::new(&name, &json!({})) };
    let parts = [Some(document.root()), document.root().get(SERVERS)];
    if parts.into_iter().flatten().any(|node| node.kind() != Kind::Object) {
        return Err(Error::invalid(format!("{name} has no \"{SERVERS}\" object.")).hint(hint));
    }
    Ok(document)
}

/// Returns the backup, where there was a file to back up. A new file is its owner's alone, as it
/// holds credentials.
fn write(env: &Environment, target: &Path, bytes: &[u8]) -> Result<Option<PathBuf>> {
    let backup = if target.exists() {
        Some(back_up(env, target).at("back up", target)?)
    } else {
        files::replace_cache(target, b"")?;
        None
    };
    files::replace(target, bytes)?;
    Ok(backup)
}

fn back_up(env: &Environment, target: &Path) -> io::Result<PathBuf> {
    let mut copy = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(target))?;
    io::copy(&mut fs::File::open(target)?, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    let time = env.now().timestamp().strftime("%Y%m%dT%H%M%SZ").to_string();
    let mut name = format!("{FILE}.{time}.bak");
    for attempt in 2.. {
        match copy.persist_noclobber(target.with_file_name(&name)) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => copy = taken.file,
            Err(failed) => return Err(failed.error),
        }
        name = format!("{FILE}.{time}-{attempt}.bak");
    }
    Ok(target.with_file_name(name))
}

/// The `mcp_config.json` of each of `bases`.
pub fn check(root: &Path, bases: &[impl AsRef<Path>]) -> Vec<Finding> {
    let (mut problems, mut count) = (Vec::new(), 0);
    for file in bases.iter().map(|base| base.as_ref().join(FILE)) {
        match layout::read_json(&file, &layout::shown(root, &file), Syntax::Commented) {
            Ok(None) => {}
            Ok(Some(document)) => {
                count += servers::of(&document).len();
                problems.extend(servers::check(&document));
            }
            Err(error) => problems.push(CHECK.error(error, "Mend the JSON there.")),
        }
    }
    CHECK.or_ok(problems, format!("{} in order.", text::count(count, "MCP server")))
}
