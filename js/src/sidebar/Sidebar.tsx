import { useMemo, useState } from "preact/hooks";
import { useKeys } from "../app/keys";
import type { Viewer } from "../app/viewer";
import type { Step } from "../payload/trace";
import { Button } from "../ui/controls";
import { FunctionSelect } from "../ui/FunctionSelect";
import { countedSteps, countsAsChanged, listEntries } from "./entries";
import { LineCounts } from "./LineCounts";
import { StepList } from "./StepList";

export function Sidebar({ viewer }: { viewer: Viewer }) {
  const [name, setName] = useState("");
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const { steps, units, attachments } = viewer.trace.value;
  const [ignored, focus] = [viewer.ignored.value, viewer.state.focus.value];
  const showsChanged = viewer.state.show_changed.value;
  const showsUnchanged = viewer.state.show_unchanged.value;
  const counted = useMemo(() => countedSteps(steps, ignored, focus), [steps, ignored, focus]);
  const entries = useMemo(
    () => listEntries(counted, { name, showsChanged, showsUnchanged, folded }),
    [counted, name, showsChanged, showsUnchanged, folded],
  );
  const functions = useMemo(
    () => [...new Set(units.map((unit) => unit.name).filter(Boolean))],
    [units],
  );
  const totals = useMemo(() => {
    // A pass that runs others would count their lines twice.
    const leaves = counted.filter((entry) => !entry.hasChildren);
    const sum = (key: "inserted" | "deleted") =>
      leaves.reduce((n, each) => n + each.counts[key], 0);
    const changed = counted.filter(countsAsChanged).length;
    return { inserted: sum("inserted"), deleted: sum("deleted"), changed };
  }, [counted]);

  const choose = (step: Step, isRange: boolean) => {
    if (isRange) viewer.update({ to: step.number });
    else viewer.update({ step: step.number, to: null, ...(focus && { function: focus }) });
  };
  const move = (direction: number, isRange = false) => {
    const from = (direction > 0 || isRange ? viewer.lastStep : viewer.step).peek()?.index ?? -1;
    const listed = entries.filter((entry) => "step" in entry);
    const next =
      direction > 0
        ? listed.find(({ step }) => step.index > from)
        : listed.findLast(({ step }) => step.index < from);
    if (next) choose(next.step, isRange);
  };
  useKeys(viewer, {
    j: () => move(1),
    k: () => move(-1),
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    J: () => move(1, true),
    K: () => move(-1, true),
  });

  const narrowTo = (key: string) => {
    const listed = countedSteps(steps, ignored, key);
    const isListed = listed.some(({ step }) => step === viewer.step.peek());
    const first = isListed ? undefined : (listed.find(countsAsChanged) ?? listed.at(0));
    viewer.update({ focus: key, function: key, ...(first && { step: first.step.number }) });
  };
  const toggleFold = (key: string) => {
    const next = new Set(folded);
    if (!next.delete(key)) next.add(key);
    setFolded(next);
  };

  return (
    <nav class="sidebar" aria-label="Passes">
      <div class="sidebar-controls">
        <input
          class="field"
          type="search"
          aria-label="Filter passes by name"
          placeholder="Filter passes"
          spellcheck={false}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        {functions.length > 1 && (
          <FunctionSelect
            label="List one function's passes"
            none="All functions"
            keys={functions}
            value={focus}
            onChange={narrowTo}
          />
        )}
        <div class="sidebar-filters">
          <Button
            pressed={showsChanged}
            onClick={() => viewer.update({ show_changed: !showsChanged })}
          >
            {attachments.comparison ? "Different" : "Changed"} {totals.changed}
          </Button>
          <Button
            pressed={showsUnchanged}
            onClick={() => viewer.update({ show_unchanged: !showsUnchanged })}
          >
            {attachments.comparison ? "Same" : "No-op"} {counted.length - totals.changed}
          </Button>
          <span class="totals" title="Lines inserted and deleted by all these passes">
            <LineCounts counts={totals} />
          </span>
        </div>
      </div>
      <StepList {...{ viewer, entries, folded, choose, toggleFold }} />
    </nav>
  );
}
