//! Expands words as a shell would, as far as the text alone tells.

use super::{
    Dialect, Masked, UNKNOWN,
    exit::Fate,
    syntax::{Part, Word},
    walk::Walk,
};

/// The most words that braces may make of one.
const MAX_ALTERNATIVES: usize = 256;

impl Walk<'_> {
    /// The words that `words` become, after splitting and braces.
    pub(super) fn fields(&mut self, words: &[Word], fate: Fate) -> Vec<String> {
        let mut fields = Vec::new();
        for word in words {
            for word in self.alternatives(word) {
                self.split(&word, fate, &mut fields);
            }
        }
        fields
    }

    /// `word` as one text, as in an assignment.
    pub(super) fn joined(&mut self, word: &[Part], fate: Fate) -> String {
        word.iter().enumerate().map(|(at, part)| self.value(part, at == 0, fate)).collect()
    }

    fn split(&mut self, word: &[Part], fate: Fate, fields: &mut Vec<String>) {
        let mut field: Option<String> = None;
        for (at, part) in word.iter().enumerate() {
            let value = self.value(part, at == 0, fate.masked(Masked::Substituted));
            let separators: &[char] = match part {
                Part::Variable { quoted: false, .. } | Part::Output { quoted: false, .. }
                    if self.shell.dialect != Dialect::PowerShell =>
                {
                    &[' ', '\t', '\n', LIST]
                }
                Part::Variable { .. } => &[LIST],
                Part::Output { quoted: false, .. } => &['\n'],
                _ => &[],
            };
            for (index, piece) in value.split(separators).enumerate() {
                if index > 0 {
                    fields.extend(field.take());
                }
                if !piece.is_empty() || separators.len() <= 1 {
                    field.get_or_insert_default().push_str(piece);
                }
            }
        }
        fields.extend(field);
    }

    fn value(&mut self, part: &Part, first: bool, fate: Fate) -> String {
        let value = match part {
            Part::Bare(text) if first && text.starts_with('~') => self.tilde(text),
            Part::Bare(text) | Part::Text(text) => text.clone(),
            Part::Variable { name, fallback, .. } => match (self.variable(name), fallback) {
                (Some(value), None) => value,
                (Some(value), Some(_)) if !value.is_empty() => value,
                (_, Some(fallback)) => self.joined(fallback, fate),
                (None, None) => UNKNOWN.into(),
            },
            Part::Output { of, .. } => match self.subshell(of, fate, None) {
                Some(output) => output.trim_end_matches('\n').to_owned(),
                None => UNKNOWN.into(),
            },
            Part::Unknown => UNKNOWN.into(),
        };
        if self.spend(value.len()) { value } else { UNKNOWN.into() }
    }

    fn tilde(&self, text: &str) -> String {
        let (user, rest) = text.split_at(text.find(['/', '\\']).unwrap_or(text.len()));
        match &user[1..] {
            "" => format!("{}{rest}", self.start.home),
            "+" => format!("{}{rest}", self.shell.cwd),
            "root" => format!("/root{rest}"),
            user if user.chars().all(char::is_alphanumeric) => {
                format!("{}/../{user}{rest}", self.start.home)
            }
            _ => text.to_owned(),
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        if let Some(value) = self.shell.variables.get(name) {
            return Some(value.clone());
        }
        let (home, temp) = (self.start.home, self.start.temp);
        let windows = self.shell.dialect != Dialect::Posix;
        let name =
            if windows { name.trim_start_matches("env:").to_uppercase() } else { name.into() };
        Some(match name.as_str() {
            "HOME" | "USERPROFILE" | "HOMEPATH" => home.into(),
            "PWD" => self.shell.cwd.clone(),
            "OLDPWD" => self.shell.earlier.last()?.clone(),
            "USER" | "USERNAME" | "LOGNAME" => super::path::name(home).into(),
            "TMPDIR" | "RUNNER_TEMP" => temp.into(),
            "$" | "RANDOM" | "PID" => "1".into(),
            "XDG_CACHE_HOME" => format!("{home}/.cache"),
            "APPDATA" => format!("{home}/AppData/Roaming"),
            "LOCALAPPDATA" => format!("{home}/AppData/Local"),
            "SYSTEMROOT" | "WINDIR" => "C:/Windows".into(),
            "SYSTEMDRIVE" => "C:".into(),
            "PROGRAMFILES" => "C:/Program Files".into(),
            "PROGRAMDATA" => "C:/ProgramData".into(),
            _ if !windows => return None,
            "TEMP" | "TMP" => temp.into(),
            "CD" | "PSSCRIPTROOT" => self.shell.cwd.clone(),
            "HOMEDRIVE" => String::new(),
            "NULL" => "/dev/null".into(),
            "TRUE" | "FALSE" => name.to_lowercase(),
            _ => return None,
        })
    }

    /// `a/{b,c}` as `a/b` and `a/c`.
    fn alternatives(&self, word: &Word) -> Vec<Word> {
        let (mut done, mut waiting) = (Vec::new(), vec![word.clone()]);
        while let Some(word) = waiting.pop() {
            let found = word.iter().enumerate().find_map(|(at, part)| match part {
                Part::Bare(text) if text.len() < 4096 => Some((at, braces(text)?)),
                _ => None,
            });
            let room = done.len() + waiting.len() < MAX_ALTERNATIVES && word.len() < 32;
            match found.filter(|_| room && self.shell.dialect == Dialect::Posix) {
                None => done.push(word),
                Some((at, texts)) => waiting.extend(texts.into_iter().rev().map(|text| {
                    let mut word = word.clone();
                    word[at] = Part::Bare(text);
                    word
                })),
            }
        }
        done
    }
}

/// Parts the items of an array, or of `"$@"`, inside one value.
pub(super) const LIST: char = '\u{1f}';

fn braces(text: &str) -> Option<Vec<String>> {
    text.match_indices('}').find_map(|(close, _)| {
        let open = text[..close].rfind(['{', '}']).filter(|&at| text[at..].starts_with('{'))?;
        let (before, inner, after) = (&text[..open], &text[open + 1..close], &text[close + 1..]);
        let each = inner.split(',').map(|one| format!("{before}{one}{after}"));
        inner.contains(',').then(|| each.collect())
    })
}
