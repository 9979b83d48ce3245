/** Going from match to match: through the selected pass, and then on to the next of interest. */

import { batch, computed, signal } from "@preact/signals";
import { memoized } from "../../analysis/memo";
import { matchesIn } from "../../analysis/search";
import type { Viewer } from "../../app/viewer";
import type { Side } from "../../payload/format";
import { type Pairing, SIDES } from "../../payload/pairing";
import type { Step } from "../../payload/trace";
import { layoutOf } from "./layout";

/** A row that holds a match, on one side or on both. */
export interface Match {
  side: Side;
  line: number;
}

function matchesOf(pairing: Pairing, pattern: RegExp): Match[] {
  const layout = layoutOf(pairing, "");
  const rows = new Map<number, Match>();
  for (const side of SIDES) {
    pairing[side].units
      .flatMap((unit) => unit.lines)
      .forEach((text, line) => {
        if (matchesIn(text, pattern).length)
          rows.set(layout.positionOf(side, line), { side, line });
      });
  }
  return [...rows].sort((a, b) => a[0] - b[0]).map(([, match]) => match);
}

class Finder {
  /** A new object on every request, as the user may have scrolled away from the same match. */
  readonly request = signal<{ match: Match } | undefined>(undefined);

  constructor(private readonly viewer: Viewer) {}

  /** In every function of the selected pass, from the top. */
  readonly matches = computed(() => {
    const [pairing, pattern] = [this.viewer.pairing.value, this.viewer.pattern.value];
    return pairing && pattern ? matchesOf(pairing, pattern) : [];
  });

  /** The place of the current match among those, or -1. */
  readonly index = computed(() => this.matches.value.indexOf(this.request.value?.match as Match));

  /** The passes that change the count, in any run. */
  readonly turns = computed(() => {
    const counts = this.viewer.matchCounts.value ?? [];
    return this.viewer.trace.value.steps.filter(({ index }) =>
      counts.some((run) => run[index].change || run[index].between),
    );
  });

  /** Whether a match is in the function on the screen. */
  isShown = ({ side, line }: Match): boolean => {
    const [pairing, name] = [this.viewer.pairing.peek(), this.viewer.state.function.peek()];
    return !!pairing && layoutOf(pairing, name).positionOf(side, line) >= 0;
  };

  /** Goes to the match that tells most: one that this pass touched, in the function shown. */
  land({ mayLeave = true, direction = 1, isTouchFirst = false } = {}): boolean {
    const [pairing, ignored] = [this.viewer.pairing.peek(), this.viewer.ignored.peek()];
    const all = direction > 0 ? this.matches.peek() : this.matches.peek().toReversed();
    const isTouched = ({ side, line }: Match) =>
      (pairing?.runAt(side, line).changes ?? 0) & ~ignored;
    const [near, far] = [all.filter(this.isShown), mayLeave ? all : []];
    const elsewhere = far.find(isTouched);
    const best = isTouchFirst ? (elsewhere ?? near[0]) : (near[0] ?? elsewhere);
    const match = near.find(isTouched) ?? best ?? far[0];
    if (match) this.show(match);
    return match !== undefined;
  }

  nextMatch(direction: number): void {
    const [matches, index] = [this.matches.peek(), this.index.peek()];
    if (index < 0 && this.land({ direction })) return;
    const next = index < 0 ? undefined : matches[index + direction];
    const step = next ? undefined : this.following(this.turns.peek(), direction);
    if (step && step !== this.viewer.step.peek()) this.open(step, direction);
    else if (matches.length) this.show(next ?? (matches.at(direction > 0 ? 0 : -1) as Match));
    else this.open(this.following(this.holders(), direction), direction);
  }

  nextTurn(direction: number): void {
    this.open(this.following(this.turns.peek(), direction));
  }

  open(step?: Step, direction = 1): void {
    if (!step) return;
    batch(() => {
      this.viewer.update({ step: step.number, to: null });
      if (this.viewer.state.view.peek() === "diff") this.land({ direction, isTouchFirst: true });
    });
  }

  private show(match: Match): void {
    batch(() => {
      const { unit } = this.viewer.pairing.peek()?.[match.side].locate(match.line) ?? {};
      if (!this.isShown(match)) this.viewer.update({ function: unit?.name });
      this.request.value = { match };
    });
  }

  /** The passes whose text has a match. */
  private holders(): Step[] {
    const inUnit = this.viewer.search.peek()?.inUnit ?? (() => 0);
    const holds = ({ pairing }: Step) => SIDES.some((side) => pairing[side].units.some(inUnit));
    return this.viewer.trace.peek().steps.filter(holds);
  }

  /** After the last comes the first. */
  private following(steps: Step[], direction: number): Step | undefined {
    const ordered = direction > 0 ? steps : steps.toReversed();
    const current = this.viewer.step.peek()?.index ?? -1;
    return ordered.find(({ index }) => (index - current) * direction > 0) ?? ordered.at(0);
  }
}

export const finderOf = memoized((viewer: Viewer) => new Finder(viewer));
