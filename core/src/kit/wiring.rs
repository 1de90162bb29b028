//! Ballast's entries in each host's hooks file: what they are, and how they go in and come out
//! without touching a byte of anybody else's.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::{
    changes::Changes,
    finding::Status,
    hooks_file,
    layout::{self, FILE_LIMIT},
    repair,
};
use crate::{
    base::{Error, Result, files, text},
    host::{Host, Shape, Wire},
    json::{Document, Kind, Node, Syntax, path},
};

/// Ballast's key in `hooks.json`, and the plugin's name.
pub const NAME: &str = "ballast";

/// `cmd /c` mangles quotes, so on Windows the path to the program is quoted inside a script that
/// lies beside `hooks.json`.
pub const SCRIPT_PATH: &str = "bin/ballast-hook.cmd";
pub const SCRIPT: &str = "@echo off\r\n\
    if exist \"%USERPROFILE%\\.local\\bin\\ballast.exe\" \"%USERPROFILE%\\.local\\bin\\ballast.exe\" %* 2>nul\r\n\
    exit /b 0\r\n";

/// Which shell Antigravity gives a hook's command to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Unix,
    Windows,
}

impl System {
    pub const THIS: Self = if cfg!(windows) { Self::Windows } else { Self::Unix };

    /// Claude Code runs hooks in a POSIX shell on every system.
    pub(super) fn of(self, host: Host) -> Self {
        if host == Host::Claude { Self::Unix } else { self }
    }
}

/// Names no machine and holds no quotes. It exits 0 in silence when Ballast is missing, because a
/// failing hook would block every tool.
pub fn command(host: Host, event: &str, system: System) -> String {
    let arguments = host.arguments(event);
    match system.of(host) {
        System::Unix => {
            format!("PATH=$HOME/.local/bin:$PATH ballast {arguments} 2>/dev/null || exit 0")
        }
        System::Windows => {
            let script = SCRIPT_PATH.replace('/', "\\");
            format!("if exist {script} (call {script} {arguments}) & exit 0")
        }
    }
}

pub fn calls_ballast(command: &str) -> bool {
    ["ballast hook ", "ballast.exe hook ", "ballast-hook.cmd"].iter().any(|c| command.contains(c))
}

/// One item of an event's list.
fn entry(host: Host, wire: &Wire, system: System) -> Value {
    let handler = json!({
        "type": "command",
        "command": command(host, wire.event, system),
        "timeout": wire.timeout_seconds,
    });
    match wire.shape {
        Shape::Flat => handler,
        Shape::Grouped { matcher: Some(matcher) } => {
            json!({"matcher": matcher, "hooks": [handler]})
        }
        Shape::Grouped { matcher: None } => json!({"hooks": [handler]}),
    }
}

/// The value of Ballast's key in `hooks.json`.
pub fn antigravity_hook(system: System) -> Value {
    let host = Host::Antigravity;
    host.wires().iter().map(|wire| (wire.event, json!([entry(host, wire, system)]))).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "WiringState")]
pub enum State {
    Wired,
    Missing,
    /// Edited, or written by another version or for another system.
    Altered,
    /// There, but switched off.
    Disabled,
    /// The host rejects the whole file.
    Dropped,
}

/// Reads one small file, so it is cheap enough for every `status`.
pub fn state(root: &Path, host: Host, system: System) -> State {
    let document = match read(root, host) {
        Ok(Some(document)) => document,
        Ok(None) => return State::Missing,
        Err(_) => return State::Dropped,
    };
    let is =
        |keys: &[&str], wanted| document.get(&path(keys)).and_then(Node::as_bool) == Some(wanted);
    let (present, disabled) = match host {
        Host::Antigravity => (document.root().get(NAME).is_some(), is(&[NAME, "enabled"], false)),
        Host::Claude => {
            (claude_handlers(&document).next().is_some(), is(&["disableAllHooks"], true))
        }
    };
    let has_script = || script(host, system).is_none_or(|script| script_is_intact(root, &script));
    if loadable(&document, host).is_err() {
        State::Dropped
    } else if !present {
        State::Missing
    } else if disabled {
        State::Disabled
    } else if is_exact(&document, host, system) && has_script() {
        State::Wired
    } else {
        State::Altered
    }
}

/// Whether the host's file calls Ballast at all, even where it does not parse.
pub fn is_mentioned(root: &Path, host: Host) -> bool {
    let text = layout::read_text(&root.join(layout::hooks_file(host)));
    text.is_ok_and(|text| text.is_some_and(|text| calls_ballast(&text)))
}

fn script(host: Host, system: System) -> Option<String> {
    (system.of(host) == System::Windows).then(|| format!("{}/{SCRIPT_PATH}", layout::folder(host)))
}

fn script_is_intact(root: &Path, script: &str) -> bool {
    layout::read_text(&root.join(script)) == Ok(Some(SCRIPT.replace("\r\n", "\n")))
}

pub fn read(root: &Path, host: Host) -> Result<Option<Document>> {
    let name = layout::hooks_file(host);
    layout::read_json(&root.join(name), name, Syntax::Strict).map_err(untouched)
}

fn untouched(error: Error) -> Error {
    error.hint("Nothing was changed. Mend that file, then try again.")
}

/// Hooks that go into a file which the host rejects would protect nothing.
pub fn loadable(document: &Document, host: Host) -> Result<()> {
    let name = layout::hooks_file(host);
    if host == Host::Antigravity {
        let findings = hooks_file::check(document, name, None);
        let fatal = findings.into_iter().find(|finding| finding.status == Status::Fail);
        return fatal.map_or(Ok(()), |found| {
            Err(Error { hint: found.fix, ..Error::invalid(found.message) })
        });
    }
    let hooks = document.root().get("hooks");
    let wrong = |node: Node<'_>| {
        node.kind() != Kind::Object || node.children().any(|event| event.kind() != Kind::Array)
    };
    if document.root().kind() != Kind::Object || hooks.is_some_and(wrong) {
        let message = format!("{name} is not an object whose \"hooks\" maps events to lists.");
        return Err(untouched(Error::invalid(message)));
    }
    Ok(())
}

