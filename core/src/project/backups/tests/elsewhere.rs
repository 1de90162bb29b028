//! The ways in which the backups of other tools have lost work, one test each.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    time::{Duration, SystemTime},
};

use super::*;
use crate::{Code, Time, base::Clock};

#[test]
fn a_backup_that_stopped_halfway_is_never_the_latest() {
    let scratch = holding(&[("app.js", "whole")]);
    let first = scratch.back_up();
    scratch.write("app.js", "half");
    (0..200).for_each(|n| scratch.write(&format!("new/{n}"), format!("{n}")));
    let stopped =
        scratch.project().snapshot(Cause::Manual.into(), None, &cancelled_at("Reading files", 1));
    assert_eq!(stopped.unwrap_err().code, Code::Cancelled);
    assert_eq!(scratch.ids(), [&*first]);
    assert_eq!(scratch.restore(&NEWEST).backup.unwrap().id, first);
    assert_eq!(scratch.read("app.js"), "whole");
    scratch.restore(&RestoreRequest::Undo);
    assert_eq!(scratch.read("new/199"), "199");
}

#[test]
fn files_created_since_the_backup_go() {
    let scratch = holding(&[("src/app.js", "app")]);
    let (id, before) = (scratch.back_up(), scratch.picture());
    scratch.write("src/extra.js", "extra");
    scratch.write("new/deep/file", "new");
    assert_eq!(changed(&scratch.restore(&whole(&id))), ["new/deep/file", "src/extra.js"]);
    assert_eq!(scratch.picture(), before);
}

#[test]
fn two_backups_at_one_instant_are_both_kept() {
    let mut scratch = holding(&[("app.js", "one")]);
    scratch.0.env.clock = Clock::Fixed(Time(1_800_000_000_000));
    let first = scratch.back_up();
    scratch.write("app.js", "two");
    let second = scratch.back_up();
    assert_eq!(scratch.ids(), [&*second, &*first]);
    for (id, content) in [(first, "one"), (second, "two")] {
        scratch.restore(&whole(&id));
        assert_eq!(scratch.read("app.js"), content);
    }
}

#[test]
fn a_restore_keeps_the_logs_the_plan_and_a_rotated_key() {
    let scratch = planned();
    let kept = ["errors.log", "AGENTS.md", ".env", "api/.env.local", ".agents/hooks.json"];
    kept.iter().for_each(|path| scratch.write(path, "old\n"));
    scratch.write("progress.txt", "old\n");
    scratch.write("app.js", "old\n");
    let id = scratch.back_up();
    kept.iter().chain(&["app.js", "progress.txt"]).for_each(|path| scratch.write(path, "new\n"));
    scratch.rewrite_plan(|plan| plan["tasks"][0]["description"] = "The lead's words".into());
    scratch.set("max_attempts", 7.into());

    assert_eq!(changed(&scratch.restore(&whole(&id))), ["app.js"]);
    kept.iter().for_each(|path| assert_eq!(scratch.read(path), "new\n", "{path}"));
    assert!(scratch.read("progress.txt").starts_with("new\n"));
    assert_eq!(scratch.plan()["tasks"][0]["description"], "The lead's words");
    assert_eq!(scratch.project().config().unwrap().max_attempts, 7);
}

