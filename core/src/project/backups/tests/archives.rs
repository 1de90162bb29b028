//! `.tar.gz` in and out.

use std::{fs, io::Write};

use flate2::{Compression, write::GzEncoder};
use tar::{EntryType, Header};

use super::*;
use crate::{
    Code,
    base::chance::{mangle, rounds, seeded},
    project::backups::Backup,
};

const P0G: &str = "backups/backup_20260101_120000.tar.gz";

/// Entries of a kind, a name written just as it is given, and a file's content or a link's target.
fn tar(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (kind, name, content) in entries {
        let mut header = Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        let is_link = kind.is_symlink() || kind.is_hard_link();
        if is_link {
            header.set_link_name_literal(content).unwrap();
        }
        let data = if is_link { "" } else { content };
        header.set_entry_type(*kind);
        header.set_mode(0o644);
        header.set_size(data.len() as u64);
        header.set_cksum();
        tar.append(&header, data.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

fn import(scratch: &Site, archive: &[u8]) -> Result<Backup> {
    let file = scratch.folder.path().join("in.tar.gz");
    fs::write(&file, archive).unwrap();
    scratch.project().import_backup(&file, &quiet())
}

/// With an archive made as P0G makes them, and changes since.
fn with_p0g_archive() -> Site {
    let scratch = holding(&[("app.js", "old"), ("src/build/rules.js", "not in the archive")]);
    scratch.shell(&format!(
        "mkdir .p0g/backups; tar -czf .p0g/{P0G} --exclude=build --exclude=.p0g/backups ."
    ));
    scratch.write("app.js", "new");
    scratch.write("added.js", "new");
    scratch
}

#[test]
fn p0gs_archives_are_listed_compared_and_restored_without_deleting() {
    let scratch = with_p0g_archive();
    assert_eq!(scratch.ids(), [P0G]);
    let compared = scratch.project().compare_backups(P0G, None, &quiet()).unwrap();
    let paths: Vec<_> = compared.changes.iter().map(|change| &*change.path).collect();
    assert_eq!(paths, ["added.js", "app.js", "src/build/rules.js"]);
    assert_eq!(scratch.ids(), [P0G]);

    let outcome = scratch.restore(&whole(P0G));
    assert_eq!(changed(&outcome), ["app.js"]);
    assert_eq!(outcome.backup.unwrap().id, P0G);
    let delete = RestoreRequest::Backup { id: Some(P0G.into()), paths: Vec::new(), delete: true };
    assert_eq!(changed(&scratch.restore(&delete)), ["added.js", "src/build/rules.js"]);
}

#[test]
fn an_archive_that_p0g_did_not_finish_is_never_the_default() {
    let scratch = with_p0g_archive();
    let whole_one = fs::read(scratch.root.join(".p0g").join(P0G)).unwrap();
    scratch.write(".p0g/snapshots/later.tar.gz", &whole_one[..whole_one.len() / 2]);
    assert_eq!(scratch.try_restore(&whole("later.tar.gz")).unwrap_err().code, Code::Invalid);
    scratch.restore(&NEWEST);
    assert_eq!(scratch.read("app.js"), "old");
}

#[test]
fn bad_archives_are_refused_with_nothing_changed() {
    use EntryType::{Link, Regular, Symlink};
    let scratch = holding(&[("app.js", "app")]);
    scratch.set("backup.max_file_mb", 1.into());
    scratch.set("backup.max_store_mb", 2.into());
    let (id, before) = (scratch.back_up(), scratch.picture());
    let bytes = scratch.project().backup_usage().unwrap().bytes;
    let good = tar(&[(Regular, "a", "one"), (Regular, "b", "two")]);
    let packed = gzip(&good);
    let mega = "x".repeat(1 << 20);
    let of = |entries: &[_]| gzip(&tar(entries));
    let cases = [
        (Vec::new(), "not a whole"),
        (b"plain text".to_vec(), "not a whole"),
        (packed[..packed.len() - 4].to_vec(), "not a whole"),
        (gzip(&good[..1024]), "ends too early"),
        (gzip(&good[..514]), "not a whole"),
        (of(&[(Regular, "a", ""), (Regular, "../out", "")]), "leads out"),
        (of(&[(Regular, "a/../../out", "")]), "leads out"),
        (of(&[(Regular, "/out", "")]), "leads out"),
        (of(&[(Link, "a", "../out")]), "leads out"),
        (of(&[(Symlink, "a", ".."), (Regular, "a/out", "")]), "below a symlink"),
        (of(&[(Regular, "a", &format!("{mega}x"))]), "a file over 1 MB"),
        (
            of(&[(Regular, "a", &mega), (Regular, "b", &mega), (Regular, "c", "x")]),
            "more than 2 MB",
        ),
        (of(&[(EntryType::GNULongName, "a", &mega.repeat(2))]), "over 1 MB"),
    ];
    for (archive, cause) in cases {
        let error = import(&scratch, &archive).unwrap_err();
        assert!(error.message.contains(cause), "{cause}: {error}");
    }
    assert_eq!((scratch.ids(), scratch.picture()), (vec![id], before));
    assert_eq!(scratch.project().backup_usage().unwrap().bytes, bytes);
}

#[test]
fn an_archive_brings_no_repository_and_no_state() {
    let scratch = holding(&[]);
    let names = ["./app.js", "./.git/hooks/pre-commit", "sub/.GIT/config", ".p0g/state.json"];
    let entries = names.map(|name| (EntryType::Regular, name, "text"));
    let id = import(&scratch, &gzip(&tar(&entries))).unwrap().id;
    assert_eq!(changed(&scratch.restore(&whole(&id))), ["app.js"]);
}

#[test]
fn plain_tar_unpacks_an_export_which_lacks_only_the_private_files() {
    let long = format!("{}/{}", "folder".repeat(30), "name".repeat(40));
    let scratch =
        holding(&[(&long, "long"), ("run.sh", ""), ("api/.env.local", ""), ("keys/a", "")]);
    scratch.write("large", noise(1, (2 << 20) + 5));
    scratch.chmod("run.sh", 0o755);
    scratch.link("link", &long);
    scratch.shell("mkdir empty");
    scratch.set("backup.include", json!(["keys/"]));
    let id = scratch.back_up();
    let file = scratch.env.home.join("out.tar.gz");
    let exported = scratch.project().export_backup(&id, &file, &quiet()).unwrap();
    assert_eq!(exported.withheld, ["api/.env.local", "keys"]);

    scratch.shell("mkdir ../out; tar -xpzf ../out.tar.gz -C ../out");
    scratch.delete("api/.env.local");
    scratch.delete("keys");
    assert_eq!(picture_of(&scratch.env.home.join("out")), scratch.picture());
    let imported = scratch.project().import_backup(&file, &quiet()).unwrap().id;
    assert_eq!(scratch.project().compare_backups(&imported, None, &quiet()).unwrap().changes, []);
}

#[test]
fn a_cancelled_export_leaves_no_file() {
    let scratch = holding(&[("a", "a"), ("b", "b")]);
    let (id, before) = (scratch.back_up(), scratch.picture());
    let (file, progress) =
        (scratch.root.join("out.tar.gz"), cancelled_at("Writing the archive", 1));
    let cancelled = scratch.project().export_backup(&id, &file, &progress);
    assert_eq!(cancelled.unwrap_err().code, Code::Cancelled);
    assert_eq!(scratch.picture(), before);
}

/// Lets a mangled header past the reader's first test.
fn mend_checksums(tar: &mut [u8]) {
    for block in
        tar.as_chunks_mut::<512>().0.iter_mut().filter(|block| &block[257..262] == b"ustar")
    {
        let mut header = Header::from_byte_slice(block).clone();
        header.set_cksum();
        *block = *header.as_bytes();
    }
}

#[test]
fn a_mangled_archive_is_refused_or_restores_inside_the_project_and_undoes() {
    use EntryType::{Directory, GNULongName, Link, Regular, Symlink, XHeader};
    let sample = tar(&[
        (Directory, "./src/", ""),
        (Regular, "./src/app.js", "app"),
        (Symlink, "./out", "../outside"),
        (Link, "./copy", "./src/app.js"),
        (XHeader, "pax", "18 path=out2/file\n"),
        (Regular, "short", "pax"),
        (GNULongName, "././@LongLink", "src/long/name"),
        (Regular, "cut", "long"),
    ]);
    let words =
        ["../", "/", "out/", ".git/", "\0", "77777777777", "S", "K", "x", "1", "2", "5", "\\"];
    let filled: Vec<usize> = (0..sample.len()).filter(|at| sample[*at] != 0).collect();
    let scratch = holding(&[("src/app.js", "ours"), ("../outside/file", "theirs")]);
    let outside = scratch.env.home.join("outside");
    let (before, theirs) = (scratch.picture(), picture_of(&outside));
    let (mut rng, mut accepted) = (seeded(), 0);
    for _ in 0..rounds(150) {
        let mut bytes = sample.clone();
        for _ in 0..rng.usize(1..4) {
            let start = filled[rng.usize(..filled.len())];
            let field = mangle(&mut rng, &bytes[start..start + 12], &words);
            bytes[start..].iter_mut().zip(field).for_each(|(byte, new)| *byte = new);
        }
        mend_checksums(&mut bytes);
        let archive = match rng.u8(..8) {
            0 => mangle(&mut rng, &gzip(&bytes), &words),
            1 => gzip(&mangle(&mut rng, &bytes, &words)),
            _ => gzip(&bytes),
        };
        match import(&scratch, &archive) {
            Ok(backup) if !scratch.restore(&whole(&backup.id)).effect.changes.is_empty() => {
                accepted += 1;
                scratch.restore(&RestoreRequest::Undo);
            }
            Ok(_) => {}
            Err(error) => assert!(matches!(error.code, Code::Invalid | Code::TooLarge), "{error}"),
        }
        assert_eq!((&scratch.picture(), &picture_of(&outside)), (&before, &theirs));
    }
    assert!(accepted > 0);
}
