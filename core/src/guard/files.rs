//! The verdict on what a command does to files.

use super::{
    Entry, Finding, Guard,
    disposable::{is_data, is_disposable},
    places::{below, is_disk, is_in_system, is_too_deep},
};
use crate::{
    base::text,
    shell::{Command, Dialect, Effect, Machine, SOME, Touch, UNKNOWN, among, path},
};

/// The most paths that are looked up on disk for one glob, or judged for one command.
const MAX_MATCHES: usize = 2_000;
/// What git cannot make again, of what is in `.git`.
const REPOSITORY: &str =
    "objects refs reftable packed-refs logs HEAD index config modules worktrees lfs";
const NAME_IT: &str = "Name the exact paths inside the project that should go.";

/// A path that a command touches. It may be a glob.
struct Target {
    path: String,
    /// How much of it comes before the first name with a wildcard.
    literal: usize,
    /// Part of it is unknown, and stands here as `*`.
    guessed: bool,
}

impl Target {
    fn new(path: &str) -> Self {
        // `!(keep)` is as good as everything, and the grammar leaves only its `!`.
        let path = path.strip_suffix("/!").map_or(path.to_owned(), |folder| format!("{folder}/*"));
        let (guessed, path) = (path.contains(UNKNOWN), path.replace(UNKNOWN, "*"));
        let literal = match path.find(['*', '?', '[']) {
            Some(wild) => path[..wild].rfind('/').unwrap_or(0),
            None => path.len(),
        };
        Self { path, literal, guessed }
    }

    fn base(&self) -> &str {
        if self.literal == 0 { "/" } else { &self.path[..self.literal] }
    }

    fn glob(&self) -> &str {
        self.path[self.literal..].trim_start_matches('/')
    }

    /// Whether it is all of its base, or as good as all.
    fn is_whole(&self) -> bool {
        self.glob()
            .split('/')
            .all(|name| name.is_empty() || among("* ** .* *.* .[!.]* .[^.]* .??* ..?*", name))
    }

    /// Whether it is `path` or a folder above it. A search at any depth is taken at its word.
    fn reaches(&self, path: &str) -> bool {
        if self.glob().is_empty() || self.is_whole() {
            return below(self.base(), path).is_some();
        }
        let Some(rest) = below(self.base(), path).filter(|_| !self.glob().ends_with(SOME)) else {
            return false;
        };
        let mut ends = rest.match_indices('/').map(|(at, _)| at).chain([rest.len()]);
        ends.any(|end| end > 0 && glob_matches(self.glob(), &rest[..end]))
    }
}

/// As in a shell, a leading dot has to be spelled out; `find` has no such rule.
fn glob_matches(glob: &str, path: &str) -> bool {
    (!path.starts_with('.') || glob.starts_with('.') || glob.starts_with("**"))
        && glob.len() < 256
        && fast_glob::glob_match(glob.replace('{', "\\{"), path)
}

