/** Times and events as text. */

import { counted, formatNumber } from "../../ui/text";
import type { StoredDesign } from "./stored";
import type { Picked } from "./tracks";

type Unit = StoredDesign["unit"];

export function inUnits(ticks: number, unit: Unit): number {
  return unit === "cycles" ? Math.round(ticks * 10) / 10 : Math.round(ticks) / 1000;
}

function formatLength(ticks: number, unit: Unit): string {
  const amount = inUnits(Math.round(ticks), unit);
  return counted(amount, unit === "cycles" ? "cycle" : unit, unit);
}

export function formatStretch([low, high]: number[], unit: Unit): string {
  const [from, to] = [low, high].map((each) => formatNumber(inUnits(Math.round(each), unit)));
  return `${from} to ${to} (${formatLength(Math.round(high) - Math.round(low), unit)})`;
}

export function formatValue(value: number | bigint): string {
  if (typeof value === "number") return formatNumber(value);
  return `${value}`.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** To so many decimals, or to more where fewer than `least` digits would be left. */
export function rounded(value: number, decimals: number, least: number): number {
  const isSmall = Math.abs(value) < 10 ** (least - decimals - 1);
  return Number(isSmall ? value.toPrecision(least) : value.toFixed(decimals));
}

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;

/** Token by token, because `JSON.parse` would round a 64-bit id. */
export function argumentLines(json: string): string[] {
  const entries: string[][] = [[]];
  let depth = 0;
  for (const token of json.match(JSON_TOKEN)?.slice(1, -1) ?? []) {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (token === "," && !depth) entries.push([]);
    else entries.at(-1)?.push(token[0] === '"' ? JSON.stringify(JSON.parse(token)) : token);
  }
  return entries
    .filter((tokens) => tokens.length)
    .map(([key, , ...tokens]) => {
      const value = tokens.join("");
      if (key === '"pc"' && /^\d+$/.test(value)) return `pc: 0x${BigInt(value).toString(16)}`;
      return `${JSON.parse(key)}: ${value[0] === '"' ? JSON.parse(value) : value}`;
    });
}

/** Its name, and lines about it. */
export function describe({ track, index }: Picked, unit: Unit): [string, ...string[]] {
  const [name, category, argumentsJson] = track.label(index);
  const { kind, values, digits } = track.stored;
  const [start, end] = [track.starts[index], track.ends[index]];
  const instant = track.group.is_timed
    ? `at ${unit === "cycles" ? `cycle ${formatNumber(start)}` : formatLength(start, unit)}`
    : `number ${formatNumber(start + 1)} in order`;
  const lines = [
    kind === "counter" && formatValue(digits?.[index] ? BigInt(digits[index]) : values[index]),
    kind === "spans" ? formatStretch([start, end], unit) : instant,
    track.unclosed.has(index) && "still open when the capture ended",
    category && `category: ${category}`,
  ];
  return [
    name || track.name,
    ...lines.filter((line): line is string => !!line),
    ...argumentLines(argumentsJson),
  ];
}
