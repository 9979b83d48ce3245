import type { ComponentChild } from "preact";
import { matchesIn } from "../../analysis/search";
import type { Side } from "../../payload/format";
import type { Run } from "../../payload/pairing";
import { UNBOUND } from "../../payload/table";
import { editedTokens } from "./edits";
import type { Span } from "./rows";
import type { Scene } from "./scene";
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
  const text = scene.pairing[side].line(line);
  const matches = scene.pattern ? matchesIn(text, scene.pattern) : [];
  const stretches = stretchesOf(scene, run, side, line, text.length);
  const [isBreak, matchEdges] = [new Set(breaks), matches.flat()];
  const cuts = [
    ...new Set([...stretches.map(({ stop }) => stop), ...breaks, ...matchEdges, span[1]]),
  ];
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
    parts.push(
      all ? (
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

function stretchesOf(scene: Scene, run: Run, side: Side, line: number, length: number): Stretch[] {
  const { unit, words } = wordsOf(scene.pairing[side], line);
  const edited = editedTokens(scene.pairing, run, side, line, scene.ignored);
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
  add(length, "");
  return stretches;
}
