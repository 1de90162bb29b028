//! What a restore touches, what it saves first, and how it ends when it is stopped.

use std::{fs, panic};

use super::*;
use crate::Code;

#[test]
fn a_preview_says_what_the_restore_does_and_changes_nothing() {
    let scratch = holding(&[("edited", "old"), ("removed", "old")]);
    let id = scratch.back_up();
    scratch.write("edited", "new");
    scratch.write("added", "new");
    scratch.delete("removed");
    let before = scratch.picture();
    let preview = scratch.project().preview_restore(&whole(&id), &quiet()).unwrap();
    assert_eq!((scratch.picture(), scratch.ids()), (before, vec![id.clone()]));
    assert_eq!(changed(&preview), ["added", "edited", "removed"]);
    assert_eq!(scratch.restore(&whole(&id)).effect, preview.effect);
}

#[test]
fn chosen_paths_are_all_that_changes() {
    let scratch = holding(&[("src/a", "old"), ("src/b", "old"), ("docs/c", "old"), ("d", "old")]);
    let id = scratch.back_up();
    for path in ["src/a", "src/b", "docs/c", "docs/new", "d"] {
        scratch.write(path, "new");
    }
    let outcome = scratch.restore(&only(&id, &["src/a", "./docs/"]));
    assert_eq!(changed(&outcome), ["docs/c", "docs/new", "src/a"]);
    assert_eq!(scratch.try_restore(&only(&id, &["d", "e"])).unwrap_err().code, Code::NotFound);
    assert_eq!(scratch.read("d"), "new");
}

#[test]
fn protected_files_come_back_when_named_or_missing() {
    let scratch = holding(&[(".env", "old"), ("api/.env", "old"), ("AGENTS.md", "old")]);
    let id = scratch.back_up();
    scratch.write(".env", "new");
    scratch.write("api/.env", "new");
    scratch.delete("AGENTS.md");
    assert_eq!(held(&scratch.restore(&only(&id, &["api"]))), [("api/.env", Hold::Protected)]);
    assert_eq!(changed(&scratch.restore(&whole(&id))), ["AGENTS.md"]);
    assert_eq!(changed(&scratch.restore(&only(&id, &[".env"]))), [".env"]);
}

#[test]
fn an_ignored_file_in_the_way_is_saved_before_it_is_overwritten() {
    let scratch = holding(&[("local.json", "old"), ("out", "a file")]);
    let id = scratch.back_up();
    scratch.write(".gitignore", "local.json\n*.o\n");
    scratch.write("local.json", "the only copy");
    scratch.delete("out");
    scratch.write("out/main.o", "the only copy too");
    let before = scratch.picture();
    scratch.restore(&whole(&id));
    assert_eq!((scratch.read("local.json"), scratch.read("out")), ("old".into(), "a file".into()));
    scratch.project().prune_backups(&quiet()).unwrap();
    scratch.restore(&RestoreRequest::Undo);
    assert_eq!(scratch.picture(), before);
}

#[test]
fn what_cannot_be_saved_is_never_touched() {
    let scratch = holding(&[("grown", "small"), ("module", "a file")]);
    scratch.set("backup.max_file_mb", 1.into());
    scratch.write("shrunk", vec![1; 2 << 20]);
    let id = scratch.back_up();
    scratch.write("grown", vec![2; 2 << 20]);
    scratch.write("new/large", vec![3; 2 << 20]);
    scratch.write("shrunk", "small");
    scratch.delete("module");
    scratch.write("module/.git/HEAD", "history");
    let before = scratch.picture();
    let outcome = scratch.restore(&whole(&id));
    assert_eq!(scratch.picture(), before);
    let cannot_save = ["grown", "module", "new/large"].map(|path| (path, Hold::CannotSave));
    assert_eq!(held(&outcome), [&cannot_save[..], &[("shrunk", Hold::NotInBackup)]].concat());
}

#[test]
fn a_hard_link_to_a_file_outside_is_not_written_through() {
    let scratch = holding(&[("file", "old"), ("../outside", "theirs")]);
    let id = scratch.back_up();
    scratch.delete("file");
    fs::hard_link(scratch.root.join("../outside"), scratch.root.join("file")).unwrap();
    scratch.restore(&whole(&id));
    assert_eq!((scratch.read("file"), scratch.read("../outside")), ("old".into(), "theirs".into()));
}

#[test]
fn the_preview_warns_of_a_backup_from_another_branch() {
    let scratch = holding(&[("app.js", "one")]);
    scratch.shell("git init -qb main; git add -A; git commit -qm one");
    let id = scratch.back_up();
    scratch.shell("git checkout -qb topic");
    let warnings = scratch.project().preview_restore(&whole(&id), &quiet()).unwrap().warnings;
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].contains("branch main") && warnings[0].contains("branch topic"));
}

