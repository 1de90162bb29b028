import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE = 30_000;

/** Tries until `attempt` gives a truthy value without throwing. */
export async function eventually(
  attempt,
  describe = async () => "a condition",
  patience = PATIENCE,
) {
  const deadline = Date.now() + patience;
  for (let cause; ; await sleep(25)) {
    try {
      const value = await attempt();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline)
      throw new Error(`Gave up waiting for ${await describe()}`, { cause });
  }
}
