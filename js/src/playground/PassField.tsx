import { useId, useRef, useState } from "preact/hooks";

interface PassFieldProps {
  label: string;
  /** The pass that is being edited, or empty for a new one. */
  value: string;
  known: string[];
  /** `isLeft` if the focus has gone elsewhere. */
  onDone(text: string, isLeft: boolean): void;
}

const MAX_SUGGESTIONS = 8;
/** A name at the start or inside a pipeline's brackets, and not among a pass's options. */
const LAST_NAME = /(?:^-*|[(,] *)([\w.][\w.-]*)$/;

function completions(known: string[], typed: string): string[] {
  const lower = typed.toLowerCase();
  const rank = (name: string) => name.toLowerCase().indexOf(lower);
  return known
    .filter((name) => rank(name) >= 0)
    .sort((a, b) => Math.sign(rank(a)) - Math.sign(rank(b)) || a.length - b.length)
    .slice(0, MAX_SUGGESTIONS);
}

/** A field that completes the name at the caret from the tool's own list. */
export function PassField({ label, value, known, onDone }: PassFieldProps) {
  const field = useRef<HTMLInputElement>(null);
  const isDone = useRef(false);
  const id = useId();
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState(-1);
  const options = typed ? completions(known, typed) : [];
  const suggest = (text: string) => {
    setTyped(text);
    setChosen(-1);
  };
  const complete = (input: HTMLInputElement, name: string) => {
    const caret = input.selectionStart ?? 0;
    const rest = input.value.slice(caret).match(/^[\w.-]*/)?.[0] ?? "";
    input.setRangeText(name, caret - typed.length, caret + rest.length, "end");
    suggest("");
  };
  const finish = (input: HTMLInputElement, text: string, isLeft = false) => {
    // A field that edits a pass is removed now, and must not report that as being left.
    isDone.current = !!value;
    suggest("");
    onDone(text.trim(), isLeft);
    input.value = value;
  };
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLInputElement }) => {
    const { key, currentTarget: input } = event;
    const move = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (move && options.length) {
      setChosen((Math.max(chosen, move < 0 ? 0 : -1) + move + options.length) % options.length);
    } else if (key === "Tab" && !event.shiftKey && options.length) {
      complete(input, options[Math.max(chosen, 0)]);
    } else if (key === "Enter" && !event.isComposing) {
      if (options[chosen]) complete(input, options[chosen]);
      finish(input, input.value);
    } else if (key === "Escape") {
      finish(input, value);
    } else {
      return;
    }
    event.preventDefault();
  };
  return (
    <span class="play-field">
      <input
        ref={field}
        class="field"
        role="combobox"
        aria-label={label}
        aria-autocomplete="list"
        aria-expanded={options.length > 0}
        aria-controls={id}
        aria-activedescendant={chosen < 0 ? undefined : `${id}-${chosen}`}
        placeholder={`${label}…`}
        defaultValue={value}
        size={Math.max(value.length + 4, 24)}
        spellcheck={false}
        autocomplete="off"
        onInput={({ currentTarget: input }) => {
          const before = input.value.slice(0, input.selectionStart ?? 0);
          suggest(/[{<][^}>]*$/.test(before) ? "" : (before.match(LAST_NAME)?.[1] ?? ""));
        }}
        onBlur={({ currentTarget: input }) =>
          queueMicrotask(() => {
            // A field that is out of the page for a moment is being moved to a new view.
            if (!input.isConnected || isDone.current) return;
            if (value) finish(input, input.value, true);
            else suggest("");
          })
        }
        onKeyDown={onKeyDown}
      />
      <div id={id} class="play-options" role="listbox" aria-label="Passes" hidden={!options.length}>
        {options.map((name, at) => (
          <div
            key={name}
            id={`${id}-${at}`}
            role="option"
            tabIndex={-1}
            aria-selected={at === chosen}
            onMouseDown={(event) => {
              event.preventDefault();
              const input = field.current as HTMLInputElement;
              complete(input, name);
              if (input.value === name) finish(input, name);
            }}
          >
            {name}
          </div>
        ))}
      </div>
    </span>
  );
}
