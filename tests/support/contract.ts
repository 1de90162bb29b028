// What the real hosts accept: the shape of a hooks file, and the replies that each event defines.
// A host drops a bad file or reply without a word; here that fails the test.

import fs from "node:fs";
import path from "node:path";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

function demand(holds, problem) {
  if (!holds) throw new Error(`The host would reject this: ${problem}`);
}

function demandKeys(value, keys, where) {
  demand(isObject(value), `${where} is not an object`);
  const found = Object.keys(value).sort().join();
  demand(found === [...keys].sort().join(), `${where} has the keys [${found}], not [${keys}]`);
}

const demandText = (value, where) =>
  demand(typeof value === "string" && value !== "", `${where} is not text`);

function handler(entry, cwd, matcher, defaultTimeout) {
  demand(isObject(entry), "a handler is not an object");
  demand((entry.type ?? "command") === "command", `a handler has the type ${entry.type}`);
  demandText(entry.command, "a handler's command");
  const timeout = entry.timeout ?? defaultTimeout;
  demand(Number.isInteger(timeout), "a timeout is not a whole number");
  return { command: entry.command, timeout, cwd, matcher };
}

function grouped(groups, cwd, defaultTimeout) {
  return groups.flatMap((group) => {
    demand(isObject(group) && Array.isArray(group.hooks), "a group has no list of hooks");
    demand(typeof (group.matcher ?? "") === "string", "a matcher is not text");
    return group.hooks.map((entry) => handler(entry, cwd, group.matcher, defaultTimeout));
  });
}

/** JSON.parse refuses comments, trailing commas and a byte-order mark, as the host does. */
function readStrictly(file) {
  if (!fs.existsSync(file)) return {};
  const value = JSON.parse(fs.readFileSync(file, "utf8"));
  demand(isObject(value), `${file} is not an object`);
  return value;
}

function pluginFiles(folder) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names.map((name) => path.join(folder, name, "hooks.json"));
}

const groupedEvents = ["pretooluse", "posttooluse"];
const flatEvents = ["sessionstart", "preinvocation", "postinvocation", "stop"];

function antigravityHandlers({ project, home }) {
  const config = path.join(home, ".gemini/config");
  const files = [
    path.join(project, ".agents/hooks.json"),
    path.join(config, "hooks.json"),
    ...pluginFiles(path.join(project, ".agents/plugins")),
    ...pluginFiles(path.join(config, "plugins")),
  ];
  return files.flatMap((file) =>
    Object.entries(readStrictly(file)).flatMap(([name, hook]) => {
      demand(isObject(hook), `the top-level value "${name}" is not an object`);
      demand(typeof (hook.enabled ?? true) === "boolean", "enabled is not a boolean");
      const handlers = Object.entries(hook).flatMap(([written, list]) => {
        const event = written.toLowerCase();
        if (![...groupedEvents, ...flatEvents].includes(event)) return [];
        demand(Array.isArray(list), `${written} is not a list`);
        const cwd = path.dirname(file);
        const found = groupedEvents.includes(event)
          ? grouped(list, cwd, 30)
          : list.map((entry) => handler(entry, cwd, undefined, 30));
        return found.map((each) => ({ ...each, event }));
      });
      return hook.enabled === false ? [] : handlers;
    }),
  );
}

function claudeHandlers({ project }) {
  return ["settings.json", "settings.local.json"].flatMap((name) => {
    const { hooks = {} } = readStrictly(path.join(project, ".claude", name));
    return Object.entries(hooks).flatMap(([event, groups]) => {
      demand(Array.isArray(groups), `${event} is not a list`);
      return grouped(groups, project, 600).map((each) => ({ ...each, event: event.toLowerCase() }));
    });
  });
}

function antigravityReply(event, reply) {
  if (event === "PreToolUse" || event === "Stop") {
    demandKeys(reply, ["decision", "reason"], `the reply to ${event}`);
    demandText(reply.reason, "the reason");
    // The other decisions approve a call or add prompts.
    const wanted = event === "Stop" ? "continue" : "deny";
    demand(reply.decision === wanted, `the decision is ${reply.decision}`);
    return { objection: reply.reason };
  }
  demand(event !== "PostToolUse", "PostToolUse cannot reply");
  demandKeys(reply, ["injectSteps"], `the reply to ${event}`);
  const messages = reply.injectSteps.map((step) => {
    demandKeys(step, ["systemMessage"], "an injected step");
    demandKeys(step.systemMessage, ["systemMessage"], "a system message");
    demandText(step.systemMessage.systemMessage, "a system message");
    return step.systemMessage.systemMessage;
  });
  return { messages };
}

function claudeReply(event, reply) {
  if (event === "Stop") {
    demandKeys(reply, ["decision", "reason"], "the reply to Stop");
    demand(reply.decision === "block", `the decision is ${reply.decision}`);
    return { objection: reply.reason };
  }
  demandKeys(reply, ["hookSpecificOutput"], `the reply to ${event}`);
  const output = reply.hookSpecificOutput;
  demand(output.hookEventName === event, `the reply is for ${output.hookEventName}`);
  if (event === "PreToolUse") {
    demandKeys(output, ["hookEventName", "permissionDecision", "permissionDecisionReason"], event);
    demand(output.permissionDecision === "deny", `the decision is ${output.permissionDecision}`);
    return { objection: output.permissionDecisionReason };
  }
  demandKeys(output, ["hookEventName", "additionalContext"], event);
  demandText(output.additionalContext, "the context");
  return { messages: [output.additionalContext] };
}

/** Every handler that `dialect` would load, in its order. */
export function loadHandlers(dialect, machine) {
  return dialect === "claude" ? claudeHandlers(machine) : antigravityHandlers(machine);
}

export function matches({ matcher }, tool) {
  if (!matcher || matcher === "*") return true;
  try {
    return new RegExp(`^(?:${matcher})$`).test(tool);
  } catch {
    return false;
  }
}

/** What a hook's output means: `messages` for the model, or an `objection` to the call or the stop. */
export function readReply(dialect, event, stdout) {
  if (stdout.trim() === "") return {};
  const reply = JSON.parse(stdout);
  if (isObject(reply) && Object.keys(reply).length === 0) {
    demand(dialect === "claude" || event !== "PreToolUse", "{} from PreToolUse denies the tool");
    return {};
  }
  return dialect === "claude" ? claudeReply(event, reply) : antigravityReply(event, reply);
}
