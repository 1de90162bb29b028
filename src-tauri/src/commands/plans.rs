//! The PRD, the board and the graph.

use std::path::PathBuf;

use ballast_core::{
    base::files,
    plan::{Card, Change, Edit},
    project::{
        Board, CardDetail, GraphQuery, Lint, PlaceWritten, PlanEdited, PlanFiles, PlanGraph,
        PlanPlace, PlanRestore, Prd, RevisionDetail,
    },
    store::{Revision, RevisionId},
};
use serde_json::Value;

commands! {
    fn prd(call) -> Prd { call.workspace()?.prd() }
    fn plan_text(call) -> String { call.workspace()?.plan_text() }
    fn board(call) -> Board { call.workspace()?.board() }
    fn graph(call, query: GraphQuery) -> PlanGraph { call.workspace()?.graph(&query) }
    fn card(call, card: Card) -> CardDetail { call.workspace()?.card(&card) }
    fn lint(call) -> Lint { call.workspace()?.lint() }

    fn edit_plan(call, edits: Vec<Edit>) -> PlanEdited { call.workspace()?.edit_plan(&edits) }
    fn write_place(call, place: PlanPlace, value: Value, base: Value, insist: bool) -> PlaceWritten {
        call.workspace()?.write_place(&place, value, base, insist)
    }

    fn plan_history(call, most: u32) -> Vec<Revision> { call.project()?.plan_history(None, most) }
    fn plan_revision(call, id: RevisionId) -> RevisionDetail { call.project()?.plan_revision(id) }
    fn plan_changes(call, from: RevisionId, to: RevisionId) -> Vec<Change> {
        call.project()?.plan_changes(from, Some(to))
    }
    fn preview_revision(call, id: RevisionId) -> PlanRestore {
        call.project()?.preview_plan_restore(Some(id))
    }
    fn restore_revision(call, id: RevisionId) -> PlanRestore {
        call.project()?.restore_plan(Some(id))
    }

    fn plan_files(call) -> PlanFiles { call.workspace()?.plan_files() }
    fn use_plan(call, path: String) -> () { call.project()?.use_plan(&path) }
    fn plan_markdown(call) -> String { call.workspace()?.export_plan() }
    fn save_plan_markdown(call) -> Option<PathBuf> {
        let workspace = call.workspace()?;
        let dialog = call.file_dialog("Export the plan").set_directory(&workspace.root);
        let chosen = dialog.set_file_name("PRD.md").blocking_save_file();
        let Some(path) = chosen.and_then(|file| file.into_path().ok()) else { return Ok(None) };
        files::replace(&path, workspace.export_plan()?.as_bytes())?;
        Ok(Some(path))
    }
}
