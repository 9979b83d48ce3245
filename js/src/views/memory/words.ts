/** How plans and buffers are put into words. */

import { formatNumber } from "../../ui/text";
import { type Buffer, endOf, firstOf, lastOf, type Plan } from "./plans";

const UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];

function unitOf(bytes: number): number {
  return Math.min(Math.floor(Math.log2(Math.max(Math.abs(bytes), 1)) / 10), UNITS.length - 1);
}

export function formatBytes(bytes: number): string {
  const unit = unitOf(bytes);
  return `${formatNumber(Number((bytes / 1024 ** unit).toFixed(1)))} ${UNITS[unit]}`;
}

/** Such as `49152`, `49,152` or `48 KiB`. */
export function parseBytes(text: string): number | undefined {
  const [, amount, name] = /^(\d+(?:,\d{3})*(?:\.\d+)?) *([a-z]*)$/i.exec(text.trim()) ?? [];
  const unit = UNITS.findIndex((each) => each.toLowerCase() === (name || "b").toLowerCase());
  if (!amount || unit < 0) return undefined;
  const bytes = Math.floor(Number(amount.replaceAll(",", "")) * 1024 ** unit);
  return bytes < 1e15 ? bytes : undefined;
}

/** Exact, for the ticks of an axis, whose `step` is a power of two. */
export function formatAddress(address: number, step: number): string {
  const unit = unitOf(step * 2);
  return address ? `${formatNumber(address / 1024 ** unit)} ${UNITS[unit]}` : "0";
}

export function formatChange(before: number, after: number): string {
  if (before === after) return "no change";
  return `${after > before ? "+" : "−"}${formatBytes(Math.abs(after - before))}`;
}

/** A graph's node is known by its label, but a tile's label is only its base. */
export function titleOf(plan: Plan, { name, label }: Buffer): string {
  return plan.inPlace || !label ? name : `${name} ${label}`;
}

export function remarksOn(plan: Plan, buffer: Buffer): string {
  const owner = buffer.owner === null ? "" : `view of ${plan.buffers[buffer.owner].name}`;
  return [buffer.role, buffer.isOutput && "output", owner, buffer.phase].filter(Boolean).join(", ");
}

export function lifetimeOf({ spans }: Buffer): string {
  return spans.map(([first, last]) => `${first}–${last}`).join(", ");
}

export function describe(plan: Plan, buffer: Buffer): string {
  const bytes = `bytes ${formatNumber(buffer.offset)} to ${formatNumber(endOf(buffer))}`;
  const facts = [formatBytes(buffer.size), bytes, `live ${lifetimeOf(buffer)}`];
  return [buffer.opcode, ...facts, buffer.type, remarksOn(plan, buffer)]
    .filter(Boolean)
    .join(" · ");
}

/** What another buffer in the same bytes is to the selected one. */
export function relation(plan: Plan, own: Buffer, other: Buffer): string {
  if (other === own) return "selected";
  const collides = ([kind, , pair]: Plan["conflicts"][number]) =>
    kind === "overlap" && pair.includes(own.index) && pair.includes(other.index);
  if (plan.conflicts.some(collides)) return "conflict";
  if (other.owner === own.index) return "its view";
  if (own.owner === other.index) return "its owner";
  if (lastOf(other) < firstOf(own)) return "earlier";
  if (lastOf(own) < firstOf(other)) return "later";
  if (plan.inPlace && lastOf(other) === firstOf(own)) return "earlier, in place";
  if (plan.inPlace && lastOf(own) === firstOf(other)) return "later, in place";
  const meet = own.spans.some(([a, b]) => other.spans.some(([c, d]) => a <= d && c <= b));
  return meet ? "alias" : "in another branch";
}
