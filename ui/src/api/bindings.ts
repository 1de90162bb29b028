// Written by scripts/bindings from src-tauri/src/commands. Do not edit.

export type Commands = {
  accept_plan: { args: void, result: boolean },
  add_note: { args: { text: string }, result: null },
  add_story: { args: { goal: string, story: NewStory }, result: GoalStatus },
  agent_settings: { args: void, result: AgentSettings },
  always_allow: { args: { id: RequestId, note: string }, result: InboxItem },
  approve: { args: { id: RequestId, note: string }, result: InboxItem },
  backup_changes: { args: { id: string }, result: BackupComparison },
  backup_files: { args: { id: string, folder: string }, result: Array<TreeFile> },
  backup_text: { args: { id: string, path: string, secrets: Secrets }, result: FileText },
  backup_usage: { args: void, result: BackupUsage },
  backups: { args: void, result: Array<Backup> },
  board: { args: void, result: Board },
  build_plugin: { args: { out: string }, result: PluginInventory },
  cancel: { args: { job: string }, result: null },
  card: { args: { card: CardId }, result: CardDetail },
  choose_folder: { args: { title: string }, result: string | null },
  compare_backups: { args: { before: string, after: string | null }, result: BackupComparison },
  config: { args: void, result: Config },
  configure: { args: { key: string, value: JsonValue }, result: Config },
  conversations: { args: { filter: ActivityFilter, most: number }, result: ActivityPage<ConversationSummary> },
  convert: { args: { check: boolean, force: boolean }, result: Conversion },
  create_backup: { args: { name: string }, result: SnapshotId | null },
  create_goal: { args: { title: string, stories: Array<NewStory> }, result: GoalStatus },
  decide_task: { args: { task: string, decision: TaskDecision, note: string }, result: null },
  delete_backup: { args: { id: string }, result: BackupsPruned },
  dismiss_gap: { args: { turn: TurnId }, result: null },
  doctor: { args: void, result: Diagnosis },
  drift: { args: void, result: Array<string> },
  drop_goal: { args: { goal: string, reason: string }, result: GoalStatus },
  edit_plan: { args: { edits: Array<PlanEdit> }, result: PlanEdited },
  export_backup: { args: { id: string }, result: Exported | null },
  file_diff: { args: { before: TreeId, after: TreeId, path: string, secrets: Secrets }, result: FileDiff | null },
  finish_opening: { args: void, result: null },
  first_screen: { args: void, result: FirstScreen },
  gaps: { args: void, result: Array<TurnGap> },
  goals: { args: void, result: Goals },
  graph: { args: { query: GraphQuery }, result: PlanGraph },
  held_up_by: { args: { task: string }, result: Array<TaskId> },
  import_backup: { args: void, result: Backup | null },
  inbox: { args: void, result: SharedInbox },
  init: { args: { options: InitOptions }, result: Setup },
  last_restore: { args: void, result: LastRestore | null },
  left_out: { args: void, result: Array<LeftOut> },
  lint: { args: void, result: PlanLint },
  log: { args: { filter: ActivityFilter, most: number }, result: ActivityPage<LogEntry> },
  log_file: { args: { file: LogFile }, result: LogText },
  make_sample: { args: void, result: string },
  mark_seen: { args: void, result: null },
  new_plan: { args: { folder: string }, result: string },
  open_project: { args: { folder: string }, result: string },
  order_runner: { args: { order: RunOrder }, result: RunnerStatus },
  plan_changes: { args: { from: RevisionId, to: RevisionId }, result: Array<PlanChange> },
  plan_damage: { args: void, result: PlanDamage | null },
  plan_files: { args: void, result: PlanFiles },
  plan_history: { args: { most: number }, result: Array<PlanRevision> },
  plan_markdown: { args: void, result: string },
  plan_revision: { args: { id: RevisionId }, result: RevisionDetail },
  plan_text: { args: void, result: string },
  prd: { args: void, result: Prd },
  presence: { args: void, result: Presence },
  preview_restore: { args: { request: RestoreRequest }, result: RestoreOutcome },
  preview_revision: { args: { id: RevisionId }, result: PlanRestore },
  projects: { args: void, result: Array<KnownProject> },
  prune_backups: { args: void, result: BackupsPruned },
  recent: { args: void, result: Recent },
  recheck: { args: { task: string, shown: Array<string> }, result: Verified },
  recheck_all: { args: { shown: Array<string> }, result: VerifiedAll },
  reject: { args: { id: RequestId, note: string }, result: InboxItem },
  remove_story: { args: { id: string }, result: GoalStatus },
  repair_plan: { args: void, result: null },
  repair_store: { args: void, result: Repaired },
  restore: { args: { request: RestoreRequest }, result: RestoreOutcome },
  restore_revision: { args: { id: RevisionId }, result: PlanRestore },
  run_tasks: { args: { options: RunOptions }, result: RunnerStatus },
  runner: { args: void, result: RunnerStatus },
  save_agent_settings: { args: { settings: AgentSettings }, result: null },
  save_plan_markdown: { args: void, result: string | null },
  set_story: { args: { id: string, story: NewStory }, result: GoalStatus },
  skip_task: { args: { task: string }, result: null },
  status: { args: void, result: ProjectStatus },
  sync_mcp: { args: { apply: boolean, force: boolean }, result: McpSync },
  task: { args: { id: string }, result: TaskDetail },
  task_changes: { args: { task: string }, result: Array<TaskChange> },
  turn: { args: { id: TurnId }, result: TurnDetail },
  turns: { args: { filter: ActivityFilter, most: number }, result: ActivityPage<TurnSummary> },
  uninstall: { args: { dry_run: boolean }, result: Removal },
  unseen_checks: { args: { task: string | null }, result: Array<string> },
  use_plan: { args: { path: string }, result: null },
  verify_backups: { args: void, result: BackupVerification },
  write_place: { args: { place: PlanPlace, value: JsonValue, base: JsonValue, insist: boolean }, result: PlaceWritten },
};

