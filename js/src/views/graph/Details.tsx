/** All that the selected node's box leaves out, and the way to its producers and consumers. */

import { useState } from "preact/hooks";
import { changeNames } from "../../payload/changes";
import { Highlighted } from "../../syntax/Highlighted";
import { Button } from "../../ui/controls";
import { fullName } from "../../ui/names";
import { formatNumber } from "../../ui/text";
import type { Controller } from "./controller";
import { bodyOf } from "./model/control";
import { isBranch, type Node } from "./model/graph";
import { clipped, detailOf, lineOf } from "./model/labels";
import { SIGNS, summaryOf } from "./picture/cards";

const LISTED = { first: 12, atOnce: 500 };
const MAX_TEXT = 6000;

export function Details({ controller }: { controller: Controller }) {
  const [graph, id] = [controller.graph.value, controller.selected.value];
  const node = graph.nodes[id];
  if (!node) return null;
  const { viewer } = controller;
  const custom = controller.presentation.value?.of(node);
  const isBlock = node.kind === "block";
  const detail = isBlock ? "" : detailOf(node);
  const callee = fullName(viewer.trace.value, detail);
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
      {callee !== detail && <pre>{callee}</pre>}
      <Edges
        key={`${id} in`}
        {...{ controller }}
        title={isBlock ? "Predecessors" : "Producers"}
        end="source"
      />
      <Edges
        key={`${id} out`}
        {...{ controller }}
        title={isBlock ? "Successors" : "Consumers"}
        end="target"
      />
    </section>
  );
}

function Edges(props: { controller: Controller; title: string; end: "source" | "target" }) {
  const { controller, title, end } = props;
  const [limit, setLimit] = useState(LISTED.first);
  const graph = controller.graph.value;
  const edges = graph[end === "source" ? "inputs" : "outputs"][controller.selected.value] ?? [];
  return (
    <section aria-label={title}>
      <h4 class={`graph-${end}`}>
        {title} <span class="muted">{formatNumber(edges.length)}</span>
      </h4>
      {edges.slice(0, limit).map((edge, at) => {
        const { opcode, name } = graph.nodes[edge[end]];
        const remarks = isBranch(edge.kind)
          ? [edge.name, edge.kind === "back" && "back"]
          : [opcode, edge.kind !== "value" && edge.kind];
        const remark = [...remarks, edge.status].filter(Boolean).join(" · ");
        return (
          <button
            key={at}
            type="button"
            class="clipped"
            title={`${name || edge.name} ${remark}`}
            onClick={() => controller.select(edge[end])}
          >
            <code>
              {name || edge.name} <span class="muted">{remark}</span>
            </code>
          </button>
        );
      })}
      {edges.length > limit && (
        <button type="button" class="graph-more" onClick={() => setLimit(limit + LISTED.atOnce)}>
          and {formatNumber(edges.length - limit)} more
        </button>
      )}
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
