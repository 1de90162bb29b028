//! Whether a turn may end: the verification gate, bare claims and the early-stop guard.

use std::collections::BTreeMap;

use super::{
    Call, CheckKind, DecisionKind, Depth, Exit, FileChange, Paths, Purpose, Settings, Turn,
    checks::Candidate, promise, words::listed,
};
use crate::{base::text, shell, snapshot::TreeId};

const MOST_NUDGES: usize = 2;

/// A script that rewrites files of these kinds is editing the project, not checking it.
const SOURCE_EXTENSIONS: &str =
    "py|js|jsx|mjs|cjs|ts|tsx|rs|go|java|kt|rb|php|c|h|cc|cpp|cs|swift|sh";

/// A turn's calls, in the order in which they began.
pub struct Ledger<'a> {
    calls: &'a [Call],
    files: BTreeMap<&'a str, File<'a>>,
}

/// A path's first and last change.
struct File<'a> {
    first: (&'a Call, &'a FileChange),
    last: (&'a Call, &'a FileChange),
}

impl File<'_> {
    fn differs(&self) -> bool {
        self.first.1.before != self.last.1.after
    }
}

/// What the turn's checks say about its changes.
#[derive(Debug, PartialEq)]
pub enum Standing {
    /// Nothing but docs changed.
    NothingToCheck,
    /// This command succeeded after the last change.
    Verified(String),
    /// What is missing, as sentences.
    Unverified(String),
}

#[derive(Debug, PartialEq)]
pub struct Ruling {
    pub kind: DecisionKind,
    pub text: String,
}

impl<'a> Ledger<'a> {
    pub fn new(calls: &'a [Call]) -> Self {
        Self::of(calls, calls.iter())
    }

    /// With the changes of the `counted` calls only.
    fn of(calls: &'a [Call], counted: impl Iterator<Item = &'a Call>) -> Self {
        let mut files = BTreeMap::new();
        let mut changers: Vec<&Call> = counted.filter(|it| !it.changes.is_empty()).collect();
        changers.sort_by_key(|call| call.last_changed);
        for call in changers {
            for change in &call.changes {
                let this = (call, change);
                files.entry(&*change.path).or_insert(File { first: this, last: this }).last = this;
            }
        }
        Self { calls, files }
    }

    /// What differs between the start of the turn and now, each with the trees that show it.
    pub fn net_changes(&self) -> impl Iterator<Item = (FileChange, Option<(TreeId, TreeId)>)> {
        let differing = self.files.values().filter(|file| file.differs());
        differing.map(|File { first, last }| {
            let trees = first.0.trees.zip(last.0.trees).map(|(first, last)| (first.0, last.1));
            (FileChange { after: last.1.after.clone(), ..first.1.clone() }, trees)
        })
    }

    /// The check that a call ran, and why it does not count if it does not.
    pub fn check(&self, call: &Call) -> Option<(CheckKind, Option<String>)> {
        let flaw = |candidate: &Candidate| {
            let edits = |change: &FileChange| {
                let extension = change.path.rsplit_once('.').map_or("", |(_, extension)| extension);
                change.before.is_some() && listed(SOURCE_EXTENSIONS, extension)
            };
            candidate.void.clone().or_else(|| {
                let rewrites = candidate.kind == CheckKind::Run && !call.purpose.works;
                ((candidate.then_works && !call.changes.is_empty())
                    || (rewrites && call.changes.iter().any(edits)))
                .then(|| "the same command went on to change files".to_owned())
            })
        };
        let candidates = call.purpose.candidates.iter();
        let checks = candidates.filter(|found| found.applies(self.files.keys().copied()));
        checks.map(|found| (found.kind, flaw(found))).min_by_key(|(_, flaw)| flaw.is_some())
    }

