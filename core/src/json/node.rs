//! One value of a document, read where it stands.

use std::{borrow::Cow, fmt, ops::Range};

use bstr::ByteSlice;
use serde::{Deserializer, de::Visitor};
use serde_json::Value;

use super::{Document, Step, index::Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

/// Names a value within one document; an edited document numbers its values anew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document,
    id: NodeId,
}

impl<'a> Node<'a> {
    pub(super) fn new(document: &'a Document, id: NodeId) -> Self {
        Self { document, id }
    }

    pub(super) fn slot(self) -> &'a Slot {
        &self.document.index.0[self.id.0 as usize]
    }

    pub fn id(self) -> NodeId {
        self.id
    }

    /// Its place in the document's text, in bytes.
    pub fn span(self) -> Range<usize> {
        self.slot().start as usize..self.slot().end as usize
    }

    /// The value as the file spells it.
    pub fn raw(self) -> &'a str {
        &self.document.text[self.span()]
    }

    pub fn kind(self) -> Kind {
        match self.document.text.as_bytes()[self.span().start] {
            b'{' => Kind::Object,
            b'[' => Kind::Array,
            b'"' => Kind::String,
            b't' | b'f' => Kind::Bool,
            b'n' => Kind::Null,
            _ => Kind::Number,
        }
    }

    pub fn is_container(self) -> bool {
        matches!(self.kind(), Kind::Object | Kind::Array)
    }

    /// The key that it stands under, when it is in an object.
    pub fn key(self) -> Option<Cow<'a, str>> {
        let range = self.slot().entry_start as usize..self.slot().key_end as usize;
        (!range.is_empty()).then(|| unquote(&self.document.text[range]))
    }

    /// A list's items or an object's values, in the file's order. Nothing for any other value.
    pub fn children(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        self.slot().children().map(move |id| Self::new(self.document, NodeId(id)))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.children().rfind(|child| child.key().is_some_and(|own| own == key))
    }

    pub fn item(self, index: usize) -> Option<Self> {
        let id = self.slot().children().nth(index).filter(|_| self.kind() == Kind::Array)?;
        Some(Self::new(self.document, NodeId(id)))
    }

    pub fn step(self, step: &Step) -> Option<Self> {
        match step {
            Step::Key(key) => self.get(key),
            Step::Index(index) => self.item(*index),
        }
    }

    pub fn find(self, path: &[Step]) -> Option<Self> {
        path.iter().try_fold(self, Self::step)
    }

    /// The steps from the root to this value.
    pub fn path(self) -> Vec<Step> {
        let (mut steps, mut at) = (Vec::new(), self.document.root());
        while at.id != self.id {
            let ids = at.slot().children();
            let slots = &self.document.index.0[ids.start as usize..ids.end as usize];
            let index = slots.partition_point(|slot| slot.end <= self.slot().start);
            at = Self::new(self.document, NodeId(ids.start + index as u32));
            steps.push(at.key().map_or(Step::Index(index), |key| Step::Key(key.into_owned())));
        }
        steps
    }

    pub fn as_str(self) -> Option<Cow<'a, str>> {
        (self.kind() == Kind::String).then(|| unquote(self.raw()))
    }

    pub fn as_bool(self) -> Option<bool> {
        self.raw().parse().ok()
    }

    pub fn as_f64(self) -> Option<f64> {
        self.raw().parse().ok()
    }

    /// A number too large for a float comes as its text.
    pub fn value(self) -> Value {
        match self.kind() {
            Kind::Array => self.children().map(Self::value).collect(),
            Kind::Object => {
                self.children().map(|node| (node.key().unwrap_or_default(), node.value())).collect()
            }
            Kind::String => unquote(self.raw()).into(),
            _ => serde_json::from_str(self.raw()).unwrap_or_else(|_| self.raw().into()),
        }
    }

    /// Whether it means `value`, however it is spelled: `1.0` is `1`, and keys may be in any order.
    pub fn equals(self, value: &Value) -> bool {
        match value {
            Value::Array(items) => {
                self.kind() == Kind::Array
                    && self.children().len() == items.len()
                    && self.children().zip(items).all(|(node, item)| node.equals(item))
            }
            Value::Object(entries) if self.kind() == Kind::Object => {
                let own: std::collections::HashMap<_, _> =
                    self.children().filter_map(|node| Some((node.key()?, node))).collect();
                own.len() == entries.len()
                    && own
                        .iter()
                        .all(|(key, node)| entries.get(&**key).is_some_and(|v| node.equals(v)))
            }
            Value::Number(number) if number.is_f64() || self.raw().contains(['.', 'e', 'E']) => {
                self.as_f64() == number.as_f64()
            }
            _ => !self.is_container() && self.value() == *value,
        }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.raw())
    }
}

fn unquote(quoted: &str) -> Cow<'_, str> {
    let inner = &quoted[1..quoted.len() - 1];
    if !inner.contains('\\') {
        return inner.into();
    }
    let unescaped = serde_json::Deserializer::from_str(quoted).deserialize_bytes(Lossy);
    unescaped.map_or(inner.into(), Cow::Owned)
}

/// Reads a string as bytes, since JSON allows half a surrogate pair and `String` does not.
struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(bytes.to_str_lossy().into_owned())
    }
}
