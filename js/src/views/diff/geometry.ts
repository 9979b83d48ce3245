/** Rows' heights and the text's width, worked out from column counts. */

import { useMemo } from "preact/hooks";
import { entryOf } from "../../analysis/memo";
import type { Side } from "../../payload/format";
import type { Pairing } from "../../payload/pairing";
import { offsets } from "../../payload/sorted";
import { breaksOf, widthOf } from "../../ui/wrap";
import { isFold, type LineRow, type Row } from "./rows";
import { FOLD_HEIGHT, LINE_HEIGHT } from "./scene";
import type { ShowLine } from "./shown";

/** Beside the digits: the sign and the margins. */
const GUTTER_EXTRA = 3;
const MIN_COLUMNS = 12;

export function useGeometry(
  pairing: Pairing,
  show: ShowLine,
  rows: Row[],
  sides: Side[],
  room: { cellWidth: number; characterWidth: number; wrap: boolean },
) {
  const { cellWidth, characterWidth, wrap } = room;
  const gutter =
    `${Math.max(pairing.before.length, pairing.after.length, 10)}`.length + GUTTER_EXTRA;
  const visible = Math.max(Math.floor(cellWidth / characterWidth) - gutter - 1, MIN_COLUMNS);
  const columns = wrap && cellWidth ? visible : Number.POSITIVE_INFINITY;
  const heights = useMemo(() => new Map<string, number>(), [columns]);
  const measured = useMemo(() => {
    const textsOf = (row: LineRow) =>
      (row.only ? [row.only] : sides).map((side) =>
        row[side] < 0 ? "" : show(side, row[side]).text,
      );
    const lineCount = (text: string) =>
      entryOf(heights, text, () => breaksOf(text, columns).length + 1);
    let widest = 0;
    const tops = offsets(rows.length, (at) => {
      const row = rows[at];
      if (isFold(row)) return FOLD_HEIGHT;
      if (!wrap) widest = Math.max(widest, ...textsOf(row).map(widthOf));
      return LINE_HEIGHT * (wrap && cellWidth ? Math.max(...textsOf(row).map(lineCount)) : 1);
    });
    return { tops, widest };
  }, [show, rows, sides.join(), columns, wrap]);
  const overflow = Math.ceil(Math.max(measured.widest - visible, 0) * characterWidth);
  return { gutter, columns, visible, tops: measured.tops, overflow };
}
