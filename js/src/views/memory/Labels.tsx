/** The names on a plan's boxes. No two buffers are ever shortened to the same one. */

import type { Plan } from "./plans";
import { type Box, labelLevel, labelled } from "./shapes";
import { titleOf } from "./words";

export const CHARACTER = 6.3;
const LINE = 12;

export function Labels({ plan, boxes, faulty }: { plan: Plan; boxes: Box[]; faulty: Set<number> }) {
  const roomy = labelled(boxes);
  const names = [...new Set(roomy.map(({ buffer }) => buffer.name))];
  return (
    <>
      {roomy.map((box, at) => (
        <Label key={at} {...{ plan, box, names }} mark={faulty.has(box.buffer.index) ? "⚠" : ""} />
      ))}
    </>
  );
}

function Label({
  plan,
  box,
  names,
  mark,
}: {
  plan: Plan;
  box: Box;
  names: string[];
  mark: string;
}) {
  const { name, role, opcode, owner } = box.buffer;
  const roomIn = (pixels: number) => Math.floor((pixels - 6) / CHARACTER) - mark.length;
  // Views lie inside their owners, whose names would run through theirs.
  const isAlone = () => owner === null && !plan.buffers.some((at) => at.owner === box.buffer.index);
  const isUpright = name.length > roomIn(box.width) && box.height > 2 * box.width && isAlone();
  const [length, breadth] = isUpright ? [box.height, box.width] : [box.width, box.height];
  const room = roomIn(length);
  const title = titleOf(plan, box.buffer);
  const detail = role || (opcode.length > room ? opcode.replace(/.*\./, "") : opcode);
  const needsTwo = title.length + detail.length >= room && breadth >= (isUpright ? 28 : 44);
  const words = (needsTwo ? title : `${title} ${detail}`).slice(0, room + 1);
  const whole = words.length <= room ? words : words.replace(/ ?[^ ]*$/, "");
  const lines = [mark + (whole || shortened(name, room, names))];
  if (needsTwo) lines.push(detail.length > room ? `${detail.slice(0, room - 1)}…` : detail);
  const left = Math.max(box.x, 0);
  return lines.map((text, at) => {
    const place = isUpright
      ? { transform: `translate(${left + 8 + LINE * at} ${box.y + box.height - 6}) rotate(-90)` }
      : { x: left + 3, y: labelLevel(box) + LINE * at };
    return (
      <text key={at} class="memory-label" {...place}>
        {text}
      </text>
    );
  });
}

/** Its two ends, cut so that they fit no other name; or nothing, if no cut does. */
function shortened(name: string, room: number, names: string[]): string {
  const usual = Math.floor((room - 1) / 3);
  const tails = [...new Array(Math.max(room, 0)).keys()];
  for (const count of tails.sort((a, b) => Math.abs(a - usual) - Math.abs(b - usual))) {
    const [head, tail] = [name.slice(0, room - 1 - count), name.slice(name.length - count)];
    const fits = (other: string) => other.startsWith(head) && other.endsWith(tail);
    if (!names.some((other) => other !== name && fits(other))) return `${head}…${tail}`;
  }
  return "";
}