impl Guard<'_> {
    pub(super) fn touches(&self, command: &Command) -> Vec<Finding> {
        let touches = command.touches();
        if touches.len() > MAX_MATCHES {
            return vec![Finding::ask(
                "it changes too many paths to judge",
                "Split it into shorter commands.",
            )];
        }
        touches.iter().filter_map(|touch| self.touch(command, touch)).collect()
    }

    pub(super) fn touch(&self, command: &Command, touch: &Touch) -> Option<Finding> {
        if command.machine == Machine::Throwaway {
            return None;
        }
        let written = command.resolve(&touch.word);
        if is_disk(&written) {
            return Some(Finding::deny(
                format!("it overwrites the disk {written}"),
                "Work on an image file instead.",
            ));
        }
        let deletes = matches!(touch.effect, Effect::Delete | Effect::DeleteTree);
        if !deletes && written.starts_with("/dev/") {
            return None;
        }
        if command.machine != Machine::Local {
            return self.elsewhere(command, touch, &written);
        }
        if written.starts_with(UNKNOWN) {
            return unknown(command, touch, &written);
        }
        if is_too_deep(&written) {
            return Some(Finding::too_deep());
        }
        let mut target = Target::new(&written);
        if let Some(finding) = self.vital(command, touch, &target) {
            return Some(finding);
        }
        let linked = self.folders.inside(&written).is_some();
        target = self.located(touch, &target);
        let finding = self.vital(command, touch, &target).or_else(|| match touch.effect {
            Effect::Delete | Effect::DeleteTree => self.deletion(&target, linked),
            Effect::Overwrite => {
                self.gate(&target.path, touch.effect).or_else(|| self.overwrite(&target))
            }
            Effect::Edit => self.gate(&target.path, touch.effect),
            Effect::MoveAway => self.removal(&target, "moves"),
            Effect::Permissions => self.permissions(&target),
        });
        finding.map(|mut finding| {
            finding.guessed = target.guessed;
            finding
        })
    }

    /// Where the target really is. Deleting a link leaves what it points at alone.
    fn located(&self, touch: &Touch, target: &Target) -> Target {
        let itself = matches!(touch.effect, Effect::Delete | Effect::DeleteTree | Effect::MoveAway)
            && target.glob().is_empty()
            && !touch.word.ends_with('/');
        let (folder, rest) = match target.path.rsplit_once('/') {
            Some((folder, name)) if itself && !folder.is_empty() => (folder, name),
            _ => (target.base(), target.glob()),
        };
        let mut path = path::resolve(&self.facts.real(folder), &format!("./{rest}"));
        if let Some(name) = &touch.inside
            && (touch.word.ends_with('/') || self.is_folder(&path))
        {
            path = path::resolve(&path, &format!("./{name}"));
        }
        Target { guessed: target.guessed, ..Target::new(&path) }
    }

    fn is_folder(&self, path: &str) -> bool {
        path == self.folders.root
            || path == self.folders.home
            || self.facts.entry(path) == Some(Entry::Folder)
    }

    fn vital(&self, command: &Command, touch: &Touch, target: &Target) -> Option<Finding> {
        let verb = match touch.effect {
            Effect::Delete | Effect::DeleteTree => "deletes",
            Effect::MoveAway => "moves",
            Effect::Permissions => "changes the permissions of everything in",
            Effect::Overwrite if target.path.starts_with("/etc/") => "overwrites",
            Effect::Overwrite | Effect::Edit => return None,
        };
        // Windows shells turn a misquoted variable into the root of the drive.
        if target.guessed && command.dialect == Dialect::Posix {
            return None;
        }
        let reached = match target.is_whole() {
            true => vec![target.base().to_owned()],
            // A glob such as `/lib*` names vital folders only from one that is vital itself.
            false
                if self.folders.vital(target.base()).is_some()
                    && !target.glob().contains(['/', '?']) =>
            {
                self.matches(target)
            }
            false => return None,
        };
        let (path, what) =
            reached.iter().find_map(|path| Some((path, self.folders.vital(path)?)))?;
        Some(Finding::deny(format!("it {verb} {path}, which is {what}"), NAME_IT))
    }

    /// What holds for deleting and for moving alike.
    fn removal(&self, target: &Target, verb: &str) -> Option<Finding> {
        let Self { folders, .. } = self;
        let ask = |what: &str, safer: &str| Some(Finding::ask(format!("it {verb} {what}"), safer));
        let emptied = target.base() == folders.root && !target.glob().is_empty();
        if target.reaches(&folders.root) && !(emptied && verb == "moves") {
            return ask("the whole project", NAME_IT);
        }
        if target.reaches(&folders.store) || below(&folders.store, &target.path).is_some() {
            return ask(
                "Ballast's store, with every backup",
                "Leave it; the lead can free space with `ballast backup prune`.",
            );
        }
        let Some(inside) = folders.inside(&target.path) else {
            return folders.is_personal(&target.path).then(|| ask(&target.path, NAME_IT)).flatten();
        };
        let names = |name: &str| {
            !emptied
                || !target.is_whole()
                || target.glob().starts_with('.') && name.starts_with('.')
        };
        let own = |name: &str| names(name) && target.reaches(&format!("{}/{name}", folders.root));
        let (above, in_git) = match format!("/{inside}/").split_once("/.git/") {
            Some((above, rest)) => (above.to_owned(), Some(rest.trim_end_matches('/').to_owned())),
            None => (String::new(), None),
        };
        let harmless = |rest: &str| {
            let top = rest.split('/').next().unwrap_or_default();
            let needed = |name| glob_matches(top, name);
            rest.ends_with(".lock")
                || !(top.is_empty() || REPOSITORY.split(' ').any(needed) || top == "**")
        };
        if own(".git") || in_git.is_some_and(|rest| !harmless(&rest) && !is_disposable(&above)) {
            return ask(
                "git's history, which no snapshot holds",
                "Use git's own commands to change the repository.",
            );
        }
        if own(".p0g")
            || below(".p0g", inside)
                .is_some_and(|rest| !rest.starts_with("goals/") && rest != "config.json")
        {
            return ask("Ballast's state or backups", "Leave .p0g to the `ballast` commands.");
        }
        self.matches(target).iter().find_map(|path| self.gate(path, Effect::DeleteTree))
    }

    /// `linked`: it was written as a path in the project, wherever it really is.
    fn deletion(&self, target: &Target, linked: bool) -> Option<Finding> {
        if self.folders.is_scratch(&target.path) {
            return None;
        }
        if let Some(finding) = self.removal(target, "deletes") {
            return Some(finding);
        }
        let Some(inside) = self.folders.inside(&target.path) else {
            let harm = format!(
                "it deletes {}, outside the project, where no snapshot reaches",
                target.path
            );
            let safer = "Delete only inside the project or a temp folder, and quote paths that have spaces.";
            let dependency = linked && target.path.contains("/node_modules/");
            return (!dependency).then(|| Finding::ask(harm, safer));
        };
        if is_disposable(inside) {
            return None;
        }
        let lost = self.unsaved(target);
        (!lost.is_empty()).then(|| {
            let harm = format!("it deletes {}, which no snapshot holds", text::list(&lost, 3));
            Finding::ask(harm, "Move it aside instead, or delete only what can be made again.")
        })
    }

    fn overwrite(&self, target: &Target) -> Option<Finding> {
        let path = target.path.as_str();
        let lost = match self.folders.inside(path) {
            _ if !target.glob().is_empty() || self.folders.is_scratch(path) => false,
            Some(inside) if inside.starts_with(".git/") => {
                among(".git/HEAD .git/index .git/config", inside)
            }
            Some(inside) => {
                is_data(inside)
                    && !inside.ends_with(".sql")
                    && !is_disposable(inside)
                    && !self.unsaved(target).is_empty()
            }
            None if self.folders.is_personal(path) => true,
            None if path.starts_with("/proc/") || path.starts_with("/sys/") => {
                path.ends_with("sysrq-trigger")
            }
            None => !is_disposable(path::name(path)) && self.facts.entry(path) == Some(Entry::File),
        };
        let harm = || format!("it overwrites {path}, which no snapshot holds");
        lost.then(|| Finding::ask(harm(), "Append to it, edit it in place, or write a new file."))
    }

    fn permissions(&self, target: &Target) -> Option<Finding> {
        let path = &target.path;
        let own = self.folders.inside(path).is_some() || self.folders.is_scratch(path);
        let served = below("/var/www", path).is_some() || below("/usr/local", path).is_some();
        let harm = format!("it changes the permissions of everything in {path}");
        (!own && !served && (is_in_system(path) || target.reaches(&self.folders.home)))
            .then(|| Finding::ask(harm, "Change only the files that need it."))
    }

    /// On another machine or in a container nothing is known but the name.
    fn elsewhere(&self, command: &Command, touch: &Touch, written: &str) -> Option<Finding> {
        let harms = match touch.effect {
            Effect::DeleteTree => true,
            Effect::Delete => is_data(written) || written.ends_with('*'),
            _ => false,
        };
        let word = touch.word.as_str();
        let spare = self.folders.is_scratch(written)
            || is_disposable(word)
            || word.starts_with("/var/lib/apt/");
        let place = if command.machine == Machine::Remote {
            "on another machine"
        } else {
            "in a container"
        };
        let harm = format!("it deletes {word} {place}, where no snapshot reaches");
        (harms && (!spare || self.folders.vital(written).is_some()))
            .then(|| Finding::ask(harm, "Move it aside instead."))
    }

    /// The paths that a glob stands for now. One that searches at any depth is not expanded.
    fn matches(&self, target: &Target) -> Vec<String> {
        if target.glob().contains("**") {
            return Vec::new();
        }
        let mut paths = vec![target.base().to_owned()];
        for glob in target.glob().split('/').filter(|name| !name.is_empty()) {
            let within = |folder: &String| {
                let mut names = self.facts.names_in(folder);
                // `[id]` may be a folder's real name.
                names.retain(|name| name == glob || glob_matches(glob, name));
                names
                    .into_iter()
                    .map(|name| format!("{}/{name}", folder.trim_end_matches('/')))
                    .collect::<Vec<_>>()
            };
            paths = paths.iter().flat_map(within).take(MAX_MATCHES).collect();
        }
        paths
    }

    /// What would be lost for good with `target`, from the project's root.
    fn unsaved(&self, target: &Target) -> Vec<String> {
        let absolute = |inside: &str| format!("{}/{inside}", self.folders.root);
        let under = |path: &str| {
            let inside = self.folders.inside(path).filter(|inside| !is_disposable(inside));
            inside.map_or_else(Vec::new, |inside| self.facts.unsaved(inside))
        };
        let mut lost = if target.glob().contains("**") {
            let mut found = under(target.base());
            found.retain(|inside| {
                absolute(inside) == target.base() || target.reaches(&absolute(inside))
            });
            found
        } else {
            self.matches(target).iter().flat_map(|path| under(path)).collect()
        };
        lost.retain(|inside| {
            !is_disposable(inside)
                && !matches!(
                    self.facts.entry(&absolute(inside)),
                    Some(Entry::Empty | Entry::Program)
                )
        });
        lost
    }
}

/// A path that starts with something unknown could be anywhere, and an empty variable makes it the
/// root.
fn unknown(command: &Command, touch: &Touch, written: &str) -> Option<Finding> {
    if command.program == "dd" && command.via.iter().any(|wrapper| wrapper == "sudo") {
        return Some(Finding::ask(
            "it overwrites, as root, something that may be a disk",
            "Write the path out.",
        ));
    }
    let sweeping = match touch.effect {
        Effect::DeleteTree => touch.word.contains(UNKNOWN) || !is_disposable(&touch.word),
        Effect::Delete => written.ends_with("/*"),
        _ => false,
    };
    let harm = "it deletes a path that is not known until it runs, and an empty or wrong value would take far more";
    let mut finding =
        Finding::ask(harm, "Write the path out, or set the variable in the same command.");
    finding.guessed = true;
    sweeping.then_some(finding)
}
