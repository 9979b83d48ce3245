/** The little that each widget carries: it fetches the viewer, which they all share. */

import type { AnyModel, AnyWidget } from "@anywidget/types";
import type { Kernel } from "../notebook/jupyter";
import type { Payload } from "../payload/format";
import type { Connection, renderWidget } from "./widget";

type ViewerModule = { renderWidget: typeof renderWidget };
/** `serial` counts the traces that the widget has shown. */
type Numbered = Payload & { serial: number };
type Part = "code" | "layout_engine";

const MODULES = Symbol.for("ir-trace-widget");
const PATIENCE_MS = 3000;

/** From the shared widget or, if that was closed or this host cannot find it, from the kernel. */
async function bundlePart(model: AnyModel, part: Part): Promise<string> {
  const fromShared = async () => {
    const shared = await model.widget_manager.get_model(model.get("_bundle").model);
    return (shared.get(part) as string) || Promise.reject();
  };
  const fromKernel = () =>
    new Promise<string>((resolve) => {
      model.on("msg:custom", (message) => message.kind === "bundle" && resolve(message[part]));
      model.send({ kind: "need-bundle" });
    });
  const shared = fromShared();
  const late = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS));
  return Promise.any([shared, Promise.race([shared, late]).then(() => shared, fromKernel)]);
}

function viewerModule(model: AnyModel): Promise<ViewerModule> {
  const scope = globalThis as { [MODULES]?: Record<string, Promise<ViewerModule>> };
  scope[MODULES] ??= {};
  const modules = scope[MODULES];
  const { digest } = model.get("_bundle");
  if (digest in modules) return modules[digest];
  // Only a success is shared: a widget of a kernel that has gone would keep the others waiting.
  return bundlePart(model, "code").then((code) => {
    modules[digest] ??= import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
    return modules[digest];
  });
}

/** Only JupyterLab's manager tells. */
function hasKernel(model: AnyModel): boolean {
  const manager = model.widget_manager as { kernel?: Kernel | null };
  const { own } = model.get("_bundle");
  return (
    !own || !("kernel" in manager) || !!(manager.kernel && (manager.kernel.hasComm?.(own) ?? 1))
  );
}

function createWidget() {
  const listeners = new Set<() => void>();
  const views: Connection["views"] = new Set();
  let payload: Numbered;
  return {
    // Increments are gathered here, so that a view that opens later has them too.
    initialize({ model }: { model: AnyModel }) {
      const announce = (next: Numbered) => {
        payload = next;
        for (const listener of listeners) listener();
      };
      payload = model.get("_payload");
      model.on("change:_payload", () => announce(model.get("_payload")));
      model.on("msg:custom", (message) => {
        const held = payload.source.length;
        const isNews = message.serial === payload.serial && message.position >= held;
        if (message.kind !== "chunk" || !isNews) return;
        if (message.position > held) return model.send({ kind: "need-payload" });
        const source = [...payload.source, ...message.source];
        announce({ ...message, source, derived: [...payload.derived, ...message.derived] });
      });
    },
    async render({ model, el }: { model: AnyModel; el: HTMLElement }) {
      const connection: Connection = {
        listeners,
        views,
        payload: () => payload,
        layoutEngine: () => bundlePart(model, "layout_engine"),
        hasKernel: () => hasKernel(model),
        async renderOther(id, element) {
          const [other, widget] = [await model.widget_manager.get_model(id), createWidget()];
          widget.initialize({ model: other });
          return widget.render({ model: other, el: element });
        },
      };
      return (await viewerModule(model)).renderWidget(model, el, connection);
    },
  };
}

export default createWidget satisfies AnyWidget;
