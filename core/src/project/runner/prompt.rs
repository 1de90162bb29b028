//! All that a fresh agent is told.

use crate::{
    base::{secrets, text},
    project::{AGENTS, Brief, Workspace},
    shell,
};

/// Together they stay below the shortest command line, which is Windows' 32,767 characters.
const LONGEST_BRIEF: usize = 16 << 10;
const LONGEST_RULES: usize = 8 << 10;

const ALONE: &str = "Ballast started you, and nobody is there to answer questions.";

pub(super) fn to_verify_all() -> String {
    format!(
        "{ALONE} Run `ballast verify --all`, wait for it to end, and report what it printed. \
         Change no file, even if a check fails: another agent will be given that task."
    )
}

impl Workspace {
    pub(super) fn prompt(&self, task: &Brief) -> String {
        let id = shell::quote(task.status.id.as_str());
        let verify = task.verify_command();
        let (test, proof) = match task.check {
            Some(_) => (
                " If its check names a test that does not exist yet, write that first, from the criteria.",
                " Only its pass finishes the task. If it fails, find the cause, mend it and verify \
                 again. Never weaken a check or a test.",
            ),
            None => ("", ""),
        };
        let brief = task.text();
        let cut = match brief.len() > LONGEST_BRIEF {
            true => format!("\n`ballast task show {id}` has the rest.\n"),
            false => String::new(),
        };
        let prompt = format!(
            "Do task {id}, and no other. {ALONE}\n\n\
             1. Run `ballast start {id}`.{test}\n\
             2. Make the smallest complete change, and leave no TODO or stub.\n\
             3. Run `{verify}`.{proof}\n\
             4. If you learned something that a later task needs, run `ballast note \"TEXT\"`. Then stop.\n\n\
             If the task is unclear, its check is wrong or you lack something, run \
             `ballast block {id} --reason \"TEXT\"` and stop.\n\n{}{cut}{}",
            text::head(&brief, LONGEST_BRIEF),
            self.rules().unwrap_or_default(),
        );
        // Other users of the machine can read a command line.
        text::printable(&secrets::mask(&prompt)).into_owned()
    }

    fn rules(&self) -> Option<String> {
        // A link out of the project would send another file to the model.
        let path = dunce::canonicalize(self.root.join(AGENTS))
            .ok()
            .filter(|path| path.starts_with(&self.root))?;
        let bytes = crate::base::files::read(&path, 4 << 20).ok()??;
        let rules = text::indent(&text::head(text::decode(&bytes).trim(), LONGEST_RULES));
        Some(format!("\nThe project's rules, from {AGENTS}\n{rules}"))
    }
}
