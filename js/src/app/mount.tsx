import { batch, effect, signal } from "@preact/signals";
import { render } from "preact";
import type { Payload } from "../payload/format";
import { EMPTY_TRACE, TraceReader } from "../payload/trace";
import { App } from "./App";
import { handleKey } from "./keys";
import type { ViewState } from "./state";
import { watchHostTheme } from "./theme";
import { type Host, type PlaygroundOffer, Viewer } from "./viewer";

/** The build puts every style sheet here. */
declare const STYLES: string;

export interface Mounted {
  /** Applies a state, with a new or longer payload if there is one. Calls take effect in order. */
  show(state: Partial<ViewState>, payload?: Payload): Promise<void>;
  /** Whether the trace has stopped growing, and is all analysed. */
  isWhole(): boolean;
  offerPlayground(offer: PlaygroundOffer): void;
  handleKey(event: KeyboardEvent): void;
  dispose(): void;
}

/** A place behind a shadow root, so that no style gets in or out. */
export function shadowIn(parent: HTMLElement) {
  const element = parent.appendChild(document.createElement("div"));
  element.dataset.lmSuppressShortcuts = "true";
  // Of JupyterLab's keys, only the one that saves stays its own.
  const onKey = ({ type, key, ctrlKey, metaKey }: KeyboardEvent) => {
    const saves = type === "keydown" && (ctrlKey || metaKey) && key === "s";
    element.toggleAttribute("data-lm-suppress-shortcuts", !saves);
  };
  element.addEventListener("keydown", onKey, true);
  element.addEventListener("keyup", onKey, true);
  const shadow = element.attachShadow({ mode: "open" });
  shadow.appendChild(document.createElement("style")).textContent = STYLES;
  return { element, container: shadow.appendChild(document.createElement("div")) };
}

/** Puts a viewer in an element. */
export function mount(parent: HTMLElement, host: Host): Mounted {
  const { element, container } = shadowIn(parent);
  element.className = "ir-trace";
  const viewer = new Viewer(host);
  const hostIsDark = signal(false);
  const stops = [
    watchHostTheme((isDark) => {
      hostIsDark.value = isDark;
    }),
    effect(() => {
      const theme = viewer.state.theme.value;
      viewer.isDark.value = theme === "auto" ? hostIsDark.value : theme === "dark";
    }),
  ];
  let reader = new TraceReader();
  let queue = Promise.resolve();

  async function apply(state: Partial<ViewState>, payload?: Payload) {
    const isReplaced = payload !== undefined && !reader.canContinue(payload);
    if (isReplaced) reader = new TraceReader();
    const trace = payload && (await reader.read(payload));
    // An output from before that trait keeps what it was saved with.
    const older = viewer.trace.peek() === EMPTY_TRACE && state.ignore && { auto_ignore: false };
    batch(() => {
      if (trace) viewer.trace.value = trace;
      viewer.update({ ...older, ...(isReplaced && { selection: null, to: null }), ...state });
    });
    if (payload) render(<App viewer={viewer} />, container);
  }

  return {
    show(state, payload) {
      queue = queue
        .then(() => apply(state, payload))
        .catch((error) =>
          render(<p role="alert">This trace cannot be shown: {`${error}`}</p>, container),
        );
      return queue;
    },
    isWhole: () => !viewer.trace.peek().isGrowing && !viewer.trace.peek().pending,
    offerPlayground(offer) {
      viewer.playground.value = offer;
    },
    handleKey: (event) => handleKey(viewer, event),
    dispose() {
      for (const stop of stops) stop();
      render(null, container);
      element.remove();
    },
  };
}