    pub fn standing(&self, paths: &Paths) -> Standing {
        let mut changed = Vec::new();
        let mut last: Option<&Call> = None;
        for call in self.calls {
            let before = changed.len();
            changed.extend(self.work(call).filter(|path| !paths.is_doc(path)));
            if changed.len() > before
                && last.is_none_or(|last| last.last_changed <= call.last_changed)
            {
                last = Some(call);
            }
        }
        changed.sort_unstable();
        changed.dedup();
        changed.retain(|path| self.files[path].differs());
        let Some(last) = last.filter(|_| !changed.is_empty()) else {
            return Standing::NothingToCheck;
        };
        let mut why = None;
        for call in self.calls {
            let Some((_, flaw)) = self.check(call) else { continue };
            let in_time = std::ptr::eq(call, last)
                || call.began >= last.last_changed
                || (call.exit == Exit::Code(0) && self.is_as_checked(call, paths));
            match flaw
                .map(|flaw| format!("does not count: {flaw}"))
                .or_else(|| fault(call, in_time))
            {
                Some(fault) => {
                    why = Some(format!(" `{}` {fault}.", text::line(&call.subject, 120)))
                }
                None => return Standing::Verified(text::line(&call.subject, 120)),
            }
        }
        Standing::Unverified(format!(
            "This turn changed {}, and no check has succeeded since the last change.{}",
            text::line(&text::list(&changed, 3), 300),
            why.unwrap_or_default()
        ))
    }

    /// Whether all that changed after `check` began has been undone, as by a stash and its pop.
    fn is_as_checked(&self, check: &Call, paths: &Paths) -> bool {
        let later = self.calls.iter().filter(|call| call.last_changed > check.began);
        let later = Ledger::of(self.calls, later.filter(|call| !std::ptr::eq(*call, check)));
        later.files.iter().all(|(path, file)| !file.differs() || paths.is_doc(path))
    }

    /// The paths that a call changed, less a check's own output and the turn's scratch files.
    fn work(&self, call: &'a Call) -> impl Iterator<Item = &'a str> {
        let Purpose { works, candidates, task, .. } = &call.purpose;
        let only_checks =
            !works && (task.is_some() || candidates.iter().any(|it| it.file.is_none()));
        let counts = move |change: &&FileChange| {
            let File { first: (_, first), last: (_, last) } = self.files[change.path.as_str()];
            let output = only_checks && first.before.is_none();
            let scratch = first.before.is_none() && last.after.is_none();
            !output && !scratch
        };
        call.changes.iter().filter(counts).map(|change| change.path.as_str())
    }
}

fn fault(check: &Call, in_time: bool) -> Option<String> {
    Some(match check.exit {
        Exit::Code(0) if in_time => return None,
        Exit::Code(0) => "passed before that change".to_owned(),
        Exit::Code(code) => format!("failed with exit code {code}"),
        Exit::Unknown | Exit::Running => "gave no exit code, so it proves nothing".to_owned(),
        Exit::Error | Exit::Denied | Exit::Cancelled => "did not run to its end".to_owned(),
    })
}

impl Turn {
    /// Whether its changes need a check.
    pub fn is_gated(&self, settings: &Settings) -> bool {
        settings.verification_gate && (self.route.depth == Depth::Deep || self.task.is_some())
    }
}

/// What to do with a turn that the agent takes to be finished. `claims` are the tasks that it
/// marked as passed with no run behind them. `None` when there is nothing to say.
pub fn rule(turn: &Turn, calls: &[Call], claims: &[String], settings: &Settings) -> Option<Ruling> {
    let (verdict, lacks_check) = weigh(turn, calls, claims, settings);
    if let Some(Ruling { kind: DecisionKind::Unverified, text }) = &verdict {
        if turn.times(DecisionKind::Nudged) >= MOST_NUDGES {
            return verdict;
        }
        let ask = lacks_check.then(|| format!(" {}", demand(turn.task.as_deref())));
        return Some(Ruling {
            kind: DecisionKind::Nudged,
            text: text.clone() + &ask.unwrap_or_default(),
        });
    }
    // With its task in the lead's hands, the agent can only say what it will do afterwards.
    if settings.early_stop_guard
        && !turn.route.talk_only
        && !turn.handed_over
        && turn.times(DecisionKind::StoppedEarly) == 0
        && let Some(sentence) = promise::announcement(&turn.reply)
    {
        let text = format!(
            "Your reply ends by announcing work that you have not done: \"{sentence}\" Do it now, \
             or tell the user what stops you."
        );
        return Some(Ruling { kind: DecisionKind::StoppedEarly, text });
    }
    verdict
}

/// The last word on a turn that cannot be sent back.
pub fn conclude(
    turn: &Turn,
    calls: &[Call],
    claims: &[String],
    settings: &Settings,
) -> Option<Ruling> {
    weigh(turn, calls, claims, settings).0
}

/// The verdict if the turn ended now, and whether a check is what it lacks.
fn weigh(
    turn: &Turn,
    calls: &[Call],
    claims: &[String],
    settings: &Settings,
) -> (Option<Ruling>, bool) {
    let standing = match turn.is_gated(settings) && !turn.handed_over {
        true => Ledger::new(calls).standing(&Paths::new(settings)),
        false => Standing::NothingToCheck,
    };
    let standing = match (standing, &turn.task) {
        (Standing::Unverified(_), Some(task)) if turn.proven => {
            Standing::Verified(format!("ballast verify {}", shell::quote(task)))
        }
        (standing, _) => standing,
    };
    let claimed = claimed(claims).filter(|_| settings.verification_gate);
    let (kind, text, lacks_check) = match (standing, &turn.no_check, claimed) {
        (Standing::Unverified(gap), None, Some(claimed)) => {
            (DecisionKind::Unverified, format!("{gap} {claimed}"), true)
        }
        (Standing::Unverified(gap), None, None) => (DecisionKind::Unverified, gap, true),
        (_, _, Some(claimed)) => (DecisionKind::Unverified, claimed, false),
        (Standing::Unverified(_), Some(reason), None) => {
            (DecisionKind::Excused, format!("No check applies, says the agent: {reason}"), false)
        }
        (Standing::Verified(check), _, None) => {
            (DecisionKind::Verified, format!("`{check}` passed after the last change."), false)
        }
        (Standing::NothingToCheck, _, None) => return (None, false),
    };
    (Some(Ruling { kind, text }), lacks_check)
}

fn claimed(claims: &[String]) -> Option<String> {
    let runs: Vec<_> =
        claims.iter().map(|id| format!("`ballast verify {}`", shell::quote(id))).collect();
    (!claims.is_empty()).then(|| {
        format!(
            "Marked as passed but only claimed, with no passing run: task {}. The proof is {}.",
            text::list(claims, 5),
            text::list(&runs, 5)
        )
    })
}

fn demand(task: Option<&str>) -> String {
    let run = match task {
        Some(id) => format!("`ballast verify {}`", shell::quote(id)),
        None => "the narrowest check that covers the change (a test, a build, a linter, a type \
                 checker, or the changed file itself)"
            .to_owned(),
    };
    format!(
        "Before you finish, run {run} with nothing after it that hides its exit code. If no check \
         applies or none can pass, say why with `ballast note --no-check \"REASON\"`."
    )
}

#[cfg(test)]
mod tests {
    use super::{DecisionKind::*, *};
    use crate::{Time, turn::Route};

