//! The secrets that no pattern can find: the values of secret-named variables in the environment
//! and in a project's `.env` files. They are kept for the whole process, so that every use of
//! `secrets::mask` hides them.

use std::{
    cmp::Reverse,
    env, fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use super::{files, secrets, text};

/// A shorter value could be any word in a text.
const SHORTEST: usize = 8;
/// The usual passwords of a development database are ordinary words too.
const STOCK: &[&str] = &["password", "postgres", "changeme", "localhost", "development"];
const TEMPLATES: &[&str] = &[".example", ".sample", ".template", ".dist"];

struct Known {
    unread: Vec<PathBuf>,
    values: Option<Arc<[String]>>,
}

static KNOWN: Mutex<Known> = Mutex::new(Known { unread: Vec::new(), values: None });

/// Has the `.env` files in `folder` read, afresh, when text is next masked.
pub fn watch(folder: &Path) {
    let unread = &mut KNOWN.lock().unwrap_or_else(PoisonError::into_inner).unread;
    if !unread.iter().any(|known| known == folder) {
        unread.push(folder.to_owned());
    }
}

/// Longest first, since one secret can contain another.
pub(super) fn values() -> Arc<[String]> {
    let Known { unread, values } = &mut *KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let known = values.get_or_insert_with(|| sorted(in_environment()));
    let new: Vec<String> = unread.drain(..).flat_map(|folder| in_folder(&folder)).collect();
    if !new.is_empty() {
        *known = sorted([new, known.to_vec()].concat());
    }
    Arc::clone(known)
}

fn sorted(mut values: Vec<String>) -> Arc<[String]> {
    values.sort_by_cached_key(|value| (Reverse(value.len()), value.clone()));
    values.dedup();
    values.into()
}

fn in_environment() -> Vec<String> {
    let settings = env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let mut found = Vec::new();
    // Output is masked a line at a time.
    for (name, value) in settings {
        found.extend(value.lines().filter(|line| is_secret(&name, line)).map(str::to_owned));
    }
    found
}

fn in_folder(folder: &Path) -> Vec<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(".env")
            && !TEMPLATES.iter().any(|ending| name.ends_with(ending))
            && let Ok(Some(bytes)) = files::read(&entry.path(), 1 << 20)
        {
            found.extend(in_file(&text::decode(&bytes)).map(str::to_owned));
        }
    }
    found
}

fn in_file(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter_map(|line| {
        let (name, rest) = line.split_once('=')?;
        let rest = rest.trim();
        let value = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split(quote).next()?,
            _ => rest.split(" #").next()?.trim_end(),
        };
        is_secret(name.trim(), value).then_some(value)
    })
}

fn is_secret(name: &str, value: &str) -> bool {
    value.len() >= SHORTEST
        && !value.starts_with(['/', '$'])
        && !STOCK.contains(&value)
        && secrets::mask_patterns(&format!("{name}=value")).contains(secrets::MASK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_people_write_them() {
        let file = "export MAIL_PASSWORD=\"two words\" # mine\r\nAPI_KEY = abcd#1234 # live\r\n\
            DB_PASSWORD=postgres\r\nREGION=north-europe\r\nTOKEN=${OTHER_TOKEN}\r\nSECRET=\r\n";
        assert_eq!(in_file(file).collect::<Vec<_>>(), ["two words", "abcd#1234"]);
    }
}
