/** Keeping a saved page's place in its address, so that a link or a reload leads back to it. */

import { effect } from "@preact/signals";
import { SIDES } from "../payload/pairing";
import { DEFAULT_STATE, type ViewState } from "./state";
import type { Viewer } from "./viewer";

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
  const side = SIDES.find((each) => /^[1-9]\d*$/.test(fields.get(each) ?? ""));
  const value = fields.get("value");
  const capacities = fields.getAll("capacity").flatMap((each) => {
    const [, space, bytes] = /^(.*):(\d{1,15})$/.exec(each) ?? [];
    return bytes ? [[space, Number(bytes)]] : [];
  });
  return {
    capacities: Object.fromEntries(capacities),
    selection: side ? { side, line: Number(number(side)), ...(value && { value }) } : null,
    step: number("step"),
    to: number("to"),
    ...Object.fromEntries(TEXTS.map((name) => [name, fields.get(name) ?? DEFAULT_STATE[name]])),
    graph: { ...Object.fromEntries(chosen), ...depth },
  };
}

export function fragmentOf(state: ViewState): string {
  const { selection } = state;
  const texts = TEXTS.filter((name) => state[name] !== DEFAULT_STATE[name]);
  const entries = [
    ...Object.entries({ step: state.step, to: state.to }),
    ...texts.map((name) => [name, state[name]]),
    ...Object.entries(state.graph).sort(),
    ...Object.entries(state.capacities).map((each) => ["capacity", each.join(":")]),
    ...(selection
      ? [
          [selection.side, selection.line],
          ["value", selection.value],
        ]
      : []),
  ];
  const given = entries.filter(([, value]) => value !== null && value !== undefined);
  return `#${new URLSearchParams(given.map(([name, value]) => [`${name}`, `${value}`]))}`;
}

export function writeFragment(
  fragment: string,
  how: "replaceState" | "pushState" = "replaceState",
): void {
  try {
    history[how](null, "", fragment);
  } catch {
    // A sandboxed frame has no address to keep, and Safari limits how often it may change.
  }
}

/** Lets Back undo a click, or a key that does more than step along or select. Returns how to stop. */
export function leaveTrail(viewer: Viewer): () => void {
  let input: string | undefined;
  const listening = new AbortController();
  for (const type of ["click", "change", "keydown", "hashchange"]) {
    const note = () => {
      input = type;
    };
    addEventListener(type, note, { capture: true, signal: listening.signal });
  }
  let last = viewer.snapshot();
  const stop = effect(() => {
    for (const each of Object.values(viewer.state)) each.value;
    const [before, after] = [last, viewer.snapshot()];
    last = after;
    const along = input === "keydown" && { step: null, to: null, function: "" };
    const [old, next] = [before, after].map((state) =>
      fragmentOf({ ...state, ...along, selection: null }),
    );
    if (!input || input === "hashchange" || old === next) return;
    input = undefined;
    // A page opens with no fragment, which would lead nowhere.
    writeFragment(fragmentOf(before));
    writeFragment(fragmentOf(after), "pushState");
  });
  return () => {
    listening.abort();
    stop();
  };
}
