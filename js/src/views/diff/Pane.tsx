import type { Ref } from "preact";
import type { Side } from "../../payload/format";
import { rowsInView } from "../../ui/window";
import { Cell } from "./Cell";
import { Fold } from "./Fold";
import { isFold, type Row } from "./rows";
import { type Actions, LINE_HEIGHT, type Scene } from "./scene";

export interface Geometry {
  /** Each row's top, and last the total height. */
  tops: number[];
  width: number;
  height: number;
  /** How far the longest line reaches past its cell. */
  overflow: number;
  scrollTop: number;
  scrollLeft: number;
}

interface Props {
  scene: Scene;
  actions: Actions;
  rows: Row[];
  sides: Side[];
  geometry: Geometry;
  /** The position that `n` and `p` last went to. */
  cursor: number;
  scroller: Ref<HTMLElement>;
  onScroll(element: HTMLElement): void;
}

/** A tall row is drawn in slabs of this many lines, so that scrolling seldom redraws it. */
const SLAB = 100;

/** One scrolling area, with one side or both. */
export function Pane({ scene, actions, rows, sides, geometry, cursor, scroller, onScroll }: Props) {
  const { tops, width, height, overflow, scrollTop, scrollLeft } = geometry;
  const shown = width ? rowsInView(tops, scrollTop, height) : [];
  const cellAt = (event: Event) =>
    (event.target as HTMLElement).closest<HTMLElement>("[data-line]");
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the view's own keys move the selection
    <section
      class="pane"
      ref={scroller}
      aria-label={`Text ${sides.join(" and ")}`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      onScroll={(event) => onScroll(event.currentTarget)}
      onPointerDown={(event) => {
        // Dragging then selects text on that side alone.
        event.currentTarget.dataset.selecting = cellAt(event)?.dataset.side ?? "";
      }}
      onClick={(event) => {
        const [cell, target] = [cellAt(event), event.target as HTMLElement];
        const isChip = target.matches(".literal");
        const isMarkingText = event.detail > 1 || getSelection()?.type === "Range";
        if (!cell || (isMarkingText && !isChip)) return;
        const [side, line] = [cell.dataset.side as Side, Number(cell.dataset.line)];
        if (isChip) actions.toggleLiterals(scene.layout.positionOf(side, line - 1));
        else actions.select(side, line, target.dataset.value);
      }}
    >
      <div
        style={{
          height: `${tops[rows.length]}px`,
          width: overflow ? `${width + overflow}px` : "100%",
        }}
      >
        <div
          class="rows"
          style={{
            width: `${width}px`,
            paddingTop: `${tops[shown[0]] ?? 0}px`,
            "--scrolled": `${-scrollLeft}px`,
          }}
        >
          {shown.map((at) => {
            const row = rows[at];
            if (isFold(row)) return <Fold key={-1 - row.position} {...{ scene, actions, row }} />;
            const slab = Math.floor((scrollTop - tops[at]) / LINE_HEIGHT / SLAB);
            const from = Math.max(slab - 1, 0) * SLAB;
            const to = from + 3 * SLAB + Math.ceil(height / LINE_HEIGHT);
            return (
              <div
                key={`${row.position} ${row.only}`}
                class={
                  row.position === cursor && rows[at - 1]?.position !== cursor
                    ? "row row-cursor"
                    : "row"
                }
                style={{ height: `${tops[at + 1] - tops[at]}px` }}
              >
                {(row.only ? [row.only] : sides).map((side) => (
                  <Cell key={side} {...{ scene, actions, row, side, from, to }} />
                ))}
              </div>
            );
          })}
        </div>
      </div>
    </section>
  );
}
