import { useViewer } from "../app/context";
import { useKept } from "../app/kept";
import { Notice } from "./controls";

interface Props {
  label: string;
  errors?: string[];
  warnings?: string[];
  notes: string[];
}

/** A note, once read, can be put away for every pass that carries it. The others stay. */
export function Notices({ label, errors = [], warnings = [], notes }: Props) {
  const viewer = useViewer();
  const [dismissed, setDismissed] = useKept<string[]>(viewer, `dismissed: ${label}`, []);
  const texts = {
    error: errors,
    warning: warnings,
    note: notes.filter((text) => !dismissed.includes(text)),
  };
  const shown = (["error", "warning", "note"] as const).flatMap((kind) =>
    texts[kind].map((text) => ({ kind, text })),
  );
  if (!shown.length) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="notices" aria-label={label} tabIndex={0}>
      {shown.map(({ kind, text }, at) => (
        <Notice
          key={at}
          kind={kind}
          onDismiss={kind === "note" ? () => setDismissed([...dismissed, text]) : undefined}
        >
          {text}
        </Notice>
      ))}
    </section>
  );
}
