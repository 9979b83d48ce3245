/** The parts of JupyterLab's public interface that the extension uses. */

export type Bundle = Record<string, unknown>;

interface Signal<Value> {
  connect(slot: (sender: unknown, value: Value) => void): void;
}

export interface Widget {
  readonly node: HTMLElement;
  readonly isDisposed: boolean;
  readonly disposed: Signal<void>;
  dispose(): void;
  hide(): void;
  show(): void;
}

export interface Panel extends Widget {
  readonly widgets: Widget[];
  addWidget(widget: Widget): void;
  insertWidget(index: number, widget: Widget): void;
}

export interface MimeModel {
  readonly data: Bundle;
  readonly metadata: Bundle;
}

export interface Renderer extends Panel {
  renderModel(model: MimeModel): Promise<void>;
}

export interface RenderMime {
  createRenderer(mimeType: string): Renderer;
  createModel(options: { data: Bundle; trusted: boolean }): MimeModel;
  addFactory(
    factory: { safe: boolean; mimeTypes: string[]; createRenderer(): Renderer },
    rank: number,
  ): void;
}

interface Outputs {
  readonly length: number;
  get(index: number): { toJSON(): { data?: Bundle }; setData(options: object): void };
  set(index: number, output: object): void;
}

export interface Cell {
  outputArea?: { model: Outputs; widgets: Widget[] };
}

export interface Kernel {
  hasComm(id: string): boolean;
}

export interface NotebookPanel {
  readonly isDisposed: boolean;
  content: { rendermime: RenderMime; widgets: Cell[] };
  context: { saveState: Signal<string> };
  sessionContext: { session: { kernel: Kernel | null } | null };
}

export interface Menu {
  readonly id: string;
  readonly items: { command: string; args: Bundle; submenu: Menu | null }[];
  removeItemAt(index: number): void;
  insertItem(index: number, item: { command: string; args: Bundle }): void;
}

export interface ServerSettings {
  baseUrl: string;
}

export interface Application {
  restored: Promise<unknown>;
  serviceManager: { serverSettings: ServerSettings };
  docRegistry: {
    addWidgetExtension(factory: string, each: { createNew(panel: NotebookPanel): void }): void;
  };
}

/** The packages that the host shares with its extensions. */
export interface Packages {
  "@lumino/widgets": { Panel: new () => Panel; Widget: new () => Widget };
  "@lumino/coreutils": { JSONExt: { deepEqual(first: unknown, second: unknown): boolean } };
  "@lumino/messaging": { MessageLoop: { installMessageHook(to: Menu, hook: () => boolean): void } };
  "@jupyterlab/mainmenu": { IMainMenu: unknown };
  "@jupyterlab/services": {
    ServerConnection: {
      makeRequest(url: string, init: RequestInit, settings: ServerSettings): Promise<Response>;
    };
  };
}
