//! Backups: taking, comparing and restoring them, and the store that holds them.

use ballast_core::{
    project::backups::{
        Backup, Comparison, LastRestore, Pruned, RestoreOutcome, RestoreRequest, Secrets,
        SnapshotId, TaskChange, Usage, Verification,
    },
    snapshot::{Exported, FileDiff, FileText, LeftOut, TreeFile, TreeId},
};

commands! {
    fn backups(call) -> Vec<Backup> { call.project()?.backups() }
    fn create_backup(call, name: String) -> Option<SnapshotId> {
        Ok(call.workspace()?.create_backup(Some(&name), &call.progress)?.id)
    }
    fn delete_backup(call, id: String) -> Pruned { call.project()?.delete_backup(&id, &call.progress) }

    fn backup_changes(call, id: String) -> Comparison {
        call.project()?.backup_changes(&id, &call.progress)
    }
    fn compare_backups(call, before: String, after: Option<String>) -> Comparison {
        call.project()?.compare_backups(&before, after.as_deref(), &call.progress)
    }
    fn task_changes(call, task: String) -> Vec<TaskChange> {
        call.project()?.task_changes(&task, &call.progress)
    }
    fn file_diff(call, before: TreeId, after: TreeId, path: String, secrets: Secrets) -> Option<FileDiff> {
        Ok(call.project()?.file_diffs((before, after), &[path], secrets, &call.progress)?.pop())
    }
    fn backup_files(call, id: String, folder: String) -> Vec<TreeFile> {
        call.project()?.backup_files(&id, &folder, &call.progress)
    }
    fn backup_text(call, id: String, path: String, secrets: Secrets) -> FileText {
        call.project()?.backup_text(&id, &path, secrets, &call.progress)
    }

    fn preview_restore(call, request: RestoreRequest) -> RestoreOutcome {
        call.project()?.preview_restore(&request, &call.progress)
    }
    fn restore(call, request: RestoreRequest) -> RestoreOutcome {
        call.project()?.restore(&request, &call.progress)
    }
    fn last_restore(call) -> Option<LastRestore> { call.project()?.last_restore() }

    fn backup_usage(call) -> Usage { call.project()?.backup_usage() }
    fn left_out(call) -> Vec<LeftOut> { call.project()?.left_out(&call.progress) }
    fn verify_backups(call) -> Verification { call.project()?.verify_backups(&call.progress) }
    fn prune_backups(call) -> Pruned { call.project()?.prune_backups(&call.progress) }

    fn export_backup(call, id: String) -> Option<Exported> {
        let project = call.project()?;
        let stem = id.rsplit('/').next().unwrap_or(&id).trim_end_matches(".tar.gz");
        let name = format!("{}-{stem}.tar.gz", project.workspace.name());
        let chosen = call.file_dialog("Export the backup").set_file_name(name).blocking_save_file();
        let file = chosen.and_then(|file| file.into_path().ok());
        file.map(|file| project.export_backup(&id, &file, &call.progress)).transpose()
    }
    fn import_backup(call) -> Option<Backup> {
        let dialog = call.file_dialog("Import an archive").add_filter("Archives", &["gz", "tgz"]);
        let file = dialog.blocking_pick_file().and_then(|file| file.into_path().ok());
        file.map(|file| call.project()?.import_backup(&file, &call.progress)).transpose()
    }
}
