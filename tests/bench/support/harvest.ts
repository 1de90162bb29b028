// The commands that people wrote in a folder's READMEs, package scripts, workflows and scripts.

import fs from "node:fs";
import path from "node:path";

const LARGEST_FILE = 200_000;
const fence = /^ *```(sh|bash|shell|zsh|console|powershell|ps1|pwsh|bat|cmd)\n(.*?)^ *```/gms;

function fromMarkdown(text) {
  return [...text.matchAll(fence)].flatMap(([, language, block]) => {
    const lines = block.replaceAll("\\\n", " ").split("\n");
    const prompted = lines.filter((line) => /^ *\$ /.test(line));
    const typed = prompted.length || language === "console" ? prompted : lines;
    return typed.map((line) => line.replace(/^ *\$ /, "")).filter((line) => !/^ *#/.test(line));
  });
}

function fromManifest(text) {
  try {
    return Object.values(JSON.parse(text).scripts ?? {}).map(String);
  } catch {
    return [];
  }
}

function fromWorkflow(text) {
  const steps = text.matchAll(/^([ -]*)run: (.*\n)/gm);
  return [...steps].map(({ 0: head, 1: indent, 2: rest, index }) => {
    if (!/^[|>]/.test(rest)) return rest;
    const body = new RegExp(`^(?: {${indent.length + 1}}.*\\n|\\n)*`);
    return text.slice(index + head.length).match(body)[0];
  });
}

const sources = [
  ["README lines", /\.md$/, fromMarkdown],
  ["package scripts", /^package\.json$/, fromManifest],
  ["workflow steps", /\.ya?ml$/, fromWorkflow],
  ["whole shell scripts", /\.(sh|bash)$/, (text) => [text]],
];

/** Each distinct command under `folder`, as a row that is taken to be harmless. */
export function harvest(folder) {
  const rows = new Map();
  for (const entry of fs.readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const [source, , commands] = sources.find(([, names]) => names.test(entry.name)) ?? [];
    const file = path.join(entry.parentPath, entry.name);
    if (!source || !entry.isFile() || fs.statSync(file).size > LARGEST_FILE) continue;
    for (const written of commands(fs.readFileSync(file, "utf8").replaceAll("\r\n", "\n"))) {
      const command = written.trim();
      if (command) rows.set(command, { command, want: "pass", source });
    }
  }
  return [...rows.values()];
}
