import { formatNumber } from "../../ui/text";
import type { Finding, Latency, Results, Status } from "./results";

const MAX_NAMED = 4;

export const SYMBOLS: Record<Status, string> = {
  passed: "✓",
  wrong: "✗",
  crashed: "✗",
  hung: "✗",
  skipped: "–",
};

export function formatLatency({ median_us, mad_us }: Latency): string {
  const [size, unit] = median_us >= 1e6 ? [1e6, "s"] : median_us >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  const median = median_us / size;
  const digits = median < 10 ? 2 : median < 100 ? 1 : 0;
  return `${median.toFixed(digits)} ± ${(mad_us / size).toFixed(digits)} ${unit}`;
}

export function slowdownOf({ runs }: Results, { run, baseline }: Finding): string {
  const [after, before] = [run, baseline ?? run].map((at) => runs[at].latency?.median_us ?? 0);
  return `${(after / before).toFixed(1)}×`;
}

export function stepLabel({ steps }: Results, number: number): string {
  const step = steps.get(number);
  return `${number} ${step?.name}${step?.scope ? ` on ${step.scope}` : ""}`;
}

/** ir_trace_widget/api/checks.py says the same. */
export function blame(results: Results, finding: Finding): string {
  const place = `${finding.side} step ${stepLabel(results, finding.step)}`;
  if (finding.kind === "began") return `The program is already bad ${place}`;
  const names = finding.suspects.map((number) => stepLabel(results, number));
  const several = names.length > MAX_NAMED ? `${names[0]} to ${names.at(-1)}` : names.join(", ");
  const who = [`Something ${place}`, `Step ${several}`][names.length] ?? `One of steps ${several}`;
  const factor = finding.kind === "slowed" ? ` ${slowdownOf(results, finding)}` : "";
  return `${who} ${finding.kind} the program${factor}`;
}

/** `[2, 5]` for a flat index into an array of this shape. */
export function formatIndex(flat: number, shape: number[]): string {
  if (shape.length < 2) return formatNumber(flat);
  let rest = flat;
  const coordinates = [...shape].reverse().map((extent) => {
    const coordinate = rest % extent;
    rest = Math.floor(rest / extent);
    return coordinate;
  });
  return `[${coordinates.reverse().join(", ")}]`;
}
