//! The stat cache on disk: a record for each folder, so that a walk reads folders as it comes to
//! them, holds only those that changed, and appends only those.
//!
//! A header at the start points to the [`Scan`], and each folder to its items. Every pointer
//! carries a checksum: what is torn, foreign or raced over reads as unknown, which only costs time.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Seek, SeekFrom, Write},
    path::Path,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Digest, disk,
    scan::{Folder, Found, Scan},
    tree::encode,
};
use crate::base::files;

/// Keys the checksums, so that a cache of another version reads as none.
const FORMAT: &str = concat!("ballast stat cache 1 ", env!("CARGO_PKG_VERSION"));

/// Holds a [`Header`], padded.
const HEADER_BYTES: usize = 64;

/// The file is written afresh once it has grown by half, and by this much.
const SLACK_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Record {
    start: u64,
    length: u64,
    sum: Digest,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Header {
    scan: Record,
    /// The file's length when it was last written afresh.
    fresh_length: u64,
}

/// The file that a scan was loaded from.
pub(super) struct Cache {
    file: File,
    header: Header,
}

impl Cache {
    fn of(file: File) -> Option<Self> {
        let mut header = [0; HEADER_BYTES];
        disk::read_at(&file, &mut header, 0).ok()?;
        let header: Header = postcard::from_bytes(&header).ok()?;
        let end = header.scan.start.checked_add(header.scan.length)?;
        (end <= file.metadata().ok()?.len()).then_some(Self { file, header })
    }

    fn length(&self) -> u64 {
        self.header.scan.start + self.header.scan.length
    }

    fn read<T: DeserializeOwned>(&self, record: Record) -> Option<T> {
        let mut bytes = vec![0; record.length.min(self.length()) as usize];
        disk::read_at(&self.file, &mut bytes, record.start).ok()?;
        (checksum(&bytes) == record.sum).then(|| postcard::from_bytes(&bytes).ok())?
    }

    /// Adds what changed in `scan`, unless the file has grown too long or is no longer this one.
    fn append(&self, scan: &mut Scan, path: &Path) -> Option<io::Result<()>> {
        let Header { fresh_length, .. } = self.header;
        if self.length().saturating_sub(fresh_length) > fresh_length / 2 + SLACK_BYTES {
            return None;
        }
        let now = Self::of(OpenOptions::new().read(true).write(true).open(path).ok()?)?;
        let mut file = (now.header == self.header).then_some(now.file)?;
        let mut output = Output { start: self.length(), bytes: Vec::new(), source: None };
        let header = Header { scan: output.scan(scan), fresh_length };
        let mut write_at = |start, bytes: &[u8]| {
            file.seek(SeekFrom::Start(start))?;
            file.write_all(bytes)
        };
        Some(write_at(output.start, &output.bytes).and_then(|()| write_at(0, &encode(&header))))
    }
}

fn checksum(bytes: &[u8]) -> Digest {
    Digest(blake3::derive_key(FORMAT, bytes))
}

impl Scan {
    /// Reads no folder yet.
    pub fn load(path: &Path) -> Self {
        let read = || {
            let cache = Cache::of(disk::open(path).ok()?)?;
            let scan: Self = cache.read(cache.header.scan)?;
            Some(Self { cache: Some(cache), ..scan })
        };
        read().unwrap_or_default()
    }

    /// It does no harm if this fails.
    pub fn save(mut self, path: &Path) {
        let cache = self.cache.take();
        if !self.worth_saving || cache.as_ref().and_then(|it| it.append(&mut self, path)).is_some()
        {
            return;
        }
        let mut output = Output { start: 0, bytes: vec![0; HEADER_BYTES], source: cache.as_ref() };
        let scan = output.scan(&mut self);
        let header = encode(&Header { scan, fresh_length: output.bytes.len() as u64 });
        output.bytes[..header.len()].copy_from_slice(&header);
        // Renaming over a file makes ext4 write the new one out first, which a cache can spare.
        let _ = fs::remove_file(path);
        let _ = files::replace_cache(path, &output.bytes);
    }
}

impl Folder {
    /// Reads the items in. A folder whose record is lost becomes one that was never seen.
    pub fn unshelve(&mut self, cache: Option<&Cache>) {
        match self.record.and_then(|record| cache?.read(record)) {
            Some(items) => self.items = items,
            None => *self = Self::default(),
        }
    }
}

/// Records on their way to the file.
struct Output<'a> {
    start: u64,
    bytes: Vec<u8>,
    /// Where unchanged folders are copied from. Without it they stay where they are.
    source: Option<&'a Cache>,
}

impl Output<'_> {
    fn scan(&mut self, scan: &mut Scan) -> Record {
        self.folder(&mut scan.root);
        self.add(scan)
    }

    fn folder(&mut self, folder: &mut Folder) {
        match (folder.record, self.source) {
            (Some(_), None) => return,
            (Some(_), source) if folder.items.is_empty() => folder.unshelve(source),
            _ => {}
        }
        let mut items = std::mem::take(&mut folder.items);
        for item in &mut items {
            if let Found::Folder(inner) = &mut item.found {
                self.folder(inner);
            }
        }
        folder.record = Some(self.add(&items));
    }

    fn add(&mut self, value: &impl Serialize) -> Record {
        let (start, bytes) = (self.start + self.bytes.len() as u64, encode(value));
        self.bytes.extend_from_slice(&bytes);
        Record { start, length: bytes.len() as u64, sum: checksum(&bytes) }
    }
}
