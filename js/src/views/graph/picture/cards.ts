/** What each box says, and so how large it is. */

import type { Trace } from "../../../payload/trace";
import { fullName, shortName } from "../../../ui/names";
import { seriesFor } from "../../../ui/series";
import { counted, formatNumber } from "../../../ui/text";
import { bodyOf } from "../model/control";
import type { Graph, Node, Status } from "../model/graph";
import { abridged, clipped, detailOf, lineOf, shortType, titleOf, typeOf } from "../model/labels";
import { Fate } from "./choose";
import type { Item } from "./picture";
import type { Presentation } from "./presentation";

/** Pieces of text, each with the class that styles it. */
type Row = [text: string, style: "title" | "plain" | "faint" | "gain" | "loss"][];

export interface Card {
  rows: Row[];
  tooltip: string;
  /** What kind of box it is, for the style sheet. */
  shape: string;
  status?: Status;
  /** Which of the theme's series tints it. */
  series?: number;
  /** A presentation's own colour. */
  fill?: string;
  width: number;
  height: number;
}

export const TEXT = { advance: 6.65, line: 14, left: 10, top: 5 };
export const TONES = { added: "gain", removed: "loss", changed: "plain" } as const;
export const SIGNS = { added: "+", removed: "−", changed: "Δ" };
const MAX_WORD = 30;
const MAX_TYPE = 26;
const MAX_CODE = 64;
const MAX_BLOCK_ROWS = 10;

/** In a monospace font, where East Asian characters take two places. */
export function textWidth(text: string): number {
  return text.replace(/[\u2e80-\uffff]/g, "  ").length * TEXT.advance;
}

export function cardOf(trace: Trace, graph: Graph, item: Item, presentation?: Presentation): Card {
  const card =
    item.kind === "node"
      ? nodeCard(trace, graph, item, presentation)
      : groupCard(trace, graph, item);
  const rows = card.rows.map((row) => row.filter(([text]) => text)).filter((row) => row.length);
  if (card.status) rows[0] = [[SIGNS[card.status], "title"], ...(rows[0] ?? [])];
  const widths = rows.map((row) => textWidth(row.map(([text]) => text).join(" ")));
  const width = Math.ceil(Math.max(24, ...widths)) + 2 * TEXT.left;
  return { ...card, rows, width, height: Math.max(rows.length, 1) * TEXT.line + 2 * TEXT.top };
}

type Content = Omit<Card, "width" | "height">;

function nodeCard(trace: Trace, graph: Graph, item: Item, presentation?: Presentation): Content {
  const node = graph.nodes[item.subject];
  const { kind, status } = node;
  const custom = presentation?.of(node);
  const rows = custom
    ? custom.rows.map(([name, value]): Row => {
        const style = name === "opcode" ? "title" : "plain";
        return [
          [name && `${name}:`, "faint"],
          [value, style],
        ];
      })
    : kind === "block"
      ? blockRows(trace, node)
      : compactRows(trace, node);
  const writes = graph.inputs[item.subject].filter((edge) => edge.kind === "write" && !node.name);
  const written = new Set(
    writes.filter((edge) => edge.status !== "removed").map(({ name }) => name),
  );
  if (written.size && !custom && !detailOf(node)) {
    rows.push([[clipped(`writes ${[...written].join(", ")}`, MAX_WORD), "plain"]]);
  }
  const named = [...item.named].filter(([name]) => !written.has(name));
  if (named.length) {
    const names = named.map(([name, id]) => literalOf(graph.nodes[id]) || name);
    rows.push([[clipped(`← ${names.join(", ")}`, MAX_WORD + 8), "faint"]]);
  }
  const tooltip = custom?.tooltip ?? clipped(fullName(trace, summaryOf(node)), 600);
  const series = kind === "operation" ? seriesOf(node) : undefined;
  return { rows, tooltip, shape: kind, status, series, fill: status ? undefined : custom?.fill };
}

export function summaryOf(node: Node): string {
  if (node.kind === "block") return node.name;
  if (node.opcode !== "argument") return lineOf(node.unit, node.statement).replace(/ +/g, " ");
  return [node.name, typeOf(node)].filter(Boolean).join(": ");
}

