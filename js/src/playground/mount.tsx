/** The controls of ir_trace_widget/notebook/playground.py, which stand above its viewer. */

import type { AnyModel } from "@anywidget/types";
import { type ComponentChildren, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { shadowIn } from "../app/mount";
import { watchHostTheme } from "../app/theme";
import type { Connection } from "../entries/widget";
import { CopyButton } from "../ui/CopyButton";
import { Button, Group, Notice } from "../ui/controls";
import { type Diagnostic, Editor } from "./Editor";
import { type Entry, Passes } from "./Passes";

/** About the pipeline that the kernel ran last. */
interface Report {
  command?: string;
  /** The first line of a cell that gives this playground again. */
  magic?: string;
  /** It ran no pass, so the viewer still shows an earlier attempt. */
  isStale?: boolean;
  verdict?: string;
  hasResults?: boolean;
  diagnostics?: Diagnostic[];
  /** How a playground that starts from a step may differ from it. */
  note?: string;
}

export const STORED_TRAITS = ["passes", "ir", "showing", "error", "_report"];
const NO_KERNEL = "There is no kernel to run this. Run the cell again.";
const NO_ANSWER = "No answer yet: the kernel is busy. If it was restarted, run the cell again.";
const PATIENCE_MS = 5000;
const POLL_MS = 500;

/** Draws `content` in a panel of its own, and again when one of the traits changes. */
function mountPanel(
  model: AnyModel,
  parent: HTMLElement,
  traits: string[],
  content: (classes: string) => ComponentChildren,
) {
  const { element, container } = shadowIn(parent);
  const events = [...traits, "theme"].map((name) => `change:${name}`);
  let hostTheme = "light";
  const draw = () => {
    const theme = model.get("theme") === "auto" ? hostTheme : model.get("theme");
    render(content(`viewer framed play ${theme}`), container);
  };
  const stopWatching = watchHostTheme((isDark) => {
    hostTheme = isDark ? "dark" : "light";
    draw();
  });
  for (const event of events) model.on(event, draw);
  const dispose = () => {
    for (const event of events) model.off(event, draw);
    stopWatching();
    render(null, container);
    element.remove();
  };
  return { element, draw, dispose };
}

export function mountPlayground(model: AnyModel, parent: HTMLElement, connection: Connection) {
  return mountPanel(model, parent, [...STORED_TRAITS, "_asked", "_answered"], (classes) => (
    <Controls {...{ model, classes, connection }} />
  )).dispose;
}

/** The playground that a viewer's button opens, below that viewer. */
export function mountOpened(model: AnyModel, parent: HTMLElement, connection: Connection) {
  let isAsking = false;
  let shown: { id?: string; stop?: Promise<() => void> } = {};
  const ask = (step: number | null) => {
    isAsking = step !== null;
    if (connection.hasKernel()) model.send({ kind: "playground", step });
    else if (!isAsking) model.set("_opened", {});
    bar.draw();
    if (isAsking) bar.element.scrollIntoView({ block: "nearest" });
  };
  const follow = () => {
    const id: string | undefined = model.get("_opened")?.model;
    const wasAsking = isAsking;
    isAsking = false;
    bar.draw();
    if (id === shown.id) return;
    shown.stop?.then((stop) => stop());
    slot.replaceChildren();
    shown = { id, stop: id ? connection.renderOther?.(id, slot) : undefined };
    if (wasAsking) shown.stop?.then(() => bar.element.scrollIntoView({ block: "center" }));
  };
  const bar = mountPanel(model, parent, [], (classes) => {
    const { title, problem } = model.get("_opened") ?? {};
    return (
      (isAsking || title) && (
        <section class={`${classes} play-opened`} aria-label="Opened playground">
          <span class="play-verdict" role="status">
            {isAsking ? <Progress connection={connection} isAsking="Opening…" /> : <b>{title}</b>}
            {!isAsking && problem && ` ${problem}`}
          </span>
          <Button label="Close the playground" onClick={() => ask(null)}>
            ×
          </Button>
        </section>
      )
    );
  });
  const slot = parent.appendChild(document.createElement("div"));
  model.on("change:_opened", follow);
  follow();
  return {
    open: ask,
    dispose() {
      model.off("change:_opened", follow);
      shown.stop?.then((stop) => stop());
      bar.dispose();
      slot.remove();
    },
  };
}

/** What became of a request to the kernel, or `children` while there is none. */
function Progress(props: {
  connection: Connection;
  /** What to say meanwhile. */
  isAsking: string | false;
  children?: ComponentChildren;
}) {
  const { connection, isAsking, children } = props;
  const [hasKernel, setHasKernel] = useState(connection.hasKernel());
  const [isLate, setIsLate] = useState(false);
  useEffect(() => {
    const poll = setInterval(() => setHasKernel(connection.hasKernel()), POLL_MS);
    const late = setTimeout(() => setIsLate(true), PATIENCE_MS);
    setIsLate(false);
    return () => {
      clearInterval(poll);
      clearTimeout(late);
    };
  }, [connection, isAsking]);
  if (!hasKernel) return NO_KERNEL;
  if (!isAsking) return children;
  return isLate ? NO_ANSWER : isAsking;
}

function Controls(props: { model: AnyModel; classes: string; connection: Connection }) {
  const { model, classes, connection } = props;
  const set = (name: string, value: unknown) => {
    model.set(name, value);
    model.set("_asked", (model.get("_asked") ?? 0) + 1);
    model.save_changes();
  };
  const [entries, report]: [Entry[], Report] = [model.get("passes"), model.get("_report")];
  const [ir, error]: [string | null, string] = [model.get("ir"), model.get("error")];
  const isRunning = model.get("_asked") !== model.get("_answered");
  const choices = [
    ["trace", "This attempt", true],
    ["comparison", "Passes against previous", !!report.verdict],
    ["result", "Result against previous", !!report.hasResults],
  ] as const;
  const showing = choices.find(([id, , exists]) => exists && id === model.get("showing"))?.[0];
  return (
    <section
      class={classes}
      aria-label="Playground"
      aria-busy={isRunning && connection.hasKernel()}
      onKeyDown={(event) => !event.ctrlKey && !event.metaKey && event.stopPropagation()}
    >
      {report.note && <Notice kind="note">{report.note}</Notice>}
      <Editor
        text={ir}
        diagnostics={isRunning ? [] : (report.diagnostics ?? [])}
        onRun={(text) => set("ir", text)}
      />
      <Passes
        entries={entries}
        known={model.get("_known_passes") ?? []}
        onChange={(next) => set("passes", next)}
      />
      <div class="play-row">
        <Group label="What to show">
          {choices.map(([id, label, exists]) => (
            <Button
              key={id}
              pressed={id === (showing ?? "trace")}
              disabled={!exists}
              onClick={() => set("showing", id)}
            >
              {label}
            </Button>
          ))}
        </Group>
        <span class="play-verdict" role="status">
          <Progress connection={connection} isAsking={isRunning && "Running…"}>
            {report.isStale ? "Below is the last attempt that ran." : report.verdict}
          </Progress>
        </span>
        <CopyButton label="Copy command" title={report.command} text={() => report.command ?? ""} />
        {ir !== null && (
          <CopyButton
            label="Copy as a cell"
            title={report.magic}
            text={() => `${report.magic}\n${ir}`}
          />
        )}
      </div>
      {error && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long message scrolls
        <div class="play-error" role="alert" tabIndex={0}>
          <Notice kind="error">{error}</Notice>
        </div>
      )}
    </section>
  );
}
