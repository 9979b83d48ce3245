import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { locatorOf, ownFrame } from "../../analysis/locations";
import { append } from "../../analysis/memo";
import { useKeys } from "../../app/keys";
import type { Viewer } from "../../app/viewer";
import type { SourceFile } from "../../payload/locations";
import { Button } from "../../ui/controls";
import { Resizer } from "../../ui/Resizer";
import { useSize } from "../../ui/size";
import { LineFate } from "./LineFate";
import { Listing } from "./Listing";
import { rowsOf, sourceOf, textOfFile } from "./model";
import { type Remark, remarksOf } from "./remarks";

const WIDTH = { min: 220, share: 0.34, usual: 560, maxShare: 0.7 };

/** A view, with the source beside it, or above it where there is no room. */
export function WithSource(props: {
  viewer: Viewer;
  isWanted: boolean;
  children: ComponentChildren;
}) {
  const { viewer, children } = props;
  const root = useRef<HTMLDivElement>(null);
  const room = useSize(root).width;
  const [chosenWidth, setChosenWidth] = useState<number>();
  const model = sourceOf(viewer);
  useLayoutEffect(() => {
    model.room.value = room;
  }, [model, room]);
  const isBeside = model.isBeside.value;
  const width = chosenWidth ?? Math.round(Math.min(room * WIDTH.share, WIDTH.usual));
  return (
    <div ref={root} class={isBeside ? "with-source" : "with-source source-above"}>
      {props.isWanted && room > 0 && model.isOpen.value && (
        <aside class="source" aria-label="Source" style={isBeside ? { width: `${width}px` } : {}}>
          <SourcePane viewer={viewer} />
          {isBeside && (
            <Resizer
              label="Width of the source"
              axis="x"
              value={width}
              min={WIDTH.min}
              max={Math.round(room * WIDTH.maxShare)}
              onChange={setChosenWidth}
            />
          )}
        </aside>
      )}
      {children}
    </div>
  );
}

export function SourceToggle({ viewer }: { viewer: Viewer }) {
  const model = sourceOf(viewer);
  useKeys(viewer, model.isAvailable.value ? { v: model.toggle } : {});
  if (!model.isAvailable.value) return null;
  return (
    <Button pressed={model.isOpen.value} title="Show the source (v)" onClick={model.toggle}>
      Source
    </Button>
  );
}

function SourcePane({ viewer }: { viewer: Viewer }) {
  const model = sourceOf(viewer);
  const [trace, steps, printed] = [viewer.trace.value, viewer.steps.value, model.printed.value];
  const [chosen, own] = [model.chosen.value, ownFrame(model.located.value.frames)];
  const [name, setName] = useState<string>();
  useLayoutEffect(() => setName(undefined), [steps[0]?.program]);
  useLayoutEffect(() => own && setName(own.file.name), [own]);
  useLayoutEffect(() => chosen && setName(chosen.file.name), [chosen?.file.name, chosen?.line]);
  const busiest = useMemo(
    () => busiestFile(viewer),
    [printed, steps[0]?.program, !viewer.pairing.value],
  );
  const file = printed.file(name ?? "") ?? busiest ?? printed.files[0];
  const rows = useMemo(() => rowsOf(trace, file), [trace.attachments.sources, file]);
  const remarks = useMemo(() => {
    const byLine = new Map<number, Remark[]>();
    for (const remark of steps.flatMap(remarksOf)) {
      if (printed.file(remark.file) === file) append(byLine, remark.line, remark);
    }
    return byLine;
  }, [steps, file]);
  return (
    <>
      <div class="source-file">
        <div class="source-heading">
          {printed.files.length > 1 ? (
            <select
              class="field"
              aria-label="Source file"
              title={file.name}
              value={file.name}
              onChange={({ currentTarget }) => setName(currentTarget.value)}
            >
              {printed.files.map((each) => (
                <option key={each.name} value={each.name}>
                  {shortened(each)}
                </option>
              ))}
            </select>
          ) : (
            <b class="clipped" title={file.name}>
              {shortened(file)}
            </b>
          )}
          {textOfFile(trace, file) === undefined && (
            <span
              class="muted clipped"
              title="To see the text, give its folder as sources= or --sources"
            >
              {rows.some(([, text]) => text) ? "only quoted lines" : "no text"}: use sources= or
              --sources
            </span>
          )}
        </div>
        <Listing key={file.name} {...{ viewer, file, rows, remarks }} />
      </div>
      {chosen?.file === file && (
        <LineFate
          key={chosen.line}
          viewer={viewer}
          source={chosen}
          remarks={remarks.get(chosen.line) ?? []}
        />
      )}
    </>
  );
}

function shortened({ name, isLibrary }: SourceFile): string {
  return name.split(/[\\/]/).slice(-2).join("/") + (isLibrary ? " (library)" : "");
}

/** Of the user's own, the one that most of the selected step's statements lead with. */
function busiestFile(viewer: Viewer): SourceFile | undefined {
  const [locator, step] = [locatorOf(viewer.trace.peek()), viewer.lastStep.peek()];
  const votes = new Map<SourceFile, number>();
  for (const unit of viewer.pairing.peek()?.after.units ?? []) {
    for (const stack of step ? locator.shown(step, "after", unit) : []) {
      const file = ownFrame(locator.frames(stack))?.file;
      if (file && !file.isLibrary) votes.set(file, (votes.get(file) ?? 0) + 1);
    }
  }
  return [...votes].sort((a, b) => b[1] - a[1]).at(0)?.[0];
}
