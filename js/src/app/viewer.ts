/** One viewer's state and what follows from it. Every view gets this object. */

import { batch, computed, type Signal, signal } from "@preact/signals";
import { countStep, isChanged } from "../analysis/counts";
import { historyOf } from "../analysis/history";
import { rangePairing } from "../analysis/range/compose";
import { search } from "../analysis/search";
import { ignoredChanges } from "../payload/changes";
import type { Side } from "../payload/format";
import type { Place } from "../payload/module";
import { type Pairing, SIDES } from "../payload/pairing";
import { EMPTY_TRACE, type Step } from "../payload/trace";
import { DEFAULT_STATE, differences, type Selection, STATE_NAMES, type ViewState } from "./state";

/** What the page or the notebook around a viewer provides. */
export interface Host {
  fillsWindow: boolean;
  onChange(state: ViewState): void;
  /** The layout worker's code as gzip in base64, or empty if it was left out. */
  layoutEngine(): Promise<string>;
}

/** The selected statement: its first line in its unit. */
export interface Selected extends Place {
  side: Side;
  statement: number;
  /** The picked value's number in the unit, or -1. */
  value: number;
}

export class Viewer {
  readonly trace = signal(EMPTY_TRACE);
  /** Read these; change them with `update`. */
  readonly state = Object.fromEntries(
    STATE_NAMES.map((name) => [name, signal(DEFAULT_STATE[name])]),
  ) as { [Name in keyof ViewState]: Signal<ViewState[Name]> };
  /** Handlers by `KeyboardEvent.key`; the latest come first. See `useKeys`. */
  readonly keys: { current: Record<string, () => void> }[] = [];
  /** The theme in force, with `auto` worked out. */
  readonly isDark = signal(false);
  readonly showsHistory = signal(true);
  /** What tabs leave behind, to find again when they return. See `useKept`. */
  readonly kept = new Map<string, { subject: unknown; value: unknown }>();

  constructor(readonly host: Host) {}

  private readonly stepsByNumber = computed(
    () => new Map<number | null, Step>(this.trace.value.steps.map((step) => [step.number, step])),
  );

  readonly ignored = computed(() => ignoredChanges(this.state.ignore.value));

  readonly step = computed(() => this.stepsByNumber.value.get(this.state.step.value));

  /** The end of the selected range, or the selected step. */
  readonly lastStep = computed(
    () => this.stepsByNumber.value.get(this.state.to.value) ?? this.step.value,
  );

  /** Of the selected step or range. */
  readonly pairing = computed((): Pairing | undefined => {
    const [first, last] = [this.step.value, this.lastStep.value];
    if (!first || !last || first === last) return first?.pairing;
    return rangePairing(this.trace.peek(), first.index, last.index);
  });

  readonly search = computed(() => {
    const query = this.state.query.value;
    return query ? search(this.trace.value.steps, query) : undefined;
  });

  readonly selected = computed((): Selected | undefined => {
    const { side, line, value } = this.state.selection.value ?? { side: "after", line: 0 };
    const module = this.pairing.value?.[side];
    if (!module || line < 1 || line > module.length) return undefined;
    const { unit, offset } = module.statementAt(line - 1);
    const { table } = unit;
    const statement = table.atLine(offset);
    // `x = f(x)` both reads and defines `x`; a leading `=` picks the one it defines.
    const use = table.uses(statement).find(({ name }) => name === value);
    const position = table.defs(statement).indexOf(value?.replace(/^=/, "") ?? "");
    const defined = position < 0 ? -1 : table.firstValues[statement] + position;
    return { side, unit, offset, statement, value: use?.value ?? defined };
  });

  readonly history = computed(() => {
    const selected = this.selected.value;
    const step = selected?.side === "before" ? this.step.value : this.lastStep.value;
    if (!selected || !step) return undefined;
    return historyOf(this.trace.value, step.index, selected.side, selected, this.ignored.value);
  });

  /** Changes the state, keeps it consistent and tells the host. */
  update(patch: Partial<ViewState>): void {
    const before = this.snapshot();
    const movesOn = ["step", "to"].some((name) => name in differences(before, patch));
    const track = movesOn && !("selection" in patch) ? this.history.peek()?.track : undefined;
    batch(() => {
      this.assign("step" in patch && !("to" in patch) && movesOn ? { ...patch, to: null } : patch);
      this.settleSteps();
      this.settleFunction();
      if (track) this.assign({ selection: this.carried(track) });
    });
    this.host.onChange(this.snapshot());
  }

  /** Selects a statement, in another step if one is given, and shows its function. */
  select(side: Side, place: Place, step?: Step): void {
    const line = (step?.pairing ?? this.pairing.peek())?.[side].lineOf(place) ?? -1;
    const shown = this.state.function.peek();
    this.update({
      ...(step && { step: step.number, to: null }),
      ...(shown && step && { function: place.unit.name }),
      selection: line < 0 ? null : { side, line: line + 1 },
    });
  }

  snapshot(): ViewState {
    const entries = STATE_NAMES.map((name) => [name, this.state[name].peek()]);
    return Object.fromEntries(entries);
  }

  private assign(patch: Partial<ViewState>): void {
    for (const [name, value] of Object.entries(differences(this.snapshot(), patch))) {
      (this.state[name as keyof ViewState] as Signal<unknown>).value = value;
    }
  }

  private settleSteps(): void {
    const { steps, spans } = this.trace.peek();
    if (!this.step.peek()) {
      const shows = (step: Step) => isChanged(countStep(step, this.ignored.peek()));
      this.assign({ step: (steps.find(shows) ?? steps[0])?.number ?? null });
    }
    const [first, last] = [this.step.peek(), this.lastStep.peek()];
    if (!first || !last || first === last || first.chain !== last.chain) {
      this.assign({ to: null });
    } else if (Math.max(first.index, last.index) >= spans.length) {
      this.assign({ to: null });
    } else if (last.index < first.index) {
      this.assign({ step: last.number, to: first.number });
    }
  }

  /** The function stays selected for as long as either side has it. */
  private settleFunction(): void {
    const pairing = this.pairing.peek();
    const name = this.state.function.peek();
    const isPresent = SIDES.some((side) => pairing?.[side].functions.has(name));
    if (name && (!pairing || !isPresent || !canNarrow(pairing))) this.assign({ function: "" });
  }

  /** The selection follows its statement from pass to pass. */
  private carried(track: Map<Place["unit"], number>): Selection | null {
    for (const side of ["after", "before"] as const) {
      for (const [unit, offset] of track) {
        const line = this.pairing.peek()?.[side].lineOf({ unit, offset }) ?? -1;
        if (line >= 0) return { side, line: line + 1 };
      }
    }
    return null;
  }
}

/** Where text does not parse, the bounds of its functions cannot be trusted. */
export function canNarrow(pairing: Pairing): boolean {
  return !SIDES.some((side) => pairing[side].units.some((unit) => unit.problem));
}
