//! The YAML block at the top of a skill, persona or rule: its top-level fields, and the text after.

use yaml_rust2::{
    ScanError,
    parser::{Event, Parser},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    Text(String),
    List,
    Other,
}

#[derive(Debug, Default)]
pub struct Frontmatter(Vec<(String, Field)>);

/// The block between the two `---` lines, if the text opens with one, and the rest.
pub fn split(text: &str) -> (Option<&str>, &str) {
    let mut lines = text.split_inclusive('\n');
    let Some(first) = lines.next().filter(|line| line.trim_end() == "---") else {
        return (None, text);
    };
    let mut end = first.len();
    for line in lines {
        if line.trim_end() == "---" {
            return (Some(&text[first.len()..end]), &text[end + line.len()..]);
        }
        end += line.len();
    }
    (None, text)
}

impl Frontmatter {
    /// Reads events and builds no tree, so aliases and deep nesting cost nothing.
    pub fn parse(block: &str) -> Result<Self, ScanError> {
        let mut parser = Parser::new_from_str(block);
        let (mut fields, mut key, mut depth) = (Vec::new(), None, 0_usize);
        loop {
            let level = depth;
            let node = match parser.next_token()?.0 {
                Event::StreamEnd => return Ok(Self(fields)),
                Event::Scalar(text, ..) => Field::Text(text),
                Event::Alias(_) => Field::Other,
                Event::SequenceStart(..) if level == 0 => return Ok(Self::default()),
                event @ (Event::SequenceStart(..) | Event::MappingStart(..)) => {
                    depth += 1;
                    if matches!(event, Event::SequenceStart(..)) {
                        Field::List
                    } else {
                        Field::Other
                    }
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    depth = depth.saturating_sub(1);
                    continue;
                }
                _ => continue,
            };
            if level == 1 {
                match key.take() {
                    None => key = Some(node),
                    Some(Field::Text(name)) => fields.push((name, node)),
                    Some(_) => {}
                }
            }
        }
    }

    /// As Claude Code reads it: where the block is not YAML, each `key: value` line stands alone.
    pub fn parse_loosely(block: &str) -> Self {
        Self::parse(block).unwrap_or_else(|_| {
            let pairs = block.lines().filter_map(|line| line.split_once(':'));
            let unquoted = |value: &str| {
                let value = value.trim();
                let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
                inside('"').or(inside('\'')).unwrap_or(value).to_owned()
            };
            Self(pairs.map(|(key, value)| (key.to_owned(), Field::Text(unquoted(value)))).collect())
        })
    }

    pub fn get(&self, key: &str) -> Option<&Field> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, field)| field)
    }

    /// `None` also when the field is blank or is not text.
    pub fn text(&self, key: &str) -> Option<&str> {
        match self.get(key)? {
            Field::Text(text) => Some(text.trim()).filter(|text| !text.is_empty()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_top_level_fields_are_read() {
        let (block, body) = split(
            "---\nmeta:\n  name: no\ntools: [a, b]\ndescription: >\n  two\n  lines\n---\nBody",
        );
        let fields = Frontmatter::parse(block.unwrap()).unwrap();
        assert_eq!(body, "Body");
        assert_eq!(fields.text("description"), Some("two lines"));
        assert_eq!(fields.get("tools"), Some(&Field::List));
        assert_eq!(fields.get("name"), None);
    }

    #[test]
    fn a_block_that_is_not_yaml_can_still_be_read_loosely() {
        let block = "description: Use when: it breaks\nargument-hint: [a] [b]\n";
        assert!(Frontmatter::parse(block).is_err());
        let fields = Frontmatter::parse_loosely(block);
        assert_eq!(fields.text("description"), Some("Use when: it breaks"));
    }
}