/** A constant goes by its value or its label, where that is short. */
function literalOf(node: Node): string {
  const detail = node.kind === "constant" || node.kind === "argument" ? detailOf(node) : "";
  const brief = detail.replace(/(\.\d*?)0+e\+00$/, "$10").replace(/(\.\d+)0$/, "$1");
  return brief.length <= MAX_WORD ? brief : "";
}

function compactRows(trace: Trace, node: Node): Row[] {
  const type = clipped(shortType(typeOf(node), node.unit.language), MAX_TYPE);
  const name = clipped(node.name, MAX_WORD);
  const result: Row = [
    [name, "plain"],
    [type, "faint"],
  ];
  if (node.opcode === "argument") return [[[name, "title"]], [[type, "faint"]]];
  const opcode = clipped(titleOf(node), MAX_WORD + 14);
  const readable = shortName(trace, detailOf(node));
  // A demangled name ends in what tells it from others.
  const detail = clipped(readable, readable === detailOf(node) ? MAX_WORD : MAX_CODE);
  const was = node.former && titleOf(node.former) !== titleOf(node) ? titleOf(node.former) : "";
  const former: Row = [[was && clipped(`was ${was}`, MAX_WORD + 14), "faint"]];
  const isLong = opcode.length + detail.length > Math.max(name.length + type.length, MAX_WORD);
  const heading: Row[] = [[[opcode, "title"]], [[detail, "plain"]]];
  return [...(isLong ? heading : [heading.flat()]), result, former];
}

function blockRows(trace: Trace, node: Node): Row[] {
  const body = bodyOf(node);
  const row = (statement: number): Row => {
    const text = abridged(lineOf(node.unit, statement), node);
    return [[clipped(shortName(trace, text), MAX_CODE), "plain"]];
  };
  const title: Row = [[clipped(node.name, MAX_CODE), "title"]];
  if (body.length <= MAX_BLOCK_ROWS) return [title, ...body.map(row)];
  const more: Row = [[`… ${formatNumber(body.length - MAX_BLOCK_ROWS + 1)} more`, "faint"]];
  return [title, ...body.slice(0, MAX_BLOCK_ROWS - 2).map(row), more, ...body.slice(-1).map(row)];
}

function groupCard(trace: Trace, graph: Graph, { kind, subject, nodes }: Item): Content {
  const count = (status: Status) => nodes.filter((id) => graph.nodes[id].status === status).length;
  const marks = (["added", "removed", "changed"] as const).map((status): Row[number] => [
    count(status) ? SIGNS[status] + formatNumber(count(status)) : "",
    TONES[status],
  ]);
  const size = counted(nodes.length, "node");
  if (kind === "fold") {
    const text = `… ${formatNumber(nodes.length)} ${subject === Fate.unchanged ? "unchanged" : "more"}`;
    const tooltip = `${size} left out. Click to show more.`;
    return { rows: [[[text, "faint"], ...marks]], tooltip, shape: "fold" };
  }
  const { label, head, isBody, isCall } = graph.clusters[subject];
  const operation = graph.nodes[head];
  const isTitled = operation && !operation.unit.language.indented;
  const rows: Row[] = isTitled
    ? compactRows(trace, operation)
    : [[[clipped(abridged(label, graph.nodes[nodes[0]]), 48), "title"]]];
  rows[0].unshift(["▸", "faint"]);
  if (isBody || isCall) {
    const inner = nodes.filter((id) => id !== head);
    const opcodes = inner.map((id) => graph.nodes[id].opcode.replace(/.*\./, ""));
    const steps = opcodes.filter((opcode) => !/^(argument|yield|constant|empty)$/.test(opcode));
    rows.push([[clipped(steps.join(" "), MAX_WORD), "faint"], ...marks]);
  } else {
    rows.push([[size, "faint"], ...marks]);
  }
  const series = isBody ? seriesOf(operation) : undefined;
  return { rows, tooltip: `${label}: ${size}. Click to open.`, shape: "closed", series };
}

/** A call goes by what it calls. */
function seriesOf(node: Node): number {
  return seriesFor((/\bcall$/.test(node.opcode) && detailOf(node)) || node.opcode);
}
