/** The totals and the tables of the selected step and function. */

import type { Viewer } from "../../app/viewer";
import { type Pairing, SIDES } from "../../payload/pairing";
import { type SheetData, textOf } from "../../ui/Sheet";
import type { Plan } from "../memory/plans";
import { plansOn, selectLine } from "../memory/scene";
import { bufferSheet } from "../memory/sheets";
import { countedUnits, countRows, firstUse, histogram, outermost, total } from "./counts";
import { factsOf, sectionSheet } from "./facts";

export function summarise(viewer: Viewer, pairing: Pairing, name: string) {
  const [trace, step] = [viewer.trace.value, viewer.lastStep.value];
  const [olds, units] = SIDES.map((side) => countedUnits(pairing[side], name));
  const [before, after] = [olds, units].map(histogram);
  const rows = countRows(before, after).map((cells) => ({
    cells,
    choose() {
      const place = firstUse(cells[1] ? units : olds, cells[0]);
      if (place) viewer.select(cells[1] ? "after" : "before", place);
    },
  }));
  const columns = ["operation", "count", "change"];
  const sheets: SheetData[] = [{ caption: "Operations", columns, rows, barred: 1, signed: 2 }];
  const plans = plansOn(viewer, "after").filter(({ unit }) => !name || unit.name === name);
  if (plans.length) sheets.push(buffersOf(viewer, plans));
  const graph = units.find((unit) => unit.name);
  const facts = graph && factsOf(trace, step?.snapshots.after, graph);
  for (const section of facts?.sections ?? []) {
    const choose = (line: number) =>
      graph && viewer.select("after", { unit: graph, offset: line - 1 });
    sheets.push(sectionSheet(section, choose));
  }
  return {
    nodes: total(after.values()),
    nodesBefore: total(before.values()),
    outputs: total(outermost(units).map((unit) => unit.outputs)),
    facts,
    sheets,
  };
}

function buffersOf(viewer: Viewer, plans: Plan[]): SheetData {
  const sheets = plans.map((plan) =>
    bufferSheet(plan, (line, name) => selectLine(viewer, "after", plan, line, name)),
  );
  if (plans.length === 1) return sheets[0];
  const rows = sheets.flatMap((sheet, at) =>
    sheet.rows.map((row) => ({
      ...row,
      cells: [plans[at].unit.name, plans[at].space, ...row.cells],
    })),
  );
  return { ...sheets[0], columns: ["function", "space", ...sheets[0].columns], rows };
}

/** With tabs between the cells, which spreadsheets and terminals both line up. */
export function sheetText({ columns, rows, signed }: SheetData): string {
  const lines = rows.map(({ cells }) => cells.map((cell, at) => textOf(cell, at === signed)));
  return [columns, ...lines].map((cells) => `${cells.join("\t")}\n`).join("");
}
