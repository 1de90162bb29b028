//! An agent's change to the config stays out of force until the lead approves it.

use serde_json::Value;

use crate::{
    Result,
    base::files,
    json::{Document, Syntax},
    plan::FieldChange,
    project::{Books, CONFIG, Config, Project, State, config},
    snapshot::git,
    store::{Author, EventKind, Key},
};

/// The text of the config in force, to put back byte for byte.
const ACCEPTED: Key<String> = Key::new("accepted_config");

#[derive(Default)]
pub(in crate::project) struct ConfigNews {
    accepted_text: Option<String>,
    /// The settings in force that changed.
    changed: Vec<String>,
    /// An agent has just changed it.
    proposed: bool,
}

impl Project {
    pub(in crate::project) fn look_at_config(
        &self,
        state: &mut State,
        writer: Author,
    ) -> Result<ConfigNews> {
        let read = config::document(self.root()).and_then(|file| Ok((Config::of(&file)?, file)));
        let (written, mut document) = match read {
            Ok(read) => read,
            Err(error) => {
                state.warnings.push(format!("{error} The last good settings stay in force."));
                return Ok(ConfigNews::default());
            }
        };
        let mut accepted = written.clone();
        if written != state.config {
            let is_new = state.proposed_config.as_ref() != Some(&written);
            let by_git = is_new && git::wrote(self.root(), CONFIG);
            match state.proposed_config.take().filter(|_| !by_git) {
                _ if !is_new || (writer == Author::Agent && !by_git) => {
                    state.proposed_config = Some(written);
                    return Ok(ConfigNews { proposed: is_new, ..ConfigNews::default() });
                }
                // The lead's change to some settings does not approve the agent's to others.
                Some(proposed) => {
                    let mut own = self.accepted_config()?;
                    let mut changes = proposed.changes_to(&written).into_iter();
                    changes.try_for_each(|(key, _, value)| config::put(&mut own, &key, &value))?;
                    (accepted, document) = (Config::of(&own)?, own);
                }
                None => {}
            }
        }
        let changed = state.config.changes_to(&accepted).into_iter().map(|(key, ..)| key).collect();
        state.proposed_config = Some(written).filter(|written| *written != accepted);
        state.config = accepted;
        Ok(ConfigNews { accepted_text: Some(document.text().to_owned()), changed, proposed: false })
    }

    /// A file that an agent puts in a place that comes earlier must not become the plan, so the one in
    /// use is named in the config.
    pub(in crate::project) fn pin_plan(&self, state: &mut State) -> Result<()> {
        let (root, found) = (self.root(), state.config.plan_path(self.root()));
        let in_use = self.store.revisions(None, 1)?.pop().map(|newest| newest.path);
        let Some(path) = in_use.filter(|path| state.config.plan.is_none() && *path != found) else {
            return Ok(());
        };
        if !root.join(&found).exists() || git::wrote(root, &found) || git::wrote(root, &path) {
            return Ok(());
        }
        let pinned = |mut document: Document| {
            config::put(&mut document, "plan", &path.as_str().into()).map(|()| document)
        };
        self.store.set(&ACCEPTED, &pinned(self.accepted_config()?)?.text().to_owned())?;
        if let Ok(written) = config::document(root).and_then(pinned) {
            files::replace(&root.join(CONFIG), &written.bytes())?;
        }
        let told = format!(
            "The plan is still {path}, and not {found}. Only the lead picks another, with `ballast plan use`."
        );
        state.config.plan = Some(path);
        self.note(EventKind::Plan, None, &told)?;
        self.store.add_notice(None, None, &told)
    }

    fn accepted_config(&self) -> Result<Document> {
        let text = self.store.get(&ACCEPTED)?.unwrap_or_else(|| "{}\n".to_owned());
        Document::parse(CONFIG, text, Syntax::Strict)
    }
}

impl Books<'_> {
    pub(in crate::project) fn keep_config(&self, news: ConfigNews) -> Result<()> {
        news.accepted_text.iter().try_for_each(|text| self.project.store.set(&ACCEPTED, text))?;
        if news.proposed {
            self.tell_of_goalposts()?;
        }
        if news.changed.is_empty() {
            return Ok(());
        }
        self.project.note(
            EventKind::Config,
            None,
            &format!("The settings changed: {}.", news.changed.join(", ")),
        )
    }

    /// From the settings in force to those that the agent wrote.
    pub(super) fn proposed_settings(&self) -> Vec<FieldChange> {
        let state = &self.situation.state;
        let changes =
            state.proposed_config.iter().flat_map(|proposed| state.config.changes_to(proposed));
        changes.map(|(key, before, after)| FieldChange::new(key, &before, &after)).collect()
    }

    pub(in crate::project) fn answer_settings(&mut self, approved: bool) -> Result<String> {
        let proposed = self.state().proposed_config.take();
        match proposed.filter(|_| approved) {
            Some(proposed) => self.state().config = proposed,
            None => files::replace(
                &self.project.root().join(CONFIG),
                &self.project.accepted_config()?.bytes(),
            )?,
        }
        self.look_again(Author::Lead)?;
        Ok(match approved {
            true => format!("The lead accepted your change to {CONFIG}."),
            false => format!("The lead put {CONFIG} back as it was. Leave it so."),
        })
    }
}

impl Config {
    /// Each setting that differs, with its value here and in `other`.
    fn changes_to(&self, other: &Self) -> Vec<(String, Value, Value)> {
        if self == other {
            return Vec::new();
        }
        let [own, other] =
            [self, other].map(|config| serde_json::to_value(config).unwrap_or_default());
        let at =
            |all: &Value, key: &str| key.split('.').fold(all, |value, part| &value[part]).clone();
        let both = |key: String| (key.clone(), at(&own, &key), at(&other, &key));
        config::keys("", &own)
            .into_iter()
            .map(both)
            .filter(|(_, own, other)| own != other)
            .collect()
    }
}
