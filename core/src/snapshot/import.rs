//! Reads a `.tar.gz` into the store as a tree. Nothing is ever unpacked onto the disk.

use std::{
    cell::Cell,
    collections::BTreeMap,
    fs::File,
    io::{self, BufReader, Read},
    path::{Component, Path},
};

use bstr::ByteSlice;
use flate2::bufread::MultiGzDecoder;
use tar::EntryType;

use super::{
    Digest, Settings, Taken, TreeId, Writer,
    content::{self, Sink},
    rules,
    tree::{Entry, MAX_DEPTH, Node, RawPath, encode},
};
use crate::base::{At, Code, Error, Progress, Result, text};

const MAX_ENTRIES: usize = 500_000;
const MAX_PATH_BYTES: usize = 4096;

/// Of all paths and link targets together, which are held in memory.
const MAX_NAME_BYTES: usize = 64 << 20;

/// For one entry's headers, which the tar reader holds whole, and for what follows the last.
const MAX_HEADER_BYTES: u64 = 1 << 20;

impl Writer<'_> {
    /// Reads the archive through once before it stores anything, so a bad one leaves no trace.
    pub fn import(&self, archive: &Path, settings: &Settings) -> Result<Taken> {
        if !archive.metadata().at("read", archive)?.is_file() {
            return Err(Error::invalid(format!("{} is not a file.", archive.display())));
        }
        let progress = self.progress;
        Import::new(archive, settings, progress).read(&|_, _| progress.proceed())?;
        let put = |digest, bytes: &[u8]| {
            progress.proceed()?;
            self.objects.put(digest, bytes)
        };
        let imported = Import::new(archive, settings, progress).read(&put)?;
        self.objects.commit()?;
        Ok(imported)
    }
}

struct Import<'a> {
    archive: &'a Path,
    settings: &'a Settings,
    progress: &'a Progress,
    /// What each folder holds, by the folder's path.
    folders: BTreeMap<RawPath, BTreeMap<RawPath, Node>>,
    entries: usize,
    name_bytes: usize,
    expanded: u64,
}

/// Ends in an error once its allowance is spent, and notes when its source ran dry.
struct Metered<'a, R> {
    source: R,
    allowance: &'a Cell<u64>,
    ran_dry: &'a Cell<bool>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.source.read(buffer)?;
        self.ran_dry.set(self.ran_dry.get() || read == 0 && !buffer.is_empty());
        let left = self.allowance.get().checked_sub(read as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("a header is over 1 MB"))?);
        Ok(read)
    }
}

impl<'a> Import<'a> {
    fn new(archive: &'a Path, settings: &'a Settings, progress: &'a Progress) -> Self {
        let folders = BTreeMap::new();
        Self { archive, settings, progress, folders, entries: 0, name_bytes: 0, expanded: 0 }
    }

    fn read(mut self, sink: Sink) -> Result<Taken> {
        let file = File::open(self.archive).at("read", self.archive)?;
        let (allowance, ran_dry) = (&Cell::new(MAX_HEADER_BYTES), &Cell::new(false));
        let source = MultiGzDecoder::new(BufReader::new(file));
        let mut tar = tar::Archive::new(Metered { source, allowance, ran_dry });
        for entry in tar.entries().map_err(|error| self.broken(error))? {
            let mut entry = entry.map_err(|error| self.broken(error))?;
            self.count(entry.size())?;
            allowance.set(entry.size() + MAX_HEADER_BYTES);
            self.entry(&mut entry, sink)?;
            io::copy(&mut entry, &mut io::sink()).map_err(|error| self.broken(error))?;
            allowance.set(MAX_HEADER_BYTES);
        }
        if ran_dry.get() {
            return Err(self.broken("it ends too early"));
        }
        // The checksum comes last.
        io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(|error| self.broken(error))?;
        self.seal(&RawPath::default(), sink)
    }

    fn count(&mut self, size: u64) -> Result<()> {
        self.progress.proceed()?;
        self.progress.count("Reading the archive", self.entries, 0);
        self.entries += 1;
        self.expanded = self.expanded.saturating_add(size);
        if self.expanded > self.settings.max_store_bytes() {
            let cause = format!("expands to more than {} MB", self.settings.max_store_mb);
            return Err(self.too_large(&cause).hint("Raise backup.max_store_mb to import it."));
        }
        if self.entries > MAX_ENTRIES || self.name_bytes > MAX_NAME_BYTES {
            return Err(self.too_large("holds too many entries"));
        }
        Ok(())
    }

