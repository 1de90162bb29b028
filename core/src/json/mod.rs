//! Strict JSON, read with positions and edited in place.
//!
//! A [`Document`] is a file's text plus an index of where each value stands. An edit rewrites only
//! the value that it names, in the file's own indentation, line ends and encoding. Of two equal keys
//! the last one counts, as in JavaScript and `jq`; removing a key removes both.

mod draft;
mod index;
mod node;
mod path;
mod style;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, path::Path};

pub use draft::Draft;
use encoding_rs::{Encoding, UTF_8};
pub use node::{Kind, Node, NodeId};
pub use path::{Step, parse_path, path, show_path};
use serde_json::Value;

use crate::base::{Code, Error, Result, files, text};

pub const MAX_BYTES: u64 = 32 << 20;
pub const MAX_DEPTH: usize = 128;
/// The cause that an error gives for a file that was cut short.
pub const ENDS_EARLY: &str = "the file ends too early";
pub const IS_EMPTY: &str = "the file is empty";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Strict,
    /// Comments and trailing commas are allowed, and kept.
    Commented,
}

#[derive(Clone, Debug)]
pub struct Document {
    name: String,
    syntax: Syntax,
    text: String,
    /// The encoding that the file's byte-order mark names.
    mark: Option<&'static Encoding>,
    /// The file's bytes, when some of them do not decode and so `text` cannot give them back.
    undecodable: Option<Vec<u8>>,
    index: index::Index,
}

impl Document {
    /// `name` is what errors call the file.
    pub fn parse(name: &str, bytes: impl Into<Vec<u8>>, syntax: Syntax) -> Result<Self> {
        let bytes = bytes.into();
        check_size(name, bytes.len())?;
        let mark = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let decode = |bytes: Vec<u8>| {
            let (text, _, malformed) = UTF_8.decode(&bytes);
            (text.into_owned(), malformed.then_some(bytes))
        };
        // Plain UTF-8 is not copied.
        let (text, undecodable) = match mark {
            Some(_) => decode(bytes),
            None => String::from_utf8(bytes)
                .map_or_else(|error| decode(error.into_bytes()), |text| (text, None)),
        };
        let index = index::Index::of(name, &text, syntax)?;
        Ok(Self { name: name.to_owned(), syntax, text, mark, undecodable, index })
    }

    /// `None` when there is no such file.
    pub fn read(path: &Path, syntax: Syntax) -> Result<Option<Self>> {
        let name = path.display().to_string();
        files::read(path, MAX_BYTES)?.map(|bytes| Self::parse(&name, bytes, syntax)).transpose()
    }

    /// A new file, indented by two spaces.
    pub fn new(name: &str, value: &Value) -> Result<Self> {
        Self::parse(name, format!("{value:#}\n"), Syntax::Strict)
    }

    /// Another text under the same name and in the same encoding.
    pub fn with_text(&self, text: String) -> Result<Self> {
        check_size(&self.name, text.len())?;
        let index = index::Index::of(&self.name, &text, self.syntax)?;
        Ok(Self { name: self.name.clone(), text, index, undecodable: None, ..*self })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// What to write to the file.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        if let Some(bytes) = &self.undecodable {
            return bytes.into();
        }
        match self.mark {
            None => self.text.as_bytes().into(),
            Some(mark) => text::encode(&format!("\u{feff}{}", self.text), mark).into(),
        }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(self.index.root())
    }

    /// `id` must come from this document.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node::new(self, id)
    }

    pub fn get(&self, path: &[Step]) -> Option<Node<'_>> {
        self.root().find(path)
    }

    pub fn value(&self) -> Value {
        self.root().value()
    }

    /// Collects any number of changes, to be made in one pass.
    pub fn draft(&self) -> Draft<'_> {
        Draft::new(self)
    }

    /// Replaces the value at `path`, or adds it along with any objects that are missing above it.
    pub fn set(&mut self, path: &[Step], value: &Value) -> Result<()> {
        self.change(|draft, root| draft.set_at(root, path, value))
    }

    /// Adds an item to the list at `path`, before `index` or else at its end. Makes a missing list.
    pub fn insert(&mut self, path: &[Step], index: Option<usize>, value: &Value) -> Result<()> {
        self.change(|draft, root| draft.insert_at(root, path, index, value))
    }

    /// Removes a key or an item, if it is there.
    pub fn remove(&mut self, path: &[Step]) -> Result<()> {
        self.change(|draft, root| draft.remove_at(root, path))
    }

    fn change(
        &mut self,
        change: impl for<'a> FnOnce(&mut Draft<'a>, Node<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut draft = self.draft();
        change(&mut draft, self.root())?;
        *self = draft.finish()?;
        Ok(())
    }

    /// Writing back text that did not decode would replace those bytes for good.
    fn check_writable(&self) -> Result<()> {
        if self.undecodable.is_none() {
            return Ok(());
        }
        let offset = self.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let encoding = self.mark.unwrap_or(UTF_8).name();
        let cause = format!("this is not {encoding} text, so an edit would lose it");
        Err(index::error_at(&self.name, &self.text, offset, &cause)
            .hint("Save the file as UTF-8, then try again."))
    }
}

fn check_size(name: &str, bytes: usize) -> Result<()> {
    if bytes as u64 <= MAX_BYTES {
        return Ok(());
    }
    let message = format!("{name} is larger than the limit of {} MB.", MAX_BYTES >> 20);
    Err(Error::new(Code::TooLarge, message))
}
