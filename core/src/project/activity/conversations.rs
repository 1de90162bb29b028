//! The list of conversations, and whether any is at work.

use serde::Serialize;
use ts_rs::TS;

use super::Page;
use crate::{
    Result, Time,
    host::Host,
    project::{Project, hooks::Conversation},
    store::Filter,
    turn::Turn,
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct ConversationSummary {
    pub id: String,
    pub host: Host,
    /// For a subagent, the conversation that started it.
    pub parent: Option<String>,
    pub model: Option<String>,
    /// The start of its first prompt. Empty where the host gave none.
    pub title: String,
    pub started_at: Time,
    pub seen_at: Time,
    pub turns: u32,
    pub working: bool,
}

impl Project {
    /// Those with a turn that fits `filter`, the last heard from first.
    pub fn conversations(&self, filter: &Filter, most: u32) -> Result<Page<ConversationSummary>> {
        let mut found = Vec::new();
        for id in self.store.conversations(Time::default())? {
            if found.len() > most as usize {
                break;
            }
            let own = Filter { conversation: Some(id.clone()), ..filter.clone() };
            if filter.conversation.as_ref().is_some_and(|wanted| *wanted != id)
                || self.store.turns::<Turn>(&own, None, 1)?.is_empty()
            {
                continue;
            }
            let it: Conversation = self.store.conversation(&id)?.unwrap_or_default();
            let working = it.is_working(self.now());
            let Conversation { host, parent, model, title, started_at, seen_at, turns, .. } = it;
            found.push(ConversationSummary {
                id,
                host,
                parent,
                model,
                title,
                started_at,
                seen_at,
                turns,
                working,
            });
        }
        Ok(Page::of(found, most))
    }

    pub(in crate::project) fn has_working_agent(&self) -> Result<bool> {
        for id in self.store.conversations(self.now().before(Conversation::STALE))? {
            let it: Conversation = self.store.conversation(&id)?.unwrap_or_default();
            if it.is_working(self.now()) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
