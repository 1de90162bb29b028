//! Paths as text, for any system: `/a/b`, `C:/a/b`, `//server/share`. The disk is never asked.

use std::path::Path;

use super::UNKNOWN;

/// A path of this machine, in the form that this module works on.
pub fn normal(path: &Path) -> String {
    let text = dunce::simplified(path).to_string_lossy();
    resolve(".", &if cfg!(windows) { text.replace('\\', "/") } else { text.into_owned() })
}

/// `path` as seen from `cwd`, without `.` and `..`. One that starts unknown stays so.
pub fn resolve(cwd: &str, path: &str) -> String {
    let joined = match (drive(cwd), drive(path)) {
        (_, Some(_)) => path.replace('\\', "/"),
        (Some(drive), _) if path.starts_with('/') => match path.as_bytes() {
            [_, b'/', ..] => path.to_owned(),
            // Git Bash writes C:\ as /c/.
            [_, letter] | [_, letter, b'/', ..] => format!("{}:{}", *letter as char, &path[2..]),
            _ => format!("{drive}{path}"),
        },
        _ if path.starts_with(['/', UNKNOWN]) => path.to_owned(),
        _ => format!("{cwd}/{path}"),
    };
    let (root, rest) = match drive(&joined) {
        Some(drive) => (format!("{}/", drive.to_uppercase()), &joined[2..]),
        None if joined.starts_with('/') => ("/".to_owned(), &joined[..]),
        None => (String::new(), &joined[..]),
    };
    let mut names: Vec<&str> = Vec::new();
    for name in rest.split('/') {
        match (name, names.last()) {
            ("" | ".", _) => {}
            ("..", None) if !root.is_empty() => {}
            ("..", Some(last)) if *last != ".." && !last.starts_with(UNKNOWN) => drop(names.pop()),
            _ => names.push(name),
        }
    }
    let resolved = root + &names.join("/");
    if resolved.is_empty() { ".".into() } else { resolved }
}

/// The `C:` of `C:`, `C:/a` or `C:\a`.
pub fn drive(path: &str) -> Option<&str> {
    match path.as_bytes() {
        [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => {
            Some(&path[..2])
        }
        _ => None,
    }
}

/// The last name in a path.
pub fn name(path: &str) -> &str {
    path.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default()
}