export type ActivityEvent = { id: string, at: Time, kind: EventKind, task: string | null, conversation: string | null, summary: string, };

export type ActivityFilter = { conversation?: string, task?: string, 
/**
 * Text to find, in any case, in a prompt, a reply, a command, its failure or a changed path.
 */
search?: string, };

export type ActivityPage<T> = { 
/**
 * Newest first.
 */
items: Array<T>, 
/**
 * Older ones follow.
 */
more: boolean, };

export type Actor = "lead" | "agent";

export type AgentRun = { 
/**
 * `None` for the agent that runs every check again.
 */
task: TaskName | null, attempt: number, began: Time, ended: Time | null, conversation: string | null, 
/**
 * `None` while it works.
 */
outcome: RunOutcome | null, 
/**
 * The outcome as sentences.
 */
account: string, };

export type AgentSettings = { 
/**
 * A name to look for on the `PATH`, or a path.
 */
program: string, model: string | null, 
/**
 * Passed to the program after Ballast's own.
 */
arguments: Array<string>, 
/**
 * How long one agent may work.
 */
timeout_seconds: number, };

export type AppEvent = { "kind": "changed", root: string, topics: Array<Topic>, } | { "kind": "progress", job: string, step: ProgressStep, } | { "kind": "open", folder: string, } | { "kind": "show_inbox" };

export type Author = "lead" | "agent" | "git" | "unknown";

export type Backup = { 
/**
 * A number, or for one of P0G's archives its path below `.p0g`.
 */
id: string, at: Time, 
/**
 * Unknown for an archive that has not been read yet.
 */
files: number | null, bytes: number | null, cause: BackupCause, name: string | null, task: string | null, conversation: string | null, 
/**
 * The conversation's turn.
 */
turn: number | null, 
/**
 * `None` outside a repository, and on a detached head.
 */
branch: string | null, 
/**
 * `None` outside a repository, and before the first commit.
 */
commit: string | null, };

export type BackupCause = "init" | "before_step" | "after_step" | "task_start" | "task_end" | "feature" | "manual" | "background" | "before_restore" | "interrupted" | "archive" | "recovered";

export type BackupComparison = { before: TreeId, after: TreeId, changes: Array<FileChange>, 
/**
 * The changed paths that the loop itself writes, such as the plan and the logs.
 */
records: Array<string>, };

export type BackupDamage = { 
/**
 * A whole folder ends in `/`.
 */
path: string, 
/**
 * Newest first. Empty when only `backup undo` needs it.
 */
backups: Array<SnapshotId>, 
/**
 * The same content was still in the project, and has been stored again.
 */
mended: boolean, };

export type BackupSettings = { 
/**
 * Ignored paths to keep all the same, in `.gitignore` syntax. They count as private.
 */
include: Array<string>, 
/**
 * Further paths to leave out, in `.gitignore` syntax.
 */
exclude: Array<string>, 
/**
 * Larger files are left out.
 */
max_file_mb: number, 
/**
 * The size that retention keeps the store under.
 */
max_store_mb: number, };

export type BackupUsage = { backups: number, bytes: number, limit_bytes: number, 
/**
 * Since when changes have gone without a backup, if they do now.
 */
gap_since: Time | null, };

export type BackupVerification = { 
/**
 * Whether nothing at all was wrong.
 */
ok: boolean, backups: number, objects: number, 
/**
 * The database's structure was broken, and what could be read was copied to a new one.
 */
rebuilt: boolean, damaged: Array<BackupDamage>, };

