import { useContext, useMemo } from "preact/hooks";
import { accountIn } from "../analysis/account";
import type { Viewer } from "../app/viewer";
import { PlaygroundOpener } from "../playground/opener";
import { Button, Notice } from "../ui/controls";
import { counted, formatSeconds } from "../ui/text";

/** Names the selected pass or range, says what it did, and shows what it reported. */
export function StepHeading({ viewer }: { viewer: Viewer }) {
  const [first, last, pairing] = [viewer.step.value, viewer.lastStep.value, viewer.pairing.value];
  const name = viewer.state.function.value;
  const account = useMemo(() => pairing && accountIn(pairing, name), [pairing, name]);
  const openPlayground = useContext(PlaygroundOpener).value;
  if (!first || !last || !pairing) return null;
  const isRange = first !== last;
  const steps = viewer.trace.value.steps
    .slice(first.index, last.index + 1)
    .filter((step) => step.chain === first.chain);
  const notices = steps.flatMap((step) => {
    const from = isRange ? `${step.number} ${step.name}: ` : "";
    const error = step.status === "failed" ? [step.error || "The pass failed."] : [];
    return [
      ...error.map((text) => ["error", from + text] as const),
      ...step.warnings.map((text) => ["warning", from + text] as const),
      ...(isRange ? [] : step.notes).map((text) => ["note", text] as const),
    ];
  });
  notices.push(...pairing.notes.map((text) => ["note", text] as const));
  const facts = isRange
    ? [counted(steps.length, "pass", "passes")]
    : [
        first.scope && `on ${first.scope}`,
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
        <span class="muted">{facts.filter(Boolean).join(" · ")}</span>
        {isRange && (
          <Button label="End the range" onClick={() => viewer.update({ to: null })}>
            ×
          </Button>
        )}
        <span class="account">{name && account ? `In ${name}: ${account}` : account}</span>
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
      {notices.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <section class="notices" aria-label="What the pass reported" tabIndex={0}>
          {notices.map(([kind, text], at) => (
            <Notice key={at} kind={kind}>
              {text}
            </Notice>
          ))}
        </section>
      )}
    </>
  );
}
