//! The plan as a document: for the editor, for lint, and as Markdown.

use std::borrow::Cow;

use serde::Serialize;
use ts_rs::TS;

use crate::{
    Code, Error, Result,
    base::{files, text},
    json,
    plan::{self, Card, LintCode, PlanFile, Problem, Section, Severity},
    project::{Project, Situation, TaskStatus, Workspace},
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Prd {
    /// From the project's root.
    pub path: String,
    /// False until the first edit makes the file.
    pub exists: bool,
    /// Of the last good version, when the file is damaged.
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "PlanLint")]
pub struct Lint {
    pub problems: Vec<Problem>,
}

impl Lint {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanFiles {
    /// The one in use. The setting `plan` picks another.
    pub current: String,
    /// Every plan in the usual places.
    pub found: Vec<String>,
}

impl Situation {
    pub(in crate::project) fn require_file(&self) -> Result<&PlanFile> {
        self.file.as_ref().ok_or_else(|| {
            let missing = Error::new(Code::NotFound, format!("There is no {}.", self.plan_path));
            self.damage.clone().unwrap_or(missing.hint("`ballast plan vision` starts one."))
        })
    }
}

impl Workspace {
    pub fn prd(&self) -> Result<Prd> {
        let situation = self.last_good_situation()?;
        let (path, exists) = (situation.plan_path.clone(), situation.file.is_some());
        Ok(Prd { path, exists, sections: self.file_of(&situation)?.sections() })
    }

    /// The file as it is, damaged or not. While there is none, the one that the first edit starts from.
    pub fn plan_text(&self) -> Result<String> {
        let path = self.config()?.plan_path(&self.root);
        Ok(match files::read(&self.root.join(&path), json::MAX_BYTES)? {
            Some(bytes) => text::decode(&bytes).into_owned(),
            None => PlanFile::new(&path, &self.name())?.document().text().to_owned(),
        })
    }

    /// An empty plan stands in while there is none.
    pub(super) fn file_of<'a>(&self, situation: &'a Situation) -> Result<Cow<'a, PlanFile>> {
        match &situation.file {
            Some(file) => Ok(Cow::Borrowed(file)),
            None => PlanFile::new(&situation.plan_path, &self.name()).map(Cow::Owned),
        }
    }

    /// Of the file as it is. One that is not JSON is an error, with its line and column.
    pub fn lint(&self) -> Result<Lint> {
        let damaged = |error: &Error| Problem::new(LintCode::DamagedPlan, None, error.to_string());
        let situation = match self.situation() {
            Err(error) if error.code == Code::PlanDamaged && self.plan_is_json() => {
                return Ok(Lint { problems: vec![damaged(&error)] });
            }
            other => other?,
        };
        let mut problems: Vec<_> =
            situation.reversion().iter().map(|r| damaged(&r.error)).collect();
        match &situation.file {
            Some(file) => problems.extend(file.lint()),
            None => problems.push(Problem::new(
                LintCode::NoTasks,
                None,
                format!("There is no {}.", situation.plan_path),
            )),
        }
        Ok(Lint { problems })
    }

    fn plan_is_json(&self) -> bool {
        self.plan_files().is_ok_and(|files| PlanFile::read(&self.root.join(files.current)).is_ok())
    }

    /// The value at `path`, which starts at the card `within` or else at the file's root.
    pub fn plan_value(
        &self,
        within: Option<&Card>,
        path: &[json::Step],
    ) -> Result<serde_json::Value> {
        let situation = self.situation()?;
        let found = situation.require_file()?.start(within)?.find(path).map(json::Node::value);
        found.ok_or_else(|| Error::unknown("field", &json::show_path(path), []))
    }

    pub fn plan_files(&self) -> Result<PlanFiles> {
        let found = plan::locate(&self.root).map(|path| path.to_string_lossy().replace('\\', "/"));
        Ok(PlanFiles { current: self.config()?.plan_path(&self.root), found: found.collect() })
    }

    /// The plan as Markdown, with where each task stands.
    pub fn export_plan(&self) -> Result<String> {
        let situation = self.last_good_situation()?;
        let standings = situation.standings_on(self.tree_for(&situation)?);
        Ok(situation.require_file()?.markdown(|task| match standings.get(&task.id) {
            Some(standing) => {
                (standing.done, TaskStatus::of(&standings, standing).words().to_owned())
            }
            None => (false, String::new()),
        }))
    }
}

impl Project {
    /// Makes the file at `path`, from the root, the project's plan.
    pub fn use_plan(&self, path: &str) -> Result<()> {
        if PlanFile::read(&self.root().join(path))?.is_none() {
            let found = self.workspace.plan_files()?.found;
            return Err(Error::unknown("plan", path, found.iter().map(String::as_str)));
        }
        self.configure(&[("plan".to_owned(), path.into())]).map(drop)
    }
}
