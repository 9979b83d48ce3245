import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button } from "../ui/controls";
import { counted } from "../ui/text";

/** Lines and columns count from 1. */
export type Diagnostic = [line: number, column: number, message: string];

interface EditorProps {
  /** What the kernel has; null if that is too long to send. */
  text: string | null;
  diagnostics: Diagnostic[];
  onRun(text: string): void;
}

/** As in playground.css. */
const LINE_HEIGHT = 18;
const TAB_SIZE = 2;
const widthOf = (line: string) => line.replaceAll("\t", " ".repeat(TAB_SIZE)).length;

/** The input, with the tool's errors at their lines. Leaving it runs it, as Shift+Enter does. */
export function Editor({ text, diagnostics, onRun }: EditorProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const [isOpen, setIsOpen] = useState(true);
  const [edit, setEdit] = useState<string>();
  const draft = edit ?? text ?? "";
  const lines = useMemo(() => draft.split("\n"), [draft]);
  const ran = useMemo(() => (text ?? "").split("\n"), [text]);
  const numbers = useMemo(
    () => Array.from({ length: lines.length }, (_, at) => at + 1).join("\n"),
    [lines.length],
  );
  // An error stays only while its line is the one that the tool saw.
  const marks = diagnostics.filter(
    ([line], at) =>
      line <= lines.length &&
      lines[line - 1] === ran[line - 1] &&
      diagnostics.findIndex(([other]) => other === line) === at,
  );
  const firstError = diagnostics[0]?.[0];

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!firstError || !box || box.matches(":focus-within")) return;
    box.scrollTop = (firstError - 0.5) * LINE_HEIGHT - box.clientHeight / 2;
  }, [firstError]);

  if (text === null) {
    return <p class="play-row muted">The input is too long to edit here. Assign its `ir`.</p>;
  }
  const run = () => {
    if (draft !== text) onRun(draft);
    setEdit(undefined);
  };
  const goTo = ([line, column]: Diagnostic) => {
    const place = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
    field.current?.setSelectionRange(place, place);
    field.current?.focus({ preventScroll: true });
    scroller.current?.scrollTo(0, (line - 3) * LINE_HEIGHT);
  };
  const widest = lines.reduce((most, line) => Math.max(most, widthOf(line)), 0);
  return (
    <>
      <div class="play-row">
        <Button pressed={isOpen} title="Show the input" onClick={() => setIsOpen(!isOpen)}>
          Input
        </Button>
        <span class="muted play-hint">
          {counted(lines.length - Number(draft.endsWith("\n")), "line", "lines")}
          {draft !== text && ", edited. Shift+Enter runs it."}
        </span>
        {isOpen && marks.length > 0 && (
          <Button onClick={() => goTo(marks[0])}>Go to the error in line {marks[0][0]}</Button>
        )}
      </div>
      <div ref={scroller} class="play-editor" hidden={!isOpen}>
        <pre class="play-numbers" aria-hidden="true">
          {numbers}
        </pre>
        <div class="play-text">
          {marks.map(([line, , message]) => (
            <div
              key={line}
              class="play-mark"
              data-line={line}
              style={{
                top: `${(line - 1) * LINE_HEIGHT}px`,
                paddingLeft: `${widthOf(lines[line - 1]) + 3}ch`,
              }}
            >
              ✕ {message}
            </div>
          ))}
          <textarea
            ref={field}
            aria-label="Input IR"
            aria-invalid={marks.length > 0}
            wrap="off"
            spellcheck={false}
            autocapitalize="off"
            value={draft}
            style={{ height: `${lines.length * LINE_HEIGHT}px`, minWidth: `${widest + 4}ch` }}
            onInput={({ currentTarget: input }) => {
              setEdit(input.value);
              // It grows with its text, and the frame around it scrolls.
              requestAnimationFrame(() => input.scrollTo(0, 0));
            }}
            // A field that is out of the page for a moment is being moved to a new view.
            onBlur={({ currentTarget: input }) => queueMicrotask(() => input.isConnected && run())}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) {
                return;
              }
              event.preventDefault();
              event.stopPropagation();
              run();
            }}
          />
        </div>
      </div>
    </>
  );
}
