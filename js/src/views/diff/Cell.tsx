import { useMemo } from "preact/hooks";
import { isOnlyMoved } from "../../analysis/counts";
import { changeNames } from "../../payload/changes";
import type { Side } from "../../payload/format";
import { countOn, opposite } from "../../payload/pairing";
import { shortName } from "../../ui/names";
import { breaksOf, hangingIndent } from "../../ui/wrap";
import { markName } from "../source/model";
import { Blame } from "./Blame";
import { codeOf } from "./Code";
import type { LineRow, Span } from "./rows";
import { type Actions, LINE_HEIGHT, type Scene } from "./scene";

interface Props {
  scene: Scene;
  actions: Actions;
  row: LineRow;
  side: Side;
  /** Which of its wrapped lines to draw: one line of weights can be many screens tall. */
  from: number;
  to: number;
}

/** One side of one row. */
export function Cell({ scene, actions, row, side, from, to }: Props) {
  const line = row[side];
  const { columns, ignored } = scene;
  const text = line < 0 ? "" : scene.show(side, line).text;
  const breaks = useMemo(() => breaksOf(text, columns), [text, columns]);
  const code = useMemo(() => {
    if (line < 0 || from > breaks.length) return null;
    const span: Span = [breaks[from - 1] ?? 0, breaks[to - 1] ?? text.length];
    return codeOf(scene, row.run, side, line, span, breaks.slice(from, to - 1));
  }, [scene, row.run, side, line, breaks, from, to]);
  if (line < 0) return <AbsentCell {...{ scene, actions, row, side }} />;

  const shown = row.run.changes & ~ignored;
  const isMove = row.isMoved || isOnlyMoved(shown);
  const kind = isMove ? "moved" : !shown ? "same" : side === "before" ? "deleted" : "inserted";
  const sign = { moved: row.isMoved ? "↕" : "↔", same: "", deleted: "−", inserted: "+" }[kind];
  const [first, stop] = scene.selected[side] ?? [0, 0];
  const indent = breaks.length ? hangingIndent(text, columns) : 0;
  const changes = changeNames(row.run.changes).join(", ");
  const title = shown || !changes ? changes : `ignored: ${changes}`;
  return (
    <div
      class={`cell cell-${kind}${line >= first && line < stop ? " cell-selected" : ""}`}
      data-side={side}
      data-line={line + 1}
      data-source={markName(scene.fromSource[side].get(line))}
    >
      {scene.blame && <Blame {...{ scene, side, line }} />}
      <span
        class="gutter"
        title={row.isMoved ? `${moveOf(scene, row, opposite(side))}\n${title}` : title}
      >
        {line + 1}
        <span class="sign">{sign || (changes && "·")}</span>
      </span>
      <div class="clip">
        <code
          style={{
            padding: `${from * LINE_HEIGHT}px 0 0 ${indent}ch`,
            textIndent: from ? 0 : `-${indent}ch`,
          }}
        >
          {code}
        </code>
      </div>
    </div>
  );
}

/** Across from a line that was inserted, deleted or moved. A move links to its other end. */
function AbsentCell({ scene, actions, row, side }: Omit<Props, "from" | "to">) {
  const { run, isMoved, offset, position } = row;
  const { layout } = scene;
  const above = position ? layout.at(position - 1) : undefined;
  const continues =
    offset > 0 ||
    (above?.isMoved && above[side] < 0 && above.run[side] + countOn(above.run, side) === run[side]);
  return (
    <div class="cell cell-absent" data-side={side}>
      {isMoved && !continues && (
        <button
          type="button"
          class="move-link"
          onClick={() => actions.reveal(layout.positionOf(side, run[side]))}
        >
          {moveOf(scene, row, side)}
        </button>
      )}
    </div>
  );
}

/** Where a moved line is on a side. */
function moveOf({ pairing, trace }: Scene, { run, offset }: LineRow, side: Side): string {
  const [there, here] = [side, opposite(side)].map(
    (each) => pairing[each].locate(run[each]).unit.name,
  );
  const line = run[side] + (run.beforeCount === run.afterCount ? offset : 0) + 1;
  const place = there && there !== here ? ` in ${shortName(trace, there)}` : "";
  return `moved ${side === "after" ? "to" : "from"} line ${line}${place}`;
}
