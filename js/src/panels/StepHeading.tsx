import { useMemo } from "preact/hooks";
import { accountIn } from "../analysis/account";
import type { Viewer } from "../app/viewer";
import type { Step } from "../payload/trace";
import { Button } from "../ui/controls";
import { Notices } from "../ui/Notices";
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
  if (!first || !last || !pairing) return null;
  const [trace, isRange] = [viewer.trace.value, first !== last];
  const steps = trace.steps
    .slice(first.index, last.index + 1)
    .filter((step) => step.chain === first.chain);
  const reported = (kind: "errors" | "warnings") =>
    steps.flatMap((step) =>
      reportsOf(step)[kind].map((text) =>
        isRange ? `${step.number} ${step.name}: ${text}` : text,
      ),
    );
  const playground = viewer.playground.value;
  const language = (pairing.before.units[0] ?? pairing.after.units[0])?.language.name;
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
        {playground?.languages.includes(language) && !isRange && (
          <span class="play-opener">
            <Button
              title="Start from this step's input and pass"
              onClick={() => playground.open(first.number)}
            >
              Open in the playground
            </Button>
          </span>
        )}
      </div>
      <Notices
        label="What the pass reported"
        errors={reported("errors")}
        warnings={reported("warnings")}
        notes={[...(isRange ? [] : first.notes), ...pairing.notes]}
      />
      <StepRemarks {...{ viewer, steps }} />
    </>
  );
}
