import { useContext, useMemo } from "preact/hooks";
import { accountIn } from "../analysis/account";
import { useKept } from "../app/kept";
import type { Viewer } from "../app/viewer";
import type { Step } from "../payload/trace";
import { PlaygroundOpener } from "../playground/opener";
import { Button, Notice } from "../ui/controls";
import { fullName, shortName } from "../ui/names";
import { counted, formatSeconds } from "../ui/text";
import { StepRemarks } from "../views/source/remarks";

/** A warning that begins with a line of the error is that error in full. */
function reportsOf({ status, error, warnings, remarks }: Step) {
  const lines = status === "failed" ? (error || "The pass failed.").split("\n") : [];
  const firstLine = (text: string) => text.split("\n", 1)[0];
  const whole = warnings.filter((text) => lines.includes(firstLine(text)));
  const rest = lines.filter((line) => !whole.map(firstLine).includes(line)).join("\n");
  // These have a list of their own.
  const isRemark = (text: string) => remarks.some(([, said]) => firstLine(text).endsWith(said));
  return {
    errors: [rest, ...whole].filter(Boolean),
    warnings: warnings.filter((text) => !whole.includes(text) && !isRemark(text)),
  };
}

/** Names the selected pass or range, says what it did, and shows what it reported. */
export function StepHeading({ viewer }: { viewer: Viewer }) {
  const [first, last, pairing] = [viewer.step.value, viewer.lastStep.value, viewer.pairing.value];
  const name = viewer.state.function.value;
  const account = useMemo(() => pairing && accountIn(pairing, name), [pairing, name]);
  const openPlayground = useContext(PlaygroundOpener).value;
  // Many passes carry the same note, so one that has been read is put away for all.
  const [dismissed, setDismissed] = useKept<string[]>(viewer, "dismissed notes", []);
  if (!first || !last || !pairing) return null;
  const [trace, isRange] = [viewer.trace.value, first !== last];
  const steps = trace.steps
    .slice(first.index, last.index + 1)
    .filter((step) => step.chain === first.chain);
  const notices = steps.flatMap((step) => {
    const from = isRange ? `${step.number} ${step.name}: ` : "";
    const { errors, warnings } = reportsOf(step);
    return [
      ...errors.map((text) => ["error", from + text] as const),
      ...warnings.map((text) => ["warning", from + text] as const),
      ...(isRange ? [] : step.notes).map((text) => ["note", text] as const),
    ];
  });
  notices.push(...pairing.notes.map((text) => ["note", text] as const));
  const shown = notices.filter(([kind, text]) => kind !== "note" || !dismissed.includes(text));
  const facts = isRange
    ? [counted(steps.length, "pass", "passes")]
    : [
        first.scope && `on ${shortName(trace, first.scope)}`,
        first.phase,
        first.seconds !== null && formatSeconds(first.seconds),
      ];
  return (
    <>
      <div class="step-heading">
        <h2>
          <span class="muted">{first.number}</span> {first.name}
          {isRange && (
            <>
              {" "}
              <span class="muted">to {last.number}</span> {last.name}
            </>
          )}
        </h2>
        <span class="muted" title={isRange ? undefined : fullName(trace, first.scope)}>
          {facts.filter(Boolean).join(" · ")}
        </span>
        {isRange && (
          <Button label="End the range" onClick={() => viewer.update({ to: null })}>
            ×
          </Button>
        )}
        <span class="account">
          {name && account ? `In ${shortName(trace, name)}: ${account}` : account}
        </span>
        {openPlayground && !isRange && (
          <span class="play-opener">
            <Button
              title="Start from this step's input and pass"
              onClick={() => openPlayground(first.number)}
            >
              Open in the playground
            </Button>
          </span>
        )}
      </div>
      {shown.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <section class="notices" aria-label="What the pass reported" tabIndex={0}>
          {shown.map(([kind, text], at) => (
            <Notice
              key={at}
              kind={kind}
              onDismiss={kind === "note" ? () => setDismissed([...dismissed, text]) : undefined}
            >
              {text}
            </Notice>
          ))}
        </section>
      )}
      <StepRemarks {...{ viewer, steps }} />
    </>
  );
}