fn is_exact(document: &Document, host: Host, system: System) -> bool {
    match host {
        Host::Antigravity => document.root().get(NAME).is_some_and(|hook| {
            let mut hook = hook.value();
            if hook["enabled"] == true {
                hook.as_object_mut().map(|fields| fields.remove("enabled"));
            }
            hook == antigravity_hook(system)
        }),
        Host::Claude => {
            claude_handlers(document).count() == host.wires().len()
                && host.wires().iter().all(|wire| {
                    let (groups, wanted) =
                        (document.get(&path(&["hooks", wire.event])), entry(host, wire, system));
                    groups
                        .is_some_and(|groups| groups.children().any(|group| group.equals(&wanted)))
                })
        }
    }
}

/// Ballast's handlers in Claude Code's settings, which have no names to find them by.
pub fn claude_handlers(document: &Document) -> impl Iterator<Item = Node<'_>> {
    let groups =
        document.root().get("hooks").into_iter().flat_map(Node::children).flat_map(Node::children);
    groups.filter_map(|group| group.get("hooks")).flat_map(Node::children).filter(|handler| {
        handler.get("command").and_then(Node::as_str).is_some_and(|text| calls_ballast(&text))
    })
}

/// `before` with Ballast's hooks in it, as UTF-8 with no byte-order mark.
fn wired(before: Option<&[u8]>, host: Host, system: System) -> Result<String> {
    let name = layout::hooks_file(host);
    let mut document = match before.filter(|bytes| !text::decode(bytes).trim().is_empty()) {
        Some(bytes) => Document::parse(name, bytes, Syntax::Strict).map_err(untouched)?,
        None => Document::new(name, &json!({}))?,
    };
    if !is_exact(&document, host, system) {
        match host {
            Host::Antigravity if document.root().kind() == Kind::Object => {
                document.set(&path(&[NAME]), &antigravity_hook(system))?;
            }
            Host::Antigravity => {}
            Host::Claude => {
                loadable(&document, host)?;
                take_out(&mut document, host)?;
                for wire in host.wires() {
                    document.insert(
                        &path(&["hooks", wire.event]),
                        None,
                        &entry(host, wire, system),
                    )?;
                }
            }
        }
    }
    loadable(&document, host)?;
    Ok(document.text().to_owned())
}

/// Removes Ballast's hooks, with the lists and objects that held nothing else.
fn take_out(document: &mut Document, host: Host) -> Result<()> {
    if host == Host::Antigravity {
        return match document.root().get(NAME) {
            Some(_) => document.remove(&path(&[NAME])),
            None => Ok(()),
        };
    }
    loop {
        let Some(handler) = claude_handlers(document).next().map(Node::path) else { return Ok(()) };
        // The steps are "hooks", the event, the group, "hooks" and the handler.
        let shared = |depth: usize| {
            document.get(&handler[..depth]).is_some_and(|node| node.children().len() > 1)
        };
        let depth = [4, 2, 1].into_iter().find(|depth| shared(*depth)).map_or(1, |depth| depth + 1);
        document.remove(&handler[..depth])?;
    }
}

/// With `fix_hooks`, a `hooks.json` that the host drops is rewritten, and a copy of it kept.
pub fn wire(changes: &mut Changes, host: Host, system: System, fix_hooks: bool) -> Result<()> {
    let name = layout::hooks_file(host);
    let before = files::read(&changes.root().join(name), FILE_LIMIT)?;
    let text = wired(before.as_deref(), host, system).or_else(|refusal| {
        let mended =
            (host == Host::Antigravity).then(|| repair::repaired(changes.root())).flatten();
        match mended.zip(before) {
            Some((mended, before)) if fix_hooks => {
                let copy = format!("{name}.{}.bak", &blake3::hash(&before).to_hex()[..8]);
                changes.write(&copy, before, "the file before its repair")?;
                wired(Some(&mended.bytes()), host, system)
            }
            Some(_) => Err(refusal.hint(format!("Nothing was changed. {}", repair::ADVICE))),
            None => Err(refusal),
        }
    })?;
    changes.write(name, text, &format!("{host}'s hooks"))?;
    match script(host, system) {
        Some(script) if !script_is_intact(changes.root(), &script) => {
            changes.write(&script, SCRIPT, "what the hooks run")
        }
        _ => Ok(()),
    }
}

/// `original` is the file as `init` found it, where there was one. If nothing but `init` changed
/// it since, those bytes come back; otherwise only Ballast's entries go.
pub fn unwire(
    changes: &mut Changes,
    host: Host,
    system: System,
    original: Option<&[u8]>,
) -> Result<()> {
    let (name, note) = (layout::hooks_file(host), format!("{host}'s hooks"));
    if let Some(script) = script(host, System::Windows).filter(|s| changes.root().join(s).exists())
    {
        changes.remove(&script, "from init");
    }
    let Some(found) = read(changes.root(), host)? else { return Ok(()) };
    let mut document = found.clone();
    take_out(&mut document, host)?;
    match original {
        _ if document.text() == found.text() => {}
        Some(bytes) if wired(original, host, system).is_ok_and(|text| text == found.text()) => {
            changes.write(name, bytes, &note)?;
        }
        None if document.root().children().len() == 0 => changes.remove(name, &note),
        _ => changes.write(name, document.bytes(), &note)?,
    }
    Ok(())
}
