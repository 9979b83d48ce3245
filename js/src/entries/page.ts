/** Brings to life every viewer in a saved page or an exported notebook. */

import { fragmentOf, readFragment, writeFragment } from "../app/fragment";
import { mount } from "../app/mount";
import type { ViewState } from "../app/state";
import type { Payload } from "../payload/format";

const fillsWindow = document.body.hasAttribute("data-ir-trace-page");

async function layoutEngine(): Promise<string> {
  return document.querySelector("script[data-ir-trace-layout]")?.textContent ?? "";
}

/** In a static display, the notebook around the frame has the theme. */
function mirrorTheme(host: HTMLElement): void {
  const copy = () => {
    document.body.dataset.jpThemeLight = host.dataset.jpThemeLight ?? "";
  };
  new MutationObserver(copy).observe(host, { attributeFilter: ["data-jp-theme-light"] });
  copy();
}

if (window.frameElement) mirrorTheme(window.frameElement.ownerDocument.body);

// JupyterLab keeps the place of a static display beside its frame: see notebook/renderer.ts.
const framed = window.frameElement?.closest<HTMLElement>("[data-ir-trace-state]");
// A trace that a notebook shows again is stored once: `of` is the place of its first viewer.
const payloads: Payload[] = [];
for (const data of document.querySelectorAll(
  "script[data-ir-trace], script[data-ir-trace-again]",
)) {
  const { state: saved, of, ...own } = JSON.parse(data.textContent ?? "");
  const state = { ...saved, ...JSON.parse(framed?.dataset.irTraceState ?? "{}") };
  const payload: Payload = payloads[of] ?? own;
  payloads.push(payload);
  const parent = data.parentElement as HTMLElement;
  // A page that a browser saved again holds the shell of the viewer that it showed.
  parent.querySelector(".ir-trace")?.remove();
  let fragment: string | undefined;
  const onChange = (current: ViewState) => {
    const next = fragmentOf(current);
    if (fillsWindow && fragment !== undefined && next !== fragment) writeFragment(next);
    fragment = next;
    if (window.frameElement) Object.assign(window, { irTraceState: current });
  };
  const viewer = mount(parent, { fillsWindow, layoutEngine, onChange });
  viewer.show({ ...state, ...(fillsWindow && readFragment()) }, payload);
  if (fillsWindow) {
    addEventListener("hashchange", () => viewer.show(readFragment()));
    // Keys inside the viewer stop there, so these come from a page with nothing in focus.
    addEventListener("keydown", viewer.handleKey);
  }
}
