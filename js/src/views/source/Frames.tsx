import { Fragment } from "preact";
import { ownFrame } from "../../analysis/locations";
import type { Viewer } from "../../app/viewer";
import { runsOf } from "../../ui/names";
import { placeName, sourceOf } from "./model";

const MAX_SHOWN = 12;

/** Where the selected statement comes from, the user's own frame first. */
export function Frames({ viewer }: { viewer: Viewer }) {
  const model = sourceOf(viewer);
  const { frames, isInferred } = model.located.value;
  const own = ownFrame(frames);
  if (!own) {
    const cure = viewer.selected.value?.unit.language.locations.cure;
    if (!cure || model.printed.value.stacks.length > 1 || runsOf(viewer.trace.value)) return null;
    const text = `No source locations: ${cure}`;
    return (
      <span class="source-frames muted" title={text}>
        {text}
      </span>
    );
  }
  // Whatever ran the user's outermost frame, such as a notebook's kernel, made no operation.
  const outermost = frames.findLastIndex(({ file }) => !file.isLibrary);
  const telling = outermost < 0 ? frames : frames.slice(0, outermost + 1);
  const ordered = [own, ...telling.filter((frame) => frame !== own)];
  const all = frames.map(
    ({ file, line, column }) => `${file.name}:${line}${column ? `:${column}` : ""}`,
  );
  const distinct = ordered.filter(
    (one, at) =>
      ordered.findIndex((each) => each.file === one.file && each.line === one.line) === at,
  );
  return (
    <span class="source-frames" title={all.join("\n")}>
      {distinct.slice(0, MAX_SHOWN).map((frame, at) => (
        <Fragment key={at}>
          <button type="button" onClick={() => model.choose(frame)}>
            {placeName(frame)}
          </button>
          {isInferred && !at && <span class="badge">inferred</span>}
        </Fragment>
      ))}
      {distinct.length > MAX_SHOWN && `and ${distinct.length - MAX_SHOWN} more`}
    </span>
  );
}
