/** The viewer in a notebook cell, kept in step with the widget's traits. */

import type { AnyModel } from "@anywidget/types";
import { mount } from "../app/mount";
import { DEFAULT_STATE, differences, STATE_NAMES, type ViewState } from "../app/state";
import { attachHandle, type Stored, storedPayload } from "../notebook/stored";
import { type KeptView, keptView } from "../notebook/views";
import type { Payload } from "../payload/format";
import { mountOpened, mountPlayground, STORED_TRAITS } from "../playground/mount";

export interface Connection {
  payload(): Payload;
  /** Called when the payload grows or is replaced. */
  listeners: Set<() => void>;
  views: Set<KeptView>;
  layoutEngine(): Promise<string>;
  /** False only where the host tells that the kernel has gone. */
  hasKernel(): boolean;
  /** Shows another of our widgets, and gives what removes it. */
  renderOther?(id: string, element: HTMLElement): Promise<() => void>;
}

/** ipywidgets takes `layout` for its own. */
function traitOf(name: string): string {
  return name === "layout" ? "_layout" : name;
}

export function renderWidget(model: AnyModel, element: HTMLElement, connection: Connection) {
  return keptView(connection.views, element, (parent) => {
    const stops = [
      model.get("_report") && mountPlayground(model, parent, connection),
      showViewer(model, parent, connection),
    ];
    return () => {
      for (const stop of stops) stop?.();
    };
  });
}

/** As a widget whose traits go nowhere. */
export function renderStored(
  element: HTMLElement,
  stored: Stored & Payload,
  layoutEngine: Connection["layoutEngine"],
) {
  const state = Object.entries({ ...DEFAULT_STATE, ...stored.state });
  const traits = new Map<string, unknown>([
    ...state.map(([name, value]) => [traitOf(name), value] as const),
    ...Object.entries(stored.playground ?? {}),
  ]);
  const events = new EventTarget();
  const model = {
    get: (name: string) => traits.get(name),
    set(name: string, value: unknown) {
      traits.set(name, value);
      events.dispatchEvent(new Event(`change:${name}`));
    },
    on: events.addEventListener.bind(events),
    off: events.removeEventListener.bind(events),
    save_changes() {},
  };
  return renderWidget(model as unknown as AnyModel, element, {
    payload: () => stored,
    listeners: new Set(),
    views: new Set(),
    layoutEngine,
    hasKernel: () => false,
  });
}

function showViewer(model: AnyModel, element: HTMLElement, connection: Connection) {
  const traits = () =>
    Object.fromEntries(STATE_NAMES.map((name) => [name, model.get(traitOf(name))])) as ViewState;
  // What both ends are known to hold. Only what differs from it travels, in either direction.
  let agreed = traits();
  let pending = 0;
  let latest: ViewState | undefined;
  const send = () => {
    // While the kernel's changes are still being applied, the viewer's state is out of date.
    const patch = latest && !pending ? differences(agreed, latest) : {};
    agreed = { ...agreed, ...patch };
    for (const [name, value] of Object.entries(patch)) model.set(traitOf(name), value);
    if (Object.keys(patch).length) model.save_changes();
  };
  const viewer = mount(element, {
    fillsWindow: false,
    layoutEngine: connection.layoutEngine,
    onChange(state) {
      latest = state;
      send();
    },
  });
  const opened = mountOpened(model, element, connection);
  let shown: Payload | undefined;
  let isDue = false;
  const receive = () => {
    const [state, payload] = [traits(), connection.payload()];
    const patch = shown ? differences(agreed, state) : state;
    isDue = false;
    viewer.offerPlayground({ languages: model.get("_playable") ?? [], open: opened.open });
    if (payload === shown && !Object.keys(patch).length) return;
    [agreed, pending] = [state, pending + 1];
    viewer.show(patch, payload === shown ? undefined : payload).then(() => {
      pending--;
      send();
    });
    shown = payload;
  };
  // Traits that change together are applied together.
  const schedule = () => {
    if (!isDue) queueMicrotask(receive);
    isDue = true;
  };
  const events = [...STATE_NAMES.map(traitOf), "_playable"].map((name) => `change:${name}`);
  for (const event of events) model.on(event, schedule);
  connection.listeners.add(schedule);
  receive();
  attachHandle(element, {
    stored() {
      const isWhole = !pending && viewer.isWhole();
      const controls = STORED_TRAITS.map((name) => [name, model.get(name)]);
      return {
        ...storedPayload(connection.payload(), model.get("_bundle")?.digest, isWhole),
        state: traits(),
        ...(model.get("_report") && { playground: Object.fromEntries(controls) }),
      };
    },
    show: (state) => void viewer.show(state),
  });
  return () => {
    for (const event of events) model.off(event, schedule);
    connection.listeners.delete(schedule);
    opened.dispose();
    viewer.dispose();
  };
}