export type BackupsPruned = { removed: number, freed_bytes: number, backups: number, bytes: number, limit_bytes: number, 
/**
 * Since when changes have gone without a backup, if they do now.
 */
gap_since: Time | null, };

export type BallastError = { code: ErrorCode, 
/**
 * The cause, as a sentence.
 */
message: string, 
/**
 * What to do next, as a sentence.
 */
hint: string | null, };

export type Board = { 
/**
 * Must, Should, Could, Won't and Unsorted.
 */
columns: Array<BoardColumn>, };

export type BoardCard = { card: CardId, title: string, description: string, moscow: Moscow | null, 
/**
 * Its place among all cards, which a move does not change.
 */
place: number, tally: Tally, 
/**
 * None for a feature.
 */
task: TaskStatus | null, 
/**
 * Its own, and those of its tasks.
 */
problems: Array<LintProblem>, };

export type BoardColumn = { moscow: Moscow | null, label: string, 
/**
 * Of the tasks on its cards.
 */
tally: Tally, 
/**
 * Its part of all tasks, from 0 to 1; of all cards while there are no tasks.
 */
share: number, 
/**
 * In the file's order.
 */
cards: Array<BoardCard>, };

export type CallExit = { "kind": "unknown" } | { "kind": "running" } | { "kind": "code", "code": number } | { "kind": "error" } | { "kind": "denied" } | { "kind": "cancelled" };

export type CallId = string;

export type CallKind = "look" | "write" | "run" | "other";

export type CardDetail = { fields: CardPatch, 
/**
 * What else the file keeps on it, by key.
 */
others: Array<[string, JsonValue]>, };

export type CardId = { "kind": "task", "id": TaskId } | { "kind": "feature", "id": FeatureId };

export type CardPatch = { title?: string, description?: string, context?: string, kind?: string, feature?: FeatureId, 
/**
 * Tasks for a task, features for a feature.
 */
depends_on?: Array<string>, criteria?: Array<string>, check?: string, 
/**
 * `null` is Unsorted.
 */
moscow?: Moscow | null, rank?: number | null, 
/**
 * Any other keys, written as they are.
 */
extra?: { [key in string]: JsonValue }, };

export type CheckFailure = "syntax_error" | "missing_file" | "test_failure" | "permission_denied" | "not_permitted" | "timed_out";

export type CheckKind = "test" | "build" | "lint" | "types" | "run" | "verify";

export type CheckProposal = { command: string, 
/**
 * The file that suggests it.
 */
source: string, 
/**
 * A plan's list of checks can hold prose, so only the lead's own choice accepts one of those.
 */
from_plan: boolean, };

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

export type Config = { 
/**
 * The plan's path from the root. Without it, the first plan in the usual places.
 */
plan: string | null, 
/**
 * The check for tasks that have none of their own, where the plan names none either.
 */
check: string | null, check_timeout_seconds: number, 
/**
 * The failed attempt that blocks a task.
 */
max_attempts: number, 
/**
 * The hosts that `init` wired.
 */
hosts: Array<Host>, backup: BackupSettings, hooks: HookSettings, guard: GuardSettings, };

export type ConversationSummary = { id: string, host: Host, 
/**
 * For a subagent, the conversation that started it.
 */
parent: string | null, model: string | null, 
/**
 * The start of its first prompt. Empty where the host gave none.
 */
title: string, started_at: Time, seen_at: Time, turns: number, working: boolean, };

export type Conversion = { sources: number, 
/**
 * What was done, or with `check` would be.
 */
changes: Array<SetupChange>, 
/**
 * Whether every source and its twin now agree.
 */
in_step: boolean, };

export type Delivery = "queued" | "delivered";

export type Diagnosis = { healthy: boolean, hosts: Array<Host>, checks: Array<SetupFinding>, };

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

export type EventKind = "setup" | "plan" | "config" | "task" | "check" | "note" | "request" | "backup" | "restore" | "turn" | "gate";

export type Exported = { files: number, 
/**
 * The private files and folders that were left out.
 */
withheld: Array<string>, };

export type FeatureId = string;

export type FeatureStatus = { id: FeatureId, title: string, moscow: Moscow | null, tally: Tally, };

export type FieldChange = { field: string, before: string | null, after: string | null, };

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

export type FileText = { path: string, 
/**
 * `None` for a file that is binary or too large.
 */
text: string | null, masked: boolean, };

export type FindingStatus = "ok" | "warn" | "fail";

export type FirstScreen = { 
/**
 * None for the welcome screen.
 */
root: string | null, 
/**
 * As JSON text, by command. One that failed is left out, and fails again when it is asked.
 */
answers: { [key in string]: string }, };

export type Flag = { code: FlagKind, holds: boolean, 
/**
 * What it means, in the lead's words.
 */
message: string, };

