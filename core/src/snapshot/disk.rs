//! The few file system calls that differ between systems. None of them follows a final symlink.

use std::{
    fs, io,
    path::Path,
    time::{SystemTime, UNIX_EPOCH},
};

use serde::{Deserialize, Serialize};

pub(super) use self::system::{Dir, open, read_at, stamp, stamp_of};
use super::tree::RawPath;

const SECOND: i64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Kind {
    File,
    Folder,
    Link,
    Special,
}

/// What `stat` says. While it stays the same, so does the content, once it has [`settled`].
///
/// [`settled`]: Stamp::settled
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub kind: Kind,
    pub mode: u32,
    pub size: u64,
    #[serde(with = "postcard::fixint::le")]
    pub modified: i64,
    /// Unlike `modified`, no program can set this back.
    #[serde(with = "postcard::fixint::le")]
    changed: i64,
    inode: u64,
}

impl Stamp {
    /// Whether any write after `moment` is sure to change the stamp. File times advance in ticks:
    /// up to 16 ms, or two seconds on file systems that keep no fraction.
    pub fn settled(&self, moment: i64) -> bool {
        let tick = if self.changed % SECOND == 0 { 2 * SECOND } else { SECOND / 50 };
        self.changed.saturating_add(tick) < moment
    }
}

/// The system's own clock, in the unit of stamps.
pub(super) fn now() -> i64 {
    nanoseconds(SystemTime::now())
}

fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as i64)
}

/// A folder's names in order, each with whether it is a folder.
pub(super) fn list(folder: &Path) -> io::Result<Vec<(RawPath, bool)>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
        names.push((RawPath::of(entry.file_name()), is_folder));
    }
    names.sort_unstable();
    Ok(names)
}

pub(super) fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

#[cfg(unix)]
mod system {
    use std::{fs::File, io, os::fd::OwnedFd, path::Path};

    use rustix::fs::{AtFlags, FileType, Mode, OFlags, Stat};

    use super::{Kind, RawPath, SECOND, Stamp};

    // Without NONBLOCK, a file that has just become a named pipe would hang the walk.
    const READ: OFlags = OFlags::NOFOLLOW.union(OFlags::CLOEXEC).union(OFlags::NONBLOCK);

    /// An open folder. Looking names up in it saves resolving the whole path for each.
    pub struct Dir(OwnedFd);

    impl Dir {
        pub fn open(path: &Path) -> io::Result<(Self, Stamp)> {
            let folder = rustix::fs::open(path, READ | OFlags::DIRECTORY, Mode::empty())?;
            let stamp = convert(&rustix::fs::fstat(&folder)?);
            Ok((Self(folder), stamp))
        }

        pub fn stamp(&self, name: &RawPath) -> io::Result<Stamp> {
            Ok(convert(&rustix::fs::statat(&self.0, &*name.0, AtFlags::SYMLINK_NOFOLLOW)?))
        }
    }

    pub fn open(path: &Path) -> io::Result<File> {
        Ok(rustix::fs::open(path, READ, Mode::empty())?.into())
    }

    pub fn read_at(file: &File, buffer: &mut [u8], start: u64) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(file, buffer, start)
    }

    pub fn stamp(path: &Path) -> io::Result<Stamp> {
        Ok(convert(&rustix::fs::lstat(path)?))
    }

    pub fn stamp_of(file: &File) -> io::Result<Stamp> {
        Ok(convert(&rustix::fs::fstat(file)?))
    }

    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
    fn convert(stat: &Stat) -> Stamp {
        let time = |seconds: i64, rest: i64| seconds.wrapping_mul(SECOND).wrapping_add(rest);
        Stamp {
            kind: match FileType::from_raw_mode(stat.st_mode) {
                FileType::RegularFile => Kind::File,
                FileType::Directory => Kind::Folder,
                FileType::Symlink => Kind::Link,
                _ => Kind::Special,
            },
            mode: stat.st_mode as u32 & 0o7777,
            size: stat.st_size as u64,
            modified: time(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed: time(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
            inode: stat.st_ino as u64,
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::{
        fs::{self, File, Metadata},
        io,
        path::{Path, PathBuf},
    };

    use super::{Kind, RawPath, Stamp, nanoseconds};

    pub struct Dir(PathBuf);

    impl Dir {
        pub fn open(path: &Path) -> io::Result<(Self, Stamp)> {
            match stamp(path)? {
                stamp if stamp.kind == Kind::Folder => Ok((Self(path.to_owned()), stamp)),
                _ => Err(io::ErrorKind::NotADirectory.into()),
            }
        }

        pub fn stamp(&self, name: &RawPath) -> io::Result<Stamp> {
            stamp(&name.under(&self.0))
        }
    }

    pub fn open(path: &Path) -> io::Result<File> {
        File::open(path)
    }

    pub fn read_at(file: &File, buffer: &mut [u8], start: u64) -> io::Result<()> {
        let read = std::os::windows::fs::FileExt::seek_read(file, buffer, start)?;
        if read == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    pub fn stamp(path: &Path) -> io::Result<Stamp> {
        fs::symlink_metadata(path).map(|metadata| convert(&metadata))
    }

    pub fn stamp_of(file: &File) -> io::Result<Stamp> {
        file.metadata().map(|metadata| convert(&metadata))
    }

    fn convert(metadata: &Metadata) -> Stamp {
        let modified = metadata.modified().map_or(0, nanoseconds);
        let (kind, mode) = match metadata.file_type() {
            kind if kind.is_symlink() => (Kind::Link, 0o777),
            kind if kind.is_dir() => (Kind::Folder, 0o755),
            _ if metadata.permissions().readonly() => (Kind::File, 0o444),
            _ => (Kind::File, 0o644),
        };
        let inode = metadata.created().map_or(0, nanoseconds) as u64;
        Stamp { kind, mode, size: metadata.len(), modified, changed: modified, inode }
    }
}
