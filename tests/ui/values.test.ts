import { expect, test } from "vitest";
import { align, merge } from "../../ui/src/plan/values.ts";
import { Chance, rounds } from "../support/chance.ts";

test("an item is followed when it moves, is reworded, or both", () => {
  const before = ["Works offline", "Cheap to run", "Ships in May"];
  expect(align(before, ["Ships in June", "No cloud at all", "Works offline"])).toEqual([2, -1, 0]);
});

test("changes to different fields of one item both count", () => {
  const base = [{ risk: "Theft", mitigation: "A lock" }];
  const ours = [{ risk: "Theft at night", mitigation: "A lock" }];
  const other = [{ risk: "Theft", mitigation: "A safe" }];
  expect(merge(base, ours, other)).toEqual([{ risk: "Theft at night", mitigation: "A safe" }]);
});

test("a clash shows as two results, one for each side", () => {
  const [base, ours, other] = [["Cheap to run"], ["Cheap to host"], ["Cheap to buy"]];
  expect([merge(base, ours, other), merge(base, other, ours)]).toEqual([ours, other]);
});

test("whatever either side typed is in a merge that both agree on", () => {
  const chance = new Chance();
  const word = () => chance.below(2 ** 30).toString(36);
  function changed(list) {
    const at = chance.below(list.length);
    return chance.pick([
      () => list.toSpliced(at, 0, word()),
      () => list.toSpliced(at, 1),
      () => list.with(at, `${list[at]} ${word()}`),
      () => list.toSpliced(at, 1).toSpliced(chance.below(list.length), 0, list[at]),
    ])();
  }
  let agreed = 0;
  for (let round = 0; round < rounds(2000); round++) {
    const base = Array.from({ length: 3 + chance.below(4) }, word);
    const [ours, other] = [changed(changed(base)), changed(changed(base))];
    const merged = merge(base, ours, other);
    const typed = (list) => list.filter((item) => !base.includes(item));
    expect(merged).toEqual(expect.arrayContaining(typed(ours)));
    if (JSON.stringify(merged) !== JSON.stringify(merge(base, other, ours))) continue;
    agreed++;
    expect(merged).toEqual(expect.arrayContaining(typed(other)));
    expect(new Set(merged).size).toBe(merged.length);
  }
  expect(agreed).toBeGreaterThan(rounds(2000) / 2);
});
