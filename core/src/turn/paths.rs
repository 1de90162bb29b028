//! Which changed files need a check, and which need a record. Paths are relative, with `/`.

use ignore::gitignore::Gitignore;

use super::{Settings, words::listed};
use crate::snapshot::compile_patterns;

const DOC_EXTENSIONS: &str = "md|markdown|mdx|rst|adoc|asciidoc|org|log";
const DOC_NAMES: &str =
    "readme|license|licence|copying|notice|authors|contributors|changelog|changes|todo|notes";
const DOC_FOLDERS: &str = "doc|docs|documentation";
const DOC_FOLDER_EXTENSIONS: &str = "txt|png|jpg|jpeg|gif|svg|webp|pdf";
/// Text files that a build or a test reads.
const WORKING_TEXT: &str = "requirements*|constraints*|cmakelists|robots|runtime|conanfile";
const WORKING_FOLDERS: &str = "src|lib|app|test*|fixtures|requirements|templates";

/// `init` writes these, and the guard watches over them.
const HOST_FOLDERS: [&str; 2] = [".agents/", ".claude/"];

pub struct Paths {
    docs: Option<Gitignore>,
    important: Option<Gitignore>,
}

impl Paths {
    pub fn new(settings: &Settings) -> Self {
        let compile =
            |patterns: &[String]| (!patterns.is_empty()).then(|| compile_patterns(patterns));
        Self { docs: compile(&settings.docs), important: compile(&settings.important) }
    }

    /// A turn that changes only docs needs no check.
    pub fn is_doc(&self, path: &str) -> bool {
        self.docs.as_ref().and_then(|docs| decides(docs, path)).unwrap_or_else(|| is_prose(path))
    }

    /// The drift predicate: a change to this file needs a task or a note to account for it.
    pub fn is_important(&self, path: &str) -> bool {
        match &self.important {
            Some(important) => decides(important, path).unwrap_or(false),
            None => !self.is_doc(path) && !HOST_FOLDERS.iter().any(|it| path.starts_with(it)),
        }
    }
}

fn decides(patterns: &Gitignore, path: &str) -> Option<bool> {
    let found = patterns.matched_path_or_any_parents(path.trim_start_matches('/'), false);
    (!found.is_none()).then(|| found.is_ignore())
}

fn is_prose(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let under = |table| folders.split('/').any(|folder| listed(table, folder));
    match extension {
        "" => listed(DOC_NAMES, stem) || stem.starts_with("license-"),
        "txt" if listed(WORKING_TEXT, stem) || stem.ends_with("requirements") => false,
        "txt" if !under(WORKING_FOLDERS) => true,
        _ => {
            listed(DOC_EXTENSIONS, extension)
                || ((under(DOC_FOLDERS) || path.contains("screenshot"))
                    && listed(DOC_FOLDER_EXTENSIONS, extension))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn docs_are_told_from_files_that_run() {
        let paths = Paths::new(&Settings::default());
        for doc in [
            "README.md",
            "LICENSE",
            "notes.txt",
            "docs/shot.png",
            "src/GUIDE.MD",
            "Screenshot 2.png",
            "dev.log",
        ] {
            assert!(paths.is_doc(doc) && !paths.is_important(doc), "{doc}");
        }
        for code in
            ["docs/conf.py", "requirements-dev.txt", "CMakeLists.txt", "src/a.txt", "readme.js"]
        {
            assert!(!paths.is_doc(code) && paths.is_important(code), "{code}");
        }
    }

    #[test]
    fn the_config_widens_and_narrows_both() {
        let paths = Paths::new(&Settings {
            docs: vec!["site/".into(), "!prompts/*.md".into(), "[".into()],
            important: vec!["src/**".into(), "!*.snap".into(), "SPEC.md".into()],
            ..Settings::default()
        });
        assert!(paths.is_doc("site/index.html") && !paths.is_doc("prompts/a.md"));
        assert!(paths.is_important("src/a/b.rs") && paths.is_important("SPEC.md"));
        assert!(!paths.is_important("src/a.snap") && !paths.is_important("build.rs"));
    }
}