#[test]
fn the_default_is_the_newest_backup_that_would_change_a_file() {
    let scratch = holding(&[("app.js", "one")]);
    assert_eq!(scratch.try_restore(&NEWEST).unwrap_err().code, Code::Refused);
    let first = scratch.back_up();
    scratch.write("app.js", "two");
    scratch.write("new.js", "new");
    scratch.back_up();
    scratch.write("errors.log", "only a log differs");
    assert_eq!(scratch.restore(&NEWEST).backup.unwrap().id, first);
}

#[test]
fn an_undo_saves_later_edits_and_can_itself_be_undone() {
    let scratch = holding(&[("app.js", "one")]);
    assert_eq!(scratch.try_restore(&RestoreRequest::Undo).unwrap_err().code, Code::Refused);
    let id = scratch.back_up();
    scratch.write("app.js", "two");
    scratch.restore(&whole(&id));
    scratch.write("app.js", "three");
    scratch.write("later.js", "later");
    scratch.restore(&RestoreRequest::Undo);
    assert_eq!((scratch.read("app.js"), scratch.read("later.js")), ("two".into(), "later".into()));
    scratch.restore(&RestoreRequest::Undo);
    assert_eq!(scratch.read("app.js"), "three");
}

/// Ten files that differ from a backup: its id, and the project as it was then.
fn ten_edits() -> (Site, String, Picture) {
    let scratch = holding(&[]);
    (0..10).for_each(|n| scratch.write(&format!("src/{n}"), format!("old {n}")));
    let (id, then) = (scratch.back_up(), scratch.picture());
    (0..10).for_each(|n| scratch.write(&format!("src/{n}"), format!("new {n}")));
    scratch.write("added/file", "new");
    (scratch, id, then)
}

#[test]
fn a_cancelled_restore_puts_back_what_it_had_changed() {
    let (scratch, id, _) = ten_edits();
    let before = scratch.picture();
    let cancelled = scratch.project().restore(&whole(&id), &cancelled_at("Restoring", 7));
    assert_eq!(cancelled.unwrap_err().code, Code::Cancelled);
    assert_eq!(scratch.picture(), before);
    assert!(scratch.project().last_restore().unwrap().is_none());
}

#[test]
fn a_restore_that_died_is_finished_by_the_next_command_which_first_saves_what_is_there() {
    let (scratch, id, mut then) = ten_edits();
    let before = scratch.picture();
    let die = on_step("Restoring", |done| {
        if done == 7 {
            panic::resume_unwind(Box::new(()));
        }
    });
    let restore = panic::AssertUnwindSafe(|| scratch.project().restore(&whole(&id), &die));
    assert!(panic::catch_unwind(restore).is_err());
    assert_eq!((scratch.read("src/0"), scratch.read("src/8")), ("old 0".into(), "new 8".into()));
    scratch.write("src/9", "written after the kill");
    then.extend(scratch.picture().remove_entry(Path::new("src/9")));

    let halfway = scratch.project().backups().unwrap().remove(0);
    assert_eq!(halfway.occasion.cause, Cause::Interrupted);
    assert_eq!(scratch.picture(), then);
    scratch.restore(&RestoreRequest::Undo);
    assert_eq!(scratch.picture(), before);
}

#[test]
fn a_file_that_is_written_during_the_restore_stays() {
    let (scratch, id, _) = ten_edits();
    let file = scratch.root.join("src/9");
    let meddle = on_step("Restoring", move |_| fs::write(&file, "written meanwhile").unwrap());
    let outcome = scratch.project().restore(&whole(&id), &meddle).unwrap();
    assert_eq!(held(&outcome), [("src/9", Hold::ChangedMeanwhile)]);
    assert_eq!(scratch.read("src/9"), "written meanwhile");
}

#[test]
fn a_deleted_project_is_listed_and_comes_back_whole() {
    let scratch = planned();
    scratch.write(".gitignore", ".env\nprd.json\n");
    scratch.write(".env", "KEY=1");
    scratch.set("max_attempts", 7.into());
    scratch.lead().verify("1", &quiet()).unwrap();
    let (id, before) = (scratch.back_up(), scratch.picture());
    let (project, archive) = (scratch.project(), scratch.folder.path().join("out.tar.gz"));
    project.export_backup(&id, &archive, &quiet()).unwrap();
    project.import_backup(&archive, &quiet()).unwrap();
    fs::remove_dir_all(&scratch.root).unwrap();

    assert_eq!(scratch.ids()[1], id);
    assert!(!scratch.root.exists());
    scratch.restore(&NEWEST);
    assert_eq!(scratch.picture(), before);
    assert_eq!(scratch.project().config().unwrap().max_attempts, 7);
    assert_eq!(scratch.task("1").proof, crate::proof::Proof::Proven);
}
