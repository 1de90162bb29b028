//! The paths that cannot simply be written: Ballast's own, protected and high-risk ones, and source
//! files before there is a plan.

use super::{Finding, Gated, Guard, places::below};
use crate::shell::{self, Effect, among};

const SOURCE_EXTENSIONS: &str = "rs go py rb php java kt kts scala swift m mm c h cc cpp cxx hpp cs fs vb \
    js jsx mjs cjs ts tsx mts cts vue svelte astro html css scss sass less dart ex exs erl hs ml clj \
    lua pl r jl zig nim sol sql sh bash ps1 tf elm groovy";

impl Guard<'_> {
    pub(super) fn gate(&self, path: &str, effect: Effect) -> Option<Finding> {
        let inside = self.folders.inside(path);
        let lower = inside.map(str::to_lowercase).unwrap_or_default();
        if below(&self.folders.store, path).is_some()
            || below(".p0g/outbox", &lower).is_some()
            || lower == ".p0g/state.json"
        {
            let harm = format!("Only Ballast writes {}", inside.unwrap_or(path));
            return Some(Finding::deny(
                harm,
                "Use the `ballast` commands, such as `ballast verify`.",
            ));
        }
        let inside = inside.filter(|inside| !inside.is_empty())?;
        if let Some(path) = self.uncleared(Gated::HighRisk, inside, effect) {
            let safer = format!(
                "Look at what depends on it, record that with `ballast impact {} --note \"what could break, and how you will check\"` as a command of its own, then try again.",
                shell::quote(path)
            );
            return Some(Finding::deny(
                format!("{path} is a high-risk path and has no impact note"),
                safer,
            ));
        }
        if let Some(path) = self.uncleared(Gated::Protected, inside, effect) {
            let mut finding = Finding::ask(
                format!("{path} is protected"),
                "Leave it as it is, or tell the lead why it must change.",
            );
            finding.protected = Some(path.into());
            return Some(finding);
        }
        let early = self.settings.plan_first
            && effect != Effect::DeleteTree
            && is_source(&lower)
            && !self.facts.plan_is_ready();
        early.then(|| {
            let harm =
                format!("{inside} is a source file, and the plan is not ready for execution");
            Finding::deny(harm, "Finish the plan first: `ballast status` says what it lacks.")
        })
    }

    /// The gated path that this effect on `inside` reaches: itself, or one below a folder that goes.
    fn uncleared<'a>(&'a self, gated: Gated, inside: &'a str, effect: Effect) -> Option<&'a str> {
        let literal = |glob: &'a str| {
            let end = glob
                .find(['*', '?', '[', '{'])
                .map_or(glob.len(), |wild| glob[..wild].rfind('/').unwrap_or(0));
            glob[..end].trim_start_matches("./").trim_matches('/')
        };
        let goes = |path: &&str| {
            effect == Effect::DeleteTree
                && below(inside, path).is_some()
                && (self.settings.gates(gated, path)
                    || self.settings.gates(gated, &format!("{path}/*")))
                && self.facts.entry(&format!("{}/{path}", self.folders.root)).is_some()
        };
        let itself = self.settings.gates(gated, inside).then_some(inside);
        let mut reached =
            itself.into_iter().chain(self.settings.globs(gated).map(literal).filter(goes));
        reached.find(|path| !self.facts.is_cleared(gated, path))
    }
}

/// Dot folders hold the tools' own files, which planning may need.
fn is_source(inside: &str) -> bool {
    let extension = inside.rsplit_once('.').map_or("", |(_, extension)| extension);
    among(SOURCE_EXTENSIONS, extension) && !inside.starts_with('.') && !inside.starts_with("docs/")
}
