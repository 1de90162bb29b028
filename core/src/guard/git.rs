//! git: what throws away uncommitted work wholesale, and what loses history.

use super::{Finding, Guard, places::below};
use crate::shell::{Arguments, Command, Effect, Machine, Touch, UNKNOWN, among};

const VALUED: &str = "-b -B -c -C -e --exclude -s --source -o --push-option -m --orphan";

#[derive(Clone, Copy)]
enum Loss {
    Uncommitted,
    Untracked,
    Stash,
    Commits,
    Remote,
}

impl Loss {
    fn finding(self) -> Finding {
        let (harm, safer) = match self {
            Self::Uncommitted => (
                "it throws away uncommitted work wholesale",
                "Use `git stash`, or name the files to discard.",
            ),
            Self::Untracked => (
                "it deletes untracked files wholesale",
                "List them with `git clean -n`, then delete the ones you mean by name.",
            ),
            Self::Stash => (
                "it throws away stashed work, which no snapshot holds",
                "Leave the stash, or use `git stash pop`.",
            ),
            Self::Commits => (
                "it can lose commits for good, and no snapshot holds git's history",
                "Keep them on a branch; `git branch -d` deletes only what is merged.",
            ),
            Self::Remote => (
                "it rewrites or deletes history on the remote",
                "Push new commits, or push to a new branch.",
            ),
        };
        Finding::ask(harm, safer)
    }
}

impl Guard<'_> {
    pub(super) fn git(&self, command: &Command) -> Option<Finding> {
        if command.program != "git" {
            return None;
        }
        let (own, rest) = Arguments::leading(&command.args, "-C -c --git-dir --work-tree");
        let (verb, rest) = rest.split_first()?;
        let args = Arguments::new(rest, if verb == "branch" { "" } else { VALUED });
        let cwd = command.resolve(own.value("-C --work-tree").unwrap_or("."));
        let at = Command {
            cwd,
            dialect: command.dialect,
            machine: command.machine,
            ..Command::default()
        };
        let everything = |word: &&str| {
            among(". ./ * :/ :/* :/. :(top) ** ./* **/?*", word)
                || word.starts_with(":!")
                || below(&at.resolve(word), &self.folders.root).is_some()
        };
        let wholesale = args.operands.iter().any(everything);
        let first = args.operands.first().copied().unwrap_or_default();
        let forced = args.has("-f --force");
        let loss = match verb.as_str() {
            "reset" if args.has("--hard") => Loss::Uncommitted,
            "checkout" if args.has("-p --patch --ours --theirs") => return None,
            "checkout"
                if wholesale
                    || (forced && !rest.contains(&"--".into()) && args.operands.len() < 2) =>
            {
                Loss::Uncommitted
            }
            "restore" if args.has("-S --staged") && !args.has("-W --worktree") => return None,
            "restore" if wholesale && !args.has("-p --patch") => Loss::Uncommitted,
            "switch" if forced || args.has("--discard-changes") => Loss::Uncommitted,
            "rm" if wholesale && !args.has("--cached -n") => Loss::Uncommitted,
            "read-tree" if args.has("--reset") && args.has("-u") => Loss::Uncommitted,
            "checkout-index" if forced && args.has("-a --all") && !args.has("--prefix") => {
                Loss::Uncommitted
            }
            "worktree" if first == "remove" && forced => {
                let scratch = |word: &&str| self.folders.is_scratch(&at.resolve(word));
                return (!args.operands.get(1).is_some_and(scratch))
                    .then(|| Loss::Uncommitted.finding());
            }
            "submodule" if first == "deinit" && forced => Loss::Uncommitted,
            "clean" if args.has("-n -i --interactive") => return None,
            "clean" if wholesale || args.operands.is_empty() => Loss::Untracked,
            "clean" if args.has("-x -X") => {
                let touch = |word: &&str| Touch {
                    effect: Effect::DeleteTree,
                    word: (*word).into(),
                    inside: None,
                };
                return args.operands.iter().find_map(|word| self.touch(&at, &touch(word)));
            }
            "stash" if among("drop clear", first) => Loss::Stash,
            "branch" if args.has("-D") || (forced && args.has("-d --delete")) => Loss::Commits,
            "reflog" if among("expire delete drop", first) => Loss::Commits,
            "gc" if args.value("--prune").is_some_and(|age| among("now all", age)) => Loss::Commits,
            "prune" if !args.has("-n") => Loss::Commits,
            "filter-repo" if args.has("--analyze") => return None,
            "filter-branch" | "filter-repo" => Loss::Commits,
            "update-ref" if args.has("-d") => Loss::Commits,
            "push" => {
                let rewrites = forced
                    || args.has("--force-with-lease --mirror -d --delete --prune")
                    || args
                        .operands
                        .iter()
                        .any(|spec| spec.len() > 1 && spec.starts_with(['+', ':']));
                return (rewrites && !args.has("-n")).then(|| Loss::Remote.finding());
            }
            _ => return None,
        };
        let scratch = command.machine == Machine::Local
            && !at.cwd.starts_with(UNKNOWN)
            && self.folders.is_scratch(&at.cwd);
        (!scratch).then(|| loss.finding())
    }
}
