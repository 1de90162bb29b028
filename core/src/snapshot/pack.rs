//! Objects are compressed together, a pack at a time. Neighbouring files are alike, so a pack is an
//! eighth smaller than its objects would be apart, and one large row wastes less than many small.

use std::{cell::RefCell, io};

use zstd::bulk::{Compressor, Decompressor};

use super::Digest;

/// Larger packs compress little better, and reading one object unpacks all of its pack.
pub(super) const PACK_BYTES: usize = 256 << 10;

const COMPRESSION_LEVEL: i32 = 3;

/// The largest packs hold one listing; a damaged one may claim any size.
const PACK_LIMIT: u64 = 256 << 20;

/// Each object follows its length, so a pack can be read when its index is lost.
const LENGTH_BYTES: usize = size_of::<u32>();

thread_local! {
    static COMPRESSOR: RefCell<Option<Compressor<'static>>> = const { RefCell::new(None) };
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// A pack that is being filled.
#[derive(Default)]
pub(super) struct Filling {
    bytes: Vec<u8>,
    /// Each object's digest, start and size.
    pub places: Vec<(Digest, u32, u32)>,
}

impl Filling {
    pub fn add(&mut self, digest: Digest, object: &[u8]) {
        let size = object.len() as u32;
        self.bytes.extend(size.to_le_bytes());
        self.places.push((digest, self.bytes.len() as u32, size));
        self.bytes.extend_from_slice(object);
    }

    pub fn is_full(&self) -> bool {
        self.bytes.len() >= PACK_BYTES
    }

    pub fn compress(&self) -> io::Result<Vec<u8>> {
        COMPRESSOR.with_borrow_mut(|slot| match slot {
            Some(compressor) => compressor.compress(&self.bytes),
            None => slot.insert(Compressor::new(COMPRESSION_LEVEL)?).compress(&self.bytes),
        })
    }
}

#[derive(Default)]
pub(super) struct Unpacked(Vec<u8>);

impl Unpacked {
    /// A pack that cannot be read is empty.
    pub fn of(packed: &[u8]) -> Self {
        let size = zstd::zstd_safe::get_frame_content_size(packed).ok().flatten().unwrap_or(0);
        let capacity = size.min(PACK_LIMIT) as usize;
        let bytes = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(packed, capacity));
        Self(bytes.unwrap_or_default())
    }

    /// `None` unless the bytes at that place have that digest.
    pub fn object(&self, digest: Digest, start: u32, size: u32) -> Option<Vec<u8>> {
        let bytes = self.0.get(start as usize..)?.get(..size as usize)?;
        (Digest::of(bytes) == digest).then(|| bytes.to_vec())
    }

    pub fn objects(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (length, after) = rest.split_first_chunk::<LENGTH_BYTES>()?;
            let (object, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            rest = after;
            Some(object)
        })
    }
}