    fn entry(&mut self, entry: &mut tar::Entry<impl Read>, sink: Sink) -> Result<()> {
        let kind = entry.header().entry_type();
        if kind == EntryType::XGlobalHeader {
            return Ok(());
        }
        let Some(path) = self.path(&entry.path_bytes())? else { return Ok(()) };
        let mode = entry.header().mode().map_err(|error| self.broken(error))? & 0o777;
        let target = entry.link_name_bytes().unwrap_or_default().into_owned();
        self.name_bytes += path.0.len() + target.len();
        let node = match kind {
            EntryType::Directory => Node::folder(mode | 0o700),
            EntryType::Symlink if target.is_empty() || target.contains(&0) => {
                return Err(self.refused(&path.0, "is a symlink to nothing"));
            }
            EntryType::Symlink => Node::Link { target: RawPath(target.into()) },
            EntryType::Link => match self.path(&target)?.map(|first| self.node(&first)) {
                None => return Ok(()),
                Some(Some(node)) if !node.is_folder() => node.clone(),
                Some(_) => return Err(self.refused(&path.0, "links to a file that is not in it")),
            },
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                let size = entry.size();
                if size > self.settings.max_file_bytes() {
                    let cause = format!("holds a file over {} MB", self.settings.max_file_mb);
                    return Err(self
                        .too_large(&cause)
                        .hint("Raise backup.max_file_mb to import it."));
                }
                let content = content::absorb(entry, size, sink)?;
                Node::File { content: content.map_err(|error| self.broken(error))?, mode }
            }
            _ => return Ok(()),
        };
        self.insert(&path, node)
    }

    /// `None` for the root, and for what no snapshot holds: `.git`, and archives within archives.
    fn path(&self, written: &[u8]) -> Result<Option<RawPath>> {
        if written.len() > MAX_PATH_BYTES || written.split_str("/").count() > MAX_DEPTH {
            return Err(self.refused(written, "is too long a path"));
        }
        let (mut path, mut kept) = (RawPath::default(), true);
        for name in written.split_str("/").filter(|name| !matches!(*name, b"" | b".")) {
            let plain = name.to_path_lossy();
            let is_name = plain.components().eq([Component::Normal(plain.as_os_str())]);
            if !is_name || name.contains(&0) || written.starts_with(b"/") {
                return Err(self.refused(written, "leads out of the project"));
            }
            path = path.join(&name.into());
            kept &= rules::off_limits(&path).is_none();
        }
        Ok((kept && !path.is_root()).then_some(path))
    }

    fn node(&self, path: &RawPath) -> Option<&Node> {
        let (folder, name) = path.split();
        self.folders.get(&folder.into())?.get(&name.into())
    }

    fn insert(&mut self, path: &RawPath, node: Node) -> Result<()> {
        for folder in path.folders() {
            match self.node(&folder) {
                Some(Node::Folder { .. }) => {}
                Some(_) => return Err(self.refused(&path.0, "lies below a symlink or a file")),
                None => {
                    self.entries += 1;
                    self.name_bytes += folder.0.len();
                    self.place(&folder, Node::folder(0o755));
                }
            }
        }
        if self.node(path).is_some_and(|earlier| earlier.is_folder() != node.is_folder()) {
            return Err(self.refused(&path.0, "is both a folder and a file"));
        }
        self.place(path, node);
        Ok(())
    }

    fn place(&mut self, path: &RawPath, node: Node) {
        let (folder, name) = path.split();
        self.folders.entry(folder.into()).or_default().insert(name.into(), node);
    }

    fn seal(&mut self, folder: &RawPath, sink: Sink) -> Result<Taken> {
        let (mut entries, mut files, mut bytes) = (Vec::new(), 0, 0);
        for (name, mut node) in self.folders.remove(folder).unwrap_or_default() {
            match &mut node {
                Node::Folder { tree, .. } => {
                    let inner = self.seal(&folder.join(&name), sink)?;
                    (*tree, files, bytes) = (inner.tree, files + inner.files, bytes + inner.bytes);
                }
                Node::File { content, .. } => (files, bytes) = (files + 1, bytes + content.size),
                _ => files += 1,
            }
            entries.push(Entry { name, node, ignored: false });
        }
        let listing = encode(&entries);
        let tree = TreeId(Digest::of(&listing));
        sink(tree.0, &listing)?;
        Ok(Taken { tree, files, bytes })
    }

    fn broken(&self, cause: impl ToString) -> Error {
        let cause = text::line(&cause.to_string(), 200);
        Error::invalid(format!("{} is not a whole .tar.gz: {cause}.", self.archive.display()))
    }

    fn refused(&self, path: &[u8], cause: &str) -> Error {
        let path = text::line(&path.to_str_lossy(), 200);
        Error::invalid(format!("{} is not safe to import: {path} {cause}.", self.archive.display()))
    }

    fn too_large(&self, cause: &str) -> Error {
        Error::new(Code::TooLarge, format!("{} {cause}.", self.archive.display()))
    }
}
