//! Finding words and phrases in prose, in any case and with or without accents.

/// Lower-case words without accents, each between single spaces.
pub(super) struct Prose(String);

impl Prose {
    pub fn new(text: &str) -> Self {
        let mut words = String::with_capacity(text.len() + 2);
        words.push(' ');
        let mut was_korean = false;
        for c in text.chars().flat_map(char::to_lowercase).filter_map(fold) {
            // Korean attaches its particles to foreign words: "UI를".
            let korean = is_korean(c);
            if (c == ' ' || korean != was_korean) && !words.ends_with(' ') {
                words.push(' ');
            }
            if c != ' ' {
                words.push(c);
            }
            was_korean = korean;
        }
        if !words.ends_with(' ') {
            words.push(' ');
        }
        Self(words)
    }

    /// Whether a phrase of `table` occurs. Phrases are folded already and parted by `|`. One that
    /// ends in `*` takes any ending, and one in a script without word breaks matches anywhere.
    pub fn has(&self, table: &str) -> bool {
        table.split('|').any(|phrase| self.after(phrase).next().is_some())
    }

    /// The same for phrases as a person typed them.
    pub fn has_typed(&self, phrases: &[String]) -> bool {
        phrases.iter().any(|phrase| {
            let ending = if phrase.ends_with('*') { "*" } else { "" };
            let folded = Self::new(phrase);
            !folded.is_empty() && self.has(&format!("{}{ending}", folded.0.trim()))
        })
    }

    pub fn starts_with(&self, table: &str) -> bool {
        table.split('|').any(|phrase| {
            let rest = self.0.len().saturating_sub(1 + phrase.trim_end_matches('*').len());
            self.after(phrase).next().is_some_and(|after| after.len() == rest)
        })
    }

    /// What follows each occurrence of `phrase`.
    pub fn after<'a>(&'a self, phrase: &'a str) -> impl Iterator<Item = &'a str> {
        let stem = phrase.trim_end_matches('*');
        let anywhere = stem.chars().any(|c| c >= '\u{2e80}');
        let open = anywhere || stem.len() < phrase.len();
        // `contains` is the quicker search, and most phrases are absent.
        let text = if self.0.contains(stem) { self.0.as_str() } else { "" };
        text.match_indices(stem).filter_map(move |(at, _)| {
            let rest = &text[at + stem.len()..];
            ((anywhere || text[..at].ends_with(' ')) && (open || rest.starts_with(' ')))
                .then_some(rest)
        })
    }

    /// Without the phrases of `table`, which hold a word in a sense that is not meant.
    pub fn without(mut self, table: &str) -> Self {
        for phrase in table.split('|') {
            if self.0.contains(phrase) {
                self.0 = self.0.replace(phrase, "_");
            }
        }
        self
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split_whitespace()
    }

    pub fn is_empty(&self) -> bool {
        self.0.len() == 1
    }
}

/// Whether `word` is in `table`, by the rules of [`Prose::has`].
pub(super) fn listed(table: &str, word: &str) -> bool {
    table.split('|').any(|entry| match entry.strip_suffix('*') {
        Some(stem) => word.starts_with(stem),
        None => entry == word,
    })
}

fn is_korean(c: char) -> bool {
    matches!(c, '가'..='힣')
}

fn fold(c: char) -> Option<char> {
    Some(match c {
        'á' | 'à' => 'a',
        'é' | 'è' => 'e',
        'í' => 'i',
        'ó' => 'o',
        'ú' | 'ü' => 'u',
        'ñ' => 'n',
        '\u{300}'..='\u{36f}' => return None,
        '\'' | '’' => ' ',
        _ if c.is_alphanumeric() || c == '_' => c,
        _ => ' ',
    })
}
