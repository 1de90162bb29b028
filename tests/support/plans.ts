// Plans of any size, in P0G's shape, the same on every run.

const verbs = ["Add", "Validate", "Cache", "Export", "Paginate", "Retry", "Index"];
const nouns = [
  "invoices",
  "customers",
  "refunds",
  "webhooks",
  "receipts",
  "tax rates",
  "payouts",
  "coupons",
  "plans",
  "audit entries",
  "currencies",
];
const areas = ["Billing", "Accounts", "Search", "Reports", "Imports", "Alerts", "Checkout"];
const priorities = ["must-have", "must-have", "should-have", "nice-to-have"];

/** `size` tasks, twenty to a feature, each depending on up to two earlier ones; the first third has passed. */
export function generatePlan(size) {
  const features = Array.from({ length: Math.ceil(size / 20) }, (_, index) => ({
    id: index + 1,
    name: `${areas[index % areas.length]}: ${nouns[index % nouns.length]}`,
    description: `Everything that the team needs to work with ${nouns[index % nouns.length]}`,
    priority: priorities[Math.floor((index * 20 * priorities.length) / size)],
    acceptance_criteria: ["It works from the API", "Failures are reported"],
  }));
  const tasks = Array.from({ length: size }, (_, index) => {
    const id = index + 1;
    const earlier = [id - 1 - ((id * 7) % 5), id % 3 === 0 ? id - 6 - ((id * 13) % 40) : 0];
    return {
      id,
      feature_id: Math.floor(index / 20) + 1,
      description: `${verbs[index % verbs.length]} ${nouns[index % nouns.length]}, part ${id}`,
      type: "create",
      passes: index < size / 3,
      dependencies: earlier.filter((other) => other > 0),
      verification_cmd: `sh tests/run.sh ${id}`,
    };
  });
  return {
    project: { name: "Ledger", version: "0.1.0", status: "in_progress" },
    vision: {
      elevator_pitch: "Billing that a small team can run",
      problem_statement: "Invoices are made by hand",
      target_users: [{ persona: "Bookkeeper", pain_points: ["Month end takes a week"] }],
      success_metrics: [{ metric: "Days to close the month", target: "1" }],
    },
    features,
    tasks,
  };
}
