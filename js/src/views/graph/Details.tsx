/** All that the selected node's box leaves out, and the way to its producers and consumers. */

import { changeNames } from "../../payload/changes";
import { Highlighted } from "../../syntax/Highlighted";
import { Button } from "../../ui/controls";
import { formatNumber } from "../../ui/text";
import type { Controller } from "./controller";
import { bodyOf } from "./model/control";
import type { Edge, Node } from "./model/graph";
import { clipped, lineOf } from "./model/labels";
import { SIGNS, summaryOf } from "./picture/cards";

const MAX_LISTED = 12;
const MAX_TEXT = 6000;

export function Details({ controller }: { controller: Controller }) {
  const [graph, id] = [controller.graph.value, controller.selected.value];
  const node = graph.nodes[id];
  if (!node) return null;
  const { viewer } = controller;
  const custom = controller.presentation.value?.of(node);
  const isBlock = node.kind === "block";
  const list = (title: string, edges: Edge[], end: "source" | "target") => (
    <section aria-label={title}>
      <h4 class={`graph-${end}`}>
        {title} <span class="muted">{formatNumber(edges.length)}</span>
      </h4>
      {edges.slice(0, MAX_LISTED).map((edge, at) => {
        const { opcode, name } = graph.nodes[edge[end]];
        const remarks = [edge.kind !== "value" && edge.kind, edge.status].filter(Boolean);
        return (
          <button
            key={at}
            type="button"
            class="clipped"
            onClick={() => controller.select(edge[end])}
          >
            <code>
              {name || edge.name} <span class="muted">{[opcode, ...remarks].join(" · ")}</span>
            </code>
          </button>
        );
      })}
      {edges.length > MAX_LISTED && (
        <span class="muted">and {formatNumber(edges.length - MAX_LISTED)} more</span>
      )}
    </section>
  );
  const what = changeNames(node.changes ?? 0).join(", ");
  return (
    <section class="graph-details" aria-label="Selected node">
      <header>
        <h3 class="clipped">{node.name || node.opcode}</h3>
        <Button
          title="Show this statement in the diff"
          onClick={() => viewer.update({ view: "diff" })}
        >
          Diff
        </Button>
        <Button label="Clear the selection" onClick={() => viewer.update({ selection: null })}>
          ×
        </Button>
      </header>
      {node.status && (
        <p>
          <b>{`${SIGNS[node.status]} ${node.status}`}</b> {what}
        </p>
      )}
      {node.status === "changed" && node.former && <Text node={node.former} tone="was" />}
      <Text node={node} tone={node.status === "changed" ? "now" : ""} />
      {custom && <pre>{custom.tooltip}</pre>}
      {list(isBlock ? "Predecessors" : "Producers", graph.inputs[id], "source")}
      {list(isBlock ? "Successors" : "Consumers", graph.outputs[id], "target")}
    </section>
  );
}

function Text({ node, tone }: { node: Node; tone: string }) {
  const lines =
    node.kind === "block" ? bodyOf(node).map((at) => lineOf(node.unit, at)) : [summaryOf(node)];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <pre data-tone={tone} tabIndex={0}>
      <Highlighted text={clipped(lines.join("\n"), MAX_TEXT)} language={node.unit.language} />
    </pre>
  );
}
