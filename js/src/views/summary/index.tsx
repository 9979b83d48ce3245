import { useMemo } from "preact/hooks";
import { useKept } from "../../app/kept";
import { canNarrow, type Viewer } from "../../app/viewer";
import type { Pairing } from "../../payload/pairing";
import { CopyButton } from "../../ui/CopyButton";
import { Button, EmptyState, StatusLine, Toolbar } from "../../ui/controls";
import { FittedSheet } from "../../ui/FittedSheet";
import { FunctionSelect } from "../../ui/FunctionSelect";
import { counted, formatNumber } from "../../ui/text";
import type { ViewDefinition } from "../definition";
import { FusionEffect } from "../memory/Totals";
import { sheetText, summarise } from "./summarise";

function Summary({ viewer, pairing }: { viewer: Viewer; pairing: Pairing }) {
  const name = viewer.state.function.value;
  const [asked, setAsked] = useKept(viewer, "summary table", "");
  const { nodes, nodesBefore, outputs, facts, sheets } = useMemo(
    () => summarise(viewer, pairing, name),
    [pairing, name, viewer.lastStep.value],
  );
  const keys = pairing.functionKeys;
  const sheet = sheets.find(({ caption }) => caption === asked) ?? sheets[0];
  const changed = sheets[0].rows.filter(({ cells }) => cells[2]).length;
  const selected = viewer.selected.value;
  return (
    <>
      <Toolbar>
        {keys.length > 1 && (
          <FunctionSelect
            label="Function"
            none="All functions"
            keys={keys}
            value={name}
            disabledBecause={canNarrow(pairing) ? undefined : "Some of the text does not parse"}
            onChange={(key) => viewer.update({ function: key })}
          />
        )}
        {sheets.map(({ caption, rows }) => (
          <Button
            key={caption}
            pressed={caption === sheet.caption}
            onClick={() => setAsked(caption)}
          >
            {caption} {formatNumber(rows.length)}
          </Button>
        ))}
        <CopyButton label="Copy" title="Copy this table as text" text={() => sheetText(sheet)} />
      </Toolbar>
      <div class="summary-totals">
        <span>
          <b>{counted(nodes, "node")}</b>
          {nodes !== nodesBefore && ` (${formatNumber(nodesBefore)} before)`}
        </span>
        {outputs > 0 && <b>{counted(outputs, "output")}</b>}
        {facts?.fingerprint && (
          <span>
            Fingerprint <code>{facts.fingerprint}</code>
          </span>
        )}
        {facts?.peaks && <FusionEffect peaks={facts.peaks} />}
      </div>
      {sheet.rows.length ? (
        <FittedSheet name="summary" data={sheet} current={selected && selected.offset + 1} />
      ) : (
        <EmptyState>There is nothing to count here.</EmptyState>
      )}
      <StatusLine>
        <span class="clipped">
          {changed ? `${counted(changed, "count")} changed` : "No count changed"}
        </span>
        <span class="status-aside">
          {selected ? (
            <Button onClick={() => viewer.update({ view: "diff" })}>Show in the IR</Button>
          ) : (
            "Click a row to select its statement"
          )}
        </span>
      </StatusLine>
    </>
  );
}

export const summaryView: ViewDefinition = {
  id: "summary",
  label: "Summary",
  isAvailable: ({ units }) => units.some((each) => each.language.counted !== null),
  showsStep: true,
  Component({ viewer }) {
    const pairing = viewer.pairing.value;
    return pairing ? <Summary {...{ viewer, pairing }} /> : null;
  },
};
