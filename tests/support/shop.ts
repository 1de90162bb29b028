// A small project with real checks, and the agent's usual moves in it.

import { Antigravity } from "./host.ts";
import { scratch } from "./scratch.ts";

export const total = (body) => `export const total = (prices) => ${body};\n`;
export const RIGHT_TOTAL = total("prices.reduce((sum, price) => sum + price, 0)");

const task = (id, feature_id, description, check, dependencies = []) => ({
  id,
  feature_id,
  description,
  passes: false,
  dependencies,
  verification_cmd: `node tests/${check}.mjs`,
});

const check = (name, assertion) =>
  `import assert from "node:assert";\nimport { ${name} } from "../src/${name}.mjs";\n${assertion};\n`;

export const shopPlan = {
  project: { name: "Shop", version: "0.1.0", status: "ready_for_execution" },
  vision: {
    elevator_pitch: "A till for market stalls",
    problem_statement: "Sums are done by hand",
  },
  features: [
    { id: 1, name: "Checkout", priority: "must-have", acceptance_criteria: ["Totals are right"] },
    { id: 2, name: "Receipts", priority: "should-have", acceptance_criteria: ["They print"] },
  ],
  tasks: [
    task(1, 1, "Add up the basket", "total"),
    task(2, 1, "Charge sales tax", "tax", [1]),
    task(3, 2, "Print a receipt", "receipt"),
  ],
};

export const shopFiles = {
  "prd.json": shopPlan,
  ".gitignore": ".env\nbuild/\n",
  ".env": "TILL_KEY=open-sesame\n",
  "README.md": "# Shop\n",
  "src/total.mjs": total("0"),
  "tests/total.mjs": check("total", 'assert.equal(total([2, 3]), 5, "the total is wrong")'),
  "tests/tax.mjs": check("tax", 'assert.equal(tax(100), 20, "the tax is wrong")'),
  "tests/receipt.mjs": check("receipt", "assert.match(receipt(5), /5/)"),
};

/** The shop with Ballast set up in it. */
export function shop(files = {}) {
  const env = scratch({ ...shopFiles, ...files });
  env.json(["init"]);
  return env;
}

/** An agent that has been given its first prompt. */
export function agentIn(env, prompt = "Work through the plan") {
  const agent = new Antigravity(env);
  agent.prompt(prompt);
  return agent;
}

export function proveTotal(agent) {
  agent.run("ballast start 1");
  agent.write("src/total.mjs", RIGHT_TOTAL);
  return agent.run("ballast verify 1");
}

/** Three wrong tries, which block the task. */
export function failTax(agent, more = "") {
  agent.run("ballast start 2");
  for (const rate of [0.1, 0.15, 0.25]) {
    agent.write("src/tax.mjs", `${more}export const tax = (price) => price * ${rate};\n`);
    agent.run("ballast verify 2");
  }
}
