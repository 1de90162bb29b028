//! Random trees and random edits: a restore gives the exact tree, and an undo the one before it.

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt};

use fastrand::Rng;

use super::*;
use crate::base::chance::{rounds, seeded};

/// Few, so that they collide, and some that sort around `/`.
const NAMES: &[&[u8]] = &[
    b"a",
    b"a.b",
    b"a b",
    b"a0",
    b"-x\n*",
    "한글".as_bytes(),
    #[cfg(target_os = "linux")]
    b"\xff\xfe",
];

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

/// A path whose folders are real ones: whatever was in their way is removed.
fn some_path(rng: &mut Rng, root: &Path) -> PathBuf {
    let mut path = root.to_owned();
    for _ in 0..rng.usize(1..4) {
        if !fs::symlink_metadata(&path).is_ok_and(|found| found.is_dir()) {
            remove(&path);
            fs::create_dir(&path).unwrap();
        }
        path.push(OsStr::from_bytes(NAMES[rng.usize(..NAMES.len())]));
    }
    path
}

fn edit(rng: &mut Rng, root: &Path) {
    let path = some_path(rng, root);
    let found = fs::symlink_metadata(&path).ok().map(|found| found.file_type());
    let chmod = |mode| fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
    match (rng.u8(..12), found) {
        (0 | 1, _) => remove(&path),
        (2 | 3, Some(kind)) if kind.is_dir() => chmod([0o700, 0o755, 0o775][rng.usize(..3)]),
        (2 | 3, Some(kind)) if kind.is_file() => chmod([0o600, 0o755, 0o664][rng.usize(..3)]),
        (4, Some(_)) => drop(fs::rename(&path, some_path(rng, root))),
        (5 | 6, Some(kind)) if kind.is_file() => fs::write(&path, [rng.u8(..)]).unwrap(),
        (choice, _) => {
            remove(&path);
            let length =
                if rng.u8(..40) == 0 { (1 << 20) - 1 + rng.usize(..3) } else { rng.usize(..4) };
            let target = ["a", "..", "missing", "../a/a0"][rng.usize(..4)];
            match choice {
                7 => fs::create_dir(&path),
                8 => std::os::unix::fs::symlink(target, &path),
                _ => fs::write(&path, noise(rng.u64(..3), length)),
            }
            .unwrap();
        }
    }
}

fn edit_some(rng: &mut Rng, root: &Path) {
    (0..rng.usize(1..15)).for_each(|_| edit(rng, root));
}

#[test]
fn a_restore_gives_the_exact_tree_and_an_undo_the_exact_tree_from_before() {
    let mut rng = seeded();
    for round in 0..rounds(12) {
        let scratch = holding(&[]);
        let mut history = Vec::new();
        for _ in 0..6 {
            edit_some(&mut rng, &scratch.root);
            history.push((scratch.back_up(), scratch.picture()));
            edit_some(&mut rng, &scratch.root);
            let before = scratch.picture();
            let (id, then) = &history[rng.usize(..history.len())];
            scratch.restore(&whole(id));
            assert_eq!(scratch.picture(), *then, "round {round}");
            if rng.u8(..4) == 0 {
                scratch.project().prune_backups(&quiet()).unwrap();
            }
            if before != *then {
                scratch.restore(&RestoreRequest::Undo);
                assert_eq!(scratch.picture(), before, "round {round}");
            }
        }
    }
}

#[test]
fn an_undo_is_exact_whatever_is_ignored_and_whichever_paths_are_chosen() {
    let mut rng = seeded();
    let scratch = holding(&[]);
    let edit_and_ignore = |rng: &mut Rng| {
        edit_some(rng, &scratch.root);
        scratch.write(".gitignore", ["", "a\n", "a.b/\n", "*\n!a0\n", "/a/*\n"][rng.usize(..5)]);
    };
    for round in 0..rounds(60) {
        edit_and_ignore(&mut rng);
        let id = scratch.back_up();
        edit_and_ignore(&mut rng);
        let before = scratch.picture();
        let paths = [&[][..], &["a"], &["a0/a", "a b"]][rng.usize(..3)];
        match scratch.try_restore(&only(&id, paths)) {
            Ok(outcome) if !outcome.effect.changes.is_empty() => {
                drop(scratch.restore(&RestoreRequest::Undo))
            }
            Ok(_) => {}
            Err(error) => assert_eq!(error.code, crate::Code::NotFound, "{error}"),
        }
        assert_eq!(scratch.picture(), before, "round {round}");
    }
}

#[test]
fn rolling_tasks_back_in_reverse_gives_the_tree_from_before_each() {
    let mut rng = seeded();
    for round in 0..rounds(4) {
        let scratch = planned();
        let without_plan = || {
            let mut picture = scratch.picture();
            picture.remove(Path::new("prd.json"));
            picture
        };
        edit_some(&mut rng, &scratch.root);
        let befores = ["1", "2", "3"].map(|task| {
            let before = without_plan();
            scratch.lead().start(task, &quiet()).unwrap();
            edit_some(&mut rng, &scratch.root);
            scratch.lead().verify(task, &quiet()).unwrap();
            (task, before)
        });
        for (task, before) in befores.into_iter().rev() {
            scratch.restore(&RestoreRequest::Task { task: task.into() });
            assert_eq!(without_plan(), before, "round {round}");
        }
    }
}
