//! A new version of the plan: who wrote it, whether it is damaged, and what follows from it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{
    Actor, Code, Error, Result, Time,
    base::{files, text},
    json,
    plan::{self, Change, Edit, Goalposts, PlanFile, Trace, summarise},
    project::{Books, Config, Deed, Project, Receipt, Situation, State, stamp::Stamp},
    snapshot::{Digest, git},
    store::{Author, EventKind, NewRevision, Revision},
};

/// For this long, undoing an edit of the lead's is taken for a stale writer's doing.
const STALE_WITHIN_MILLIS: i64 = 24 * 60 * 60 * 1000;

/// What the store found wrong with the plan, for commands that cannot reach the store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wreck {
    /// It holds while the file has this digest. `None` is a missing file.
    digest: Option<Digest>,
    error: Error,
}

impl Wreck {
    pub(in crate::project) fn require_mended(&self, bytes: Option<&[u8]>) -> Result<()> {
        if self.digest == bytes.map(Digest::of) { Err(self.error.clone()) } else { Ok(()) }
    }
}

/// A version that the store does not have yet. Unless it is damaged, it is the situation's file.
pub(in crate::project) struct Version {
    /// The last good one.
    previous: Option<PlanFile>,
    author: Author,
    origin: Origin,
}

enum Origin {
    /// Another program. `charged` is during one agent's tool call; `marked`, with a mark of the loop on top.
    Outside {
        charged: bool,
        marked: bool,
    },
    /// A command that left a receipt, which says what goalposts it moved.
    Receipt {
        charged: bool,
    },
    /// The lead, here and now. A mark has an event of its own.
    Here {
        is_mark: bool,
        summary: Option<String>,
    },
    Damaged {
        bytes: Option<Vec<u8>>,
        cause: String,
    },
}

impl Project {
    /// A plan that has gone missing is still looked for where it was.
    pub(in crate::project) fn plan_path(&self, config: &Config) -> Result<String> {
        let path = config.plan_path(self.root());
        if config.plan.is_some() || path != plan::DEFAULT_PATH || self.root().join(&path).exists() {
            return Ok(path);
        }
        Ok(self.store.revisions(None, 1)?.pop().map_or(path, |newest| newest.path))
    }

    pub(super) fn plan_at(&self, revision: &Revision) -> Result<PlanFile> {
        PlanFile::parse(&revision.path, self.store.revision_content(revision)?)
    }

    /// The last good version, and its revision.
    fn last_good(&self, path: &str) -> Result<Option<(PlanFile, Revision)>> {
        let revision = self.store.last_sound_revision(path)?.filter(|revision| revision.good);
        revision.map(|revision| Ok((self.plan_at(&revision)?, revision))).transpose()
    }

    pub(in crate::project) fn look_at_plan(
        &self,
        mut state: State,
        path: String,
        writer: Author,
        receipts: &[&Receipt],
    ) -> Result<(Situation, Option<Version>)> {
        state.wreck = None;
        let bytes = match files::read(&self.root().join(&path), json::MAX_BYTES) {
            Ok(bytes) => bytes,
            Err(error) => return Ok((self.wrecked(state, path, error, None)?, None)),
        };
        let digest = bytes.as_deref().map(Digest::of);
        let parse =
            |bytes: Option<Vec<u8>>| bytes.map(|bytes| PlanFile::parse(&path, bytes)).transpose();
        let newest = self.store.newest_revision(&path)?;
        let damaged = |cause: String| Error::new(Code::PlanDamaged, cause);
        if newest.as_ref().and_then(|newest| newest.digest) == digest {
            let situation = match (parse(bytes), newest.and_then(|newest| newest.damage)) {
                (Err(error), _) => self.wrecked(state, path, error, digest)?,
                (_, Some(cause)) => self.wrecked(state, path, damaged(cause), digest)?,
                (Ok(file), None) => Situation::new(state, path, file),
            };
            return Ok((situation, None));
        }

        let previous = self.last_good(&path)?.map(|(file, _)| file);
        let receipt = receipts.iter().rfind(|receipt| digest.is_some() && receipt.plan == digest);
        let author = match receipt.map(|receipt| receipt.by) {
            Some(Actor::Lead) => Author::Lead,
            Some(Actor::Agent) => Author::Agent,
            None if newest.is_some() && git::wrote(self.root(), &path) => Author::Git,
            None => writer,
        };
        let charged = writer == Author::Agent && author == Author::Agent;
        let edited = receipts.iter().any(|receipt| matches!(receipt.deed, Deed::Edited { .. }));
        let restored = author == Author::Lead && !self.store.applied_restores()?.is_empty();
        let intended = author == Author::Git || restored || (edited && receipt.is_some());
        let good = previous.as_ref().filter(|_| !intended);
        let read = parse(bytes.clone()).and_then(|file| {
            let cause = match &file {
                // A first version has nothing to go back to, so any JSON opens.
                Some(file) => file.damage_since(good).filter(|_| previous.is_some()),
                None => good.map(|_| format!("{path} was deleted.")),
            };
            cause.map_or(Ok(file), |cause| Err(damaged(cause)))
        });
        Ok(match read {
            Ok(file) if restored => {
                let origin = Origin::Here { is_mark: false, summary: None };
                (Situation::new(state, path, file), Some(Version { previous, author, origin }))
            }
            Ok(file) if edited && receipt.is_some() => {
                let version = Version { previous, author, origin: Origin::Receipt { charged } };
                (Situation::new(state, path, file), Some(version))
            }
            Ok(file) => {
                let origin = Origin::Outside { charged, marked: receipt.is_some() };
                (Situation::new(state, path, file), Some(Version { previous, author, origin }))
            }
            Err(error) => {
                let origin = Origin::Damaged { bytes, cause: error.message.clone() };
                // Nobody was seen doing it, and the lead would hardly mean to.
                let author = if author == Author::Lead { Author::Unknown } else { author };
                (
                    self.wrecked(state, path, error, digest)?,
                    Some(Version { previous, author, origin }),
                )
            }
        })
    }

