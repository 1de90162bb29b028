//! The comment that ends each Markdown file that Ballast writes: where the file came from, and a
//! digest of its text. It tells an edited file from an old one in any clone, with no list to keep.

use std::path::Path;

use super::layout::read_text;
use crate::base::{Result, text};

const OPEN: &str = "<!-- ballast:";
const CLOSE: &str = " -->";

/// A file as found on disk.
#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    Missing,
    /// Somebody else's file.
    Foreign,
    Stamped {
        origin: String,
        text: String,
        edited: bool,
    },
}

pub fn stamp(text: &str, origin: &str) -> String {
    let origin = text::line(origin, 300).replace("-->", "");
    format!("{}\n\n{OPEN}{} from {origin}{CLOSE}\n", text.trim(), digest(text))
}

pub fn find(path: &Path) -> Result<Found> {
    Ok(read_text(path)?.map_or(Found::Missing, |whole| read(&whole).unwrap_or(Found::Foreign)))
}

fn read(whole: &str) -> Option<Found> {
    let (before, rest) = whole.rsplit_once(OPEN)?;
    let (inside, after) = rest.split_once(CLOSE)?;
    let (written, origin) = inside.split_once(" from ")?;
    let text = format!("{}{}", before.trim(), after.trim_end());
    Some(Found::Stamped { origin: origin.to_owned(), edited: digest(&text) != written, text })
}

fn digest(text: &str) -> String {
    blake3::hash(text.trim().as_bytes()).to_hex()[..12].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_before_or_after_the_stamp_is_seen() {
        let written = stamp("# Title\n", "a from b.md");
        let edited = |whole: &str| match read(whole) {
            Some(Found::Stamped { edited, origin, .. }) if origin == "a from b.md" => edited,
            other => panic!("{other:?}"),
        };
        assert!(!edited(&written));
        assert!(!edited(written.trim_end()));
        assert!(edited(&written.replace("Title", "Mine")));
        assert!(edited(&format!("{written}One more rule.\n")));
    }
}
