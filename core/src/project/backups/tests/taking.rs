//! What a snapshot holds, what it leaves out, and when one is added.

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt, time::Instant};

use super::*;
use crate::{
    base::chance::{mangle, rounds, seeded},
    project::backups::{Occasion, Secrets},
    snapshot::{Coverage, LineKind, Reason, Settings, coverage},
};

fn left_out(scratch: &Site) -> Vec<(String, Reason)> {
    let left_out = scratch.project().left_out(&quiet()).unwrap();
    left_out.into_iter().map(|it| (it.path, it.reason)).collect()
}

#[test]
fn an_unchanged_tree_adds_nothing_unless_the_backup_is_named() {
    let scratch = holding(&[("app.js", "app")]);
    let id = scratch.back_up();
    scratch.write("app.js", "app");
    assert_eq!(scratch.back_up(), id);

    let named = scratch.lead().create_backup(Some("before the upgrade"), &quiet()).unwrap();
    assert_eq!(scratch.ids(), [named.id.unwrap().to_string(), id]);
    scratch.write("app.js", "upgraded");
    scratch.restore(&whole("before the upgrade"));
    assert_eq!(scratch.read("app.js"), "app");
    let near = scratch.try_restore(&whole("before the upgrad")).unwrap_err();
    assert_eq!(near.hint.unwrap(), "Did you mean before the upgrade?");
}

#[test]
fn a_snapshot_is_labelled_with_its_cause_task_conversation_branch_and_commit() {
    let scratch = holding(&[("app.js", "app")]);
    let commit = scratch
        .shell("git init -qb topic/one; git add -A; git commit -qm one; git pack-refs --all; git rev-parse HEAD");
    let occasion = Occasion {
        task: Some("3".into()),
        conversation: Some("talk".into()),
        ..Cause::BeforeStep.into()
    };
    scratch.project().snapshot(occasion.clone(), None, &quiet()).unwrap();
    let backup = scratch.project().backups().unwrap().remove(0);
    assert_eq!(backup.occasion, occasion);
    assert_eq!(backup.head.branch.as_deref(), Some("topic/one"));
    assert_eq!(backup.head.commit.as_deref(), Some(commit.trim()));
    assert_eq!(scratch.saved(&backup.id), ["app.js"]);
}

#[test]
fn what_is_left_out_is_listed_with_the_reason() {
    let scratch = holding(&[
        (".gitignore", "\u{feff}/out/\r\n*.log\r\n!keep.log\r\n.env*\r\nsecrets/\r\n"),
        (".env.local", "KEY=1"),
        ("a.log", ""),
        ("keep.log", ""),
        ("out/app.js", ""),
        ("secrets/key.pem", ""),
        ("secrets/other", ""),
        ("src/.gitignore", "generated.js\n"),
        ("src/generated.js", ""),
        ("src/out/source.js", ""),
        ("fixtures/big", ""),
    ]);
    scratch.write("video.mp4", vec![0; (1 << 20) + 1]);
    scratch.shell("mkfifo pipe");
    scratch.set("backup.max_file_mb", 1.into());
    scratch.set("backup.include", json!(["secrets/key.pem"]));
    scratch.set("backup.exclude", json!(["fixtures"]));
    let expected = [
        ("a.log", Reason::Ignored),
        ("fixtures", Reason::Excluded),
        ("out", Reason::Ignored),
        ("pipe", Reason::Special),
        ("secrets/other", Reason::Ignored),
        ("src/generated.js", Reason::Ignored),
        ("video.mp4", Reason::TooLarge),
    ];
    assert_eq!(left_out(&scratch), expected.map(|(path, why)| (path.to_owned(), why)));
    let saved = scratch.saved(&scratch.back_up());
    assert!(saved.contains(&".env.local".into()) && saved.contains(&"secrets/key.pem".into()));

    let settings = scratch.project().config().unwrap().backup;
    let Coverage::Except(lacking) = coverage(&scratch.root, &settings, Path::new(".")) else {
        panic!("all is said to be held");
    };
    let lacking = lacking.iter().filter(|it| it.reason != Reason::Own);
    assert_eq!(lacking.map(|it| (&*it.path, it.reason)).collect::<Vec<_>>(), expected);
    assert_eq!(coverage(&scratch.root, &Settings::default(), Path::new("src/out")), Coverage::Held);
}

#[test]
fn dependency_folders_are_left_out_only_where_no_ignore_file_speaks() {
    let scratch = holding(&[("node_modules/a.js", ""), ("target/a", ""), ("src/target/a.rs", "")]);
    assert_eq!(scratch.saved(&scratch.back_up()), ["src/target/a.rs"]);
    scratch.write(".gitignore", "/target\n");
    let saved = scratch.saved(&scratch.back_up());
    assert_eq!(saved, [".gitignore", "node_modules/a.js", "src/target/a.rs"]);
}

#[test]
fn an_edit_of_the_same_size_and_time_is_seen() {
    let scratch = holding(&[("n", "000")]);
    let (project, file) = (scratch.project(), scratch.root.join("n"));
    let modified = file.metadata().unwrap().modified().unwrap();
    for n in 100..200 {
        scratch.write("n", n.to_string());
        fs::File::open(&file).unwrap().set_modified(modified).unwrap();
        let tree = project.snapshot(Cause::AfterStep.into(), None, &quiet()).unwrap().tree;
        assert_eq!(project.objects().read(tree, "n", 9).unwrap(), Some(n.to_string().into()));
    }
}

