import { useLayoutEffect, useRef } from "preact/hooks";
import type { Viewer } from "./viewer";

/** Handles keys while a component is shown. Arrows with Shift are named like `Shift+ArrowDown`. */
export function useKeys(viewer: Viewer, handlers: Record<string, () => void>): void {
  const latest = useRef(handlers);
  latest.current = handlers;
  useLayoutEffect(() => {
    viewer.keys.unshift(latest);
    return () => void viewer.keys.splice(viewer.keys.indexOf(latest), 1);
  }, [viewer]);
}

export function handleKey(viewer: Viewer, event: KeyboardEvent): void {
  // Otherwise a notebook would take `j`, `a` or `d d` for its own.
  if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
  const target = event.composedPath()[0] as HTMLElement;
  // A list of choices needs only the keys that move in it and open it.
  const isChoosing = target.matches("select") && (event.key.length > 1 || event.key === " ");
  const isTyping = isChoosing || target.matches("input:not([type=checkbox]), textarea");
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || isTyping) return;
  const name = event.shiftKey && event.key.length > 1 ? `Shift+${event.key}` : event.key;
  const handler = viewer.keys.find(({ current }) => current[name])?.current[name];
  if (handler) {
    event.preventDefault();
    handler();
  }
}

/** Escape in a text field gives the keys back to the viewer. */
export function leaveOnEscape(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  if (event.key !== "Escape") return;
  event.preventDefault();
  focusViewer(event.currentTarget);
}

export function focusViewer(inside: Element): void {
  inside.closest<HTMLElement>(".viewer")?.focus({ preventScroll: true });
}
