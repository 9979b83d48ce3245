import { SIDES } from "../../payload/pairing";
import { Kind, NO_PARENT } from "../../payload/table";
import { shortName } from "../../ui/names";
import { counted } from "../../ui/text";
import type { FoldRow } from "./rows";
import type { Actions, Scene } from "./scene";

export function Fold({ scene, actions, row }: { scene: Scene; actions: Actions; row: FoldRow }) {
  const { position, stop } = row;
  const marked = scene.markedRows.filter((at) => at >= position && at < stop).length;
  const { names, ignored } = contentOf(scene, row);
  const around = aroundEnd(scene, row);
  const place =
    names.length > 2
      ? `${names[0]} … ${names.at(-1)} (${names.length} functions)`
      : names.join(" and ");
  return (
    <button type="button" class="fold" onClick={() => actions.unfold([position, stop])}>
      <span class="clipped">
        <b>{counted(stop - position, ignored ? "line" : "unchanged line")}</b>
        {place && ` in ${place}`}
        {ignored > 0 && ` · ${ignored} with ignored changes`}
        {around.length > 0 && ` · ends inside ${around.join(" › ")}`}
      </span>
      {marked > 0 && <span class="marked-use">{marked} marked</span>}
    </button>
  );
}

/** The loops and the like that hold the line below a fold, outermost first. */
function aroundEnd({ layout, pairing }: Scene, { stop }: FoldRow): string[] {
  const below = stop < layout.length && layout.at(stop);
  const side = below && SIDES.findLast((each) => below[each] >= 0);
  if (!side) return [];
  const { unit, offset } = pairing[side].locate(below[side]);
  const { parents, templates } = unit.table;
  const opcodes: string[] = [];
  for (let at = parents[unit.table.atLine(offset)]; at !== NO_PARENT; at = parents[at]) {
    if (templates[at].kind === Kind.operation) opcodes.unshift(templates[at].opcode);
  }
  return unit.name ? opcodes.filter(Boolean) : [];
}

/** The functions that a fold hides lines of, and how many of its lines have ignored changes. */
function contentOf({ layout, pairing, trace }: Scene, { position, stop }: FoldRow) {
  const names = new Set<string>();
  let ignored = 0;
  for (let at = position; at < stop; ) {
    const { run, before, after, rest } = layout.at(at);
    const side = after >= 0 ? "after" : "before";
    const place = pairing[side].locate(after >= 0 ? after : before);
    const count = Math.min(rest, place.unit.length - place.offset, stop - at);
    if (place.unit.name) names.add(place.unit.name);
    if (run.changes) ignored += count;
    at += count;
  }
  return { names: [...names].map((name) => shortName(trace, name)), ignored };
}
