//! Retention, and finding and mending damage.

use std::fs;

use super::*;
use crate::{
    Code, Time,
    base::{
        Clock,
        chance::{rounds, seeded},
    },
    project::backups::Occasion,
};

const HOUR: i64 = 60 * 60 * 1000;
const START: i64 = 500_000 * HOUR;

fn take(scratch: &Site, occasion: impl Into<Occasion>) -> String {
    scratch.project().snapshot(occasion.into(), None, &quiet()).unwrap().id.to_string()
}

fn named(name: &str) -> Occasion {
    Occasion { name: Some(name.into()), ..Cause::Manual.into() }
}

fn database(scratch: &Site) -> PathBuf {
    scratch.project().store.folder().join("objects.db")
}

/// Makes wrong the stored bytes of a file that holds `content`.
fn damage(scratch: &Site, content: &str) {
    let db = rusqlite::Connection::open(database(scratch)).unwrap();
    let sql = "UPDATE object SET start = start - 1 WHERE digest = ?";
    assert_eq!(db.execute(sql, [Digest::of(content.as_bytes())]).unwrap(), 1);
}

#[test]
fn old_steps_thin_out_while_recent_ones_and_milestones_stay() {
    let mut scratch = holding(&[]);
    let mut at = |time: i64, occasion: Occasion| {
        scratch.0.env.clock = Clock::Fixed(Time(START + time));
        scratch.write("file", time.to_string());
        take(&scratch, occasion)
    };
    let mut kept = vec![at(0, named("release")), at(1, Cause::TaskEnd.into())];
    kept.push(at(2, Cause::Feature.into()));
    // One of a day, one of each of two hours, and all of the last day.
    for hour in [1, 24 * 28, 24 * 28 + 1] {
        kept.extend(
            (0..3).map(|n| at(hour * HOUR + n, Cause::AfterStep.into())).collect::<Vec<_>>().pop(),
        );
    }
    kept.extend((0..25).map(|n| at(24 * 30 * HOUR + n, Cause::AfterStep.into())));
    kept.reverse();

    assert_eq!(scratch.project().prune_backups(&quiet()).unwrap().removed, 6);
    assert_eq!(scratch.ids(), kept);
    assert!(scratch.project().verify_backups(&quiet()).unwrap().ok);
}

#[test]
fn the_size_cap_takes_old_steps_first_and_the_space_returns_to_the_disk() {
    let scratch = holding(&[]);
    scratch.set("backup.max_store_mb", 6.into());
    let version = |seed, occasion: Occasion| {
        scratch.write("data", noise(seed, 1_000_000));
        take(&scratch, occasion)
    };
    let kept = [version(0, named("release")), version(1, Cause::TaskEnd.into())];
    let steps: Vec<_> = (2..12).map(|seed| version(seed, Cause::AfterStep.into())).collect();
    assert!(database(&scratch).metadata().unwrap().len() > 11_000_000);

    let pruned = scratch.project().prune_backups(&quiet()).unwrap();
    assert!(pruned.usage.bytes <= 6 << 20 && pruned.freed_bytes > 5_000_000, "{pruned:?}");
    assert!(database(&scratch).metadata().unwrap().len() <= 6 << 20);
    let left = scratch.ids();
    assert!(kept.iter().chain(&steps[7..]).all(|id| left.contains(id)), "{left:?}");
    scratch.restore(&whole("release"));
    assert_eq!(fs::read(scratch.root.join("data")).unwrap(), noise(0, 1_000_000));
}

#[test]
fn content_that_was_pruned_is_stored_again_when_it_returns() {
    let scratch = holding(&[("src/file", "one")]);
    let first = scratch.back_up();
    scratch.write("src/file", "two");
    scratch.back_up();
    scratch.project().delete_backup(&first, &quiet()).unwrap();
    scratch.write("src/file", "one");
    assert_ne!(scratch.back_up(), first);
    assert!(scratch.project().verify_backups(&quiet()).unwrap().ok);
}

