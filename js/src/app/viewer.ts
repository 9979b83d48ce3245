/** One viewer's state and what follows from it. Every view gets this object. */

import { batch, computed, type Signal, signal } from "@preact/signals";
import { BY_LANGUAGE, openingStep, usuallyIgnored } from "../analysis/counts";
import { historyOf } from "../analysis/history";
import { append } from "../analysis/memo";
import { rangePairing } from "../analysis/range/compose";
import { patternOf, search } from "../analysis/search";
import { type Tally, tallyInRun } from "../analysis/totals";
import { changeNames, ignoredChanges } from "../payload/changes";
import type { Side } from "../payload/format";
import type { Place, Unit } from "../payload/module";
import { type Pairing, SIDES } from "../payload/pairing";
import { EMPTY_TRACE, type Step, type Trace } from "../payload/trace";
import { runsOf } from "../ui/names";
import { DEFAULT_STATE, differences, type Selection, STATE_NAMES, type ViewState } from "./state";

/** What the page or the notebook around a viewer provides. */
export interface Host {
  fillsWindow: boolean;
  onChange(state: ViewState): void;
  /** The layout worker's code as gzip in base64, or empty if it was left out. */
  layoutEngine(): Promise<string>;
}

/** Where a kernel can run the passes of some languages. */
export interface PlaygroundOffer {
  languages: string[];
  open(step: number): void;
}

/** The selected statement: its first line in its unit. */
export interface Selected extends Place {
  side: Side;
  statement: number;
  /** The picked value's number in the unit, or -1. */
  value: number;
  /** What was picked of all that it makes, which may be no value, as an element of a tuple is. */
  made?: string;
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
  readonly playground = signal<PlaygroundOffer>();
  /** What tabs leave behind, to find again when they return. See `useKept`. */
  readonly kept = new Map<string, { subject: unknown; value: unknown }>();

  /** The number of the step from which the range was begun. */
  private rangeOrigin?: number;

  constructor(readonly host: Host) {}

  private readonly stepsByNumber = computed(
    () => new Map<number | null, Step>(this.trace.value.steps.map((step) => [step.number, step])),
  );

  readonly ignored = computed(() => ignoredChanges(this.state.ignore.value));

  /** For counts over many steps. */
  readonly ignoredThroughout = computed(() =>
    this.state.auto_ignore.value ? BY_LANGUAGE : this.ignored.value,
  );

  readonly step = computed(() => this.stepsByNumber.value.get(this.state.step.value));

  /** The end of the selected range, or the selected step. */
  readonly lastStep = computed(
    () => this.stepsByNumber.value.get(this.state.to.value) ?? this.step.value,
  );

  /** The steps of each program. A dump of one program calls it "". */
  readonly programs = computed(() => {
    const programs = new Map<string, Step[]>();
    for (const step of this.trace.value.steps) append(programs, step.program, step);
    return programs;
  });

  /** Those of the selected step's program. */
  readonly steps = computed(() => this.programs.value.get(this.step.value?.program ?? "") ?? []);

  /** All that this program ever holds. */
  readonly units = computed(() => {
    if (this.programs.value.size < 2) return this.trace.value.units;
    const modules = this.steps.value.flatMap(({ pairing }) => SIDES.map((side) => pairing[side]));
    return [...new Set(modules.flatMap(({ units }) => units))];
  });

  /** What this program defines, and whatever else its passes ran on. */
  readonly functions = computed(() => {
    const names = this.units.value.map(({ name }) => name);
    return [...new Set([...names, ...this.steps.value.map(({ scope }) => scope)])].filter(Boolean);
  });

  /** Whether the selected step or range is still to be analysed. */
  readonly isWaiting = computed(() => {
    const first = this.step.value;
    return first === this.lastStep.value ? !!first?.isPending : this.trace.value.pending > 0;
  });

  /** Of the selected step or range, once that is analysed. */
  readonly pairing = computed((): Pairing | undefined => {
    if (this.isWaiting.value) return undefined;
    const [first, last] = [this.step.value, this.lastStep.value];
    if (!first || !last || first === last) return first?.pairing;
    return rangePairing(this.trace.peek(), first.index, last.index);
  });

  /** What to find, or why the query is no pattern. */
  readonly query = computed(() => {
    const query = this.state.query.value;
    return query ? patternOf(query) : undefined;
  });

  readonly pattern = computed(() =>
    this.query.value instanceof RegExp ? this.query.value : undefined,
  );

  readonly search = computed(() => {
    const trace = this.trace.value;
    if (!this.pattern.value || trace.pending) return undefined;
    return search(trace, this.state.query.value);
  });

