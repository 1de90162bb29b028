//! Requests for what an agent changed of the things that judge it.

use std::{cell::LazyCell, collections::HashSet};

use crate::{
    Result,
    base::{secrets, text},
    plan::{Card, Change, ChangeKind, FieldChange, Goalposts, PlanFile, Task},
    project::{Books, CONFIG, Situation, Subject},
    proof::Standings,
    snapshot::Digest,
    store::{NewRequest, RequestKind},
};

/// More cards than this share one request, so that a rewritten plan does not flood the inbox.
const MOST_REQUESTS: usize = 8;
/// How the cause of each of these requests starts.
pub(in crate::project) const MOVED: &str = "moved ";

impl Situation {
    /// What the step from `old` to the present file moved. Before execution the plan is the agent's to write.
    pub(super) fn goalposts_moved(&self, old: &PlanFile) -> Goalposts {
        let begun = |task: &Task| task.passed || task.in_progress || task.failed;
        let executing = self.state.executing || old.plan().tasks.iter().any(begun);
        let Some(new) = self.file.as_ref().filter(|_| executing) else {
            return Goalposts::default();
        };
        let accepted = self.accepted(old);
        let standings = LazyCell::new(|| {
            Standings::of(accepted.as_ref().unwrap_or(old.plan()), &self.judge(None))
        });
        Goalposts::moved(old, new.plan(), |task| {
            standings.get(&task.id).is_some_and(|task| task.done)
        })
    }

    /// What waits for the lead, as a sentence.
    pub(in crate::project) fn goalpost_warning(&self) -> Option<String> {
        let changes = self.file.iter().flat_map(|file| self.state.goalposts.changes(file));
        let mut what: Vec<_> = changes.map(|change| change.to_string()).collect();
        what.extend(self.state.proposed_config.as_ref().map(|_| format!("changed {CONFIG}")));
        let warning = format!(
            "The agent {}. Until the lead approves that, the accepted version stays in force.",
            text::list(&what, 5)
        );
        (!what.is_empty()).then_some(warning)
    }
}

impl Books<'_> {
    pub(super) fn tell_of_goalposts(&self) -> Result<()> {
        let Some(warning) = self.situation.goalpost_warning() else { return Ok(()) };
        self.project.store.add_notice(None, self.conversation.as_deref(), &warning)
    }

    /// The `goalpost` requests that should be open.
    pub(in crate::project) fn goalpost_requests(&self) -> Result<Vec<NewRequest>> {
        let changes = self
            .situation
            .file
            .iter()
            .flat_map(|file| self.situation.state.goalposts.changes(file));
        let changes: Vec<_> =
            changes.map(|change| Change { fields: masked(change.fields), ..change }).collect();
        let size = if changes.len() > MOST_REQUESTS { changes.len() } else { 1 };
        let mut requests = Vec::new();
        for changes in changes.chunks(size) {
            let (task, reason) = match changes {
                [only] => {
                    (only.card.as_ref().filter(|card| matches!(card, Card::Task(_))), reason(only))
                }
                _ => {
                    let what: Vec<_> = changes.iter().map(Change::to_string).collect();
                    (None, format!("The agent {}.", text::list(&what, 6)))
                }
            };
            let subject = Subject::Goalpost { changes: changes.to_vec() };
            requests.push(self.request(task.map(|task| task.id().to_owned()), reason, &subject)?);
        }
        let fields = masked(self.proposed_settings());
        if !fields.is_empty() {
            let reason = changed(&fields, &format!("in {CONFIG}"));
            requests.push(self.request(None, reason, &Subject::Settings { fields })?);
        }
        Ok(requests)
    }

    /// The cause is the change itself, so that nobody approves a later one than they were shown.
    fn request(
        &self,
        task: Option<String>,
        reason: String,
        subject: &Subject,
    ) -> Result<NewRequest> {
        let detail = serde_json::to_value(subject)?;
        let cause = format!("{MOVED}{}", Digest::of(detail.to_string().as_bytes()));
        let conversation = self.conversation.clone();
        Ok(NewRequest { kind: RequestKind::Goalpost, cause, task, conversation, reason, detail })
    }

    pub(in crate::project) fn answer_goalpost(
        &mut self,
        changes: &[Change],
        approved: bool,
    ) -> Result<String> {
        let cards: HashSet<_> = changes.iter().map(|change| change.card.clone()).collect();
        let answered = self.state().goalposts.take(&cards);
        let what = text::list(&changes.iter().map(Change::to_string).collect::<Vec<_>>(), 6);
        if !approved {
            self.situation.damage.clone().map_or(Ok(()), Err)?;
            if let Some(file) =
                self.situation.file.as_ref().map(|file| answered.put_back(file)).transpose()?
            {
                self.replace_plan(file, Some(format!("Put back what the agent moved: {what}")))?;
            }
        }
        self.situation.enforce();
        Ok(match approved {
            true => format!("You {what}, and the lead accepted that. It is now in force."),
            false => format!("You {what}, and the lead put it back. Meet the plan as it stands."),
        })
    }
}

fn reason(change: &Change) -> String {
    let title = text::line(&change.title, 120);
    let is_skip = change.fields.iter().all(|field| field.field == "skipped");
    match (&change.card, change.kind) {
        (None, _) => changed(&change.fields, "for the whole plan"),
        (Some(card), ChangeKind::Removed) => {
            format!("The agent removed {card} ({title}), which is not done.")
        }
        (Some(card), _) if is_skip => {
            format!("The agent skipped {card} ({title}), which is not done.")
        }
        (Some(card), _) => changed(&change.fields, &format!("of {card} ({title})")),
    }
}

/// Lists show only the first line, so that names the fields, and the values of a single one.
fn changed(fields: &[FieldChange], place: &str) -> String {
    let show = |side: &Option<String>| {
        side.as_ref().map_or("nothing".to_owned(), |text| format!("`{}`", text::line(text, 200)))
    };
    let step = |field: &FieldChange| format!("{} → {}", show(&field.before), show(&field.after));
    let names: Vec<&str> = fields.iter().map(|field| field.field.as_str()).collect();
    let what = format!("The agent changed the {} {place}", text::list(&names, 4));
    if let [only] = fields {
        return format!("{what}: {}", step(only));
    }
    let lines = fields.iter().take(10).map(|field| format!("\n{}: {}", field.field, step(field)));
    format!("{what}.{}", lines.collect::<String>())
}

fn masked(mut fields: Vec<FieldChange>) -> Vec<FieldChange> {
    for side in fields.iter_mut().flat_map(|field| [&mut field.before, &mut field.after]).flatten()
    {
        *side = secrets::mask(side).into_owned();
    }
    fields
}
