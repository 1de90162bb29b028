// A scripted host: one conversation whose model is the test. It loads the installed hooks, runs
// them as the real host would, really writes files and runs commands, and keeps a transcript.
//
//   const agent = new Antigravity(env);       // or new Claude(env)
//   agent.prompt("fix the crash");            // the messages that hooks added
//   agent.write("a.js", "…");                 // { denied }, with the reason if it was
//   agent.run("ballast verify 1");            // { denied, code, output }
//   agent.think();                            // one more model call: the messages added
//   agent.stop("Done.");                      // the reason if it was sent back

import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { loadHandlers, matches, readReply } from "./contract.ts";

class Conversation {
  /** Every message that hooks have given the model, oldest first. */
  heard = [];
  #handlers;

  /**
   * `machine` is an Environment, or anything with its `project`, `home`, `variables` and
   * `agentVariables`. With `twice`, every event is delivered two times.
   */
  constructor(dialect, machine, { id = randomUUID(), twice = false }) {
    Object.assign(this, { dialect, machine, id, twice });
    // Hooks are loaded once, when the host starts.
    this.#handlers = loadHandlers(dialect, machine);
  }

  /** The handlers of an event, each with its `command`, `cwd` and `timeout`. */
  handlers(event, tool = "") {
    const wanted = event.toLowerCase();
    return this.#handlers.filter((each) => each.event === wanted && matches(each, tool));
  }

  /** Sends one event, and returns the `messages` and the `objection` that came back. */
  fire(event, fields = {}, tool = "") {
    const input = JSON.stringify(this.payload(event, fields));
    const handlers = this.handlers(event, tool);
    const messages = [];
    let objection;
    for (const { command, cwd, timeout } of this.twice ? [...handlers, ...handlers] : handlers) {
      const env = { ...this.machine.variables, ...this.hookVariables };
      const options = { cwd, env, input, timeout: timeout * 1000, encoding: "utf8" };
      const { error, status, stdout, stderr } = this.spawn(command, options, event);
      if (error && error.code !== "EPIPE") throw error;
      if (status !== 0) throw new Error(`The ${event} hook exited ${status}: ${stderr}`);
      const reply = readReply(this.dialect, event, stdout);
      messages.push(...(reply.messages ?? []));
      objection = [objection, reply.objection].filter(Boolean).join("\n") || undefined;
      if (objection && event === "PreToolUse") break;
    }
    this.heard.push(...messages);
    return { messages, objection };
  }

  /** Runs one handler. A benchmark overrides it. */
  spawn(command, options, _event) {
    const shell = process.platform === "win32" && this.dialect === "antigravity" ? "cmd.exe" : "sh";
    return spawnSync(command, { ...options, shell });
  }

  path(relative) {
    return path.resolve(this.machine.project, relative);
  }

