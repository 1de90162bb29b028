//! Writes a snapshot as a `.tar.gz` that plain `tar` unpacks, without its private files.

use std::{
    io::{self, BufWriter, Read, Write},
    path::Path,
    vec,
};

use flate2::{Compression, write::GzEncoder};
use serde::Serialize;
use tar::{EntryType, Header};
use ts_rs::TS;

use super::{
    Digest, Objects, Privacy, TreeId,
    tree::{Entry, Node, RawPath},
};
use crate::base::{At, Progress, Result, Time};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Exported {
    pub files: usize,
    /// The private files and folders that were left out.
    pub withheld: Vec<String>,
}

struct Export<'a, W: Write> {
    objects: &'a Objects,
    file: &'a Path,
    privacy: &'a Privacy,
    progress: &'a Progress,
    seconds: u64,
    tar: tar::Builder<W>,
    exported: Exported,
}

impl Objects {
    /// The archive appears whole or not at all, for its owner only. Its files are dated `time`.
    pub fn export(
        &self,
        (tree, time): (TreeId, Time),
        file: &Path,
        privacy: &Privacy,
        progress: &Progress,
    ) -> Result<Exported> {
        let folder =
            file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
        let partial = tempfile::NamedTempFile::new_in(folder).map_err(|error| error.kind().into());
        let partial = partial.at("write", file)?;
        let gzip = GzEncoder::new(BufWriter::new(partial), Compression::new(3));
        let mut export = Export {
            objects: self,
            file,
            privacy,
            progress,
            seconds: time.since(Time(0)).as_secs(),
            tar: tar::Builder::new(gzip),
            exported: Exported::default(),
        };
        export.folder(&RawPath::default(), tree)?;
        let Export { tar, exported, .. } = export;
        let partial = (tar.into_inner().and_then(GzEncoder::finish))
            .and_then(|buffered| Ok(buffered.into_inner()?))
            .at("write", file)?;
        partial.as_file().sync_all().at("write", file)?;
        partial.persist(file).map_err(|failed| failed.error).at("write", file)?;
        Ok(exported)
    }
}

impl<W: Write> Export<'_, W> {
    fn folder(&mut self, folder: &RawPath, tree: TreeId) -> Result<()> {
        for Entry { name, node, .. } in self.objects.listing(tree)? {
            let path = folder.join(&name);
            if self.privacy.matches(&path, node.is_folder()) {
                self.exported.withheld.push(path.text().into());
                continue;
            }
            self.progress.count("Writing the archive", self.exported.files, 0);
            self.append(&path.as_path(), &node)?;
            match node {
                Node::Folder { tree, .. } => self.folder(&path, tree)?,
                Node::Unsaved(_) => {}
                _ => self.exported.files += 1,
            }
        }
        Ok(())
    }

    fn append(&mut self, path: &Path, node: &Node) -> Result<()> {
        let header = |kind, mode, size| {
            let mut header = Header::new_gnu();
            header.set_entry_type(kind);
            header.set_mode(mode);
            header.set_size(size);
            header.set_mtime(self.seconds);
            header.set_uid(0);
            header.set_gid(0);
            header
        };
        let written = match node {
            Node::Unsaved(_) => Ok(()),
            Node::Folder { mode, .. } => {
                self.tar.append_data(&mut header(EntryType::Directory, *mode, 0), path, io::empty())
            }
            Node::Link { target } => {
                let header = &mut header(EntryType::Symlink, 0o777, 0);
                self.tar.append_link(header, path, target.as_path())
            }
            Node::File { content, mode } => {
                let chunks = Chunks {
                    objects: self.objects,
                    progress: self.progress,
                    rest: self.objects.chunks(*content)?.into_iter(),
                    current: io::Cursor::default(),
                };
                let header = &mut header(EntryType::Regular, *mode, content.size);
                self.tar.append_data(header, path, chunks)
            }
        };
        match written.map_err(io::Error::downcast) {
            Ok(()) => Ok(()),
            Err(Ok(ours)) => Err(ours),
            Err(Err(error)) => Err(error).at("write", self.file),
        }
    }
}

/// A stored file as a reader, one chunk in memory at a time.
struct Chunks<'a> {
    objects: &'a Objects,
    progress: &'a Progress,
    rest: vec::IntoIter<Digest>,
    current: io::Cursor<Vec<u8>>,
}

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64
            && let Some(next) = self.rest.next()
        {
            let bytes = self.progress.proceed().and_then(|()| self.objects.get(next));
            self.current = io::Cursor::new(bytes.map_err(io::Error::other)?);
        }
        self.current.read(buffer)
    }
}
