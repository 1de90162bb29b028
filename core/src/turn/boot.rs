//! The boot context: where the project stands, in under 2 KB whatever its size.

use crate::base::text::{count, head, line, list};

/// Leaves room for the host's own wrapping.
const LONGEST: usize = 1900;

#[derive(Clone, Debug, Default)]
pub struct Boot {
    pub name: String,
    pub phase: String,
    /// Done and all tasks.
    pub progress: (usize, usize),
    pub task: Option<BootTask>,
    /// A sentence for each unfinished goal.
    pub goals: Vec<String>,
    /// What the lead has answered and the agent has not heard, whole.
    pub answers: Vec<String>,
    /// Oldest first.
    pub lessons: Vec<String>,
    pub branch: Option<String>,
    /// The changelog's unreleased entries.
    pub unreleased: Vec<String>,
    pub unrecorded: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct BootTask {
    pub id: String,
    pub title: String,
    pub started: bool,
}

impl Boot {
    /// The text, and how many of the answers it holds. An answer is never cut: one that does not
    /// fit waits for the next message.
    pub fn text(&self) -> (String, usize) {
        let mut lines = vec![self.standing()];
        lines.extend(self.task.as_ref().map(BootTask::line));
        if !self.unrecorded.is_empty() {
            lines.push(format!(
                "Unrecorded work: {} changed with no task or note ({}). Account for it with \
                 `ballast note TEXT`.",
                count(self.unrecorded.len(), "file"),
                line(&list(&self.unrecorded, 5), 200)
            ));
        }
        let mut text = head(&lines.join("\n"), LONGEST).into_owned();
        let mut add = |part: &&String| {
            let fits = text.len() + 1 + part.len() <= LONGEST;
            text.extend(["\n", part].into_iter().filter(|_| fits));
            fits
        };
        let told = self.answers.iter().take_while(&mut add).count();
        self.background().iter().for_each(|part| _ = add(&part));
        (text, told)
    }

    /// The parts that give way to the lead's answers.
    fn background(&self) -> Vec<String> {
        let mut parts: Vec<_> = self.goals.iter().take(1).map(|goal| line(goal, 250)).collect();
        if !self.lessons.is_empty() {
            let last = &self.lessons[self.lessons.len().saturating_sub(3)..];
            let items: String = last.iter().map(|it| format!("\n- {}", line(it, 160))).collect();
            parts.push(format!("Last lessons in progress.txt:{items}"));
        }
        if !self.unreleased.is_empty() {
            parts.push(format!("Unreleased changes: {}", line(&list(&self.unreleased, 3), 200)));
        }
        parts.extend(self.goals.iter().skip(1).map(|goal| line(goal, 250)));
        parts
    }

    fn standing(&self) -> String {
        let mut text = format!("Ballast: {} is in phase {}", line(&self.name, 60), self.phase);
        if let (done, all @ 1..) = self.progress {
            text += &format!(", with {done} of {} done", count(all, "task"));
        }
        if let Some(branch) = &self.branch {
            text += &format!(", on branch {}", line(branch, 80));
        }
        text + "."
    }
}

impl BootTask {
    fn line(&self) -> String {
        let (id, title) = (line(&self.id, 60), line(&self.title, 160));
        let word = crate::shell::quote(&id);
        if self.started {
            format!("Current task: {id}, {title}. It is done when `ballast verify {word}` passes.")
        } else {
            format!("Next task: {id}, {title}. `ballast next` shows it in full.")
        }
    }
}

/// The entries under a changelog's "Unreleased" heading.
pub fn unreleased(changelog: &str) -> Vec<String> {
    let level = |line: &str| line.len() - line.trim_start_matches('#').len();
    let mut lines = changelog
        .lines()
        .skip_while(|line| level(line) == 0 || !line.to_lowercase().contains("unreleased"));
    let Some(heading) = lines.next().map(level) else { return Vec::new() };
    lines
        .take_while(|line| level(line) == 0 || level(line) > heading)
        .filter_map(|line| line.strip_prefix("- ").or_else(|| line.strip_prefix("* ")))
        .map(|entry| entry.trim().to_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_survives_a_huge_project_within_two_kilobytes() {
        let long = "한".repeat(5000);
        let many = vec![long.clone(); 100];
        let boot = Boot {
            name: long.clone(),
            phase: "in_progress".into(),
            progress: (5000, 10_000),
            task: Some(BootTask { id: long.clone(), title: long.clone(), started: true }),
            answers: vec!["Use the staging key.".into(), long.clone(), "Later.".into()],
            goals: Vec::new(),
            lessons: many.clone(),
            branch: Some(long),
            unreleased: many.clone(),
            unrecorded: many,
        };
        let (text, told) = boot.text();
        assert!(text.len() <= LONGEST);
        assert_eq!(told, 1);
        for part in ["in_progress", "branch", "Current", "Unrecorded", "Unreleased", "staging"] {
            assert!(text.contains(part), "{part}");
        }
    }

    #[test]
    fn unreleased_entries_end_at_the_next_release() {
        let changelog =
            "# Log\r\n## [Unreleased]\r\n### Added\r\n- One\r\n* Two\r\n## 1.0\r\n- Old\r\n";
        assert_eq!(unreleased(changelog), ["One", "Two"]);
        assert!(unreleased("## 1.0\n- Old").is_empty());
    }
}
