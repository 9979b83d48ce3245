/** Laying runs out so that both texts read from top to bottom, a position for each row. */

import { alignedRuns } from "../../analysis/counts";
import { entryOf, memoized } from "../../analysis/memo";
import { withinStatement } from "../../analysis/statement";
import { DELETED, INSERTED } from "../../payload/changes";
import type { Side } from "../../payload/format";
import { countOn, isPaired, type Pairing, type Run, SIDES } from "../../payload/pairing";
import { countWhile, intervalOf, offsets } from "../../payload/sorted";

/** A run on the sides where it stands here. A moved one is two pieces, each on one side. */
export interface Piece {
  run: Run;
  sides: Side[];
}

const layoutsOf = memoized((_: Pairing) => new Map<string, Layout>());

/** Of one function, or of the whole for no name. It is the same object each time. */
export function layoutOf(pairing: Pairing, name: string, hasTwoPanes = false): Layout {
  const isAbreast = hasTwoPanes && pairing.isTranslation && !pairing.runs.some(isPaired);
  const create = () => new Layout(pairing, pairing.runsIn(name), isAbreast);
  return entryOf(layoutsOf(pairing), `${isAbreast} ${name}`, create);
}

/** No line of one language is a line of another, so the two texts start level. */
function abreast(runs: Run[]): Run {
  const [[before, beforeCount], [after, afterCount]] = SIDES.map((side) => {
    const own = runs.filter((run) => countOn(run, side));
    const start = own.reduce((least, run) => Math.min(least, run[side]), own[0]?.[side] ?? 0);
    return [start, own.reduce((sum, run) => sum + countOn(run, side), 0)];
  });
  return { before, beforeCount, after, afterCount, changes: DELETED | INSERTED };
}

export class Layout {
  readonly pieces: Piece[] = [];
  /** Each piece's first position, and last the row count. */
  readonly starts: number[];
  private readonly bySide: Record<Side, number[]> = { before: [], after: [] };

  constructor(
    pairing: Pairing,
    readonly runs: Run[],
    readonly isAbreast: boolean,
  ) {
    if (isAbreast && runs.length) this.add(abreast(runs), SIDES);
    else this.align(pairing, runs);
    this.starts = offsets(this.pieces.length, (at) => {
      const { run, sides } = this.pieces[at];
      return Math.max(...sides.map((side) => countOn(run, side)));
    });
  }

  private align(pairing: Pairing, runs: Run[]): void {
    const chain = alignedRuns(pairing, runs);
    const inChain = new Set(chain);
    const loose = SIDES.map((side) => {
      const own = runs.filter((run) => countOn(run, side) && !inChain.has(run));
      return own.sort((a, b) => b[side] - a[side]);
    });
    for (const aligned of [...chain, undefined]) {
      SIDES.forEach((side, at) => {
        const limit = aligned?.[side] ?? Number.POSITIVE_INFINITY;
        const waiting = loose[at];
        while (waiting.length && waiting[waiting.length - 1][side] < limit) {
          this.add(waiting.pop() as Run, [side]);
        }
      });
      for (const part of aligned ? withinStatement(pairing, aligned) : []) {
        this.add(
          part,
          SIDES.filter((side) => countOn(part, side)),
        );
      }
    }
  }

  private add(run: Run, sides: Side[]): void {
    for (const side of sides) this.bySide[side].push(this.pieces.length);
    this.pieces.push({ run, sides });
  }

  get length(): number {
    return this.starts[this.pieces.length];
  }

  /** What stands at a position: its run, the rows left in it, and its line on each side or -1. */
  at(position: number) {
    const index = intervalOf(this.starts, position);
    const { run, sides } = this.pieces[index];
    const offset = position - this.starts[index];
    const lineOn = (side: Side) =>
      sides.includes(side) && offset < countOn(run, side) ? run[side] + offset : -1;
    const isMoved = isPaired(run) && sides.length === 1;
    const rest = this.starts[index + 1] - position;
    return {
      position,
      run,
      offset,
      rest,
      isMoved,
      before: lineOn("before"),
      after: lineOn("after"),
    };
  }

  /** The position of a line, or -1 if it is not laid out. */
  positionOf(side: Side, line: number): number {
    const indices = this.bySide[side];
    const count = countWhile(indices.length, (at) => this.pieces[indices[at]].run[side] <= line);
    if (!count) return -1;
    const index = indices[count - 1];
    const { run } = this.pieces[index];
    return line < run[side] + countOn(run, side) ? this.starts[index] + line - run[side] : -1;
  }
}
