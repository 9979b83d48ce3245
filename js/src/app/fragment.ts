/** Keeping a saved page's place in its address, so that a link or a reload leads back to it. */

import { DEFAULT_STATE, type ViewState } from "./state";

const TEXTS = ["function", "focus", "view", "space"] as const;
const GRAPH_CHOICES = {
  side: ["before", "after", "changes"],
  flow: ["data", "control"],
  direction: ["TB", "BT", "LR", "RL"],
};

/** What a link leaves out is at its default, so that Back undoes a choice too. */
export function readFragment(): Partial<ViewState> {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!["step", ...TEXTS].some((name) => fields.has(name))) return {};
  const number = (name: string) => (fields.has(name) ? Number(fields.get(name)) : null);
  const chosen = Object.entries(GRAPH_CHOICES)
    .filter(([name, choices]) => choices.includes(fields.get(name) ?? ""))
    .map(([name]) => [name, fields.get(name)]);
  const depth = /^\d+$/.test(fields.get("depth") ?? "") && { depth: number("depth") };
  return {
    step: number("step"),
    to: number("to"),
    ...Object.fromEntries(TEXTS.map((name) => [name, fields.get(name) ?? DEFAULT_STATE[name]])),
    graph: { ...Object.fromEntries(chosen), ...depth },
  };
}

export function fragmentOf(state: ViewState): string {
  const texts = TEXTS.filter((name) => state[name] !== DEFAULT_STATE[name]);
  const entries = [
    ...Object.entries({ step: state.step, to: state.to }),
    ...texts.map((name) => [name, state[name]]),
    ...Object.entries(state.graph).sort(),
  ];
  const given = entries.filter(([, value]) => value !== null && value !== undefined);
  return `#${new URLSearchParams(given.map(([name, value]) => [`${name}`, `${value}`]))}`;
}

export function writeFragment(fragment: string): void {
  try {
    history.replaceState(null, "", fragment);
  } catch {
    // A sandboxed frame has no address to keep, and Safari limits how often it may change.
  }
}
