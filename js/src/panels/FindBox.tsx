import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { leaveOnEscape, useKeys } from "../app/keys";
import type { Viewer } from "../app/viewer";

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
  });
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
      title="Count after each pass (/). Enter goes to the next pass that changes the count."
      spellcheck={false}
      value={draft ?? viewer.state.query.value}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onKeyDown={(event) => {
        const field = event.currentTarget;
        if (event.key === "Enter") {
          commit(field.value);
          goToNextChange(viewer, event.shiftKey ? -1 : 1);
        }
        leaveOnEscape(event);
      }}
    />
  );
}

function goToNextChange(viewer: Viewer, direction: number): void {
  const result = viewer.search.peek();
  if (!result || "error" in result) return;
  const steps = viewer.trace.peek().steps.filter(({ index }) => result.tallies[index].change);
  const ordered = direction > 0 ? steps : steps.reverse();
  const current = viewer.step.peek()?.index ?? -1;
  const next = ordered.find(({ index }) => (index - current) * direction > 0) ?? ordered.at(0);
  if (next) viewer.update({ step: next.number });
}