    fn wrecked(
        &self,
        mut state: State,
        path: String,
        error: Error,
        digest: Option<Digest>,
    ) -> Result<Situation> {
        let (file, revision) = self.last_good(&path)?.unzip();
        let error = match revision {
            Some(good) => error.hint(format!(
                "The lead puts back the version of {} with `ballast plan restore`.",
                good.at
            )),
            None => error.hint(
                "Ballast has seen no good version of it: mend the file, or take it from git.",
            ),
        };
        state.wreck = Some(Wreck { digest, error: error.clone() });
        let mut situation = Situation::new(state, path, file);
        situation.damage = Some(error);
        Ok(situation)
    }
}

impl Books<'_> {
    /// Makes `file` the plan, as the lead's. Returns what changed.
    pub(super) fn replace_plan(
        &mut self,
        file: PlanFile,
        summary: Option<String>,
    ) -> Result<Vec<Change>> {
        let previous = self.situation.file.replace(file);
        self.write_plan(previous, Origin::Here { is_mark: false, summary })
    }

    /// Writes the lead's marks, and the phase that follows, to the plan.
    pub fn mark(&mut self, marks: &[Edit]) -> Result<()> {
        let previous = self.situation.file.clone();
        marks.iter().for_each(|mark| self.situation.state.goalposts.overrule(mark));
        if self.situation.mark(marks)? {
            self.write_plan(previous, Origin::Here { is_mark: true, summary: None })?;
        }
        self.situation.write_goals(self.project.root())
    }

    /// Takes the file as it is, though it looked like damage.
    pub(super) fn accept_plan(&mut self, file: Option<PlanFile>, summary: String) -> Result<()> {
        let previous = std::mem::replace(&mut self.situation.file, file);
        let origin = Origin::Here { is_mark: false, summary: Some(summary) };
        self.keep_version(Version { previous, author: Author::Lead, origin }).map(drop)
    }

    fn write_plan(&mut self, previous: Option<PlanFile>, origin: Origin) -> Result<Vec<Change>> {
        let path = self.project.root().join(&self.situation.plan_path);
        let changes = self.keep_version(Version { previous, author: Author::Lead, origin })?;
        require_unchanged(&mut self.stamps[0], &path)?;
        self.situation.write_plan(self.project.root())?;
        self.stamps[0] = Stamp::of_written(&path, &self.situation.plan_bytes().unwrap_or_default());
        Ok(changes)
    }

    /// Records a revision, and brings the state into line with it.
    pub(in crate::project) fn keep_version(&mut self, version: Version) -> Result<Vec<Change>> {
        let Version { previous, mut author, origin } = version;
        let (project, now) = (self.project, self.project.now());
        let mut pair = previous.as_ref().zip(self.situation.file.as_ref());
        pair.take_if(|_| matches!(origin, Origin::Damaged { .. }));
        let edits = pair.map(|(old, new)| old.edits_to(new)).unwrap_or_default();
        let changes = pair.map(|(old, new)| old.describe(&edits, new)).unwrap_or_default();
        let undone = match (&origin, pair) {
            (Origin::Outside { .. }, Some((old, new))) if author != Author::Git => {
                // The lead may well take back by hand what they wrote by hand.
                let since = Time(now.0 - STALE_WITHIN_MILLIS);
                let traces = project.store.traces(
                    &self.situation.plan_path,
                    since,
                    author != Author::Lead,
                )?;
                new.undone_since(old, &HashSet::from_iter(traces))
            }
            _ => Vec::new(),
        };
        if !undone.is_empty() && author == Author::Lead {
            author = Author::Unknown;
        }
        let is_mark = matches!(
            origin,
            Origin::Here { is_mark: true, .. } | Origin::Outside { marked: true, .. }
        );
        let traces: Vec<Trace> =
            edits.iter().filter(|_| author == Author::Lead).filter_map(Edit::trace).collect();

        let (own, old) = (self.situation.plan_bytes(), previous.as_ref().map(PlanFile::bytes));
        let (content, damage, summary) = match (&origin, &self.situation.file) {
            (Origin::Damaged { bytes, cause }, _) => {
                (bytes.as_deref(), Some(cause.as_str()), cause.clone())
            }
            (Origin::Here { summary: Some(summary), .. }, _) => {
                (own.as_deref(), None, summary.clone())
            }
            (_, None) => (None, None, "This branch has no plan".to_owned()),
            (_, Some(file)) if previous.is_none() => (
                own.as_deref(),
                None,
                format!("A plan with {}", text::count(file.plan().tasks.len(), "task")),
            ),
            _ => (own.as_deref(), None, summarise(&changes)),
        };
        let path = &self.situation.plan_path;
        project.store.add_revision(&NewRevision {
            at: now,
            path,
            author,
            conversation: self.conversation.as_deref().filter(|_| author == Author::Agent),
            summary: summary.trim_end_matches('.'),
            damage,
            content,
            previous: old.as_deref(),
            through_ballast: !matches!(origin, Origin::Outside { .. }),
            traces: &traces,
        })?;
        if !is_mark {
            let only = if let [only] = &changes[..] { only.card.as_ref() } else { None };
            let task = only.filter(|card| matches!(card, plan::Card::Task(_))).map(plan::Card::id);
            let told =
                if damage.is_some() { summary.clone() } else { format!("{path}: {summary}.") };
            match author {
                Author::Agent => self.note(now, EventKind::Plan, task, &told)?,
                // The app saves as the lead types, which is one piece of news.
                Author::Lead if project.has_just_told(&told)? => {}
                _ => project.note(EventKind::Plan, task, &told)?,
            }
        }
        if damage.is_none() {
            self.follow_version(previous.as_ref(), author, &origin, undone)?;
        } else if author == Author::Agent {
            let told = format!(
                "{summary} Write the whole plan back as it was, or stop and ask the lead to run `ballast plan restore`. Change the plan with `ballast task set`, which cannot damage it."
            );
            project.store.add_notice(None, self.conversation.as_deref(), &told)?;
        }
        Ok(changes)
    }

    fn follow_version(
        &mut self,
        previous: Option<&PlanFile>,
        author: Author,
        origin: &Origin,
        undone: Vec<Edit>,
    ) -> Result<()> {
        (self.situation.damage, self.situation.state.wreck) = (None, None);
        let (charged, is_mark) = match origin {
            Origin::Outside { charged, .. } | Origin::Receipt { charged } => (*charged, false),
            Origin::Here { is_mark, .. } => (false, *is_mark),
            Origin::Damaged { .. } => (false, false),
        };
        let mut is_moved = false;
        match previous.zip(self.situation.file.as_ref()) {
            Some((old, _)) if charged => {
                let moved = self.situation.goalposts_moved(old);
                self.state().goalposts.extend(&moved);
                // The command that leaves a receipt says so itself.
                is_moved = !moved.is_empty() && matches!(origin, Origin::Outside { .. });
            }
            Some((old, new)) if matches!(author, Author::Lead | Author::Git) => {
                self.situation.state.goalposts.release(old, new);
            }
            Some(_) => {}
            None => self.state().goalposts = Goalposts::default(),
        }
        let is_new = !undone.is_empty();
        let Situation { state, file, .. } = &mut self.situation;
        state.undone.retain(|edit| {
            author != Author::Git && file.as_ref().is_some_and(|file| file.awaits(edit))
        });
        state.undone.extend(undone);
        if !is_mark {
            self.follow_plan(previous.map(PlanFile::plan), author);
        }
        self.situation.enforce();
        if is_moved {
            self.tell_of_goalposts()?;
        }
        match self.situation.reversion().filter(|_| is_new) {
            Some(reversion) => self.project.note(EventKind::Plan, None, &reversion.error.message),
            None => Ok(()),
        }
    }
}

/// Programs such as `jq` know nothing of Ballast's lock.
pub(super) fn require_unchanged(stamp: &mut Stamp, path: &std::path::Path) -> Result<()> {
    if stamp.holds(path) {
        return Ok(());
    }
    Err(Error::new(Code::Busy, format!("Another program is writing {}.", path.display()))
        .hint("Try again in a moment."))
}
