/** An output in JupyterLab: the widget if its kernel has it, and else what the notebook stores.
 * The host hands a rewritten output to the same renderer, which leaves a viewer where it is. */

import { differences, type ViewState } from "../app/state";
import type { Payload } from "../payload/format";
import type { Bundle, MimeModel, NotebookPanel, Packages, Renderer, Widget } from "./jupyter";
import {
  attachHandle,
  type Handle,
  handlesIn,
  MIME_TYPE,
  type Stored,
  type StoredOutput,
  viewersOf,
  WIDGET_MIME_TYPE,
} from "./stored";

export interface Services {
  lumino: Packages["@lumino/widgets"];
  /** The digest of the viewer that `show` uses. */
  viewer: string;
  show(element: HTMLElement, stored: Stored & Payload): Promise<() => void>;
  /** Has the server analyse the trace for that viewer. */
  analyse(stored: Stored): Promise<Payload>;
}

const POLL_MS = 200;
const RUN_AGAIN = "Run the cell again to get the viewer back.";
const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));

export function createRenderer(notebook: NotebookPanel, services: Services): Renderer {
  const { rendermime } = notebook.content;
  const panel = new services.lumino.Panel();
  let output: MimeModel;
  let widgetId: string | undefined;
  let live: Renderer | undefined;
  let stored: { key: string; parts: Widget[] } | undefined;
  /** What the stored viewers opened with. */
  let opened: Stored[] = [];

  const isInKernel = (id?: string) => !!id && notebook.sessionContext.session?.kernel?.hasComm(id);
  const entries = () => viewersOf(output.data[MIME_TYPE] as StoredOutput);

  function renderPart(mimeType: string, data: Bundle): [Renderer, Promise<void>] {
    const part = rendermime.createRenderer(mimeType);
    panel.insertWidget(0, part);
    return [part, part.renderModel(rendermime.createModel({ data, trusted: true }))];
  }

  function dropStored() {
    for (const part of stored?.parts ?? []) part.dispose();
    stored = undefined;
  }

  function showStored() {
    const html = output.data["text/html"] as string | undefined;
    const key = JSON.stringify([html, entries().map(({ source, viewer }) => [source, viewer])]);
    if (stored?.key === key) return;
    dropStored();
    opened = entries();
    const parts: Widget[] = [];
    stored = { key, parts };
    const table = html ? renderPart("text/html", { "text/html": html })[0] : undefined;
    if (table) parts.push(table);
    if (table && html?.includes('class="ir-trace-frame"')) return followFrame(table, opened[0]);
    table?.hide();
    opened.forEach((entry, at) => {
      const slot = new services.lumino.Widget();
      parts.push(slot);
      panel.addWidget(slot);
      showViewer(slot, entry, at ? undefined : table, services);
    });
  }

  /** After a reload the kernel's widgets arrive late, or never. */
  async function connect(id: string) {
    const isWanted = () => widgetId === id && !panel.isDisposed;
    for (; isWanted(); await pause()) {
      if (!isInKernel(id)) continue;
      const [part, rendered] = renderPart(WIDGET_MIME_TYPE, output.data);
      if (stored) part.hide();
      await rendered;
      const [view] = part.widgets;
      while (view && stored && isWanted() && !part.node.querySelector(".ir-trace")) await pause();
      if (view && isWanted()) return takeOver(part, view);
      part.dispose();
      if (isWanted()) showStored();
    }
  }

  function takeOver(part: Renderer, view: Widget) {
    const hadFocus = stored && panel.node.matches(":focus-within");
    const left = stored?.parts.flatMap((each) => handlesIn(each.node)) ?? [];
    handlesIn(part.node).forEach((handle, at) => {
      if (left[at]) handle.show(differences(opened[at].state, left[at].stored().state));
    });
    dropStored();
    live = part;
    part.show();
    if (hadFocus) setTimeout(() => focusViewer(part.node), POLL_MS);
    view.disposed.connect(() => {
      // A widget that the user closes goes away. One that was made for this output leaves it whole.
      if (live !== part || panel.isDisposed || !output.metadata[MIME_TYPE]) return;
      live = undefined;
      showStored();
    });
  }

  return Object.assign(panel, {
    async renderModel(model: MimeModel) {
      output = { data: model.data, metadata: model.metadata };
      const id = (output.data[WIDGET_MIME_TYPE] as { model_id?: string } | undefined)?.model_id;
      const isNew = id !== widgetId;
      widgetId = id;
      if (isNew) {
        const previous = live;
        live = undefined;
        previous?.dispose();
      }
      if (!live && (stored || !isInKernel(id))) showStored();
      if (isNew && id) connect(id);
    },
  });
}

function focusViewer(element: HTMLElement): void {
  const viewer = element.querySelector(".ir-trace")?.shadowRoot?.querySelector(".viewer");
  (viewer as HTMLElement | null)?.focus({ preventScroll: true });
}

/** A static display brings its own viewer, which entries/page.ts opens at this state. */
function followFrame(frame: Widget, entry: Stored): void {
  frame.node.dataset.irTraceState = JSON.stringify(entry.state);
  attachHandle(frame.node, {
    stored() {
      const page = frame.node.querySelector("iframe")?.contentWindow;
      return {
        ...entry,
        state: (page as { irTraceState?: ViewState })?.irTraceState ?? entry.state,
      };
    },
    show() {},
  });
}

/** With its stored analysis if that fits this viewer. Until one does, the table shows. */
function showViewer(slot: Widget, entry: Stored, table: Widget | undefined, services: Services) {
  const box = slot.node.appendChild(document.createElement("div"));
  const line = slot.node.appendChild(document.createElement("p"));
  line.className = "ir-trace-line";
  line.role = "status";
  line.style.cssText = "margin:4px 0;color:var(--jp-content-font-color1)";
  // The viewer goes in a shadow root, so that a save finds only the handle below.
  const inner = box.attachShadow({ mode: "open" }).appendChild(document.createElement("div"));
  const shown = (): Handle | undefined => handlesIn(inner)[0];
  attachHandle(box, {
    stored: () => ({ ...entry, state: shown()?.stored().state ?? entry.state }),
    show: (state) => shown()?.show(state),
  });
  const tell = (text: string) => {
    line.textContent = text;
    table?.show();
  };
  const open = async (payload: Payload | Promise<Payload>) => {
    try {
      const stop = await services.show(inner, { ...entry, ...(await payload) });
      if (slot.isDisposed) return stop();
      slot.disposed.connect(stop);
      line.remove();
      table?.hide();
    } catch (error) {
      tell(`${(error as Error).message} ${RUN_AGAIN}`);
    }
  };
  const analyse = () => {
    tell("Analysing the stored trace to get the viewer back…");
    open(services.analyse(entry));
  };
  if (entry.derived && entry.viewer === services.viewer) {
    open(entry as Payload);
  } else if (entry.is_too_large) {
    tell(`This trace is too large to store with its analysis. ${RUN_AGAIN} `);
    const button = { textContent: "Analyse it now", onclick: analyse };
    line.append(Object.assign(document.createElement("button"), button));
  } else {
    analyse();
  }
}
