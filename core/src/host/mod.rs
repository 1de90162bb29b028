//! Each host's payloads, transcripts and replies, to and from `turn`'s events.
//!
//! Hosts change often, so what they send is read leniently and what they get is written strictly.
//! Their field and tool names appear here and nowhere else.

mod antigravity;
mod claude;
mod fields;
pub mod headless;
mod results;
mod sample;
#[cfg(test)]
mod tests;
mod transcript;
mod wiring;

pub use transcript::{Cursor, Reading, Transcript};
pub use wiring::{Host, Shape, Wire};

use crate::{
    Result,
    turn::{Event, Moment, Reply},
};
use fields::Fields;

/// A payload holds a whole file when the agent writes one.
pub const LARGEST_PAYLOAD: u64 = 64 << 20;

/// The id in the field `name`. A tool call is guarded and backed up even without one.
fn conversation(fields: &Fields<'_>, name: &str, moment: Option<&Moment>) -> Result<String> {
    fields.id(name).or_else(|error| match moment {
        Some(Moment::CallStart(_) | Moment::CallEnd { .. }) => Ok("unnamed".to_owned()),
        _ => Err(error),
    })
}

impl Host {
    /// The event's name as the host spells it, or `None` for one that Ballast does not know.
    pub fn event_name(self, name: &str) -> Option<&'static str> {
        let unwired = (self == Self::Antigravity).then_some(antigravity::UNWIRED);
        let mut known = self.wires().iter().map(|wire| wire.event).chain(unwired);
        known.find(|known| known.eq_ignore_ascii_case(name))
    }

    /// Reads the payload of the event `name`. `None` when it is about nothing that Ballast follows.
    pub fn read(self, name: &str, payload: &str) -> Result<Option<Event>> {
        let Some(name) = self.event_name(name) else { return Ok(None) };
        let fields = Fields::parse(payload)?;
        match self {
            Self::Antigravity => antigravity::event(name, &fields),
            Self::Claude => claude::event(name, &fields),
        }
    }

    /// Whether the reply to a call's end can give the model something to read.
    pub fn speaks_after_calls(self) -> bool {
        self.write("PostToolUse", &Reply::Context(String::new())).is_some()
    }

    /// What to print. `None` for silence, and for a reply that this event cannot carry.
    pub fn write(self, name: &str, reply: &Reply) -> Option<String> {
        let name = self.event_name(name)?;
        let value = match self {
            Self::Antigravity => antigravity::reply(name, reply),
            Self::Claude => claude::reply(name, reply),
        };
        value.map(|value| value.to_string())
    }
}
