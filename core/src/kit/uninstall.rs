//! `uninstall`: takes out what `init` put in. The plan, the logs, the backups and whatever somebody
//! edited all stay, and so does the program, which other projects use.

use serde::Serialize;
use ts_rs::TS;

use super::{
    assets,
    changes::{Change, Changes},
    layout,
    record::{self, IGNORE, Record},
    wiring::{self, System},
};
use crate::{
    base::Result,
    host::Host,
    json::{Document, Syntax, path},
    project::{CONFIG, FAULTS, IGNORED, OUTBOX, Place, Project, STATE, UNRECORDED, Workspace},
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Removal {
    pub dry_run: bool,
    pub changes: Vec<Change>,
    /// Where the backups and the history stay.
    pub store: Option<String>,
}

pub fn uninstall(workspace: &Workspace, dry_run: bool) -> Result<Removal> {
    let Workspace { env, root } = workspace;
    if !dry_run {
        env.require_lead("take Ballast out")?;
    }
    let (record, in_use) = (Record::load(workspace), record::hosts_in_use(workspace));
    let mut changes = Changes::new(root);
    for host in Host::ALL {
        if in_use.contains(&host) {
            let original = record.original(layout::hooks_file(host));
            wiring::unwire(&mut changes, host, System::THIS, original)?;
        }
        assets::uninstall(&mut changes, host);
    }
    assets::uninstall_guide(&mut changes);
    let store = Place::store_of(env, root);
    if !dry_run && store.is_some() && !in_use.is_empty() {
        // A broken store must not stand in the way of leaving.
        let _ = Project::open(workspace.clone()).and_then(|project| project.retire());
        let _ = std::fs::remove_dir(root.join(OUTBOX));
    }
    restore_config(&mut changes, &record)?;
    if !in_use.is_empty() {
        remove_working_files(&mut changes, &record)?;
    }
    if !dry_run {
        changes.apply(&record.folders)?;
        store.iter().try_for_each(|store| Record::default().save(store))?;
    }
    let store = store.map(|store| store.display().to_string());
    Ok(Removal { dry_run, changes: changes.list(), store })
}

/// Settings that the lead made stay, without the list of hosts.
fn restore_config(changes: &mut Changes, record: &Record) -> Result<()> {
    let file = changes.root().join(CONFIG);
    if record.config.is_some() && layout::read_text(&file)? == record.config {
        let Some(original) = record.original(CONFIG) else {
            changes.remove(CONFIG, "from init");
            return Ok(());
        };
        return without_hosts(changes, Document::parse(CONFIG, original, Syntax::Strict)?);
    }
    match layout::read_json(&file, CONFIG, Syntax::Strict) {
        Ok(Some(config))
            if config.root().children().all(|key| key.key().as_deref() == Some("hosts")) =>
        {
            changes.remove(CONFIG, "from init");
        }
        Ok(Some(config)) => without_hosts(changes, config)?,
        Ok(None) => {}
        Err(_) => changes.keep(CONFIG, "it does not parse"),
    }
    Ok(())
}

fn without_hosts(changes: &mut Changes, mut config: Document) -> Result<()> {
    config.remove(&path(&["hosts"]))?;
    changes.write(CONFIG, config.bytes(), "your settings stay")
}

fn remove_working_files(changes: &mut Changes, record: &Record) -> Result<()> {
    let root = changes.root().to_owned();
    let (scratch, others): (Vec<_>, Vec<_>) = (layout::entries(&root.join(".p0g")).iter())
        .filter(|entry| !entry.is_dir() || !layout::entries(entry).is_empty())
        .map(|entry| layout::shown(&root, entry))
        .partition(|path| {
            path.ends_with(".cache")
                || path.ends_with(".lock")
                || [FAULTS, UNRECORDED].contains(&path.as_str())
        });
    // Goals, or receipts that are still waiting, must stay out of git.
    let hides_more = others.iter().any(|path| ![STATE, IGNORE, CONFIG].contains(&path.as_str()));
    let was_there = record.folders.iter().any(|folder| folder == ".p0g");
    let unedited = layout::read_text(&root.join(IGNORE))?.is_some_and(|text| text == IGNORED);
    let ignore = (unedited && (was_there || !hides_more)).then_some(IGNORE);
    // Without a record, `state.json` may be P0G's.
    let state = (!record.hosts.is_empty()).then_some(STATE);
    for path in scratch.iter().map(String::as_str).chain(state).chain(ignore) {
        match record.original(path) {
            Some(bytes) => changes.write(path, bytes, "as it was")?,
            None if !root.join(path).exists() => {}
            None => changes.remove(path, "Ballast's working file"),
        }
    }
    Ok(())
}
