// Other people's settings for a host, and the ways in which editors save them.

export const theirHooks = {
  lint: { Stop: [{ type: "command", command: "echo café >/dev/null", timeout: 20 }] },
};

/** Events at the top level, and a command from the project's root: the host drops all of it. */
export const droppedHooks = {
  enabled: true,
  PreToolUse: [{ matcher: "run_command", command: "sh .agents/hooks/gate.sh", timeout: 10 }],
};

const lines = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const savedAs = {
  "two spaces": lines,
  "one line": (value) => JSON.stringify(value),
  "tabs and CRLF": (value) => JSON.stringify(value, null, "\t").replaceAll("\n", "\r\n"),
  "a byte-order mark": (value) => `\ufeff${lines(value)}`,
  "UTF-16": (value) => Buffer.from(`\ufeff${lines(value)}`, "utf16le"),
  "escapes and stray space": (value) => `\n ${lines(value).replace("é", "\\u00e9")}\n\n`,
};
