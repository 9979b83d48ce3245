import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { ownFrame } from "../../analysis/locations";
import { useKeys } from "../../app/keys";
import type { Viewer } from "../../app/viewer";
import type { SourceFile } from "../../payload/locations";
import { offsets } from "../../payload/sorted";
import { useRuler } from "../../ui/ruler";
import { textOf } from "../../ui/Sheet";
import { useSize } from "../../ui/size";
import { counted, formatNumber } from "../../ui/text";
import { rowsInView } from "../../ui/window";
import { wrapped } from "../../ui/wrap";
import { countsAt } from "./census";
import { sourceOf } from "./model";
import { type Remark, Signs } from "./remarks";

const LINE_HEIGHT = 18;
const SHOWN_CHARACTERS = 1000;
/** In characters, beside the numbers: the remarks' signs and the margins. */
const GUTTER_EXTRA = 7;
const MIN_COLUMNS = 12;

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
  const { width, height } = useSize(scroller);
  const { ruler, characterWidth } = useRuler();
  const model = sourceOf(viewer);
  const [trace, first, last] = [viewer.trace.value, viewer.step.value, viewer.lastStep.value];
  const [olds, news] = useMemo(
    () => [
      first && countsAt(trace, first, "before", file),
      last && countsAt(trace, last, "after", file),
    ],
    [trace, first, last, file],
  );
  const most = [...(news?.values() ?? [])].reduce((highest, each) => Math.max(highest, each), 1);
  const changes = [...new Set([...(olds?.keys() ?? []), ...(news?.keys() ?? [])])].map((line) =>
    textOf((news?.get(line) ?? 0) - (olds?.get(line) ?? 0), true),
  );
  const gutter = {
    "--digits": String(rows.at(-1)?.[0] ?? 0).length,
    "--count": formatNumber(most).length + 1,
    "--change": changes.reduce((widest, each) => Math.max(widest, each.length), 0),
  };
  const taken = Object.values(gutter).reduce((sum, each) => sum + each, GUTTER_EXTRA);
  const columns =
    viewer.state.wrap.value && width
      ? Math.max(Math.floor(width / characterWidth) - taken, MIN_COLUMNS)
      : Number.POSITIVE_INFINITY;
  const texts = useMemo(
    () => rows.map(([, text]) => wrapped(text.slice(0, SHOWN_CHARACTERS), columns)),
    [rows, columns],
  );
  const tops = useMemo(
    () => offsets(texts.length, (at) => texts[at].length * LINE_HEIGHT),
    [texts],
  );
  const chosen = model.chosen.value?.file === file ? model.chosen.value.line : 0;
  const frames = model.located.value.frames.filter((frame) => frame.file === file);
  const own = ownFrame(frames)?.line ?? 0;
  // Beside a pass that has remarks, the signs of other passes would be taken for its own.
  const speaker = first === last && last?.remarks.length ? last.name : undefined;
  const signed = (line: number) =>
    (remarks.get(line) ?? []).filter(({ step }) => !speaker || step.name === speaker);
  const isBusy = ([line]: [number, string]) =>
    !!(olds?.has(line) || news?.has(line) || remarks.has(line));

  const show = (line: number) => {
    const [box, top] = [scroller.current, tops[rows.findIndex(([each]) => each === line)]];
    if (!box || top === undefined) return;
    const isSeen = top >= box.scrollTop && top + LINE_HEIGHT <= box.scrollTop + box.clientHeight;
    if (!isSeen) box.scrollTop = top - box.clientHeight / 3;
  };
  useLayoutEffect(
    () => show(chosen || own || (rows.find(isBusy)?.[0] ?? 0)),
    [file, height, width],
  );
  useLayoutEffect(() => show(own), [own]);
  useLayoutEffect(() => show(chosen), [chosen]);

  const move = (direction: number) => {
    const lines = rows.filter(isBusy).map(([line]) => line);
    const from = chosen || own;
    const line = direction > 0 ? lines.find((at) => at > from) : lines.findLast((at) => at < from);
    if (line) model.choose({ file, line });
  };
  useKeys(viewer, { "}": () => move(1), "{": () => move(-1) });

  return (
    // biome-ignore lint/a11y/useSemanticElements: its size is measured as that of a plain box
    <div
      ref={scroller}
      class="source-lines"
      role="region"
      aria-label={`Lines of ${file.name}`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      style={gutter}
      onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
    >
      {ruler}
      <div style={{ height: `${tops[rows.length]}px` }}>
        {rowsInView(tops, scrollTop, height).map((at) => {
          const [line] = rows[at];
          const [count, said] = [news?.get(line) ?? 0, signed(line)];
          const change = textOf(count - (olds?.get(line) ?? 0), true);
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
                    class="source-sign"
                    title={said.map((each) => `${each.step.name}: ${each.text}`).join("\n")}
                  >
                    <Signs remarks={said} />
                  </span>
                )}
              </span>
              <code>{texts[at].join("\n")}</code>
            </button>
          );
        })}
      </div>
    </div>
  );
}
