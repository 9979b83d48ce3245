/** The tables beside the plot. */

import { useMemo, useRef } from "preact/hooks";
import type { Viewer } from "../../app/viewer";
import { Button, Group } from "../../ui/controls";
import { FittedSheet } from "../../ui/FittedSheet";
import { ROW_HEIGHT } from "../../ui/Sheet";
import { formatNumber } from "../../ui/text";
import { type Facts, sectionSheet } from "../summary/facts";
import type { Buffer, Plan } from "./plans";
import type { PlanChoice } from "./scene";
import {
  bufferSheet,
  type Choose,
  conflictSheet,
  planSheet,
  sharingSheet,
  unplannedSheet,
} from "./sheets";

interface Props {
  viewer: Viewer;
  plans: Plan[];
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
  onChoose(choice: Partial<PlanChoice>): void;
}

const MAX_ROWS = 9;

export function Tables(props: Props) {
  const { viewer, plans, plan, facts, start, buffer, sharers, asked, onAsk, choose } = props;
  const latest = useRef(props);
  latest.current = props;
  const overview = useMemo(() => {
    const show = ({ unit, space }: Plan) => latest.current.onChoose({ name: unit.name, space });
    return plans.length > 1 ? [planSheet(viewer.trace.peek(), plans, show)] : [];
  }, [plans]);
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
  const sheets = [...fixed, ...(shared ? [shared] : []), ...overview];
  const shown = sheets.find(({ caption }) => caption === asked) ?? shared ?? sheets[0];
  const rowCount = Math.min(
    Math.max(...[...fixed, ...overview].map(({ rows }) => rows.length)),
    MAX_ROWS,
  );
  const pin = () => onAsk(shown.caption);
  return (
    <div class="memory-tables" style={{ maxHeight: `${(rowCount + 4) * ROW_HEIGHT}px` }}>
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
        <FittedSheet
          name="memory"
          data={shown}
          current={{ Fusions: buffer?.line, Plans: plan }[shown.caption] ?? buffer}
        />
      </div>
    </div>
  );
}