#[test]
fn a_source_folder_called_build_is_saved_and_env_stays_private() {
    let files = [("src/build/rules.js", "rules"), ("dist/app.js", "app"), (".env", "KEY=1")];
    let scratch = holding(&files);
    let id = scratch.back_up();
    assert_eq!(scratch.saved(&id), [".env", "dist/app.js", "src/build/rules.js"]);

    let (project, archive) = (scratch.project(), scratch.folder.path().join("out.tar.gz"));
    assert_eq!(project.export_backup(&id, &archive, &quiet()).unwrap().withheld, [".env"]);
    for private in [project.store.folder(), &archive] {
        assert_eq!(private.metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}

#[test]
fn a_file_that_became_a_folder_comes_back_and_so_does_the_reverse() {
    let scratch = holding(&[("config", "a file"), ("lib/a/b.js", "b"), ("z.js", "old")]);
    let (id, before) = (scratch.back_up(), scratch.picture());
    scratch.delete("config");
    scratch.delete("lib");
    for path in ["config/deep/index.js", "lib", "z.js"] {
        scratch.write(path, "new");
    }
    let after = scratch.picture();
    scratch.restore(&whole(&id));
    assert_eq!(scratch.picture(), before);
    scratch.restore(&RestoreRequest::Undo);
    assert_eq!(scratch.picture(), after);
}

#[test]
fn restored_files_are_newer_than_what_was_built_from_the_broken_ones() {
    let scratch = holding(&[("main.c", "good"), ("other.c", "same")]);
    let modified = |path: &str| scratch.root.join(path).metadata().unwrap().modified().unwrap();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    for path in ["main.c", "other.c"] {
        fs::File::open(scratch.root.join(path)).unwrap().set_modified(long_ago).unwrap();
    }
    let id = scratch.back_up();
    scratch.write("main.c", "broken");
    let broken = modified("main.c");
    scratch.restore(&whole(&id));
    assert!(modified("main.c") >= broken);
    assert_eq!(modified("other.c"), long_ago);
}

#[test]
fn backups_never_contain_earlier_backups() {
    let scratch = holding(&[]);
    scratch.write("data", noise(0, 1 << 20));
    for round in 1..=6 {
        scratch.write(&format!(".p0g/checkpoints/{round}.tar.gz"), noise(round, 1 << 20));
        scratch.write("round", round.to_string());
        assert_eq!(scratch.saved(&scratch.back_up()), ["data", "round"]);
    }
    assert!(scratch.project().backup_usage().unwrap().bytes < 3 << 19);
}

#[test]
fn a_store_inside_the_project_is_not_saved_into_itself() {
    let mut scratch = Site(Scratch::new());
    scratch.0.env.data = scratch.root.join("data");
    scratch.write("app.js", "app");
    Project::create(scratch.lead(), Inherit::No).unwrap();
    let id = scratch.back_up();
    assert_eq!(scratch.saved(&id), ["app.js"]);
    assert_eq!(scratch.back_up(), id);
}

#[test]
fn backups_outlive_the_removal_of_every_untracked_file() {
    let scratch = holding(&[(".gitignore", ".env\n"), (".env", "KEY=1"), ("draft.js", "draft")]);
    let (id, before) = (scratch.back_up(), scratch.picture());
    for untracked in [".p0g", ".env", "draft.js"] {
        scratch.delete(untracked);
    }
    scratch.restore(&whole(&id));
    assert_eq!(scratch.picture(), before);
}

#[test]
fn nested_repositories_empty_folders_modes_and_line_endings_come_back() {
    let scratch = holding(&[
        (".gitattributes", "* text=auto eol=lf\n"),
        ("windows.txt", "a\r\nb\r\n"),
        ("key.pem", "key"),
        ("vendor/lib/index.js", "nested"),
    ]);
    scratch.shell("git init -q; git init -q vendor/lib; mkdir -p logs/empty; chmod 700 logs");
    scratch.chmod("key.pem", 0o600);
    let (id, before) = (scratch.back_up(), scratch.picture());
    for path in ["windows.txt", "key.pem", "logs", "vendor/lib/index.js"] {
        scratch.delete(path);
    }
    scratch.restore(&whole(&id));
    assert_eq!(scratch.picture(), before);
}

#[test]
fn reverting_the_ignore_file_does_not_delete_what_it_ignored() {
    let scratch = holding(&[(".gitignore", "*.tmp\n"), ("old.tmp", "ignored then")]);
    let id = scratch.back_up();
    scratch.write(".gitignore", "data/\n");
    scratch.write("data/users.db", "ignored now");
    let outcome = scratch.restore(&whole(&id));
    assert_eq!(changed(&outcome), [".gitignore"]);
    assert_eq!(held(&outcome), [("old.tmp", Hold::Ignored)]);
    assert_eq!(scratch.read("data/users.db"), "ignored now");
    assert_eq!(scratch.read("old.tmp"), "ignored then");
}

#[test]
fn a_restore_touches_no_other_project() {
    let scratch = holding(&[("shared/notes.txt", "ours")]);
    let id = scratch.back_up();
    let other = scratch.env.home.join("other project");
    scratch.write("../other project/notes.txt", "theirs");
    scratch.write("../other project/more.txt", "theirs");
    let before = picture_of(&other);
    scratch.delete("shared");
    scratch.link("shared", &other);
    scratch.link("shortcut", &other);

    scratch.restore(&only(&id, &["shared/notes.txt"]));
    assert_eq!(picture_of(&other), before);
    scratch.restore(&whole(&id));
    assert_eq!(picture_of(&other), before);
    assert_eq!(scratch.read("shared/notes.txt"), "ours");
    assert!(!scratch.has("shortcut"));
    let outside = scratch.try_restore(&only(&id, &["../other project"]));
    assert_eq!(outside.unwrap_err().code, Code::Invalid);
}

#[test]
fn a_restore_leaves_later_commits_on_the_branch() {
    let scratch = holding(&[("app.js", "one")]);
    scratch.shell("git init -q; git add -A; git commit -qm one");
    let id = scratch.back_up();
    scratch.write("app.js", "two");
    scratch.shell("git commit -qam two");
    let repository = picture_of(&scratch.root.join(".git"));
    assert!(scratch.restore(&whole(&id)).warnings.is_empty());
    assert_eq!(scratch.read("app.js"), "one");
    assert_eq!(picture_of(&scratch.root.join(".git")), repository);
}

#[test]
fn dependencies_large_files_and_many_steps_do_not_fill_the_disk() {
    let scratch = holding(&[]);
    scratch.set("backup.max_file_mb", 4.into());
    scratch.write("node_modules/big/index.js", noise(1, 3 << 20));
    scratch.write("video.mp4", noise(2, 5 << 20));
    let mut log = noise(3, 2 << 20);
    for step in 0..30 {
        log.extend(format!("step {step}\n").bytes());
        scratch.write("data.log", &log);
        scratch.back_up();
    }
    assert!(scratch.project().backup_usage().unwrap().bytes < 3 << 20);
}
