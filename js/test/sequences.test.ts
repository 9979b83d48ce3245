import { expect, test } from "vitest";
import { align, commonOrder, heaviestChain } from "../src/analysis/sequences";

test("the heaviest chain prefers one heavy item to several light ones", () => {
  expect(heaviestChain([3, 0, 1, 2])).toEqual([1, 2, 3]);
  expect(heaviestChain([3, 0, 1, 2], [5, 1, 1, 1])).toEqual([0]);
  expect(heaviestChain([0, 4, 9], [1, 5, 1])).toEqual([0, 1, 2]);
  expect(heaviestChain([])).toEqual([]);
});

test("the common order pairs equal items, repeated ones too", () => {
  const [left, right] = [[..."xABCBDABy"], [..."xBDCABAy"]];
  const pairs = commonOrder(left, right);
  expect(pairs).toHaveLength(6);
  expect(pairs.map(([at]) => left[at])).toEqual(pairs.map(([, at]) => right[at]));
});

test("alignment finds a longest common subsequence", () => {
  const [left, right] = [[..."xABCBDABy"], [..."xBDCABAy"]];
  const pairs = align(left, right);
  expect(pairs).toHaveLength(6);
  expect(pairs.map(([at]) => left[at])).toEqual(pairs.map(([, at]) => right[at]));
});
