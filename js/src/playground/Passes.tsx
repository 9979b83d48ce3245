import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { PassField } from "./PassField";

/** A pass in the tool's pipeline syntax, and whether it is on. */
export type Entry = [pass: string, isOn: boolean];

interface PassesProps {
  entries: Entry[];
  known: string[];
  onChange(entries: Entry[]): void;
}

/** The pipeline as a row of passes to toggle, edit, move and remove, and a field to add one. */
export function Passes({ entries, known, onChange }: PassesProps) {
  const list = useRef<HTMLOListElement>(null);
  const dragged = useRef<number | undefined>(undefined);
  const focusNext = useRef("");
  const [edited, setEdited] = useState<number>();

  // The focus stays with the pass that was acted on, not with the place where it was.
  useLayoutEffect(() => {
    if (focusNext.current) list.current?.querySelector<HTMLElement>(focusNext.current)?.focus();
    focusNext.current = "";
  });
  const focusOn = (at: number, control: string) => {
    focusNext.current = `li:nth-child(${at + 1}) ${control}`;
  };
  const replace = (at: number, ...others: Entry[]) =>
    onChange([...entries.slice(0, at), ...others, ...entries.slice(at + 1)]);
  const move = (from: number, to: number, control: string) => {
    if (to < 0 || to >= entries.length || to === from) return;
    const moved = entries.filter((_, at) => at !== from);
    moved.splice(to, 0, entries[from]);
    focusOn(to, control);
    onChange(moved);
  };

  return (
    <ol ref={list} class="play-passes" aria-label="Pipeline">
      {entries.map(([pass, isOn], at) => (
        <li
          key={at}
          class={`play-pass ${isOn ? "" : "play-off"}`}
          draggable={edited !== at}
          onDragStart={(event) => {
            event.dataTransfer?.setData("text/plain", pass);
            dragged.current = at;
          }}
          onDragEnd={() => {
            dragged.current = undefined;
          }}
          onDragOver={(event) => dragged.current !== undefined && event.preventDefault()}
          onDrop={(event) => {
            event.preventDefault();
            move(dragged.current ?? at, at, ".play-name");
          }}
        >
          <input
            type="checkbox"
            aria-label={`Run ${pass}`}
            checked={isOn}
            onChange={() => replace(at, [pass, !isOn])}
          />
          {edited === at ? (
            <PassField
              label="Edit the pass"
              value={pass}
              known={known}
              onDone={(text, isLeft) => {
                setEdited((current) => (current === at ? undefined : current));
                if (!isLeft) focusOn(at, ".play-name");
                if (text && text !== pass) replace(at, [text, isOn]);
              }}
            />
          ) : (
            <Control
              name="name"
              label={`Edit ${pass}`}
              text={pass}
              onClick={() => {
                setEdited(at);
                focusOn(at, ".field");
              }}
            />
          )}
          <Control
            name="earlier"
            label={`Run ${pass} earlier`}
            text="‹"
            onClick={() => move(at, at - 1, ".play-earlier")}
          />
          <Control
            name="later"
            label={`Run ${pass} later`}
            text="›"
            onClick={() => move(at, at + 1, ".play-later")}
          />
          <Control
            name="remove"
            label={`Remove ${pass}`}
            text="×"
            onClick={() => {
              focusOn(at, ":is(.play-remove, .field)");
              replace(at);
            }}
          />
        </li>
      ))}
      <li key="add">
        <PassField
          label="Add a pass"
          value=""
          known={known}
          onDone={(text) => text && replace(entries.length, [text, true])}
        />
      </li>
    </ol>
  );
}

function Control(props: { name: string; label: string; text: string; onClick(): void }) {
  return (
    <button
      type="button"
      class={`play-${props.name}`}
      title={props.label}
      aria-label={props.label}
      onClick={props.onClick}
    >
      {props.text}
    </button>
  );
}
