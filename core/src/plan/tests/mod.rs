mod editing;
mod properties;
mod reading;
mod reports;

use serde_json::Value;

use super::*;

pub const P0G: &str = include_str!("shapes/p0g.json");
pub const TASKER: &str = include_str!("shapes/tasker.json");
pub const ITEMS: &str = include_str!("shapes/items.json");
pub const BARE: &str = include_str!("shapes/array-without-ids.json");
pub const PHASES: &str = include_str!("shapes/phases-as-lists.json");
pub const MAPS: &str = include_str!("shapes/phases-as-maps.json");
pub const STORIES: &str = include_str!("shapes/user-stories.json");
pub const SHAPES: [&str; 7] = [P0G, TASKER, ITEMS, BARE, PHASES, MAPS, STORIES];

pub fn open(text: &str) -> PlanFile {
    PlanFile::parse("prd.json", text).unwrap()
}

pub fn of(value: Value) -> PlanFile {
    open(&format!("{value:#}"))
}

/// Applies edits written as the app sends them.
pub fn try_edit(file: &PlanFile, edits: Value) -> Result<PlanFile> {
    file.apply(&serde_json::from_value::<Vec<Edit>>(edits).unwrap()).map(|applied| applied.file)
}

pub fn edit(file: &PlanFile, edits: Value) -> PlanFile {
    try_edit(file, edits).unwrap()
}

pub fn task(id: &str) -> Card {
    Card::Task(id.into())
}

pub fn feature(id: &str) -> Card {
    Card::Feature(id.into())
}

pub fn ids(file: &PlanFile) -> Vec<&str> {
    file.plan.tasks.iter().map(|task| task.id.as_str()).collect()
}
