//! Backups, tested through their use cases on a scratch machine.

mod archives;
mod elsewhere;
mod keeping;
mod properties;
mod restoring;
mod taking;
mod tasks;

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::{Value, json};

use super::{Cause, RestoreOutcome, RestoreRequest};
use crate::{
    Result,
    base::{Progress, Step},
    project::{Inherit, Project, tests::Scratch},
    snapshot::{Digest, Hold},
};

/// Each path with its mode, and its bytes' digest or its target.
type Picture = BTreeMap<PathBuf, String>;

fn quiet() -> Progress {
    Progress::default()
}

/// Calls `act` whenever work reports `label`, with the count so far.
fn on_step(label: &'static str, act: impl Fn(usize) + Send + Sync + 'static) -> Progress {
    Progress::new(move |step| match step {
        Step::Count { label: reported, done, .. } if reported == label => act(done),
        _ => {}
    })
}

/// Is cancelled once `label` has counted to `count`.
fn cancelled_at(label: &'static str, count: usize) -> Progress {
    let handle = std::sync::Arc::new(std::sync::OnceLock::<Progress>::new());
    let inner = handle.clone();
    let progress = on_step(label, move |done| {
        inner.get().filter(|_| done >= count).into_iter().for_each(Progress::cancel);
    });
    handle.get_or_init(|| progress).clone()
}

/// A project that is set up, with these files and no plan.
fn holding(files: &[(&str, &str)]) -> Site {
    let scratch = Site(Scratch::new());
    files.iter().for_each(|(path, content)| scratch.write(path, content));
    Project::create(scratch.lead(), Inherit::No).unwrap();
    scratch
}

/// Tasks 1 to 3, whose checks pass.
fn planned() -> Site {
    let task = |id| json!({"id": id, "description": format!("Step {id}"), "passes": false, "verification_cmd": "sh check.sh"});
    let scratch = Site(Scratch::with_tasks(json!([task(1), task(2), task(3)])));
    scratch.write("check.sh", "exit 0\n");
    scratch
}

fn whole(id: &str) -> RestoreRequest {
    only(id, &[])
}

fn only(id: &str, paths: &[&str]) -> RestoreRequest {
    let paths = paths.iter().map(|path| (*path).to_owned()).collect();
    RestoreRequest::Backup { id: Some(id.to_owned()), paths, delete: false }
}

const NEWEST: RestoreRequest =
    RestoreRequest::Backup { id: None, paths: Vec::new(), delete: false };

fn changed(outcome: &RestoreOutcome) -> Vec<&str> {
    outcome.effect.changes.iter().map(|change| &*change.path).collect()
}

fn held(outcome: &RestoreOutcome) -> Vec<(&str, Hold)> {
    outcome.effect.untouched.iter().map(|it| (&*it.path, it.reason)).collect()
}

/// Bytes that do not compress.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn picture_of(root: &Path) -> Picture {
    let (mut picture, mut folders) = (Picture::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.strip_prefix(root).unwrap().to_owned();
            if [".p0g", "progress.txt"].iter().any(|own| name == Path::new(own)) {
                continue;
            }
            let metadata = fs::symlink_metadata(&path).unwrap();
            let mode = metadata.permissions().mode() & 0o7777;
            let shown = if metadata.is_symlink() {
                format!("link {:?}", fs::read_link(&path).unwrap())
            } else if metadata.is_dir() {
                folders.push(path);
                format!("folder {mode:o}")
            } else {
                format!("file {mode:o} {:.12}", Digest::of(&fs::read(&path).unwrap()))
            };
            picture.insert(name, shown);
        }
    }
    picture
}

/// A scratch project, with the shorthands of these tests.
struct Site(Scratch);

impl std::ops::Deref for Site {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Site {
    fn back_up(&self) -> String {
        self.project().snapshot(Cause::Manual.into(), None, &quiet()).unwrap().id.to_string()
    }

    fn try_restore(&self, request: &RestoreRequest) -> Result<RestoreOutcome> {
        self.project().restore(request, &quiet())
    }

    fn restore(&self, request: &RestoreRequest) -> RestoreOutcome {
        self.try_restore(request).unwrap()
    }

    /// Without what a restore itself writes.
    fn picture(&self) -> Picture {
        picture_of(&self.root)
    }

    /// The files in a backup, but for Ballast's own.
    fn saved(&self, id: &str) -> Vec<String> {
        let project = self.project();
        let tree = project.find_backup(id, &quiet()).unwrap().tree;
        let files = project.objects().diff(crate::snapshot::TreeId::empty(), tree).unwrap();
        files.into_iter().map(|file| file.path).filter(|path| !path.starts_with(".p0g/")).collect()
    }

    fn ids(&self) -> Vec<String> {
        self.project().backups().unwrap().into_iter().map(|backup| backup.id).collect()
    }

    fn set(&self, key: &str, value: Value) {
        self.project().configure(&[(key.to_owned(), value)]).unwrap();
    }

    fn has(&self, path: &str) -> bool {
        fs::symlink_metadata(self.root.join(path)).is_ok()
    }

    fn delete(&self, path: &str) {
        let path = self.root.join(path);
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
    }

    fn chmod(&self, path: &str, mode: u32) {
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(mode)).unwrap();
    }

    fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.root.join(path)).unwrap();
    }

    /// Runs a shell line in the project, and gives what it printed.
    fn shell(&self, line: &str) -> String {
        let output = Command::new("sh")
            .args(["-ec", line])
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", &self.env.search_path)
            .env("HOME", &self.env.home)
            .envs(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"].map(|name| (name, "Test")))
            .env("EMAIL", "test@example.invalid")
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn queued_for_agent(&self) -> String {
        let notices = self.project().store.queued_notices().unwrap();
        notices.into_iter().map(|notice| notice.text).collect::<Vec<_>>().join("\n")
    }
}
