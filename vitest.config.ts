import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "ui", include: ["tests/ui/**/*.test.ts"] } },
      { test: { name: "cli", include: ["tests/cli/**/*.test.ts"], testTimeout: 60_000 } },
      {
        test: {
          name: "window",
          include: ["tests/window/**/*.test.ts"],
          testTimeout: 120_000,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 15_000 } },
          fileParallelism: false,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
