/** The tables beside the plot. */

import { useMemo } from "preact/hooks";
import { Button, Group } from "../../ui/controls";
import { ROW_HEIGHT, Sheet } from "../../ui/Sheet";
import { formatNumber } from "../../ui/text";
import { type Facts, sectionSheet } from "../summary/facts";
import type { Buffer, Plan } from "./plans";
import { bufferSheet, type Choose, conflictSheet, sharingSheet, unplannedSheet } from "./sheets";

interface Props {
  plan: Plan;
  facts?: Facts;
  /** The unit's place in the whole text. */
  start: number;
  buffer?: Buffer;
  sharers: Buffer[];
  /** The caption of the table that was asked for, if any was. */
  asked: string;
  onAsk(caption: string): void;
  choose: Choose;
}

const MAX_ROWS = 9;

export function Tables({ plan, facts, start, buffer, sharers, asked, onAsk, choose }: Props) {
  const fixed = useMemo(() => {
    const fusions = facts?.sections.filter(({ caption }) => caption === "Fusions") ?? [];
    return [
      conflictSheet(plan, choose, start),
      ...fusions.map((section) => sectionSheet(section, choose)),
      bufferSheet(plan, choose),
      unplannedSheet(plan, choose),
    ].filter(({ rows, caption }) => rows.length || caption === "Buffers");
  }, [plan, facts, start, choose]);
  const shared = useMemo(
    () => buffer && sharingSheet(plan, choose, buffer, sharers),
    [plan, buffer, sharers, choose],
  );
  const sheets = shared ? [...fixed, shared] : fixed;
  const shown = sheets.find(({ caption }) => caption === asked) ?? shared ?? sheets[0];
  const rowCount = Math.min(Math.max(...fixed.map(({ rows }) => rows.length)), MAX_ROWS);
  const pin = () => onAsk(shown.caption);
  return (
    <div class="memory-tables" style={{ maxHeight: `${(rowCount + 3) * ROW_HEIGHT}px` }}>
      <div class="memory-tabs">
        <Group label="Table">
          {sheets.map((sheet) => (
            <Button
              key={sheet.caption}
              pressed={sheet === shown}
              onClick={() => onAsk(sheet.caption)}
            >
              {sheet.caption} {formatNumber(sheet === shared ? sharers.length : sheet.rows.length)}
            </Button>
          ))}
        </Group>
      </div>
      {/* A table that is used stays, although its rows change the selection. */}
      <div class="memory-table" onClickCapture={pin} onKeyDownCapture={pin}>
        <Sheet
          key={shown.caption}
          data={shown}
          current={shown.caption === "Fusions" ? buffer?.line : buffer}
        />
      </div>
    </div>
  );
}
