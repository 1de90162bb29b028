//! What the model is given to read: the boot context once, then guidance and the lead's answers.

use super::visit::Visit;
use crate::{Result, store::Notice, turn::Reply};

/// A host may drop a longer message. What does not fit waits for the next model call.
const LONGEST_MESSAGE: usize = 6 << 10;

impl Visit<'_> {
    /// Saves the visit, and gives all that the model has yet to hear. A conversation can be
    /// `opening` only before a model call.
    pub(super) fn speak(&mut self, opening: bool) -> Result<Reply> {
        let project = self.project;
        let mut notices = project.store.queued_notices()?;
        // An answer for whichever agent comes first is not wasted on a subagent.
        let leads = self.conversation.parent.is_none();
        notices.retain(|notice| notice.conversation.as_ref().map_or(leads, |id| id == self.id));

        let (mut parts, mut told) = (Vec::new(), 0);
        if opening && !std::mem::replace(&mut self.conversation.booted, true) {
            self.inherit_task()?;
            project
                .workspace
                .hand_drift_to_hooks(&self.summary.config, self.summary.current.is_some())?;
            if self.summary.config.hooks.boot_context {
                let text;
                (text, told) = project.workspace.boot(&self.summary, texts(&notices))?.text();
                parts.push(text);
            }
        }
        let booting = !parts.is_empty();
        parts.append(&mut self.conversation.unsaid);
        for notice in notices[told..].iter().filter(|_| !booting) {
            let length: usize = parts.iter().map(String::len).sum();
            if !parts.is_empty() && length + notice.text.len() > LONGEST_MESSAGE {
                break;
            }
            parts.push(notice.text.clone());
            told += 1;
        }
        let id = self.id;
        self.save(|| {
            notices[..told].iter().try_for_each(|it| project.deliver(it.id, Some(id)).map(drop))
        })?;
        Ok(if parts.is_empty() { Reply::Silence } else { Reply::Context(parts.join("\n\n")) })
    }
}

fn texts(notices: &[Notice]) -> Vec<String> {
    notices.iter().map(|notice| notice.text.clone()).collect()
}
