/** Choosing a function or a program. A long list opens with a field to search it. */

import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useViewer } from "../app/context";
import { focusViewer } from "../app/keys";
import { fullName, passesFilter, shortName, spellingsOf } from "./names";
import { formatNumber } from "./text";
import { scrollToShow } from "./window";

interface Props {
  label: string;
  /** The text of the choice of no function, if there is such a choice. */
  none?: string;
  keys: string[];
  value: string;
  remark?(key: string): string;
  disabledBecause?: string;
  onChange(key: string): void;
}

/** Up to this many, the browser's own list does well. */
const MAX_UNSEARCHED = 8;
const MAX_LISTED = 200;
const POPUP = { width: 460, height: 340, margin: 8 };

export function FunctionSelect(props: Props) {
  const { label, none, keys, value, remark, disabledBecause, onChange } = props;
  const trace = useViewer().trace.value;
  const field = useRef<HTMLSelectElement>(null);
  const [isOpen, setOpen] = useState(false);
  const names = useMemo(() => methodNames(keys), [keys]);
  const textOf = (key: string) =>
    key || none === undefined
      ? `${shortName(trace, names.get(key) ?? key)}${remark?.(key) ?? ""}`
      : none;
  const listed = keys.length <= MAX_LISTED ? keys : keys.filter((key) => key === value);
  const open = (event: Event) => {
    if (keys.length <= MAX_UNSEARCHED) return;
    event.preventDefault();
    setOpen(!isOpen);
  };
  return (
    <>
      <select
        ref={field}
        class="field"
        aria-label={label}
        title={disabledBecause ?? (value ? fullName(trace, value) : label)}
        disabled={disabledBecause !== undefined}
        value={value}
        onMouseDown={open}
        onKeyDown={(event) => [" ", "Enter", "ArrowDown", "F4"].includes(event.key) && open(event)}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {none !== undefined && <option value="">{none}</option>}
        {listed.map((key) => (
          <option key={key} value={key}>
            {textOf(key)}
          </option>
        ))}
      </select>
      {isOpen && field.current && (
        <Popup {...props} textOf={textOf} anchor={field.current} close={() => setOpen(false)} />
      )}
    </>
  );
}

interface PopupProps extends Props {
  anchor: HTMLElement;
  textOf(key: string): string;
  close(): void;
}

function Popup({ label, none, keys, value, onChange, anchor, textOf, close }: PopupProps) {
  const trace = useViewer().trace.value;
  const id = useId();
  const [popup, list] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const all = useMemo(() => (none === undefined ? keys : ["", ...keys]), [keys]);
  const spellings = useMemo(
    () => all.map((key) => `${spellingsOf(trace, key)}\n${textOf(key).toLowerCase()}`),
    [all],
  );
  const [filter, setFilter] = useState("");
  const [active, setActive] = useState(Math.max(all.indexOf(value), 0));
  const found = useMemo(() => {
    const passing = all.filter((_, at) => passesFilter(spellings[at], filter));
    // A word that is seen in a name counts for more than one among its hidden arguments.
    const isSeen = (key: string) => passesFilter(textOf(key).toLowerCase(), filter);
    return [...passing.filter(isSeen), ...passing.filter((key) => !isSeen(key))];
  }, [all, filter]);
  const first = active - (active % MAX_LISTED);
  const unlisted = found.length - found.slice(first, first + MAX_LISTED).length;

  useLayoutEffect(() => {
    const [element, frame] = [popup.current, anchor.closest(".viewer")];
    if (!element || !frame) return;
    // In the top layer, as a toolbar would cut it off, but within the viewer's own bounds.
    const [from, room] = [anchor.getBoundingClientRect(), frame.getBoundingClientRect()];
    const width = Math.min(POPUP.width, room.width - 2 * POPUP.margin);
    Object.assign(element.style, {
      left: `${Math.min(from.left, room.right - width - POPUP.margin)}px`,
      top: `${from.bottom + 2}px`,
      width: `${width}px`,
      maxHeight: `${Math.min(POPUP.height, room.bottom - from.bottom - POPUP.margin)}px`,
    });
    element.showPopover?.();
    element.querySelector("input")?.focus({ preventScroll: true });
    // It would stay behind if a notebook scrolled.
    const onScroll = () => anchor.getBoundingClientRect().top !== from.top && close();
    addEventListener("scroll", onScroll, true);
    return () => removeEventListener("scroll", onScroll, true);
  }, []);
  useLayoutEffect(() => {
    const [scroller, row] = [list.current, list.current?.children[active - first] as HTMLElement];
    if (!scroller || !row) return;
    const { scrollTop, clientHeight } = scroller;
    const bottom = row.offsetTop + row.offsetHeight;
    scroller.scrollTop = scrollToShow(row.offsetTop, bottom, scrollTop, clientHeight);
  }, [active, found]);

  const finish = (key?: string) => {
    focusViewer(anchor);
    close();
    if (key !== undefined) onChange(key);
  };
  const keyActions: Record<string, (() => void) | undefined> = {
    ArrowDown: () => setActive(Math.max(Math.min(active + 1, found.length - 1), 0)),
    ArrowUp: () => setActive(Math.max(active - 1, 0)),
    Enter: () => found.length && finish(found[active]),
    Escape: () => finish(),
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps the focus in the field
    <div
      class="picker"
      popover="manual"
      ref={popup}
      onMouseDown={(event) => (event.target as Element).matches("input") || event.preventDefault()}
    >
      <input
        class="field"
        role="combobox"
        aria-label="Search the choices"
        aria-expanded="true"
        aria-controls={id}
        aria-activedescendant={found.length ? `${id}-${active}` : undefined}
        placeholder={`Search ${formatNumber(keys.length)} names`}
        spellcheck={false}
        value={filter}
        onInput={(event) => {
          setFilter(event.currentTarget.value);
          setActive(0);
        }}
        onBlur={close}
        onKeyDown={(event) => {
          if (keyActions[event.key]) event.preventDefault();
          keyActions[event.key]?.();
        }}
      />
      <div
        class="picker-choices"
        id={id}
        role="listbox"
        aria-label={`${label}: choices`}
        ref={list}
      >
        {found.slice(first, first + MAX_LISTED).map((key, at) => (
          <button
            key={key}
            id={`${id}-${first + at}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={first + at === active}
            title={[...new Set([fullName(trace, key), key])].join("\n")}
            onClick={() => finish(key)}
          >
            {textOf(key)}
          </button>
        ))}
      </div>
      {!found.length && <span class="muted">No name matches.</span>}
      {unlisted > 0 && <span class="muted">{formatNumber(unlisted)} more: type to find them.</span>}
    </div>
  );
}

/** A method goes by its own name unless another function has that name too. */
function methodNames(keys: string[]): Map<string, string> {
  const short = keys.map((key) => key.replace(/^[A-Z]\w*\.(?=[A-Za-z_]\w*$)/, ""));
  const counts = new Map<string, number>();
  for (const name of short) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Map(keys.map((key, at) => [key, counts.get(short[at]) === 1 ? short[at] : key]));
}
