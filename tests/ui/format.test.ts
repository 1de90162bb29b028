import { expect, test } from "vitest";
import { bytes } from "../../ui/src/components/format.ts";

test("a limit shows as the number of MB that was set", () => {
  expect([500 << 20, 2 ** 31, 1536, 0].map(bytes)).toEqual(["500 MB", "2.0 GB", "1.5 KB", "0 B"]);
});
