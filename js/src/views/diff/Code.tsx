import type { ComponentChild } from "preact";
import { matchesIn } from "../../analysis/search";
import type { Side } from "../../payload/format";
import type { Run } from "../../payload/pairing";
import { UNBOUND } from "../../payload/table";
import { editedTokens } from "./edits";
import type { Span } from "./rows";
import type { Scene } from "./scene";
import type { Chip } from "./shown";
import { wordsOf } from "./words";

interface Stretch {
  start: number;
  stop: number;
  classes: string;
  value?: string;
}

/** The part `span` of a line, coloured and marked, with a break at each of `breaks`. */
export function codeOf(
  scene: Scene,
  run: Run,
  side: Side,
  line: number,
  span: Span,
  breaks: number[],
) {
  const { text, chips } = scene.show(side, line);
  const matches = scene.pattern ? matchesIn(text, scene.pattern) : [];
  const stretches = stretchesOf(scene, run, side, line, text);
  const [isBreak, matchEdges] = [new Set(breaks), matches.flat()];
  const chipAt = (at: number) => chips.find(({ start, stop }) => start <= at && at < stop);
  const edges = [...stretches.map(({ stop }) => stop), ...matchEdges].filter((at) => !chipAt(at));
  const chipEdges = chips.flatMap(({ start, stop }) => [start, stop]);
  const cuts = [...new Set([...edges, ...chipEdges, ...breaks, span[1]])];
  const parts: ComponentChild[] = [];
  let [start, stretch, edge] = [span[0], 0, 0];
  for (const stop of cuts.filter((at) => at > span[0] && at <= span[1]).sort((a, b) => a - b)) {
    while (stretches[stretch].stop <= start) stretch++;
    while (matchEdges[edge] <= start) edge++;
    const { classes, value } = stretches[stretch];
    const all = `${classes}${edge % 2 ? " match" : ""}`;
    const piece = text.slice(start, stop);
    // The break is drawn by CSS, so that copied text holds none.
    if (isBreak.has(start)) parts.push(<span class="break" />);
    const chip = chipAt(start);
    parts.push(
      chip ? (
        <LiteralChip {...{ chip, piece }} pattern={scene.pattern} />
      ) : all ? (
        <span class={all} data-value={value}>
          {piece}
        </span>
      ) : (
        piece
      ),
    );
    start = stop;
  }
  return parts;
}

/** The pane hears its click. */
function LiteralChip({ chip, piece, pattern }: { chip: Chip; piece: string; pattern?: RegExp }) {
  const hasMatch = pattern && chip.hidden.search(pattern) >= 0;
  const action = chip.hidden ? "Show the whole literal" : "Fold the literal";
  return (
    <button
      type="button"
      class={`literal${chip.differs ? " literal-differs" : ""}${hasMatch ? " match" : ""}`}
      title={hasMatch ? `${action}. It holds a match.` : action}
      aria-expanded={!chip.hidden}
    >
      {piece}
    </button>
  );
}

function stretchesOf(scene: Scene, run: Run, side: Side, line: number, shown: string): Stretch[] {
  const { unit, words } = wordsOf(scene.pairing[side], line, shown);
  const edited = editedTokens(scene, run, side, line);
  const marked = scene.marked[side]?.unit === unit ? scene.marked[side].value : undefined;
  const stretches: Stretch[] = [];
  const add = (stop: number, classes: string, value?: string) => {
    const last = stretches.at(-1);
    if (last && !value && last.classes === classes) last.stop = stop;
    else if (stop > (last?.stop ?? 0))
      stretches.push({ start: last?.stop ?? 0, stop, classes, value });
  };
  words.forEach(({ start, text, colour, value, isDefinition }, at) => {
    const isEdited = edited.has(start);
    add(start, isEdited && edited.has(words[at - 1]?.start) ? "edited" : "");
    const isValue = value !== UNBOUND;
    const classes = [
      isValue ? "syntax-value" : colour !== "plain" && `syntax-${colour}`,
      isEdited && "edited",
      value === marked && (isDefinition ? "marked-definition" : "marked-use"),
    ];
    const name = isValue ? `${isDefinition ? "=" : ""}${unit.table.names[value]}` : undefined;
    add(start + text.length, classes.filter(Boolean).join(" "), name);
  });
  add(shown.length, "");
  return stretches;
}
