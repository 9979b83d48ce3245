/** A tab is taken down when it is left. These keep its place for its return, in each viewer. */

import type { RefObject } from "preact";
import { useLayoutEffect, useReducer } from "preact/hooks";
import type { Viewer } from "./viewer";

/** Like `useState`, but it outlives the component. Another `subject` starts from `initial` again. */
export function useKept<Value>(
  viewer: Viewer,
  name: string,
  initial: Value,
  subject?: unknown,
): [Value, (next: Value) => void] {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const entry = viewer.kept.get(name);
  const set = (value: Value) => {
    viewer.kept.set(name, { subject, value });
    redraw();
  };
  return [entry && entry.subject === subject ? (entry.value as Value) : initial, set];
}

/** For what changes too often to redraw each time: the caller writes to its fields. */
export function keptObject<Value extends object>(
  viewer: Viewer,
  name: string,
  initial: Value,
  subject?: unknown,
): Value {
  const entry = viewer.kept.get(name);
  if (entry && entry.subject === subject) return entry.value as Value;
  viewer.kept.set(name, { subject, value: initial });
  return initial;
}

/** Scrolls an element back to where it was left, once it `isFilled` with what it scrolls over. */
export function useKeptScroll(
  viewer: Viewer,
  name: string,
  scroller: RefObject<HTMLElement | null>,
  subject?: unknown,
  isFilled = true,
): void {
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !isFilled) return;
    const entry = viewer.kept.get(name);
    if (entry && entry.subject === subject) element.scrollTo(entry.value as ScrollToOptions);
    const remember = () =>
      viewer.kept.set(name, {
        subject,
        value: { top: element.scrollTop, left: element.scrollLeft },
      });
    element.addEventListener("scroll", remember, { passive: true });
    return () => element.removeEventListener("scroll", remember);
  }, [viewer, name, subject, isFilled]);
}

/** Like `useLayoutEffect`, but returning to the tab is no reason to run it again. */
export function useKeptEffect(
  viewer: Viewer,
  name: string,
  effect: () => void,
  causes: unknown[],
  isReady = true,
): void {
  useLayoutEffect(() => {
    const last = viewer.kept.get(name)?.value as unknown[] | undefined;
    if (!isReady || last?.every((each, at) => each === causes[at])) return;
    viewer.kept.set(name, { subject: undefined, value: causes });
    effect();
  }, [...causes, isReady]);
}