    const OK: Exit = Exit::Code(0);
    const EDIT: (&str, Exit, &[&str]) = ("sed -i s/a/b/ a.py", OK, &["a.py"]);

    fn calls(steps: &[(&str, Exit, &[&str])]) -> Vec<Call> {
        let call = |(place, (command, exit, paths)): (u64, &(&str, Exit, &[&str]))| {
            Call::ran(place, command, *exit, paths)
        };
        (1..).zip(steps).map(call).collect()
    }

    fn deep() -> Turn {
        Turn { route: Route { depth: Depth::Deep, ..Route::default() }, ..Turn::default() }
    }

    fn kind(turn: &Turn, calls: &[Call]) -> Option<DecisionKind> {
        rule(turn, calls, &[], &Settings::default()).map(|ruling| ruling.kind)
    }

    #[test]
    fn a_check_after_the_last_change_lets_the_turn_end() {
        for steps in [
            &[EDIT, ("pytest", OK, &[])][..],
            &[EDIT, ("pytest", Exit::Code(1), &[]), EDIT, ("python a.py", OK, &["data.json"])],
            &[("sed -i s/a/b/ a.py && pytest", OK, &["a.py"])],
            &[EDIT, ("pytest", OK, &[]), ("sed -i s/a/b/ README.md", OK, &["README.md"])],
            &[EDIT, ("ruff check --fix", OK, &["a.py"])],
        ] {
            assert_eq!(kind(&deep(), &calls(steps)), Some(Verified), "{steps:?}");
        }
    }

