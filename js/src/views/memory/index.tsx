import { useLayoutEffect, useMemo } from "preact/hooks";
import { useKept } from "../../app/kept";
import type { Viewer } from "../../app/viewer";
import { opposite } from "../../payload/pairing";
import { Button, EmptyState } from "../../ui/controls";
import type { ViewDefinition } from "../definition";
import { PlanView } from "./PlanView";
import { hasAddresses, type Plan } from "./plans";
import { choosePlan, type PlanChoice, plansOn, selectedOn } from "./scene";

function MemoryView({ viewer }: { viewer: Viewer }) {
  const [choice, setChoice] = useKept<PlanChoice>(viewer, "memory choice", { side: "after" });
  const sides = useMemo(
    () => ({ before: plansOn(viewer, "before"), after: plansOn(viewer, "after") }),
    [viewer.trace.value, viewer.step.value, viewer.lastStep.value, viewer.state.capacities.value],
  );
  // In a notebook cell, a selection's open history would leave the plan no room.
  useLayoutEffect(() => {
    if (viewer.host.fillsWindow || !viewer.showsHistory.peek()) return;
    viewer.showsHistory.value = false;
    return () => {
      viewer.showsHistory.value = true;
    };
  }, [viewer]);
  const wanted = viewer.selected.value?.side ?? choice.side;
  const side = sides[wanted].length ? wanted : opposite(wanted);
  const plans = sides[side];
  if (!plans.length) return <NoAddresses viewer={viewer} />;
  const selected = selectedOn(viewer, side);
  const { plan, buffer, time } = choosePlan(viewer, plans, choice, selected);
  const isCounterpart = ({ unit, space }: Plan) =>
    unit !== plan.unit && unit.name === plan.unit.name && space === plan.space;
  const other = sides[opposite(side)].find(isCounterpart);
  const shown: PlanChoice = { side: other ? side : "after", name: plan.unit.name };
  if (shown.side !== choice.side || shown.name !== choice.name) setChoice(shown);

  const onChoose = ({ space = viewer.state.space.peek(), ...next }: Partial<PlanChoice>) => {
    setChoice({ ...shown, ...next });
    const carried = next.side && selectedOn(viewer, next.side);
    if (carried) viewer.select(carried.side, carried);
    else viewer.update({ selection: null, space, ...(next.name && { function: next.name }) });
  };
  return <PlanView {...{ viewer, side, plans, plan, other, buffer, time, onChoose }} />;
}

function NoAddresses({ viewer }: { viewer: Viewer }) {
  const trace = viewer.trace.value;
  const having = trace.steps.filter((step) => hasAddresses(trace, step, "after"));
  const first = having.find((step) => step.chain === viewer.step.value?.chain) ?? having.at(0);
  return (
    <EmptyState>
      <p>There are no memory addresses at this pass.</p>
      {first && (
        <Button onClick={() => viewer.update({ step: first.number })}>
          Go to {first.number} {first.name}, the first that has them
        </Button>
      )}
    </EmptyState>
  );
}

export const memoryView: ViewDefinition = {
  id: "memory",
  label: "Memory",
  isAvailable: ({ annexes }) => "memory" in annexes,
  showsStep: true,
  Component: MemoryView,
  keys: [
    ["n p", "Next or previous conflict, or else buffer"],
    ["+ - f", "Zoom in, zoom out, fit"],
    ["z", "Zoom to the selected buffer"],
    ["w a s d", "Pan"],
    ["Shift", "Drag out a box to zoom to it"],
    ["Ctrl", "Zoom with the wheel; with Shift time alone, with Alt addresses alone"],
  ],
};
