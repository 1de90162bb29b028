// Written by scripts/bindings from src-tauri/src/commands. Do not edit.

export type Commands = {
  approve: { args: { id: RequestId, note: string }, result: InboxItem },
  cancel: { args: { job: string }, result: null },
  choose_folder: { args: { title: string }, result: string | null },
  first_project: { args: void, result: string | null },
  inbox: { args: void, result: SharedInbox },
  mark_seen: { args: void, result: null },
  open_project: { args: { folder: string }, result: string },
  presence: { args: void, result: Presence },
  projects: { args: void, result: Array<KnownProject> },
  recent: { args: void, result: Recent },
  reject: { args: { id: RequestId, note: string }, result: InboxItem },
  skip_task: { args: { task: string }, result: null },
  status: { args: void, result: ProjectStatus },
};

export type ActivityEvent = { id: string, at: Time, kind: EventKind, task: string | null, conversation: string | null, summary: string, };

export type Actor = "lead" | "agent";

export type AppEvent = { "kind": "changed", root: string, topics: Array<Topic>, } | { "kind": "progress", job: string, step: ProgressStep, } | { "kind": "open", folder: string, } | { "kind": "show_inbox" };

export type BallastError = { code: ErrorCode, 
/**
 * The cause, as a sentence.
 */
message: string, 
/**
 * What to do next, as a sentence.
 */
hint: string | null, };

export type CheckFailure = "syntax_error" | "missing_file" | "test_failure" | "permission_denied" | "not_permitted" | "timed_out";

export type CheckRun = { 
/**
 * The command, with secrets masked.
 */
check: string, purpose: RunPurpose, by: Actor, at: Time, milliseconds: number, 
/**
 * None when it ran out of time.
 */
exit_code: number | null, 
/**
 * None when it passed.
 */
failure: CheckFailure | null, output: string, tree_before: Digest, tree_after: Digest, 
/**
 * Some of the files that changed while it ran.
 */
changed: Array<string>, };

export type Delivery = "queued" | "delivered";

export type DiffLine = { kind: DiffLineKind, 
/**
 * Line numbers, from 1.
 */
before: number | null, after: number | null, 
/**
 * Without its line ending.
 */
text: string, };

export type DiffLineKind = "same" | "added" | "removed";

export type Digest = string;

export type ErrorCode = "invalid" | "not_found" | "not_initialized" | "plan_damaged" | "conflict" | "cycle" | "refused" | "too_large" | "busy" | "cancelled" | "store" | "store_too_new" | "io";

export type EventKind = "setup" | "plan" | "config" | "task" | "check" | "note" | "request" | "backup" | "restore";

export type FeatureId = string;

export type FeatureStatus = { id: FeatureId, title: string, moscow: Moscow | null, tally: Tally, };

export type FileChange = { path: string, kind: FileChangeKind, 
/**
 * Snapshots keep it although it is ignored, as they do `.env`.
 */
ignored: boolean, };

export type FileChangeKind = "added" | "modified" | "removed";

export type FileDiff = { path: string, hunks: Array<Hunk>, added: number, removed: number, 
/**
 * What the lines do not show, such as a change of mode or that the file is binary.
 */
note: string | null, masked: boolean, };

export type Flag = { code: FlagKind, holds: boolean, 
/**
 * What it means, in the lead's words.
 */
message: string, };

export type FlagKind = "never_fails" | "existence_only" | "passed_before" | "tests_weakened" | "check_rewritten" | "no_backup" | "placeholder";

export type HookHealth = "not_yet" | "firing" | "silent";

export type Hunk = { 
/**
 * As in a unified diff: `@@ -1,4 +1,5 @@`.
 */
header: string, lines: Array<DiffLine>, };

export type InboxItem = { subject: RequestSubject, 
/**
 * The latest run of the task's check, with its output.
 */
run: CheckRun | null, id: RequestId, kind: RequestKind, task: string | null, conversation: string | null, reason: string, state: RequestState, opened_at: Time, answered_at: Time | null, note: string | null, 
/**
 * Whether the answer has reached an agent.
 */
delivery: Delivery | null, };

export type KnownProject = { root: string, 
/**
 * The root as the lead would write it, with `~` for the home folder.
 */
folder: string, name: string, 
/**
 * False once its folder is deleted. Its backups can still be restored.
 */
present: boolean, requests: number, };

export type Moscow = "must" | "should" | "could" | "wont";

export type Phase = "needs_context" | "needs_features" | "needs_tasks" | "ready_for_execution" | "in_progress" | "blocked" | "completed";

export type Presence = { working: boolean, last_hook: Time | null, };

export type ProgressStep = { "kind": "count", label: string, done: number, total: number, } | { "kind": "output", text: string, };

export type ProjectRequest = { root: string, project: string, subject: RequestSubject, 
/**
 * The latest run of the task's check, with its output.
 */
run: CheckRun | null, id: RequestId, kind: RequestKind, task: string | null, conversation: string | null, reason: string, state: RequestState, opened_at: Time, answered_at: Time | null, note: string | null, 
/**
 * Whether the answer has reached an agent.
 */
delivery: Delivery | null, };

export type ProjectStatus = { name: string, phase: Phase, 
/**
 * The next thing to do.
 */
advice: string, initialized: boolean, hooks: HookHealth, 
/**
 * The plan's path from the root, when there is a plan.
 */
plan: string | null, 
/**
 * Why the plan on disk cannot be used. The rest is then about its last good version.
 */
damage: BallastError | null, warnings: Array<string>, current: TaskId | null, next: TaskId | null, tally: Tally, features: Array<FeatureStatus>, tasks: Array<TaskStatus>, };

export type Proof = "none" | "claimed" | "proven" | "earlier" | "regressed" | "signed_off";

export type Recent = { 
/**
 * Newest first.
 */
events: Array<ActivityEvent>, 
/**
 * How many of them the lead has not seen.
 */
unseen: number, };

export type RequestId = string;

export type RequestKind = "blocked" | "signoff" | "goalpost" | "command" | "path" | "rollback";

export type RequestState = "open" | "approved" | "rejected" | "closed";

export type RequestSubject = { "kind": "blocked", task: TaskName, attempts: number, in_cycle: boolean, } | { "kind": "signoff", tasks: Array<TaskName>, flags: Array<Flag>, };

export type RunPurpose = "baseline" | "attempt" | "recheck";

export type SharedInbox = { 
/**
 * Oldest first.
 */
open: Array<ProjectRequest>, 
/**
 * Newest first.
 */
answered: Array<ProjectRequest>, };

export type Tally = { total: number, 
/**
 * Now or earlier.
 */
proven: number, signed_off: number, claimed: number, failed: number, blocked: number, in_progress: number, pending: number, skipped: number, };

export type TaskId = string;

export type TaskName = { id: TaskId, title: string, };

export type TaskState = "pending" | "in_progress" | "failed" | "blocked" | "passed" | "skipped";

export type TaskStatus = { id: TaskId, title: string, state: TaskState, proof: Proof, flags: Array<Flag>, done: boolean, 
/**
 * Nothing stands in the way of working on it.
 */
ready: boolean, attempts: number, feature: FeatureId | null, 
/**
 * The priority that counts for it.
 */
moscow: Moscow | null, };

export type Time = number;

export type Topic = "plan" | "tasks" | "requests" | "backups" | "activity" | "logs" | "setup";
