/** The prebuilt extension for JupyterLab 4 and Notebook 7. They ask of one only that it be a
 * module federation container: `init` takes the host's packages, and `get` gives the plug-ins. */

import type { Application, Menu, NotebookPanel, Packages } from "../notebook/jupyter";
import { createRenderer, type Services } from "../notebook/renderer";
import { handlesIn, MIME_TYPE, type Stored } from "../notebook/stored";
import type { Payload } from "../payload/format";
import type * as ViewerModule from "./widget";

/** The build puts the digest of widget.js here. */
declare const VIEWER: string;

type Scope = Record<string, Record<string, { get(): Promise<() => unknown> }>>;

const NAME = "ir-trace-widget";
const EXPORT_MENU = "jp-mainmenu-file-notebookexport";
const EXPORTER = { format: "ir_trace_html", label: "HTML with IR Traces" };
/** Before that of ipywidgets, which is -10. */
const RANK = -20;

const { src } = document.currentScript as HTMLScriptElement;
const fileUrl = (name: string) => new URL(`${name}?v=${VIEWER}`, src).href;
let scope: Scope;

async function shared<Name extends keyof Packages>(name: Name): Promise<Packages[Name]> {
  const [provided] = Object.values(scope[name]);
  return (await provided.get())() as Packages[Name];
}

async function show(element: HTMLElement, stored: Stored & Payload) {
  const viewer: typeof ViewerModule = await import(fileUrl("widget.js"));
  return viewer.renderStored(element, stored, async () =>
    (await fetch(fileUrl("layout.txt"))).text(),
  );
}

/** Through ir_trace_widget/notebook/server.py. Outputs that show one trace share a request. */
function analyser(app: Application): Services["analyse"] {
  const requests = new Map<string, Promise<Payload>>();
  const settings = app.serviceManager.serverSettings;
  const request = async (body: string) => {
    const { ServerConnection } = await shared("@jupyterlab/services");
    const url = `${settings.baseUrl}ir-trace/analysis`;
    const response = await ServerConnection.makeRequest(url, { method: "POST", body }, settings);
    const answer = await response.json().catch(() => ({}));
    if (answer.problem) throw new Error(answer.problem);
    if (answer.viewer !== VIEWER)
      throw new Error("This output holds no analysis for this release.");
    return answer;
  };
  return ({ version, source }) => {
    const body = JSON.stringify({ version, source, state: {} });
    const answer = requests.get(body) ?? request(body).finally(() => requests.delete(body));
    requests.set(body, answer);
    return answer;
  };
}

function* outputsOf(notebook: NotebookPanel) {
  for (const { outputArea } of notebook.content.widgets) {
    for (let at = 0; outputArea && at < outputArea.model.length; at++) {
      yield { outputs: outputArea.model, at, element: outputArea.widgets[at]?.node };
    }
  }
}

/** The browser knows where each viewer was left, and which are in a box, however busy the kernel. */
function storeViewers(notebook: NotebookPanel, isSame: (a: unknown, b: unknown) => boolean) {
  for (const { outputs, at, element } of outputsOf(notebook)) {
    const viewers = element ? handlesIn(element).map((handle) => handle.stored()) : [];
    const output = outputs.get(at).toJSON();
    const stored = viewers.length > 1 ? { viewers } : viewers[0];
    if (!stored || !output.data || isSame(stored, output.data[MIME_TYPE] ?? null)) continue;
    outputs.set(at, { ...output, data: { ...output.data, [MIME_TYPE]: stored } });
  }
}

/** JupyterLab labels an exporter that it does not know with its identifier. */
async function nameExporter(fileMenu: Menu) {
  const menu = fileMenu.items.find((item) => item.submenu?.id === EXPORT_MENU)?.submenu;
  if (!menu) return;
  const { MessageLoop } = await shared("@lumino/messaging");
  // The items come later, from the server.
  MessageLoop.installMessageHook(menu, () => {
    const at = menu.items.findIndex(({ args }) => args.format === EXPORTER.format);
    const item = menu.items[at];
    if (item && item.args.label !== EXPORTER.label) {
      menu.removeItemAt(at);
      menu.insertItem(at, { command: item.command, args: { ...item.args, ...EXPORTER } });
    }
    return true;
  });
}

async function plugins() {
  const [lumino, { JSONExt }, { IMainMenu }] = await Promise.all([
    shared("@lumino/widgets"),
    shared("@lumino/coreutils"),
    shared("@jupyterlab/mainmenu"),
  ]);
  const showOutputs = (app: Application) => {
    const services = { lumino, viewer: VIEWER, show, analyse: analyser(app) };
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(notebook) {
        const factory = () => createRenderer(notebook, services);
        notebook.content.rendermime.addFactory(
          { safe: false, mimeTypes: [MIME_TYPE], createRenderer: factory },
          RANK,
        );
        // A second view of a notebook has drawn its outputs by now.
        for (const { outputs, at } of outputsOf(notebook)) {
          if (outputs.get(at).toJSON().data?.[MIME_TYPE]) outputs.get(at).setData({});
        }
        notebook.context.saveState.connect((_, state) => {
          if (state === "started" && !notebook.isDisposed)
            storeViewers(notebook, JSONExt.deepEqual);
        });
      },
    });
  };
  return [
    { id: `${NAME}:outputs`, autoStart: true, activate: showOutputs },
    {
      id: `${NAME}:export`,
      autoStart: true,
      requires: [IMainMenu],
      activate(app: Application, { fileMenu }: { fileMenu: Menu }) {
        app.restored.then(() => nameExporter(fileMenu));
      },
    },
  ];
}

const host = globalThis as { _JUPYTERLAB?: Record<string, unknown> };
host._JUPYTERLAB ??= {};
host._JUPYTERLAB[NAME] = {
  init(provided: Scope) {
    scope = provided;
  },
  async get() {
    const all = await plugins();
    return () => all;
  },
};
