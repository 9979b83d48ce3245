/** What follows from a viewer's selected statement and its selected line of source. */

import { computed, signal } from "@preact/signals";
import { locatorOf } from "../../analysis/locations";
import { memoized } from "../../analysis/memo";
import type { Viewer } from "../../app/viewer";
import type { Side } from "../../payload/format";
import { printedIn, type SourceFile } from "../../payload/locations";
import type { Unit } from "../../payload/module";
import { SIDES } from "../../payload/pairing";
import type { Trace } from "../../payload/trace";
import { isFrom, type SourceLine } from "./census";

/** With less, the pane lies below the view, and opens only when it is asked for. */
const ROOM_BESIDE = 960;

export const sourceOf = memoized((viewer: Viewer) => new SourceModel(viewer));

class SourceModel {
  /** The width that the view and the pane share. */
  readonly room = signal(0);

  constructor(private readonly viewer: Viewer) {}

  readonly printed = computed(() => printedIn(this.viewer.trace.value));

  readonly isAvailable = computed(() => this.printed.value.files.length > 0);

  readonly isBeside = computed(() => this.room.value >= ROOM_BESIDE);

  readonly isOpen = computed(() => {
    const { show_source, source } = this.viewer.state;
    const hasText = Object.keys(textsIn(this.viewer.trace.value)).length > 0;
    const isWanted = show_source.value ?? (!!source.value || (hasText && this.isBeside.value));
    return this.isAvailable.value && isWanted;
  });

  readonly chosen = computed((): SourceLine | undefined => {
    const wanted = this.viewer.state.source.value;
    const file = wanted && this.printed.value.file(wanted.file);
    return file ? { file, line: wanted.line } : undefined;
  });

  /** Those of the selected statement. */
  readonly located = computed(() => {
    const selected = this.viewer.selected.value;
    const stack = selected && this.stacksOf(selected.side, selected.unit)?.[selected.statement];
    const frames = stack ? locatorOf(this.viewer.trace.value).frames(stack) : [];
    return { frames, isInferred: !!stack && stack < 0 };
  });

  /** Whether a statement comes from the selected line: 1 if the dump says so, -1 if inferred. */
  readonly marker = computed(() => {
    const [chosen, pairing] = [this.chosen.value, this.viewer.pairing.value];
    if (!chosen || !pairing) return undefined;
    const holds = isFrom(this.viewer.trace.value, chosen);
    return (unit: Unit, statement: number, wanted?: Side): number => {
      const side = wanted ?? (pairing.after.startOf.has(unit) ? "after" : "before");
      const stack = this.stacksOf(side, unit)?.[statement] ?? 0;
      return holds(stack) ? Math.sign(stack) : 0;
    };
  });

  /** The lines of each side that come from the selected line, each with its mark. */
  readonly markedLines = computed(() => {
    const [marker, pairing] = [this.marker.value, this.viewer.pairing.value];
    const marked = { before: new Map<number, number>(), after: new Map<number, number>() };
    for (const side of marker ? SIDES : []) {
      for (const [unit, top] of pairing?.[side].startOf ?? []) {
        const { starts, count } = unit.table;
        for (let at = 0; at < count; at++) {
          const mark = marker?.(unit, at, side);
          for (let line = starts[at]; mark && line < starts[at + 1]; line++) {
            marked[side].set(top + line, mark);
          }
        }
      }
    }
    return marked;
  });

  private stacksOf(side: Side, unit: Unit) {
    const step = side === "before" ? this.viewer.step.value : this.viewer.lastStep.value;
    if (!step || !this.isAvailable.value) return undefined;
    return locatorOf(this.viewer.trace.value).shown(step, side, unit);
  }

  /** Selects a line, and makes sure that it can be seen. */
  choose({ file, line }: SourceLine): void {
    const isShut = this.viewer.state.show_source.peek() === false;
    this.viewer.update({ source: { file: file.name, line }, ...(isShut && { show_source: true }) });
  }

  readonly toggle = (): void => this.viewer.update({ show_source: !this.isOpen.peek() });
}

function textsIn(trace: Trace): Record<string, string> {
  return (trace.attachments.sources ?? {}) as Record<string, string>;
}

export function textOfFile(trace: Trace, file: SourceFile): string | undefined {
  return Object.entries(textsIn(trace)).find(([name]) => printedIn(trace).file(name) === file)?.[1];
}

/** A file's lines by number: all of them, or with no text only those that the dump names. */
export function rowsOf(trace: Trace, file: SourceFile): [line: number, text: string][] {
  const text = textOfFile(trace, file);
  const lines = text?.replace(/\r?\n$/, "").split(/\r?\n/) ?? [];
  const beyond = [...file.named].filter(([line]) => line > lines.length);
  return [
    ...lines.map((each, at): [number, string] => [at + 1, each]),
    ...beyond.sort(([a], [b]) => a - b),
  ];
}

export function markName(mark?: number): string | undefined {
  return mark ? (mark > 0 ? "stated" : "inferred") : undefined;
}

export function placeName({ file, line }: SourceLine): string {
  return `${file.name.split(/[\\/]/).at(-1)}:${line}`;
}
