import { useRef } from "preact/hooks";
import { leaveOnEscape, useKeys } from "../../app/keys";
import { IgnoreToggles } from "../../panels/IgnoreToggles";
import type { Pairing } from "../../payload/pairing";
import { Button, Choice, Group, Toolbar } from "../../ui/controls";
import { FunctionSelect } from "../../ui/FunctionSelect";
import type { Controller } from "./controller";

const MODES = { before: "Before", after: "After", changes: "Changes" };
const FLOWS = { data: "Data", control: "Control" };
const DIRECTIONS = { TB: "↓ Down", LR: "→ Right", BT: "↑ Up", RL: "← Left" };
const DEPTHS = [0, 1, 2, 3, 5, 8, 13];

export function GraphToolbar({
  controller,
  pairing,
}: {
  controller: Controller;
  pairing: Pairing;
}) {
  const { viewer, mode, depth, direction, query } = controller;
  const search = useRef<HTMLInputElement>(null);
  const [olds, news] = [pairing.before.functions, pairing.after.functions];
  const keys = pairing.functionKeys;
  const depths = [...new Set([...DEPTHS, depth.value])].sort((a, b) => a - b);
  const drawsConstants = controller.drawsConstants.value;
  useKeys(viewer, { s: () => search.current?.focus() });
  return (
    <Toolbar>
      <FunctionSelect
        label="Function"
        keys={keys}
        value={controller.name.value}
        remark={(key) => (olds.get(key) === news.get(key) ? "" : " (changed)")}
        onChange={(key) => viewer.update({ function: key })}
      />
      <Choice
        label="Graph to show"
        choices={MODES}
        chosen={mode.value}
        onChoose={(side) => controller.choose({ side })}
      />
      {controller.hasBranches.value && (
        <Choice
          label="Flow"
          choices={FLOWS}
          chosen={controller.wishedFlow.value}
          onChoose={(flow) => controller.choose({ flow })}
        />
      )}
      <input
        ref={search}
        class="field graph-search"
        type="search"
        aria-label="Find a node"
        placeholder="Find a node"
        title="By any text of its statement (s). Enter goes to the next."
        spellcheck={false}
        value={query.value}
        onInput={(event) => {
          query.value = event.currentTarget.value;
        }}
        onKeyDown={(event) => {
          if (event.key === "Enter")
            controller.go(controller.matches.peek(), event.shiftKey ? -1 : 1);
          leaveOnEscape(event);
        }}
      />
      <span class="graph-options">
        <select
          class="field"
          aria-label="Neighbourhood"
          title="Show only what is within this many edges of the selected node"
          value={depth.value}
          onChange={(event) => controller.choose({ depth: Number(event.currentTarget.value) })}
        >
          {depths.map((each) => (
            <option key={each} value={each}>
              {each ? `Depth ${each}` : "Any depth"}
            </option>
          ))}
        </select>
        <select
          class="field"
          aria-label="Direction"
          value={direction.value}
          onChange={(event) => controller.choose({ direction: event.currentTarget.value })}
        >
          {Object.entries(DIRECTIONS).map(([key, text]) => (
            <option key={key} value={key}>
              {text}
            </option>
          ))}
        </select>
      </span>
      {controller.flow.value === "data" && (
        <Button
          pressed={drawsConstants}
          title="Draw constants and weights as nodes, instead of naming them in their users"
          onClick={() => {
            controller.wishesConstants.value = !drawsConstants;
          }}
        >
          Constants
        </Button>
      )}
      {controller.graph.value.clusters.length > 0 && (
        <Group label="Clusters">
          <Button onClick={() => controller.setAllOpen(true)}>Expand all</Button>
          <Button onClick={() => controller.setAllOpen(false)}>Collapse all</Button>
        </Group>
      )}
      {mode.value === "changes" && <IgnoreToggles viewer={viewer} />}
    </Toolbar>
  );
}