  writeFile(file, content) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }

  replaceInFile(file, target, replacement) {
    const text = fs.readFileSync(file, "utf8");
    if (!text.includes(target)) return { error: "target content not found in file" };
    fs.writeFileSync(file, text.split(target).join(replacement));
  }

  /** Runs a command as the sandboxed agent: the store is out of its reach. */
  shell(command, variables = {}) {
    const env = { ...this.machine.agentVariables, ...variables };
    const options = { cwd: this.machine.project, env, encoding: "utf8", maxBuffer: 1 << 28 };
    const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1\n${command}`], options);
    return { code: status ?? 137, output: stdout };
  }
}

export class Antigravity extends Conversation {
  #step = 0;
  #invocation = 0;
  #continuations = 0;
  #request = "";
  #started = false;
  /** Whether the model has been called and has yet to act. */
  #thought = false;
  #running = new Set();

  /** With `old`, it speaks as version 1.1 did: no SessionStart, and the earlier names and wordings. */
  constructor(machine, { old = false, ...options } = {}) {
    super("antigravity", machine, options);
    this.old = old;
    this.brain = path.join(machine.home, ".gemini/antigravity-cli/brain", this.id);
    this.transcript = path.join(this.brain, ".system_generated/logs/transcript_full.jsonl");
    this.hookVariables = { ANTIGRAVITY_CONVERSATION_ID: this.id };
    fs.mkdirSync(path.dirname(this.transcript), { recursive: true });
  }

  payload(event, fields = {}) {
    const { project } = this.machine;
    return {
      conversationId: this.id,
      workspacePaths: [project],
      transcriptPath: this.transcript,
      artifactDirectoryPath: this.brain,
      modelName: "scripted",
      ...(this.old ? {} : { hookEventName: event, cwd: project, lastUserInput: this.#request }),
      ...fields,
    };
  }

  /** Appends a step to the transcript. */
  record(source, type, fields, index = this.#step++) {
    const step = { step_index: index, source, type, status: "DONE", ...fields };
    fs.appendFileSync(this.transcript, `${JSON.stringify(step)}\n`);
  }

  #system(text, source = "SYSTEM") {
    const content = `The following is a <SYSTEM_MESSAGE> not sent by the user.\n\n<SYSTEM_MESSAGE>\n${text}\n</SYSTEM_MESSAGE>`;
    this.record(source, "SYSTEM_MESSAGE", { content });
  }

  #message(sender, text) {
    this.#system(
      `[Message] timestamp=${new Date().toISOString()} sender=${sender} content=${text}`,
    );
  }

  #inject(event, fields) {
    const { messages } = this.fire(event, fields);
    for (const message of messages) this.#system(message, "SYSTEM_SDK");
    return messages;
  }

  #wake() {
    const opening = this.#started || this.old ? [] : this.#inject("SessionStart");
    this.#started = true;
    this.#invocation = 0;
    this.#continuations = 0;
    return [...opening, ...this.think()];
  }

  /** The user sends a prompt, and the model is called. */
  prompt(text) {
    this.#request = text;
    const content = `<USER_REQUEST>\n${text}\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\n</ADDITIONAL_METADATA>`;
    this.record("USER_EXPLICIT", "USER_INPUT", { content });
    return this.#wake();
  }

  /** A model call. Tool calls and stops make their own when the test has not. */
  think() {
    this.#thought = true;
    const counters = { invocationNum: this.#invocation++, initialNumSteps: this.#step };
    return this.#inject("PreInvocation", counters);
  }

  #answer(fields) {
    if (!this.#thought) this.think();
    this.#thought = false;
    this.record("MODEL", "PLANNER_RESPONSE", fields);
    this.fire("PostInvocation", { invocationNum: this.#invocation - 1 });
  }

  #result(stepIdx, text, fields = {}) {
    const now = new Date().toISOString();
    const content = `Created At: ${now}\nCompleted At: ${now}\n${text}`;
    this.record("MODEL", "GENERIC", { content, ...fields }, stepIdx);
  }

  /** Starts a call. Unless it is `denied`, the test acts and then calls `end(text)`. */
  begin(name, args) {
    this.#answer({ tool_calls: [{ name, args }] });
    const stepIdx = this.#step++;
    const call = { stepIdx, toolCall: { name, args, ...(this.old ? {} : { id: randomUUID() }) } };
    const fail = (error) =>
      this.#result(stepIdx, `Encountered error in step execution: ${error}`, {
        status: "ERROR",
        error,
      });
    const { objection } = this.fire("PreToolUse", call, name);
    if (objection) fail(`tool call denied by pre-tool hook: ${objection}`);
    const after = (error = "") => this.fire("PostToolUse", { ...call, error }, name);
    const end = (text = "", error = "") => {
      if (error) fail(error);
      else this.#result(stepIdx, text);
      if (!(error && this.old)) after(error);
    };
    return { denied: objection, stepIdx, end, after };
  }

  /** Any tool. `act` does its work, and may return `{ text }` for the transcript or `{ error }`. */
  tool(name, args, act = () => {}) {
    const { denied, end } = this.begin(name, args);
    if (denied) return { denied };
    const { text, ...result } = act() ?? {};
    end(text, result.error);
    return result;
  }

  read(name) {
    const file = this.path(name);
    const act = () => ({ text: fs.readFileSync(file, "utf8") });
    return this.old
      ? this.tool("view_file", { AbsolutePath: file }, act)
      : this.tool("read_file", { Path: file }, act);
  }

  write(name, content) {
    const file = this.path(name);
    const act = () => this.writeFile(file, content);
    return this.old
      ? this.tool("write_to_file", { TargetFile: file, CodeContent: content, Overwrite: true }, act)
      : this.tool("write_file", { Path: file, Content: content, Overwrite: true }, act);
  }

  edit(name, target, replacement) {
    const file = this.path(name);
    const act = () => this.replaceInFile(file, target, replacement);
    const earlier = { TargetFile: file, TargetContent: target, ReplacementContent: replacement };
    return this.old
      ? this.tool("replace_file_content", earlier, act)
      : this.tool("edit_file", { Path: file, Target: target, Replacement: replacement }, act);
  }

  #command(command, more = {}) {
    const folder = this.old ? { Cwd: this.machine.project } : {};
    return { CommandLine: command, WaitMsBeforeAsync: 5000, ...folder, ...more };
  }

  #wording({ code, output }) {
    const kept = output.slice(-8192);
    return this.old
      ? `\nThe command exited with code ${code}.\nOutput:\n${kept}\n`
      : `Command exited with code ${code}.\n\nCommand output:\n${kept}`;
  }

  /** Runs a command. Given a `result` of `{ code, output }`, it reports that and runs nothing. */
  run(command, result) {
    return this.tool("run_command", this.#command(command), () => {
      const ran = result ? { output: "", ...result } : this.shell(command);
      return { ...ran, text: this.#wording(ran) };
    });
  }

  /** A command that goes to the background. It does its work, and wakes the agent, at `finish()`. */
  background(command, args = {}) {
    const { denied, stepIdx, after } = this.begin("run_command", this.#command(command, args));
    if (denied) return { denied };
    const task = `${this.id}/task-${stepIdx}`;
    const text = `Tool is running as a background task with task id: ${task}\nTask Description: ${command}`;
    this.#result(stepIdx, text, { status: "RUNNING" });
    this.#running.add(task);
    const finish = (result) => {
      const ran = result ? { output: "", ...result } : this.shell(command);
      this.#running.delete(task);
      after();
      this.#message(task, `Task id "${task}" finished with result:\n\n${this.#wording(ran)}`);
      return { ...ran, messages: this.#wake() };
    };
    return { finish };
  }

  /** Starts a subagent, and returns its conversation once its model has been called. */
  subagent(prompt) {
    const child = new Antigravity(this.machine, { old: this.old, twice: this.twice });
    const text = `Created the following subagents:\n{\n  "conversationId":  "${child.id}"\n}`;
    this.tool("invoke_subagent", { TypeName: "self", Prompt: prompt }, () => ({ text }));
    child.#message(this.id, prompt);
    child.#wake();
    return child;
  }

  /** The model gives its final reply. `fields` override the payload, as `terminationReason` does. */
  stop(reply = "Done.", fields = {}) {
    this.#answer({ content: reply });
    const { objection } = this.fire("Stop", {
      terminationReason: "NO_TOOL_CALL",
      fullyIdle: this.#running.size === 0,
      executionNum: this.#continuations,
      error: "",
      ...(this.old ? {} : { continuationActive: false }),
      ...fields,
    });
    if (!objection) return undefined;
    if (++this.#continuations > 10) throw new Error("The hooks never let the turn end.");
    this.#system(objection, "SYSTEM_SDK");
    return objection;
  }
}

export class Claude extends Conversation {
  #started = false;
  #continuations = 0;
  /** How many of the messages the model has read. */
  #read = 0;

  constructor(machine, options = {}) {
    super("claude", machine, options);
    this.hookVariables = { CLAUDE_PROJECT_DIR: machine.project, CLAUDECODE: "1" };
  }

  payload(event, fields = {}) {
    return {
      session_id: this.id,
      transcript_path: path.join(this.machine.home, ".claude/projects", `${this.id}.jsonl`),
      cwd: this.machine.project,
      hook_event_name: event,
      permission_mode: "default",
      ...fields,
    };
  }

  prompt(prompt) {
    if (!this.#started) this.fire("SessionStart", { source: "startup" });
    this.#started = true;
    this.#continuations = 0;
    this.fire("UserPromptSubmit", { prompt });
    return this.think();
  }

  /** No hook fires at a model call, which reads what earlier hooks have added. */
  think() {
    const unread = this.heard.slice(this.#read);
    this.#read = this.heard.length;
    return unread;
  }

  tool(name, input, act = () => {}) {
    const call = { tool_name: name, tool_input: input, tool_use_id: `toolu_${randomUUID()}` };
    const { objection } = this.fire("PreToolUse", call, name);
    if (objection) return { denied: objection };
    const result = act() ?? {};
    const error = result.code ? `Exit code ${result.code}\n${result.output}` : result.error;
    const response = { stdout: result.output ?? "", stderr: "", interrupted: false };
    if (error) this.fire("PostToolUseFailure", { ...call, error, is_interrupt: false }, name);
    else this.fire("PostToolUse", { ...call, tool_response: response }, name);
    return result;
  }

  read(name) {
    return this.tool("Read", { file_path: this.path(name) });
  }

  write(name, content) {
    const file_path = this.path(name);
    return this.tool("Write", { file_path, content }, () => this.writeFile(file_path, content));
  }

  edit(name, old_string, new_string) {
    const file_path = this.path(name);
    const act = () => this.replaceInFile(file_path, old_string, new_string);
    return this.tool("Edit", { file_path, old_string, new_string }, act);
  }

  run(command, result) {
    const variables = { ANTIGRAVITY_AGENT: undefined, CLAUDECODE: "1" };
    const act = () => (result ? { output: "", ...result } : this.shell(command, variables));
    return this.tool("Bash", { command }, act);
  }

  stop(reply = "Done.") {
    const fields = { stop_hook_active: this.#continuations > 0, last_assistant_message: reply };
    const { objection } = this.fire("Stop", fields);
    if (objection && ++this.#continuations > 8)
      throw new Error("The hooks never let the turn end.");
    return objection;
  }
}