export type FlagKind = "never_fails" | "existence_only" | "passed_before" | "tests_weakened" | "check_rewritten" | "no_backup" | "placeholder";

export type GateDecision = { at: Time, kind: GateDecisionKind, text: string, };

export type GateDecisionKind = "nudged" | "stopped_early" | "repeated_failure" | "verified" | "excused" | "unverified" | "interrupted";

export type GoalState = "open" | "blocked" | "closed" | "dropped";

export type GoalStatus = { id: string, title: string, state: GoalState, tally: Tally, next: TaskId | null, stories: Array<GoalStory>, };

export type GoalStory = { check: string | null, 
/**
 * What was seen, for a story that was closed in words. Its proof is then `claimed`.
 */
evidence: string | null, 
/**
 * It is the last one, which closes the goal.
 */
closing: boolean, id: TaskId, title: string, state: TaskState, proof: Proof, flags: Array<Flag>, done: boolean, 
/**
 * Nothing stands in the way of working on it.
 */
ready: boolean, attempts: number, feature: FeatureId | null, 
/**
 * The priority that counts for it.
 */
moscow: Moscow | null, };

export type Goals = { 
/**
 * Newest first.
 */
goals: Array<GoalStatus>, 
/**
 * Why a file among the goals cannot be used.
 */
warnings: Array<string>, };

export type GraphEdge = { 
/**
 * The dependency. The edge leaves the middle of its right side.
 */
from: TaskId, 
/**
 * The task that waits. The edge enters the middle of its left side.
 */
to: TaskId, 
/**
 * Points on the way that keep it clear of other tasks.
 */
via: Array<GraphPoint>, critical: boolean, 
/**
 * It passes on the wait for a blocked task.
 */
held_up: boolean, };

export type GraphGroup = { title: string, at: GraphPoint, width: number, height: number, };

export type GraphNode = { 
/**
 * Its top left corner.
 */
at: GraphPoint, 
/**
 * All of them, shown or not.
 */
depends_on: Array<TaskId>, critical: boolean, 
/**
 * It waits, directly or not, for a task that is blocked.
 */
held_up: boolean, 
/**
 * For a blocked task, how many open ones wait for it.
 */
holds_up: number | null, id: TaskId, title: string, state: TaskState, proof: Proof, flags: Array<Flag>, done: boolean, 
/**
 * Nothing stands in the way of working on it.
 */
ready: boolean, attempts: number, feature: FeatureId | null, 
/**
 * The priority that counts for it.
 */
moscow: Moscow | null, };

export type GraphPoint = { x: number, y: number, };

export type GraphQuery = { 
/**
 * Only this feature's tasks.
 */
feature?: FeatureId, 
/**
 * Only this task, what it waits for, and what waits for it.
 */
focus?: TaskId, 
/**
 * How many steps from `focus`, each way. Without it, all of them.
 */
depth?: number, };

export type GuardDecision = "pass" | "ask" | "deny";

export type GuardRule = { 
/**
 * A program, then the subcommands and options that it must have: `fly deploy --prod`.
 */
command: string, verdict: GuardDecision, reason: string, };

export type GuardSettings = { 
/**
 * Globs of paths that need an impact note before they are written.
 */
high_risk: Array<string>, 
/**
 * Globs of paths that need the lead's approval, besides the hook wiring and the config.
 * A later `!glob` takes paths out again.
 */
protected: Array<string>, 
/**
 * Source files cannot be written until the plan is ready for execution.
 */
plan_first: boolean, 
/**
 * The lead's own rules for commands.
 */
rules: Array<GuardRule>, 
/**
 * Commands that need no approval. Each word may hold `*`, and a last `**` is any further words.
 */
allow: Array<string>, 
/**
 * Whole command lines that need no approval, letter for letter. "Always allow" adds to it.
 */
always_allow: Array<string>, };

export type HookHealth = "not_yet" | "firing" | "silent";

export type HookSettings = { 
/**
 * Add guidance that fits each new prompt.
 */
router: boolean, 
/**
 * Hold a turn until a check has succeeded after its last change.
 */
verification_gate: boolean, 
/**
 * Send back a final reply that announces work and does not do it.
 */
early_stop_guard: boolean, 
/**
 * Ask for a report when the same failure comes again.
 */
repeated_failure: boolean, 
/**
 * Tell each new conversation where the project stands.
 */
boot_context: boolean, 
/**
 * Words and phrases for the router, added to the built-in ones.
 */
words: RouterWords, 
/**
 * Commands that count as a check, added to the built-in ones. Each is matched as a prefix.
 */
checks: Array<string>, 
/**
 * Files that count as docs, added to the built-in ones, as gitignore patterns.
 */
docs: Array<string>, 
/**
 * Files whose change needs a task or a note, as gitignore patterns. Empty means all but docs.
 */
important: Array<string>, 
/**
 * Keep each event's latest payload, masked, in the store's folder.
 */
debug: boolean, };

