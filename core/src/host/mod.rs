//! Each host's payloads, transcripts and replies, to and from `turn`'s events.

mod wiring;

pub use wiring::{Host, Shape, Wire};