  /** The matches after each step: one list, or in a comparison one for each run. */
  readonly matchCounts = computed((): Tally[][] | undefined => {
    const [trace, found] = [this.trace.value, this.search.value];
    if (!found || !runsOf(trace)) return found && [found.tallies];
    return SIDES.map((side) => tallyInRun(trace, side, found.inUnit));
  });

  /** Whether the IR holds the query anywhere. */
  readonly hasMatches = computed(
    () => !!this.matchCounts.value?.flat().some((each) => Object.values(each).some(Boolean)),
  );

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
    const made = value?.startsWith("=") ? value.slice(1) : undefined;
    return { side, unit, offset, statement, value: use?.value ?? defined, made };
  });

  readonly history = computed(() => {
    const selected = this.selected.value;
    const step = selected?.side === "before" ? this.step.value : this.lastStep.value;
    if (!selected || !step || this.trace.value.pending) return undefined;
    return historyOf(this.trace.value, step.index, selected.side, selected, this.ignored.value);
  });

  /** Changes the state, keeps it consistent and tells the host. */
  update(patch: Partial<ViewState>): void {
    const before = this.snapshot();
    const movesOn = ["step", "to"].some((name) => name in differences(before, patch));
    const carries = movesOn && !("selection" in patch) && this.selected.peek();
    const track = carries ? (this.history.peek()?.track ?? new Map()) : undefined;
    batch(() => {
      this.assign("step" in patch && !("to" in patch) && movesOn ? { ...patch, to: null } : patch);
      this.settleSteps();
      this.settleIgnore();
      this.settleFunction();
      this.settleFocus();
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

  /** The end of the range at which it was begun. */
  fixedEnd(): Step | undefined {
    const last = this.lastStep.peek();
    return last?.number === this.rangeOrigin ? last : this.step.peek();
  }

  /** The end that moves as the range grows or shrinks. */
  looseEnd(): Step | undefined {
    return this.fixedEnd() === this.step.peek() ? this.lastStep.peek() : this.step.peek();
  }

  /** Whether a range can run from the fixed end to a step. */
  canReach(step: Step): boolean {
    return isRange(this.trace.peek(), this.fixedEnd() ?? step, step);
  }

  extendRange(step: Step): void {
    this.rangeOrigin = (this.fixedEnd() ?? step).number;
    this.update({ step: this.rangeOrigin, to: step.number });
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
    const trace = this.trace.peek();
    if (!this.step.peek()) {
      this.assign({
        step: openingStep(trace.steps, this.ignoredThroughout.peek())?.number ?? null,
      });
    }
    const [first, last] = [this.step.peek(), this.lastStep.peek()];
    if (!first || !last || first === last || !isRange(trace, first, last)) {
      this.assign({ to: null });
      this.rangeOrigin = undefined;
    } else if (last.index < first.index) {
      this.assign({ step: last.number, to: first.number });
    }
  }

  private settleIgnore(): void {
    const step = this.lastStep.peek();
    if (!step || step.isPending || !this.state.auto_ignore.peek()) return;
    this.assign({ ignore: changeNames(usuallyIgnored(step.pairing)) });
  }

  /** The function stays selected for as long as either side has it. */
  private settleFunction(): void {
    const pairing = this.pairing.peek();
    const name = this.state.function.peek();
    if (this.isWaiting.peek()) return;
    const isPresent = SIDES.some((side) => pairing?.[side].functions.has(name));
    if (name && (!pairing || !isPresent || !canNarrow(pairing))) this.assign({ function: "" });
  }

  /** A function of another program would leave the list empty. */
  private settleFocus(): void {
    const focus = this.state.focus.peek();
    const { pending, isGrowing } = this.trace.peek();
    const isKnown = !pending && !isGrowing && this.steps.peek().length > 0;
    if (focus && isKnown && !this.functions.peek().includes(focus)) this.assign({ focus: "" });
  }

  /** The selection follows its statement from pass to pass. */
  private carried(track: Map<Unit, number>): Selection | null {
    for (const side of ["after", "before"] as const) {
      for (const [unit, offset] of track) {
        const line = this.pairing.peek()?.[side].lineOf({ unit, offset }) ?? -1;
        if (line >= 0) return { side, line: line + 1 };
      }
    }
    return null;
  }
}

/** Whether the passes from one step to another can be taken together. */
function isRange({ state, pending }: Trace, one: Step, other: Step): boolean {
  const isFollowed = pending > 0 || Math.max(one.index, other.index) < state.spans.length;
  return one.chain === other.chain && isFollowed;
}

/** Where text does not parse, the bounds of its functions cannot be trusted. */
export function canNarrow(pairing: Pairing): boolean {
  return !SIDES.some((side) => pairing[side].units.some((unit) => unit.problem));
}