export type Host = "antigravity" | "claude";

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

export type InitOptions = { 
/**
 * With none: the hosts that the project already uses, else Antigravity.
 */
hosts: Array<Host>, 
/**
 * The project-wide check that the lead chose.
 */
check: string | null, 
/**
 * Take over the history of an earlier project at this path.
 */
inherit: boolean, 
/**
 * Rewrite a `hooks.json` that Antigravity drops, where it is plain what was meant.
 */
fix_hooks: boolean, 
/**
 * Only say what would be written.
 */
dry_run: boolean, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

export type KnownProject = { root: string, 
/**
 * The root as the lead would write it, with `~` for the home folder.
 */
folder: string, name: string, 
/**
 * False once its folder is deleted. Its backups can still be restored.
 */
present: boolean, requests: number, };

export type LastRestore = { at: Time, summary: string, };

export type LeftOut = { path: string, is_folder: boolean, reason: LeftOutReason, };

export type LeftOutReason = "ignored" | "dependencies" | "excluded" | "repository" | "own" | "too_large" | "too_deep" | "unreadable" | "special";

export type LintCode = "damaged_plan" | "duplicate_id" | "missing_dependency" | "unknown_feature" | "cycle" | "invalid_check" | "missing_field" | "invalid_field" | "no_tasks" | "missing_id" | "task_without_feature" | "feature_without_tasks" | "priority_inversion" | "done_marks_disagree" | "unknown_mark" | "check_never_fails" | "duplicate_key" | "stray_entry";

export type LintProblem = { severity: LintSeverity, code: LintCode, message: string, card: CardId | null, };

export type LintSeverity = "error" | "warning";

export type LogEntry = { id: string, at: Time, kind: LogKind, task: string | null, conversation: string | null, summary: string, 
/**
 * The rest is for a tool call.
 */
turn: TurnId | null, exit: CallExit | null, 
/**
 * The first hundred that it changed.
 */
files: Array<string>, };

export type LogFile = "progress" | "errors" | "agents";

export type LogKind = EventKind | CallKind;

export type LogText = { 
/**
 * With secrets masked. Empty when the file is missing.
 */
text: string, 
/**
 * The file is longer, and this is its end.
 */
cut: boolean, };

export type McpAction = "add" | "replace" | "keep" | "same";

export type McpServer = { name: string, action: McpAction, };

export type McpSync = { source: string, target: string, servers: Array<McpServer>, 
/**
 * Any one of these blocks the merge.
 */
problems: Array<SetupFinding>, 
/**
 * The global file after the merge, with secrets masked.
 */
merged: JsonValue, written: boolean, backup: string | null, };

export type Mend = "init" | "fix_hooks" | "convert" | "repair";

export type Moscow = "must" | "should" | "could" | "wont";

export type NewStory = { title: string, check: string | null, };

export type PathChange = { path: string, kind: FileChangeKind, is_folder: boolean, };

export type PathStep = number | string;

export type Phase = "needs_context" | "needs_features" | "needs_tasks" | "ready_for_execution" | "in_progress" | "blocked" | "completed";

export type PlaceWritten = { 
/**
 * False when the place no longer held `base`, and was left alone.
 */
saved: boolean, 
/**
 * The `base` of the next write.
 */
held: JsonValue, undo: Array<PlanEdit>, };

export type PlanChange = { 
/**
 * None for everything outside the tasks and the features.
 */
card: CardId | null, title: string, kind: PlanChangeKind, fields: Array<FieldChange>, };

export type PlanChangeKind = "added" | "removed" | "changed";

export type PlanDamage = { error: BallastError, 
/**
 * The plan can be used, but a writer with an old copy of it undid an edit of the lead's.
 */
reverted: boolean, 
/**
 * `restore_plan` with no revision mends it.
 */
repairable: boolean, 
/**
 * `accept_plan` can take the file as it is.
 */
acceptable: boolean, };

export type PlanEdit = { "op": "add_task", id?: TaskId, fields: CardPatch, } | { "op": "add_feature", id?: FeatureId, fields: CardPatch, } | { "op": "change", card: CardId, fields: CardPatch, expected?: CardPatch, } | { "op": "delete", card: CardId, force?: boolean, } | { "op": "link", card: CardId, on: string, } | { "op": "unlink", card: CardId, on: string, } | { "op": "mark", id: TaskId, mark: TaskMark, } | { "op": "set_phase", word: string, } | { "op": "set", within?: CardId, path: Array<PathStep>, value: JsonValue, expected?: JsonValue, } | { "op": "insert", within?: CardId, path: Array<PathStep>, index?: number, value: JsonValue, } | { "op": "remove", within?: CardId, path: Array<PathStep>, expected?: JsonValue, } | { "op": "move", within?: CardId, path: Array<PathStep>, from: number, to: number, expected?: JsonValue, } | { "op": "replace_text", text: string, expected?: string, };

export type PlanEdited = { 
/**
 * The cards that were added, in the order of the edits.
 */
added: Array<CardId>, changes: Array<PlanChange>, 
/**
 * The edits that take this one back, leaving what others have changed since. Their own `undo` is
 * the redo.
 */
undo: Array<PlanEdit>, warnings: Array<string>, 
/**
 * The store was out of reach, so the receipt waits in the outbox.
 */
queued: boolean, };

export type PlanFiles = { 
/**
 * The one in use. The setting `plan` picks another.
 */
current: string, 
/**
 * Every plan in the usual places.
 */
found: Array<string>, };

export type PlanGraph = { 
/**
 * In the plan's order.
 */
nodes: Array<GraphNode>, edges: Array<GraphEdge>, groups: Array<GraphGroup>, 
/**
 * The longest chain of open tasks in the whole plan, first to last.
 */
critical_path: Array<TaskId>, width: number, height: number, node_width: number, node_height: number, };

export type PlanLint = { problems: Array<LintProblem>, };

export type PlanPlace = { "at": "field", card: CardId, field: string, } | { "at": "path", within?: CardId, path: Array<PathStep>, } | { "at": "text" };

export type PlanRestore = { 
/**
 * None where only the lead's undone edits are made again.
 */
revision: PlanRevision | null, 
/**
 * From the plan as it is shown now.
 */
changes: Array<PlanChange>, 
/**
 * False when the file is already so.
 */
needed: boolean, 
/**
 * It replaces something that may be somebody's work, so ask first.
 */
overwrites: boolean, };

export type PlanRevision = { id: RevisionId, at: Time, path: string, author: Author, conversation: string | null, summary: string, 
/**
 * It can be restored: the file was there, and was not damaged.
 */
good: boolean, };

export type PluginFile = { path: string, bytes: number, sha256: string, };

export type PluginInventory = { name: string, version: string, files: Array<PluginFile>, };

export type Prd = { 
/**
 * From the project's root.
 */
path: string, 
/**
 * False until the first edit makes the file.
 */
exists: boolean, 
/**
 * Of the last good version, when the file is damaged.
 */
sections: Array<PrdSection>, };

export type PrdPart = { 
/**
 * Empty for an item of a list.
 */
label: string, path: Array<PathStep>, 
/**
 * What the file holds here, for an edit's `expected`.
 */
value: JsonValue, } & ({ "form": "text" } | { "form": "number" } | { "form": "flag" } | { "form": "list", items: Array<PrdPart>, 
/**
 * What to insert for a new item.
 */
blank: JsonValue, } | { "form": "group", fields: Array<PrdPart>, });

export type PrdSection = { topic: PrdTopic, 
/**
 * What to write here, for a section that is empty.
 */
prompt: string, 
/**
 * False while the file does not have it. The first edit adds it.
 */
present: boolean, part: PrdPart, };

export type PrdTopic = "name" | "vision" | "problem" | "users" | "metrics" | "stories" | "constraints" | "risks" | "other";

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

export type Removal = { dry_run: boolean, changes: Array<SetupChange>, 
/**
 * Where the backups and the history stay.
 */
store: string | null, };

export type Repaired = { 
/**
 * Where the damaged history is kept. `None` when it was sound.
 */
set_aside: string | null, backups: BackupVerification, };

export type RequestId = string;

export type RequestKind = "blocked" | "signoff" | "goalpost" | "command" | "path" | "rollback";

export type RequestState = "open" | "approved" | "rejected" | "closed";

export type RequestSubject = { "kind": "blocked", task: TaskName, attempts: number, in_cycle: boolean, } | { "kind": "signoff", tasks: Array<TaskName>, flags: Array<Flag>, } | { "kind": "rollback", task: TaskName, } | { "kind": "command", 
/**
 * With its secrets masked.
 */
command: string, shortened: boolean, 
/**
 * From the root, which is empty; in full if it lies outside.
 */
folder: string, harm: string, } | { "kind": "path", paths: Array<string>, } | { "kind": "slipped", paths: Array<string>, before: SnapshotId, after: SnapshotId, } | { "kind": "goalpost", changes: Array<PlanChange>, } | { "kind": "settings", fields: Array<FieldChange>, };

export type RestoreHold = "protected" | "ignored" | "not_in_backup" | "cannot_save" | "overlap" | "changed_meanwhile";

export type RestoreOutcome = { backup: Backup | null, warnings: Array<string>, 
/**
 * The tasks whose work is taken back.
 */
reopened: Array<string>, 
/**
 * The backup of the project as it was just before. A preview has none.
 */
saved: SnapshotId | null, changes: Array<PathChange>, 
/**
 * Paths that differ and stay as they are.
 */
untouched: Array<Untouched>, };

export type RestoreRequest = { "kind": "backup", 
/**
 * Without it, the newest that differs from now.
 */
id: string | null, 
/**
 * Empty for everything.
 */
paths: Array<string>, 
/**
 * Also remove what an archive lacks, although it may just have left that out.
 */
delete: boolean, } | { "kind": "task", task: string, } | { "kind": "undo" };

export type RevisionDetail = { revision: PlanRevision, text: string, 
/**
 * Since the good revision before it. None for a damaged one, or the first.
 */
changes: Array<PlanChange>, };

export type RevisionId = string;

export type RouterWords = { quick: Array<string>, deep: Array<string>, bug: Array<string>, visual: Array<string>, };

export type RunEnd = "completed" | "blocked" | "task_limit" | "time_limit" | "stopped" | "unverified" | "failed" | "interrupted";

export type RunOptions = { agent: AgentSettings, 
/**
 * Work on this goal's stories instead of the PRD's tasks.
 */
goal: string | null, max_tasks: number | null, max_seconds: number | null, 
/**
 * Pause after each task.
 */
step: boolean, 
/**
 * When all that is left needs the lead, wait for the answer instead of ending.
 */
wait: boolean, 
/**
 * This is never saved: the lead says so for each run.
 */
skip_permissions: boolean, };

export type RunOrder = "pause" | "resume" | "stop";

export type RunOutcome = "passed" | "failed" | "blocked" | "awaits_lead" | "void";

export type RunPurpose = "baseline" | "attempt" | "recheck";

export type RunStage = "idle" | "working" | "paused" | "waiting";

export type RunnerStatus = { stage: RunStage, 
/**
 * What it has been told and has yet to do.
 */
order: RunOrder | null, end: RunEnd | null, 
/**
 * It did all that it was asked to.
 */
succeeded: boolean, 
/**
 * What it is doing, or how it ended, as sentences.
 */
summary: string, options: RunOptions, 
/**
 * `None` when there has been no run.
 */
began: Time | null, ended: Time | null, 
/**
 * The latest, oldest first.
 */
runs: Array<AgentRun>, 
/**
 * The latest agent's last steps, oldest first.
 */
steps: Array<string>, };

export type Secrets = "masked" | "shown";

export type Setup = { root: string, hosts: Array<Host>, dry_run: boolean, changes: Array<SetupChange>, 
/**
 * The plan's path, where there is one.
 */
plan: string | null, tasks: number, 
/**
 * The project-wide check in force.
 */
check: string | null, 
/**
 * Where tasks need one and there is none: what the lead could choose, best first.
 */
proposals: Array<CheckProposal>, 
/**
 * An earlier project at this path has a history, which `inherit` would take over.
 */
inheritable: boolean, 
/**
 * What the lead should know or do next, as sentences.
 */
notes: Array<string>, };

export type SetupAction = "create" | "update" | "remove" | "keep";

export type SetupChange = { 
/**
 * Relative inside the project, whole outside it.
 */
path: string, action: SetupAction, 
/**
 * What the file is for, or why it is kept.
 */
note: string, 
/**
 * The lines of an existing file that change, as a unified diff with secrets masked.
 */
diff: string | null, };

export type SetupFinding = { 
/**
 * The check. One check can find several things.
 */
name: string, status: FindingStatus, message: string, 
/**
 * How to mend it, as a sentence. Every finding that is not ok has one.
 */
fix: string | null, mend: Mend | null, };

export type SharedInbox = { 
/**
 * Oldest first.
 */
open: Array<ProjectRequest>, 
/**
 * Newest first.
 */
answered: Array<ProjectRequest>, };

export type SnapshotId = string;

export type Tally = { total: number, 
/**
 * Now or earlier.
 */
proven: number, signed_off: number, claimed: number, failed: number, blocked: number, in_progress: number, pending: number, skipped: number, };

export type Task = { 
/**
 * Unique in its plan. The second task that the file calls `3` is `3#2`, and one that it gives no
 * id is named after its title.
 */
id: TaskId, title: string, 
/**
 * Empty where the file's description serves as the title.
 */
description: string, 
/**
 * Hints for whoever does it.
 */
context: string, 
/**
 * The file's `type`: create, modify, test and so on.
 */
kind: string, files: Array<string>, feature: FeatureId | null, 
/**
 * May name tasks that do not exist.
 */
depends_on: Array<TaskId>, criteria: Array<string>, 
/**
 * Its own check; never blank.
 */
check: string | null, 
/**
 * What the file claims.
 */
passed: boolean, skipped: boolean, blocked: boolean, blocker_reason: string | null, in_progress: boolean, failed: boolean, 
/**
 * Lower goes first.
 */
rank: number | null, 
/**
 * Its own word. [`Plan::moscow_of`] gives the one that counts.
 */
moscow: Moscow | null, };

export type TaskChange = { path: string, kind: FileChangeKind, 
/**
 * From just before the task first changed it.
 */
before: TreeId, 
/**
 * From just after the task last changed it.
 */
after: TreeId, };

export type TaskDecision = "sign_off" | "unblock" | "skip" | "reopen";

export type TaskDetail = { 
/**
 * As the plan has it.
 */
task: Task, status: TaskStatus, 
/**
 * The check in force: its own, the project's, or the last one that the lead accepted.
 */
check: string | null, 
/**
 * Why it cannot be worked on, as a sentence.
 */
obstacle: string | null, 
/**
 * What was seen, for a goal's story that was closed in words.
 */
evidence: string | null, guidance: string | null, max_attempts: number, depends_on: Array<TaskStatus>, dependents: Array<TaskName>, 
/**
 * Newest first. Empty without the store.
 */
runs: Array<CheckRun>, };

export type TaskId = string;

export type TaskMark = "started" | "passed" | "not_passed" | { "blocked": string } | "unblocked" | "skipped" | "unskipped";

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

export type TreeFile = { path: string, is_folder: boolean, size: number, };

export type TreeId = Digest;

export type TurnCall = { id: CallId, tool: string, kind: CallKind, 
/**
 * The command, the path, or what else the tool was given.
 */
subject: string, started_at: Time, ended_at: Time | null, exit: CallExit, 
/**
 * The end of what a failure printed, or the reason for a denial.
 */
output: string, check: TurnCheck | null, changes: Array<TaskChange>, 
/**
 * The backup from just before it.
 */
backup: SnapshotId | null, };

export type TurnCheck = { kind: CheckKind, 
/**
 * Why it does not count, whatever its exit code.
 */
flaw: string | null, };

export type TurnDepth = "quick" | "normal" | "deep";

export type TurnDetail = { 
/**
 * The end of the agent's final reply.
 */
reply: string, steps: Array<TurnCall>, 
/**
 * What differs between the start of the turn and its end.
 */
changes: Array<TaskChange>, 
/**
 * The backup from before its first change.
 */
backup: SnapshotId | null, id: TurnId, conversation: string, 
/**
 * Its place in the conversation, from one.
 */
number: number, prompt: string, route: TurnRoute, task: string | null, state: TurnState, started_at: Time, ended_at: Time | null, calls: number, failures: number, files: number, 
/**
 * Oldest first. The last one of an ended turn is its verdict.
 */
decisions: Array<GateDecision>, 
/**
 * It is among the gaps.
 */
flagged: boolean, };

export type TurnGap = { turn: TurnId, conversation: string, prompt: string, task: string | null, 
/**
 * `unverified`, or `excused` with the agent's reason.
 */
verdict: GateDecision, };

export type TurnId = string;

export type TurnRoute = { depth: TurnDepth, bug: boolean, visual: boolean, 
/**
 * The user asked for a plan or an opinion, so a reply about future work is the work.
 */
talk_only: boolean, };

export type TurnState = "working" | "waiting" | "ended" | "interrupted";

export type TurnSummary = { id: TurnId, conversation: string, 
/**
 * Its place in the conversation, from one.
 */
number: number, prompt: string, route: TurnRoute, task: string | null, state: TurnState, started_at: Time, ended_at: Time | null, calls: number, failures: number, files: number, 
/**
 * Oldest first. The last one of an ended turn is its verdict.
 */
decisions: Array<GateDecision>, 
/**
 * It is among the gaps.
 */
flagged: boolean, };

export type Untouched = { path: string, reason: RestoreHold, };

export type Verified = { 
/**
 * The check passed, and nothing holds the task.
 */
passed: boolean, task: TaskStatus, 
/**
 * None for a task with no check, which now waits for the lead.
 */
run: CheckRun | null, max_attempts: number, blocked: string | null, 
/**
 * The store was out of reach, so the receipt waits in the outbox.
 */
queued: boolean, };

export type VerifiedAll = { 
/**
 * No check failed.
 */
passed: boolean, tasks: Array<TaskStatus>, 
/**
 * One for each distinct command.
 */
runs: Array<CheckRun>, 
/**
 * The tasks whose check failed.
 */
failed: Array<TaskId>, 
/**
 * Passed tasks that have no check to run.
 */
unchecked: Array<TaskId>, queued: boolean, };
