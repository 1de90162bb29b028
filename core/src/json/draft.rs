//! Changes to a document, collected and then made in one pass over its text.
//!
//! Changes name values of the document as it was, so they do not disturb each other: removing the
//! first item of a list leaves the second its index.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::{Map, Value};

use super::{Document, Kind, Node, NodeId, Step, show_path, style::Style};
use crate::base::{Error, Result};

pub struct Draft<'a> {
    document: &'a Document,
    replaced: HashMap<NodeId, Value>,
    removed: HashSet<NodeId>,
    /// By container, with the index of the child that each goes before.
    added: HashMap<NodeId, Vec<(usize, Entry<'a>)>>,
    /// Where the changed values start.
    touched: BTreeSet<usize>,
}

enum Entry<'a> {
    New(Option<String>, Value),
    Moved(Node<'a>),
}

impl<'a> Draft<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let (replaced, removed, added, touched) = Default::default();
        Self { document, replaced, removed, added, touched }
    }

    /// Makes `node` equal `value`. Whatever in it is equal already keeps its bytes.
    pub fn set(&mut self, node: Node<'a>, value: &Value) {
        match value {
            _ if node.equals(value) => {}
            Value::Object(map) if node.kind() == Kind::Object => self.set_entries(node, map),
            Value::Array(items) if node.kind() == Kind::Array => self.set_items(node, items),
            _ => {
                self.replaced.insert(node.id(), value.clone());
                self.touched.insert(node.span().start);
            }
        }
    }

    fn set_entries(&mut self, object: Node<'a>, map: &Map<String, Value>) {
        let mut seen = HashSet::new();
        for child in object.children().rev() {
            let key = child.key().unwrap_or_default();
            match map.get(&*key) {
                Some(value) if seen.insert(key) => self.set(child, value),
                Some(_) => {}
                None => self.remove(child),
            }
        }
        for (key, value) in map.iter().filter(|(key, _)| !seen.contains(key.as_str())) {
            self.add(object, usize::MAX, Entry::New(Some(key.clone()), value.clone()));
        }
    }

    fn set_items(&mut self, list: Node<'a>, items: &[Value]) {
        let same = |(node, item): &(Node, &Value)| node.equals(item);
        let head = list.children().zip(items).take_while(same).count();
        let (old, new) = (list.children().skip(head), &items[head..]);
        let tail = old.clone().rev().zip(new.iter().rev()).take_while(same).count();
        let end = list.children().len() - tail;
        let mut new = new[..new.len() - tail].iter();
        for node in old.take(end - head) {
            match new.next() {
                Some(item) => self.set(node, item),
                None => self.remove(node),
            }
        }
        new.for_each(|item| self.insert(list, Some(end), item));
    }

    /// Sets a key of `object`; a new one goes last.
    pub fn put(&mut self, object: Node<'a>, key: &str, value: &Value) {
        match object.get(key) {
            Some(node) => self.set(node, value),
            None => self.put_new(object, None, key, value),
        }
    }

    /// Adds a key that `object` does not have, before the entry at `index` or else last.
    pub fn put_new(&mut self, object: Node<'a>, index: Option<usize>, key: &str, value: &Value) {
        let entry = Entry::New(Some(key.to_owned()), value.clone());
        self.add(object, index.unwrap_or(usize::MAX), entry);
    }

    /// Adds an item to `list`, before `index` or else last.
    pub fn insert(&mut self, list: Node<'a>, index: Option<usize>, value: &Value) {
        self.add(list, index.unwrap_or(usize::MAX), Entry::New(None, value.clone()));
    }

    fn add(&mut self, container: Node<'a>, index: usize, entry: Entry<'a>) {
        let index = index.min(container.children().len());
        self.added.entry(container.id()).or_default().push((index, entry));
        self.touched.insert(container.span().start);
    }

    pub fn remove(&mut self, node: Node<'a>) {
        self.removed.insert(node.id());
        self.touched.insert(node.span().start);
    }

    pub fn remove_key(&mut self, object: Node<'a>, key: &str) {
        let named = object.children().filter(|child| child.key().is_some_and(|own| own == key));
        named.for_each(|child| self.remove(child));
    }

    /// Replaces the value at `path`, or adds it along with any objects that are missing above it.
    pub fn set_at(&mut self, from: Node<'a>, path: &[Step], value: &Value) -> Result<()> {
        let (mut node, mut rest) = (from, path);
        while let Some(child) = rest.first().and_then(|step| node.step(step)) {
            (node, rest) = (child, &rest[1..]);
        }
        let wrap = |steps: &[Step]| {
            steps.iter().rev().try_fold(value.clone(), |inner, step| match step {
                Step::Key(key) => Ok(Value::from_iter([(key.clone(), inner)])),
                Step::Index(0) => Ok(Value::from_iter([inner])),
                Step::Index(_) => Err(self.cannot(path, "the list is not that long")),
            })
        };
        match (node.kind(), rest) {
            (_, []) | (Kind::Null, _) => self.set(node, &wrap(rest)?),
            (Kind::Object, [Step::Key(key), rest @ ..]) => self.put(node, key, &wrap(rest)?),
            (Kind::Array, [Step::Index(index), rest @ ..]) if *index == node.children().len() => {
                self.insert(node, None, &wrap(rest)?);
            }
            (Kind::Array, [Step::Index(_), ..]) => {
                return Err(self.cannot(path, "the list is not that long"));
            }
            (_, [step, ..]) => {
                let wanted = if matches!(step, Step::Key(_)) { "an object" } else { "a list" };
                let place = Some(show_path(&node.path())).filter(|place| !place.is_empty());
                let place = place.as_deref().unwrap_or("the file");
                return Err(self.cannot(path, &format!("{place} is not {wanted}")));
            }
        }
        Ok(())
    }

    /// Adds an item to the list at `path`, which is made if it is missing.
    pub fn insert_at(
        &mut self,
        from: Node<'a>,
        path: &[Step],
        index: Option<usize>,
        value: &Value,
    ) -> Result<()> {
        match from.find(path).filter(|node| node.kind() != Kind::Null) {
            None => return self.set_at(from, path, &Value::from_iter([value.clone()])),
            Some(list) if list.kind() == Kind::Array => self.insert(list, index, value),
            Some(_) => return Err(self.cannot(path, "it is not a list")),
        }
        Ok(())
    }

    pub fn remove_at(&mut self, from: Node<'a>, path: &[Step]) -> Result<()> {
        let Some((last, above)) = path.split_last() else {
            return Err(Error::invalid("Name the value to remove."));
        };
        match (from.find(above), last) {
            (Some(object), Step::Key(key)) => self.remove_key(object, key),
            (list, _) => list.and_then(|l| l.step(last)).into_iter().for_each(|n| self.remove(n)),
        }
        Ok(())
    }

    /// Moves an item of the list at `path`, bytes and all, so that its index becomes `to`.
    pub fn move_at(&mut self, from: Node<'a>, path: &[Step], at: usize, to: usize) -> Result<()> {
        let list = from.find(path).filter(|list| list.item(to).is_some());
        let Some((list, item)) = list.and_then(|list| Some((list, list.item(at)?))) else {
            return Err(self.cannot(path, "it has no such item"));
        };
        if at != to {
            self.remove(item);
            self.add(list, if to > at { to + 1 } else { to }, Entry::Moved(item));
        }
        Ok(())
    }

    fn cannot(&self, path: &[Step], reason: &str) -> Error {
        let name = self.document.name();
        Error::invalid(format!("Cannot change {} in {name}: {reason}.", show_path(path)))
    }

    pub fn is_empty(&self) -> bool {
        self.touched.is_empty()
    }

    pub fn finish(mut self) -> Result<Document> {
        if self.is_empty() {
            return Ok(self.document.clone());
        }
        self.document.check_writable()?;
        self.added.values_mut().for_each(|entries| entries.sort_by_key(|(index, _)| *index));
        let (text, root) = (self.document.text(), self.document.root());
        let style = Style::of(self.document);
        let mut out = String::with_capacity(text.len() + 1024);
        out.push_str(&text[..root.span().start]);
        self.write(&mut out, &style, root, style.top());
        out.push_str(&text[root.span().end..]);
        self.document.with_text(out)
    }

    /// `indent` is that of the value's line, or `None` when it shares the line with its siblings.
    fn write(&self, out: &mut String, style: &Style, node: Node<'a>, indent: Option<&str>) {
        if let Some(value) = self.replaced.get(&node.id()) {
            return out.push_str(&style.value(value, indent));
        }
        if !node.is_container() || self.touched.range(node.span()).next().is_none() {
            return out.push_str(node.raw());
        }
        let added = self.added.get(&node.id()).map_or(&[][..], Vec::as_slice);
        if node.children().len() == 0 && node.raw()[1..node.raw().len() - 1].trim().is_empty() {
            let new = added.iter().filter_map(|(_, entry)| match entry {
                Entry::New(key, value) => Some((key.clone().unwrap_or_default(), value.clone())),
                Entry::Moved(_) => None,
            });
            let value: Value = match node.kind() {
                _ if added.is_empty() => return out.push_str(node.raw()),
                Kind::Array => new.map(|(_, value)| value).collect(),
                _ => new.collect(),
            };
            return out.push_str(&style.value(&value, indent));
        }
        self.write_container(out, style, node, indent, added);
    }

    fn write_container(
        &self,
        out: &mut String,
        style: &Style,
        node: Node<'a>,
        indent: Option<&str>,
        added: &[(usize, Entry<'a>)],
    ) {
        let text = self.document.text();
        let gaps = Gaps::of(text, node, style, indent);
        // Where each entry has a line to itself, so does a new one.
        let one_line = |entry: Node| entry.kind() == Kind::Object && !entry.raw().contains('\n');
        let in_rows = node.children().len() > 0 && node.children().all(one_line);
        let new_indent = line_indent(&gaps.usual).filter(|_| !in_rows);
        let mut added = added.iter().peekable();
        let (mut written, mut comments) = (0, String::new());
        out.push_str(&node.raw()[..1]);
        for (index, child) in node.children().map(Some).chain([None]).enumerate() {
            let (comment, space) = gaps.before[index];
            comments.push_str(comment);
            let mut open_entry = |out: &mut String, own: &str| {
                out.push_str(if written > 0 { "," } else { "" });
                let space = if written == 0 { gaps.first.as_str() } else { own };
                style.write_gap(out, &std::mem::take(&mut comments), space);
                written += 1;
            };
            while let Some((_, entry)) = added.next_if(|(before, _)| *before == index) {
                open_entry(out, &gaps.usual);
                match entry {
                    Entry::Moved(item) => out.push_str(item.raw()),
                    Entry::New(key, value) => {
                        out.push_str(&style.entry(key.as_deref(), value, new_indent));
                    }
                }
            }
            let Some(child) = child.filter(|child| !self.removed.contains(&child.id())) else {
                continue;
            };
            let slot = child.slot();
            open_entry(out, if index == 0 { &gaps.usual } else { space });
            out.push_str(&text[slot.entry_start as usize..slot.start as usize]);
            self.write(out, style, child, line_indent(space));
            out.push_str(&text[slot.end as usize..slot.end.max(slot.comma) as usize]);
        }
        let trailing_comma = node.children().next_back().is_some_and(|last| last.slot().comma > 0);
        out.push_str(if trailing_comma && written > 0 { "," } else { "" });
        if written > 0 || !comments.is_empty() {
            style.write_gap(out, &comments, gaps.before[node.children().len()].1);
        }
        out.push_str(&node.raw()[node.raw().len() - 1..]);
    }
}

/// What stands between the entries of a container.
struct Gaps<'a> {
    /// Before each entry and before the closing bracket: any comments, then white space.
    before: Vec<(&'a str, &'a str)>,
    /// The white space before the first entry.
    first: String,
    /// The white space before any later one.
    usual: String,
}

impl<'a> Gaps<'a> {
    fn of(text: &'a str, node: Node, style: &Style, indent: Option<&str>) -> Self {
        let after = |child: Node| child.slot().end.max(child.slot().comma + 1) as usize;
        let starts = std::iter::once(node.span().start + 1).chain(node.children().map(after));
        let ends = node.children().map(|child| child.slot().entry_start as usize);
        let before: Vec<_> = starts
            .zip(ends.chain([node.span().end - 1]))
            .map(|(start, end)| text[start..end].split_at(text[start..end].trim_end().len()))
            .collect();
        let first = match before[..] {
            [_] => style.line_inside(indent.unwrap_or_default()),
            _ => before[0].1.to_owned(),
        };
        let usual = match before[..] {
            [_, .., (_, space), _] => space.to_owned(),
            _ if first.contains('\n') => first.clone(),
            _ => style.space.to_owned(),
        };
        Self { before, first, usual }
    }
}

/// The indentation that `space` ends with, if it starts a new line.
fn line_indent(space: &str) -> Option<&str> {
    space.rsplit_once('\n').map(|(_, indent)| indent)
}