#[test]
fn files_that_change_or_vanish_during_the_walk_do_not_spoil_the_snapshot() {
    let scratch = holding(&[]);
    (0..60).for_each(|n| scratch.write(&format!("a/{n}"), ""));
    (0..4).for_each(|n| scratch.write(&format!("b/{n}"), ""));
    for path in ["grows", "replaced", "vanishes"] {
        scratch.write(path, "old");
    }
    let root = scratch.root.clone();
    let meddle = on_step("Reading files", move |_| {
        let _ = fs::write(root.join("grows"), "much longer now");
        let _ = fs::remove_file(root.join("vanishes"));
        let _ = fs::remove_file(root.join("replaced"));
        let _ = fs::create_dir(root.join("replaced"));
    });
    scratch.project().snapshot(Cause::Manual.into(), None, &meddle).unwrap();
    assert!(scratch.project().verify_backups(&quiet()).unwrap().ok);

    let (id, before) = (scratch.back_up(), scratch.picture());
    assert!(!scratch.has("vanishes"));
    scratch.delete("grows");
    scratch.delete("replaced");
    scratch.restore(&whole(&id));
    assert_eq!(scratch.picture(), before);
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_are_kept_apart() {
    let scratch = holding(&[]);
    let names =
        [&b"caf\xe9"[..], b"caf\xe8"].map(|name| scratch.root.join(OsStr::from_bytes(name)));
    names.iter().zip(["one", "two"]).for_each(|(name, text)| fs::write(name, text).unwrap());
    let (id, before) = (scratch.back_up(), scratch.picture());
    names.iter().for_each(|name| fs::remove_file(name).unwrap());
    scratch.restore(&whole(&id));
    assert_eq!(scratch.picture(), before);
}

#[test]
fn a_snapshot_that_is_late_leaves_a_gap_until_the_background_closes_it() {
    let scratch = holding(&[("app.js", "app")]);
    let project = scratch.project();
    assert_eq!(project.snapshot_in_time(Cause::BeforeStep.into(), Instant::now()), None);
    assert!(project.backup_usage().unwrap().gap_since.is_some());
    assert!(scratch.ids().is_empty());

    project.upkeep(&quiet()).unwrap();
    assert_eq!(project.backup_gap().unwrap(), None);
    assert_eq!(project.backups().unwrap()[0].occasion.cause, Cause::Background);
}

#[test]
fn diffs_mask_private_values_until_the_lead_asks() {
    let scratch = holding(&[(".env", "KEY=old-value\n"), ("key.pem", "old-value\n"), ("a", "1\n")]);
    scratch.set("backup.include", json!(["*.pem"]));
    let id = scratch.back_up();
    scratch.set("backup.include", json!([]));
    for (path, text) in [(".env", "KEY=new-value\n"), ("key.pem", "new-value\n"), ("a", "2\n")] {
        scratch.write(path, text);
    }
    let project = scratch.project();
    let found = project.compare_backups(&id, None, &quiet()).unwrap();
    let lines = |path, secrets| {
        let diffs = project.file_diffs((found.before, found.after), &[path], secrets, &quiet());
        let lines = diffs.unwrap().remove(0).hunks.remove(0).lines;
        lines.into_iter().map(|line| (line.kind, line.text)).collect::<Vec<_>>()
    };
    let both =
        |old: &str, new: &str| [(LineKind::Removed, old.into()), (LineKind::Added, new.into())];
    let mask = crate::base::secrets::MASK;
    assert_eq!(lines("a", Secrets::Masked), both("1", "2"));
    assert_eq!(
        lines(".env", Secrets::Masked),
        both(&format!("KEY={mask}"), &format!("KEY={mask}"))
    );
    assert_eq!(lines("key.pem", Secrets::Masked), both(mask, mask));
    assert_eq!(lines(".env", Secrets::Shown), both("KEY=old-value", "KEY=new-value"));
    let shown = project.backup_text(&id, "./.env", Secrets::Masked, &quiet()).unwrap();
    assert_eq!(shown.text.unwrap(), format!("KEY={mask}"));
}

#[test]
fn a_damaged_stat_cache_changes_no_snapshot() {
    let scratch = holding(&[]);
    (0..30).for_each(|n| scratch.write(&format!("{}/{}/{n}", n % 2, n % 5), n.to_string()));
    let (project, mut rng) = (scratch.project(), seeded());
    let cache = project.store.folder().join("objects.cache");
    let tree = || project.snapshot(Cause::AfterStep.into(), None, &quiet()).unwrap().tree;
    tree();
    for round in 0..rounds(40) {
        scratch.write(&format!("{}/{}/edited", rng.u8(..2), rng.u8(..5)), round.to_string());
        fs::write(&cache, mangle(&mut rng, &fs::read(&cache).unwrap(), &["\0"])).unwrap();
        let with_damage = tree();
        fs::remove_file(&cache).unwrap();
        assert_eq!(with_damage, tree(), "round {round}");
    }
}

#[test]
fn a_comparison_tells_the_loops_records_from_the_work() {
    let scratch = holding(&[("app.js", "one")]);
    let id = scratch.back_up();
    scratch.write("app.js", "two");
    scratch.write("progress.txt", "A lesson\n");
    let found = scratch.project().compare_backups(&id, None, &quiet()).unwrap();
    assert_eq!(found.changes.len(), 2);
    assert_eq!(found.records, ["progress.txt"]);
}