#[test]
fn verify_names_the_damaged_files_and_mends_those_that_the_project_still_has() {
    let scratch = holding(&[("src/gone.js", "first version"), ("still.js", "still here")]);
    let first = scratch.back_up();
    scratch.write("src/gone.js", "second version");
    let second = scratch.back_up();
    damage(&scratch, "first version");
    damage(&scratch, "still here");

    let found = scratch.project().verify_backups(&quiet()).unwrap();
    assert!(!found.ok);
    let ids = |ids: &[_]| ids.iter().map(crate::store::SnapshotId::to_string).collect::<Vec<_>>();
    let damaged: Vec<_> =
        found.damaged.iter().map(|it| (&*it.path, ids(&it.backups), it.mended)).collect();
    assert_eq!(
        damaged,
        [("src/gone.js", vec![first.clone()], false), ("still.js", vec![second, first], true)]
    );
    assert_eq!(scratch.project().verify_backups(&quiet()).unwrap().damaged.len(), 1);
}

#[test]
fn a_restore_that_needs_a_damaged_object_changes_nothing() {
    let scratch = holding(&[("a.js", "sound"), ("z.js", "to be damaged")]);
    let id = scratch.back_up();
    scratch.write("a.js", "new");
    scratch.write("z.js", "new");
    damage(&scratch, "to be damaged");
    let before = scratch.picture();
    let error = scratch.try_restore(&whole(&id)).unwrap_err();
    assert!(error.code == Code::Store && error.message.contains("z.js"), "{error}");
    assert_eq!(scratch.picture(), before);
    assert_eq!(changed(&scratch.restore(&only(&id, &["a.js"]))), ["a.js"]);
}

#[test]
fn what_a_restore_overwrites_is_saved_again_if_its_stored_copy_is_damaged() {
    let scratch = holding(&[("app.js", "old")]);
    let id = scratch.back_up();
    scratch.write("app.js", "the only good copy");
    scratch.back_up();
    damage(&scratch, "the only good copy");
    scratch.restore(&whole(&id));
    scratch.restore(&RestoreRequest::Undo);
    assert_eq!(scratch.read("app.js"), "the only good copy");
}

#[test]
fn a_database_that_is_lost_or_overwritten_is_built_again() {
    for content in [None, Some(noise(1, 8192))] {
        let scratch = holding(&[("app.js", "app")]);
        scratch.back_up();
        let file = database(&scratch);
        fs::remove_file(file.with_extension("db-wal")).unwrap();
        content.map_or_else(|| fs::remove_file(&file), |bytes| fs::write(&file, bytes)).unwrap();
        let id = scratch.back_up();
        scratch.delete("app.js");
        scratch.restore(&whole(&id));
        assert_eq!(scratch.read("app.js"), "app");
    }
}

#[test]
fn backups_are_listed_again_when_their_list_is_lost() {
    let scratch = holding(&[("app.js", "one")]);
    scratch.back_up();
    scratch.write("app.js", "two");
    let store = scratch.project().store.folder().to_owned();
    ["state.db", "state.db-wal"].iter().for_each(|name| fs::remove_file(store.join(name)).unwrap());
    scratch.lead().repair(&quiet()).unwrap();
    scratch.project().prune_backups(&quiet()).unwrap();
    assert_eq!(scratch.restore(&NEWEST).backup.unwrap().occasion.cause, Cause::Recovered);
    assert_eq!(scratch.read("app.js"), "one");
}

#[test]
fn verify_finds_bytes_that_changed_on_the_disk_wherever_they_are() {
    let mut rng = seeded();
    for round in 0..rounds(6) {
        let scratch = holding(&[]);
        (0..40).for_each(|n| scratch.write(&format!("{}/{n}", n % 4), noise(n, 20_000)));
        let (id, before) = (scratch.back_up(), scratch.picture());
        let file = database(&scratch);
        let mut bytes = fs::read(&file).unwrap();
        let start = rng.usize(..bytes.len() - 5000);
        rng.fill(&mut bytes[start..start + 5000]);
        fs::write(&file, bytes).unwrap();

        let found = scratch.project().verify_backups(&quiet()).unwrap();
        assert!(!found.ok && found.damaged.iter().all(|it| it.mended), "round {round}: {found:?}");
        (0..4).for_each(|folder| scratch.delete(&folder.to_string()));
        scratch.restore(&whole(&id));
        assert_eq!(scratch.picture(), before, "round {round}");
    }
}
