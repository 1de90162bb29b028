//! A file's bytes as objects. A small file is one object. A larger one is cut into chunks and
//! named by the list of their digests, so it streams, and one that grows stores only its new end.

use std::{
    io::{self, Read},
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::{
    Digest, Reason,
    disk::{self, Kind, Stamp},
};
use crate::base::Result;

pub(super) const CHUNK: u64 = 1 << 20;

/// How often a file that is being written is read again before its last reading is kept.
const READINGS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Content {
    pub digest: Digest,
    pub size: u64,
}

impl Content {
    pub fn is_chunked(&self) -> bool {
        self.size > CHUNK
    }
}

/// Receives each object. Its error, which may be a cancellation, ends the work.
pub(super) type Sink<'a> = &'a (dyn Fn(Digest, &[u8]) -> Result<()> + Sync);

/// The outer error is the sink's and the inner one the source's. `expected` only sizes a buffer.
pub(super) fn absorb(
    mut source: impl Read,
    expected: u64,
    sink: Sink,
) -> Result<io::Result<Content>> {
    let mut buffer = Vec::with_capacity(expected.min(CHUNK) as usize + 1);
    let (mut digests, mut size) = (Vec::new(), 0);
    loop {
        buffer.clear();
        let read = match source.by_ref().take(CHUNK).read_to_end(&mut buffer) {
            Ok(read) => read as u64,
            Err(error) => return Ok(Err(error)),
        };
        if read > 0 || size == 0 {
            let digest = Digest::of(&buffer);
            sink(digest, &buffer)?;
            digests.push(digest.0);
        }
        size += read;
        if read < CHUNK {
            break;
        }
    }
    if let [only] = digests[..] {
        return Ok(Ok(Content { digest: Digest(only), size }));
    }
    let digest = Digest::of(digests.as_flattened());
    sink(digest, digests.as_flattened())?;
    Ok(Ok(Content { digest, size }))
}

pub(super) enum Reading {
    /// The stamp is from before the reading, so a write during it shows as a change next time.
    Read(Content, Stamp),
    Unsaved(Reason),
    Gone,
}

pub(super) fn read_file(path: &Path, limit: u64, sink: Sink) -> Result<Reading> {
    let mut left = READINGS;
    loop {
        let opened = disk::open(path).and_then(|file| Ok((disk::stamp_of(&file)?, file)));
        let (stamp, file) = match opened {
            Ok(opened) => opened,
            Err(error) if disk::is_gone(&error) => return Ok(Reading::Gone),
            Err(_) => return Ok(Reading::Unsaved(Reason::Unreadable)),
        };
        if stamp.kind != Kind::File {
            return Ok(Reading::Unsaved(Reason::Special));
        }
        if stamp.size > limit {
            return Ok(Reading::Unsaved(Reason::TooLarge));
        }
        let Ok(content) = absorb((&file).take(stamp.size), stamp.size, sink)? else {
            return Ok(Reading::Unsaved(Reason::Unreadable));
        };
        left -= 1;
        if left == 0 || disk::stamp_of(&file).is_ok_and(|after| after == stamp) {
            return Ok(Reading::Read(content, stamp));
        }
    }
}
