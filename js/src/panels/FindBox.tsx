import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { leaveOnEscape, useKeys } from "../app/keys";
import type { Viewer } from "../app/viewer";
import { finderOf } from "../views/diff/finder";

const TYPING_PAUSE_MS = 150;

export function FindBox({ viewer }: { viewer: Viewer }) {
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState<string>();
  const commit = (query: string) => {
    viewer.update({ query });
    setDraft(undefined);
  };
  useKeys(viewer, {
    "/": () => {
      input.current?.focus();
      input.current?.select();
    },
    m: () => goToMatch(viewer, 1),
    M: () => goToMatch(viewer, -1),
    ">": () => finderOf(viewer).nextTurn(1),
    "<": () => finderOf(viewer).nextTurn(-1),
  });
  // The query that a viewer opens with leaves the line and the function that it opens on.
  const query = viewer.state.query.value;
  const sought = useRef(query);
  useLayoutEffect(() => {
    if (sought.current !== query && viewer.state.view.peek() === "diff") finderOf(viewer).land();
    sought.current = query;
  }, [query]);
  useLayoutEffect(() => {
    const timer = draft === undefined ? undefined : setTimeout(commit, TYPING_PAUSE_MS, draft);
    return () => clearTimeout(timer);
  }, [draft]);
  return (
    <input
      ref={input}
      class="field find"
      type="search"
      aria-label="Find in every pass"
      placeholder="Find text or /regex/"
      title="Find in every pass (/). Enter goes to the next match, and Shift+Enter to the previous."
      spellcheck={false}
      value={draft ?? query}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onKeyDown={(event) => {
        const field = event.currentTarget;
        if (event.key === "Enter") {
          sought.current = field.value;
          commit(field.value);
          goToMatch(viewer, event.shiftKey ? -1 : 1);
        }
        leaveOnEscape(event);
      }}
    />
  );
}

export function goToMatch(viewer: Viewer, direction: number): void {
  if (!viewer.pattern.peek()) return;
  viewer.update({ view: "diff" });
  finderOf(viewer).nextMatch(direction);
}
