//! What a snapshot is made of: listings of named nodes, and the paths that lead to them.

use std::{
    borrow::Cow,
    fmt,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Reason, TreeId, content::Content};

/// Folders nested deeper are left out, which bounds every recursion here.
pub(super) const MAX_DEPTH: usize = 128;

/// A name, or names joined by `/` from the project's root. Any bytes that the system allows.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct RawPath(pub Box<[u8]>);

impl RawPath {
    pub fn of(path: impl AsRef<Path>) -> Self {
        Self::from(path.as_ref().as_os_str().as_encoded_bytes())
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn join(&self, name: &Self) -> Self {
        if self.is_root() { name.clone() } else { Self([&*self.0, b"/", &*name.0].concat().into()) }
    }

    /// The folder, which may be the root, and the last name.
    pub fn split(&self) -> (&[u8], &[u8]) {
        self.0.rsplit_once_str("/").unwrap_or((b"", &self.0))
    }

    pub fn names(&self) -> impl Iterator<Item = Self> {
        self.0.split_str("/").map(Self::from)
    }

    /// The folders on the way from the root, outermost first.
    pub fn folders(&self) -> impl Iterator<Item = Self> {
        self.0.find_iter("/").map(|end| Self::from(&self.0[..end]))
    }

    pub fn depth(&self) -> usize {
        self.0.split_str("/").count()
    }

    pub fn as_path(&self) -> Cow<'_, Path> {
        self.0.to_path_lossy()
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        if self.is_root() { root.to_owned() } else { root.join(self.as_path()) }
    }

    pub fn text(&self) -> Cow<'_, str> {
        self.0.to_str_lossy()
    }
}

/// Whether `path` is `folder` or lies below it. Everything lies below the empty path.
pub fn within(path: impl AsRef<[u8]>, folder: impl AsRef<[u8]>) -> bool {
    let folder = folder.as_ref();
    let rest = path.as_ref().strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| matches!(rest.first(), None | Some(b'/')))
}

impl From<&[u8]> for RawPath {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl AsRef<[u8]> for RawPath {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for RawPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_bstr().fmt(f)
    }
}

impl Serialize for RawPath {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for RawPath {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(from).map(Self::from)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Node {
    File {
        content: Content,
        mode: u32,
    },
    Link {
        target: RawPath,
    },
    Folder {
        tree: TreeId,
        mode: u32,
    },
    /// Something was here and could not be saved, so a restore must not take it for new.
    Unsaved(Reason),
}

impl Node {
    pub fn folder(mode: u32) -> Self {
        Self::Folder { tree: TreeId::empty(), mode }
    }

    /// The node without what is below it.
    pub fn alone(&self) -> Self {
        if let Self::Folder { mode, .. } = self { Self::folder(*mode) } else { self.clone() }
    }

    pub fn tree(&self) -> Option<TreeId> {
        match self {
            Self::Folder { tree, .. } => Some(*tree),
            _ => None,
        }
    }

    pub fn is_folder(&self) -> bool {
        self.tree().is_some()
    }
}

/// A listing is a `Vec<Entry>` sorted by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub name: RawPath,
    pub node: Node,
    /// Kept although the rules leave it out, as `.env` is.
    pub ignored: bool,
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("these types have lengths and a Vec takes any size")
}
