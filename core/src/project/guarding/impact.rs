//! `impact`: the analysis that a high-risk path needs before it is written.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::Surroundings;
use crate::{
    Error, Result, Time,
    guard::covers,
    project::{Deed, Workspace, work::words},
};

/// An analysis is of one change, so it does not clear the path for good.
const LASTS: Duration = Duration::from_secs(24 * 60 * 60);
const MOST_PATHS: usize = 500;

/// When each path, folder or glob last got a note. The notes themselves are in `progress.txt`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Impacts(BTreeMap<String, Time>);

#[derive(Debug, Serialize)]
pub struct ImpactRecorded {
    /// From the project's root.
    pub paths: Vec<String>,
    /// The store was out of reach, so the receipt waits in the outbox.
    pub queued: bool,
}

impl Impacts {
    pub(in crate::project) fn add(&mut self, paths: &[String], now: Time) {
        self.0.retain(|_, at| now.since(*at) < LASTS);
        self.0.extend(paths.iter().map(|path| (path.clone(), now)));
    }

    pub(super) fn cover(&self, inside: &str, now: Time) -> bool {
        self.0
            .iter()
            .any(|(noted, at)| now.since(*at) < LASTS && covers(&format!("/{noted}"), inside))
    }
}

impl Workspace {
    /// `paths` may lead from `cwd`, and need not exist yet.
    pub fn impact(&self, paths: &[PathBuf], cwd: &Path, note: &str) -> Result<ImpactRecorded> {
        let note = words(note, "note")?;
        if paths.len() > MOST_PATHS {
            return Err(Error::invalid(format!("One note covers at most {MOST_PATHS} paths."))
                .hint("Name their folder."));
        }
        let config = self.config()?;
        let inside = |path: &PathBuf| match Surroundings::new(self, &config)
            .judge(|guard| guard.inside(path, cwd))
        {
            None => Err(Error::invalid(format!("{} is outside the project.", path.display()))),
            Some(inside) if inside.chars().all(|c| c == '*' || c == '/') => {
                Err(Error::invalid("One note cannot cover the whole project.")
                    .hint("Name the files or folders that will change."))
            }
            Some(inside) => Ok(inside),
        };
        let paths = paths.iter().map(inside).collect::<Result<Vec<_>>>()?;
        let done = self.enact(None, |_| Ok(Deed::Analysed { paths: paths.clone(), note }))?;
        Ok(ImpactRecorded { paths, queued: done.queued })
    }
}
