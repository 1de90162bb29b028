//! `.p0g/config.json`: the project's settings.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Project, Workspace};
use crate::{
    Error, Result,
    base::files,
    guard,
    host::Host,
    json::{self, Document, Step, Syntax},
    plan, shell, snapshot,
    store::Author,
    turn,
};

pub const CONFIG: &str = ".p0g/config.json";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Config {
    /// The plan's path from the root. Without it, the first plan in the usual places.
    pub plan: Option<String>,
    /// The check for tasks that have none of their own, where the plan names none either.
    pub check: Option<String>,
    pub check_timeout_seconds: u32,
    /// The failed attempt that blocks a task.
    pub max_attempts: u32,
    /// The hosts that `init` wired.
    pub hosts: Vec<Host>,
    pub backup: snapshot::Settings,
    pub hooks: turn::Settings,
    pub guard: guard::Settings,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            plan: None,
            check: None,
            check_timeout_seconds: 600,
            max_attempts: 3,
            hosts: Vec::new(),
            backup: snapshot::Settings::default(),
            hooks: turn::Settings::default(),
            guard: guard::Settings::default(),
        }
    }
}

impl Config {
    /// The file as it is now, whether or not the lead has accepted it.
    pub fn read(root: &Path) -> Result<Self> {
        Self::of(&document(root)?)
    }

    pub(super) fn of(document: &Document) -> Result<Self> {
        let named = |cause: &dyn std::fmt::Display| {
            Error::invalid(format!("{CONFIG}: {}.", cause.to_string().trim_end_matches('.')))
        };
        if document.root().kind() != json::Kind::Object {
            return Err(named(&"it must hold an object"));
        }
        let mut config: Self =
            serde_json::from_str(document.text()).map_err(|error| named(&error))?;
        config.check.take_if(|check| check.trim().is_empty());
        config.plan = config
            .plan
            .filter(|plan| !plan.is_empty())
            .map(|plan| plan.replace('\\', "/").trim_start_matches("./").to_owned());
        config.validate().map_err(|error| Error { hint: error.hint, ..named(&error.message) })?;
        Ok(config)
    }

    fn validate(&self) -> Result<()> {
        let inside = |path: &String| {
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
        };
        if !self.plan.iter().all(inside) {
            return Err(Error::invalid("plan must be a path inside the project"));
        }
        if self.check_timeout_seconds == 0 || self.max_attempts == 0 {
            return Err(Error::invalid(
                "check_timeout_seconds and max_attempts must be at least 1",
            ));
        }
        self.guard.validate()?;
        self.backup.validate()
    }

    /// The plan's path from the root, with `/` between its parts. The file need not exist.
    pub fn plan_path(&self, root: &Path) -> String {
        let found =
            || plan::locate(root).next().map(|path| path.to_string_lossy().replace('\\', "/"));
        self.plan.clone().or_else(found).unwrap_or_else(|| plan::DEFAULT_PATH.to_owned())
    }

    /// The setting at a path such as `backup.max_file_mb`.
    pub fn setting(&self, key: &str) -> Result<Value> {
        let all = serde_json::to_value(self)?;
        key.split('.').try_fold(&all, |value, part| value.get(part)).cloned().ok_or_else(|| {
            let keys = keys("", &all);
            Error::unknown("setting", key, keys.iter().map(String::as_str))
        })
    }

    /// The keys in the file that are no setting: most likely misspelt ones.
    pub fn unknown_keys(root: &Path) -> Vec<Error> {
        let written =
            document(root).map(|document| keys("", &document.value())).unwrap_or_default();
        let defaults = Self::default();
        written
            .iter()
            .filter(|key| !key.starts_with('$'))
            .filter_map(|key| defaults.setting(key).err())
            .collect()
    }
}

/// The dotted path of every value that is not itself a section.
pub(super) fn keys(prefix: &str, value: &Value) -> Vec<String> {
    let entries = value.as_object().into_iter().flatten();
    entries
        .flat_map(|(key, value)| match value {
            Value::Object(_) => keys(&format!("{prefix}{key}."), value),
            _ => vec![format!("{prefix}{key}")],
        })
        .collect()
}

/// `null` takes the setting out, which gives it its default.
pub(super) fn put(document: &mut Document, key: &str, value: &Value) -> Result<()> {
    let path: Vec<Step> = key.split('.').map(Step::from).collect();
    if value.is_null() { document.remove(&path) } else { document.set(&path, value) }
}

pub(super) fn document(root: &Path) -> Result<Document> {
    let bytes = files::read(&root.join(CONFIG), json::MAX_BYTES)?;
    Document::parse(CONFIG, bytes.unwrap_or_else(|| b"{}\n".to_vec()), Syntax::Strict)
}

impl Workspace {
    /// The config in force. This needs no store, and catches up with one that it can reach.
    pub fn config(&self) -> Result<Config> {
        self.catch_up();
        super::State::in_workspace(&self.root)
            .map_or_else(|| Config::read(&self.root), |state| Ok(state.config))
    }
}

impl Project {
    /// The config in force, as of the last `sync`.
    pub fn config(&self) -> Result<Config> {
        Ok(self.summary()?.config)
    }

    /// Changes settings, named as in [`Config::setting`], and leaves the rest of the file as it is.
    /// `null` gives a setting its default.
    pub fn configure(&self, settings: &[(String, Value)]) -> Result<Config> {
        self.env().require_lead("change Ballast's settings")?;
        self.amend(|books| {
            let mut document = document(self.root())?;
            for (key, value) in settings {
                Config::default().setting(key)?;
                put(&mut document, key, value)?;
            }
            let config = Config::of(&document)?;
            if let Some(Err(cause)) = config.check.as_deref().map(shell::check) {
                return Err(Error::invalid(format!("The check is not valid shell: {cause}.")));
            }
            files::replace(&self.root().join(CONFIG), &document.bytes())?;
            books.look_again(Author::Lead)?;
            Ok(config)
        })
    }
}
