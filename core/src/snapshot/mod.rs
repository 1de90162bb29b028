//! Content-addressed snapshots of a folder: walk, digest, store, diff and restore.
//!
//! This module owns `objects.db` and its stat cache, and knows nothing of tasks. A snapshot is the
//! [`TreeId`] of the root folder. [`Objects`] reads the store; a [`Writer`], of which there is one
//! at a time, changes it. A [`Fingerprint`] comes from the same walk and needs no store.

mod cache;
mod collect;
mod content;
mod coverage;
mod diff;
mod digest;
mod disk;
mod export;
mod fingerprint;
pub mod git;
mod import;
mod lines;
mod objects;
mod pack;
mod restore;
mod rules;
mod scan;
mod seal;
mod settings;
mod tree;
mod verify;
mod versions;
mod walk;
mod writer;

pub use collect::Root;
pub use coverage::{Coverage, LeftOut, coverage};
pub use diff::{ChangeKind, FileChange, TreeFile};
pub use digest::{Digest, TreeId};
pub use export::Exported;
pub use fingerprint::Fingerprint;
pub use lines::{DiffLine, FileDiff, FileText, Hunk, LineKind};
pub use objects::Objects;
pub use restore::{Effect, Goal, Hold, JournalId, PathChange, Prepared, Selection, Untouched};
pub use rules::{Privacy, Reason, compile_patterns};
pub use settings::Settings;
pub use tree::within;
pub use verify::Inspection;
pub use versions::{Versions, is_at_version};
pub use writer::{Taken, Writer};
