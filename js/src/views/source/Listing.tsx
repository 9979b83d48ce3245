import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { ownFrame } from "../../analysis/locations";
import { useKeys } from "../../app/keys";
import type { Viewer } from "../../app/viewer";
import type { SourceFile } from "../../payload/locations";
import { offsets } from "../../payload/sorted";
import { textOf } from "../../ui/Sheet";
import { useSize } from "../../ui/size";
import { counted, formatNumber } from "../../ui/text";
import { rowsInView } from "../../ui/window";
import { countsAt } from "./census";
import { sourceOf } from "./model";
import { type Remark, SIGNS } from "./remarks";

const LINE_HEIGHT = 18;
const SHOWN_CHARACTERS = 1000;

interface Props {
  viewer: Viewer;
  file: SourceFile;
  rows: [line: number, text: string][];
  /** By line. */
  remarks: Map<number, Remark[]>;
}

/** A file's lines, each with its count at the selected step. */
export function Listing({ viewer, file, rows, remarks }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const { height } = useSize(scroller);
  const model = sourceOf(viewer);
  const [trace, first, last] = [viewer.trace.value, viewer.step.value, viewer.lastStep.value];
  const [olds, news] = useMemo(
    () => [
      first && countsAt(trace, first, "before", file),
      last && countsAt(trace, last, "after", file),
    ],
    [trace, first, last, file],
  );
  const tops = useMemo(() => offsets(rows.length, () => LINE_HEIGHT), [rows]);
  const chosen = model.chosen.value?.file === file ? model.chosen.value.line : 0;
  const frames = model.located.value.frames.filter((frame) => frame.file === file);
  const own = ownFrame(frames)?.line ?? 0;
  const isBusy = ([line]: [number, string]) =>
    !!(olds?.has(line) || news?.has(line) || remarks.has(line));

  const show = (line: number) => {
    const [box, top] = [scroller.current, tops[rows.findIndex(([each]) => each === line)]];
    if (!box || top === undefined) return;
    const isSeen = top >= box.scrollTop && top + LINE_HEIGHT <= box.scrollTop + box.clientHeight;
    if (!isSeen) box.scrollTop = top - box.clientHeight / 3;
  };
  useLayoutEffect(() => show(chosen || own || (rows.find(isBusy)?.[0] ?? 0)), [file, height]);
  useLayoutEffect(() => show(own), [own]);
  useLayoutEffect(() => show(chosen), [chosen]);

  const move = (direction: number) => {
    const lines = rows.filter(isBusy).map(([line]) => line);
    const from = chosen || own;
    const line = direction > 0 ? lines.find((at) => at > from) : lines.findLast((at) => at < from);
    if (line) model.choose({ file, line });
  };
  useKeys(viewer, { "}": () => move(1), "{": () => move(-1) });

  const most = [...(news?.values() ?? [])].reduce((highest, each) => Math.max(highest, each), 1);
  const changes = [...new Set([...(olds?.keys() ?? []), ...(news?.keys() ?? [])])].map((line) =>
    textOf((news?.get(line) ?? 0) - (olds?.get(line) ?? 0), true),
  );
  const widths = {
    "--digits": `${String(rows.at(-1)?.[0] ?? 0).length}ch`,
    "--count": `${formatNumber(most).length + 1}ch`,
    "--change": `${changes.reduce((widest, each) => Math.max(widest, each.length), 0)}ch`,
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: its size is measured as that of a plain box
    <div
      ref={scroller}
      class="source-lines"
      role="region"
      aria-label={`Lines of ${file.name}`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      style={widths}
      onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
    >
      <div style={{ height: `${tops[rows.length]}px` }}>
        {rowsInView(tops, scrollTop, height).map((at) => {
          const [line, text] = rows[at];
          const [count, said] = [news?.get(line) ?? 0, remarks.get(line) ?? []];
          const change = textOf(count - (olds?.get(line) ?? 0), true);
          const kind = (["missed", "done", "note"] as const).find((each) =>
            said.some((remark) => remark.kind === each),
          );
          return (
            <button
              key={line}
              type="button"
              class="source-line"
              // Every line would be a stop; `{` and `}` serve the keyboard.
              tabIndex={-1}
              data-line={line}
              data-role={
                line === own
                  ? "own"
                  : frames.some((each) => each.line === line)
                    ? "frame"
                    : undefined
              }
              aria-pressed={line === chosen}
              style={{ top: `${tops[at]}px` }}
              onClick={() => {
                scroller.current?.focus({ preventScroll: true });
                viewer.update({ source: line === chosen ? null : { file: file.name, line } });
              }}
            >
              <span class="source-gutter">
                <span class="source-number">{line}</span>
                <b class="source-count" title={counted(count, "operation")}>
                  {count ? `×${formatNumber(count)}` : ""}
                </b>
                <span class="source-change">{change}</span>
                {remarks.size > 0 && (
                  <span
                    class="remark source-sign"
                    data-kind={kind}
                    title={said.map((each) => each.text).join("\n")}
                  >
                    <b>{kind && SIGNS[kind]}</b>
                  </span>
                )}
              </span>
              <code>{text.slice(0, SHOWN_CHARACTERS)}</code>
            </button>
          );
        })}
      </div>
    </div>
  );
}
