//! Reading, replacing and locking single files.

use std::{
    fs::{self, File, OpenOptions},
    io::{ErrorKind, Read, Write},
    path::Path,
};

use atomic_write_file::AtomicWriteFile;

use super::{At, Code, Error, Result};

/// A file's bytes, or `None` when there is no such file. Refuses one over `limit` bytes unread.
pub fn read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let metadata = match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        other => other.at("read", path)?,
    };
    // Opening a named pipe would wait for ever.
    if !metadata.is_file() {
        return Err(Error::invalid(format!("{} is not a regular file.", path.display())));
    }
    if metadata.len() > limit {
        let message = format!(
            "{} is larger than the limit of {} MB.",
            path.display(),
            limit.div_ceil(1 << 20)
        );
        return Err(Error::new(Code::TooLarge, message));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)).at("read", path)?;
    Ok(Some(bytes))
}

/// Zero when there is no such file.
pub fn size(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

/// The canonical form of a path whose end need not exist.
pub fn resolve(path: &Path) -> Option<std::path::PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    absolute.ancestors().find_map(|above| {
        let mut real = dunce::canonicalize(above).ok()?;
        real.extend(absolute.strip_prefix(above).ok()?);
        Some(real)
    })
}

/// Replaces a file all at once and durably. Keeps its mode, and a symlink to it; makes its folder.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    make_parent(&target)?;
    let mut file = AtomicWriteFile::open(&target).at("write", path)?;
    file.write_all(bytes).at("write", path)?;
    file.commit().at("write", path)
}

/// Replaces a file all at once, for its owner only, without waiting for the disk. For what can be
/// made again.
pub fn replace_cache(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(make_parent(path)?).at("write", path)?;
    file.write_all(bytes).at("write", path)?;
    file.persist(path).map(drop).map_err(|failed| failed.error).at("write", path)
}

/// Waits until what has been written to a file is on the disk.
pub fn sync(path: &Path) -> Result<()> {
    OpenOptions::new().append(true).open(path).and_then(|file| file.sync_data()).at("write", path)
}

/// Makes a folder, and those above it, that only its owner can enter.
pub fn make_private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).at("create", path)
}

fn make_parent(path: &Path) -> Result<&Path> {
    let parent = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(parent).at("create", parent)?;
    Ok(parent)
}

/// An exclusive lock between processes, held until it is dropped or the process ends.
#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    pub fn wait(path: &Path) -> Result<Self> {
        let file = Self::open(path)?;
        file.lock().at("lock", path)?;
        Ok(Self(file))
    }

    /// `None` when somebody else holds it.
    pub fn attempt(path: &Path) -> Result<Option<Self>> {
        let file = Self::open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self(file))),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(error).at("lock", path),
        }
    }

    /// Askers do not see each other, but one may make a [`Lock::attempt`] fail.
    pub fn is_held(path: &Path) -> Result<bool> {
        let asker = Self(Self::open(path)?);
        match asker.0.try_lock_shared() {
            Ok(()) => Ok(false),
            Err(fs::TryLockError::WouldBlock) => Ok(true),
            Err(fs::TryLockError::Error(error)) => Err(error).at("lock", path),
        }
    }

    fn open(path: &Path) -> Result<File> {
        make_parent(path)?;
        OpenOptions::new().create(true).append(true).read(true).open(path).at("lock", path)
    }
}

impl Drop for Lock {
    /// Closing is not enough: a child that another thread is starting has a copy of the descriptor.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_lock_is_free_while_a_copy_of_its_descriptor_lives() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let lock = Lock::wait(&path).unwrap();
        let _inherited = lock.0.try_clone().unwrap();
        assert!(Lock::is_held(&path).unwrap());
        drop(lock);
        assert!(Lock::attempt(&path).unwrap().is_some());
    }
}