    #[test]
    fn the_nudge_says_why_a_check_did_not_count() {
        for (steps, why) in [
            (&[EDIT][..], "a.py"),
            (&[("pytest", OK, &[]), EDIT], "passed before"),
            (&[EDIT, ("pytest", Exit::Code(2), &[])], "exit code 2"),
            (&[EDIT, ("pytest", Exit::Unknown, &[])], "no exit code"),
            (&[EDIT, ("echo pytest", OK, &[])], "only prints"),
            (&[EDIT, ("pytest || true", OK, &[])], "`pytest || true` does not count"),
            (&[("pytest && sed -i s/a/b/ a.py", OK, &["a.py"])], "went on to change"),
            (&[EDIT, ("python a.py", OK, &["b.py"])], "went on to change"),
        ] {
            let ruling = rule(&deep(), &calls(steps), &[], &Settings::default()).unwrap();
            assert!(ruling.kind == Nudged && ruling.text.contains(why), "{ruling:?}");
        }
    }

    #[test]
    fn a_check_that_began_before_the_change_is_too_early() {
        let mut calls = calls(&[("pytest", OK, &[]), EDIT]);
        calls[0].last_changed = 9;
        assert_eq!(kind(&deep(), &calls), Some(Nudged));
    }

    #[test]
    fn scratch_files_a_checks_output_and_undone_edits_need_no_check() {
        let mut tidy = calls(&[
            ("touch repro.py", OK, &["repro.py"]),
            EDIT,
            ("python repro.py", OK, &[]),
            ("rm repro.py", OK, &["repro.py"]),
        ]);
        (tidy[0].changes[0].before, tidy[3].changes[0].after) = (None, None);
        assert_eq!(kind(&deep(), &tidy), Some(Verified));

        let mut audit = calls(&[("pytest --cov", Exit::Code(1), &["coverage.xml"])]);
        audit[0].changes[0].before = None;
        assert_eq!(kind(&deep(), &audit), None);

        let mut undone = calls(&[EDIT, EDIT]);
        undone[1].changes[0].after = Some("old".into());
        assert_eq!(kind(&deep(), &undone), None);
    }

    #[test]
    fn a_check_stands_when_later_changes_were_undone() {
        let stash = ("git stash", OK, &["a.py"][..]);
        let mut calls = calls(&[EDIT, ("pytest", OK, &[]), stash, stash]);
        (calls[2].changes[0].before, calls[3].changes[0].after) =
            (Some("1".into()), Some("1".into()));
        assert_eq!(kind(&deep(), &calls), Some(Verified));
        calls[3].changes[0].after = Some("other".into());
        assert_eq!(kind(&deep(), &calls), Some(Nudged));
    }

    #[test]
    fn only_deep_turns_and_task_work_are_gated_and_only_twice() {
        let calls = calls(&[EDIT]);
        assert_eq!(kind(&Turn::default(), &calls), None);
        assert_eq!(kind(&Turn { no_check: Some("no".into()), ..deep() }, &calls), Some(Excused));
        let mut turn = Turn { task: Some("T 1".into()), ..Turn::default() };
        for wanted in [Nudged, Nudged, Unverified] {
            assert_eq!(kind(&turn, &calls), Some(wanted));
            turn.decide(wanted, "", Time(0));
        }
    }

    #[test]
    fn a_note_does_not_excuse_a_claim() {
        let turn = Turn { no_check: Some("no".into()), ..Turn::default() };
        let ruling = rule(&turn, &[], &["US-1".into()], &Settings::default()).unwrap();
        assert!(ruling.kind == Nudged && ruling.text.contains("`ballast verify US-1`"));
    }

    #[test]
    fn a_promise_is_sent_back_once_unless_a_plan_was_asked_for() {
        let mut turn = Turn { reply: "I'll now write it.".into(), ..Turn::default() };
        assert_eq!(kind(&turn, &[]), Some(StoppedEarly));
        turn.route.talk_only = true;
        assert_eq!(kind(&turn, &[]), None);
        turn.route.talk_only = false;
        turn.decide(StoppedEarly, "", Time(0));
        assert_eq!(kind(&turn, &[]), None);
    }
}
