import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { isUndecided, openingStep } from "../analysis/counts";
import { leaveOnEscape, useKeys } from "../app/keys";
import type { Viewer } from "../app/viewer";
import type { Step } from "../payload/trace";
import { Button } from "../ui/controls";
import { FunctionSelect } from "../ui/FunctionSelect";
import { runsOf } from "../ui/names";
import { counted, formatNumber } from "../ui/text";
import { countedSteps, groupKey, listEntries, outcomeOf, totalOf } from "./entries";
import { LineCounts } from "./LineCounts";
import { StepList } from "./StepList";

export function Sidebar({ viewer }: { viewer: Viewer }) {
  const [name, setName] = useState("");
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());
  const { state } = viewer;
  const [trace, steps, ignored] = [
    viewer.trace.value,
    viewer.steps.value,
    viewer.ignoredThroughout.value,
  ];
  const [first, last, focus] = [viewer.step.value, viewer.lastStep.value, state.focus.value];
  const [showsChanged, showsUnchanged] = [state.show_changed.value, state.show_unchanged.value];
  const canGroup = useMemo(() => new Set(steps.map((step) => step.scope)).size > 1, [steps]);
  const isGrouped = canGroup && state.grouped.value;
  const all = useMemo(
    () => countedSteps(steps, ignored, focus, isGrouped),
    [steps, ignored, focus, isGrouped],
  );
  const filters = { name, showsChanged, showsUnchanged, isGrouped };
  const { entries, visited } = useMemo(
    () => listEntries(trace, all, { ...filters, folds, selected: [first, last] }),
    [all, ...Object.values(filters), folds, first, last],
  );
  const setFold = (key: string, isFolded: boolean) => setFolds(new Map(folds).set(key, isFolded));
  const group = isGrouped && first ? groupKey(first) : "";
  useLayoutEffect(() => void (group && setFold(group, false)), [group]);

  const choose = (step: Step, isRange: boolean) => {
    if (isRange) viewer.extendRange(step);
    else viewer.update({ step: step.number, to: null, ...(focus && { function: focus }) });
  };
  const move = (direction: number, isRange = false) => {
    const from = isRange
      ? viewer.looseEnd()
      : (direction > 0 ? viewer.lastStep : viewer.step).peek();
    const ordered = all.map(({ step }) => step);
    if (direction < 0) ordered.reverse();
    const at = from ? ordered.indexOf(from) : -1;
    const ahead =
      at < 0 && from
        ? ordered.filter(({ index }) => (index - from.index) * direction > 0)
        : ordered.slice(at + 1);
    const next = ahead.find((step) =>
      isRange
        ? step === viewer.fixedEnd() || (visited.has(step) && viewer.canReach(step))
        : visited.has(step),
    );
    if (next) choose(next, isRange);
  };
  const toggleGrouping = () => viewer.update({ grouped: !state.grouped.peek() });
  useKeys(viewer, {
    j: () => move(1),
    k: () => move(-1),
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    J: () => move(1, true),
    K: () => move(-1, true),
    g: toggleGrouping,
  });

  const narrowTo = (key: string) => {
    const listed = countedSteps(steps, ignored, key).map(({ step }) => step);
    const opening = first && listed.includes(first) ? undefined : openingStep(listed, ignored, key);
    viewer.update({ focus: key, function: key, ...(opening && { step: opening.number }) });
  };
  const functions = viewer.functions.value;
  const tally = useMemo(() => {
    const count = (outcome: string) => all.filter((each) => outcomeOf(each) === outcome).length;
    const isOpen = all.some(({ step }) => isUndecided(step));
    const total = totalOf(isGrouped ? countedSteps(steps, ignored, focus) : all);
    return {
      // A pass that only one of two runs has is a difference.
      changed: count("changed") + (runsOf(trace) ? count("unknown") : 0),
      unknown: runsOf(trace) ? 0 : count("unknown"),
      idle: count("idle"),
      failed: count("failed"),
      isOpen,
      total,
    };
  }, [all]);
  return (
    <nav class="sidebar" aria-label="Passes">
      <div class="sidebar-controls">
        <ProgramSelect viewer={viewer} />
        <input
          class="field"
          type="search"
          aria-label="Filter passes by name"
          placeholder="Filter passes"
          spellcheck={false}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
          onKeyDown={leaveOnEscape}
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
            {runsOf(trace) ? "Different" : "Changed"} {tally.isOpen && "≤ "}
            {formatNumber(tally.changed)}
          </Button>
          <Button
            pressed={showsUnchanged}
            onClick={() => viewer.update({ show_unchanged: !showsUnchanged })}
          >
            {runsOf(trace) ? "Same" : "No-op"} {tally.isOpen && "≥ "}
            {formatNumber(tally.idle)}
          </Button>
          {canGroup && (
            <Button
              pressed={isGrouped}
              title="Group passes by function (g)"
              onClick={toggleGrouping}
            >
              By function
            </Button>
          )}
          {tally.unknown > 0 && (
            <span class="badge" title="The dump lacks one side. They are listed with the changed.">
              {formatNumber(tally.unknown)} unknown
            </span>
          )}
          {tally.failed > 0 && <span class="badge badge-error">{tally.failed} failed</span>}
          {!tally.isOpen && !runsOf(trace) && (
            <span class="totals" title="Lines inserted, deleted and moved by all these passes">
              <LineCounts counts={tally.total} />
            </span>
          )}
        </div>
      </div>
      <StepList
        {...{ viewer, entries, folds, choose, setFold, isGrouped }}
        listing={JSON.stringify([filters, focus, ignored])}
      />
    </nav>
  );
}

function ProgramSelect({ viewer }: { viewer: Viewer }) {
  const programs = viewer.programs.value;
  const keys = useMemo(() => [...programs.keys()].filter(Boolean), [programs]);
  // Where each was left, so that two can be looked at in turn.
  const left = useMemo(() => new Map<string, number>(), []);
  const step = viewer.step.value;
  if (programs.size < 2 || !step) return null;
  left.set(step.program, step.index);
  const open = (name: string) => {
    const steps = programs.get(name) ?? [];
    const known = steps.find(({ index }) => index === left.get(name));
    viewer.update({
      step: (known ?? openingStep(steps, viewer.ignoredThroughout.peek()))?.number,
      to: null,
    });
  };
  return (
    <div class="sidebar-program">
      <span class="muted">Program</span>
      <FunctionSelect
        label="Program"
        none={programs.has("") ? "Other passes" : undefined}
        keys={keys}
        value={step.program}
        remark={(key) => ` · ${counted(programs.get(key)?.length ?? 0, "pass", "passes")}`}
        onChange={open}
      />
    </div>
  );
}
