//! Content-addressed snapshots of a tree.
