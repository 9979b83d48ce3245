import { FORMAT } from "../../payload/changes";
import type { Pairing } from "../../payload/pairing";
import { Button, StatusLine } from "../../ui/controls";
import { counted, formatNumber } from "../../ui/text";
import { type Controller, LIMITS } from "./controller";
import { NO_NODE, type Status } from "./model/graph";
import { SIGNS, TONES } from "./picture/cards";
import { Fate } from "./picture/choose";
import { changedLines } from "./subject";

const EDGE_KINDS = { carried: "loop-carried", back: "back edge", write: "write", read: "read" };

export function GraphStatus({ controller, pairing }: { controller: Controller; pairing: Pairing }) {
  const { graph, shown, items, arrows } = controller.scene.value.picture;
  const { limit, depth } = controller;
  const total = graph.nodes.length;
  const size =
    shown < total
      ? `Showing ${formatNumber(shown)} of ${counted(total, "node")}`
      : `${counted(total, "node")}, ${counted(graph.edges.length, "edge")}`;
  const isCut = items.some(({ kind, subject }) => kind === "fold" && subject === Fate.beyond);
  const kinds = new Set<string>(arrows.map(({ edge }) => edge.kind));
  const resize = (to: number) => () => {
    limit.value = to;
  };
  return (
    <StatusLine>
      {controller.mode.value === "changes" && <Changes {...{ controller, pairing }} />}
      <span class="clipped">{size}</span>
      {isCut && limit.value < LIMITS.most && (
        <Button onClick={resize(limit.value * 3)}>Show more</Button>
      )}
      {limit.value > LIMITS.usual && <Button onClick={resize(LIMITS.usual)}>Show less</Button>}
      {controller.query.value && (
        <b>{counted(controller.matches.value.length, "match", "matches")}</b>
      )}
      {depth.value > 0 && controller.selected.value === NO_NODE && (
        <span class="clipped">Select a node to see its neighbourhood</span>
      )}
      <span class="status-aside graph-legend">
        {Object.entries(EDGE_KINDS).map(
          ([kind, text]) =>
            kinds.has(kind) && (
              <span key={kind}>
                <svg width={26} height={8} aria-hidden="true">
                  <g class="graph-edge" data-kind={kind}>
                    <path d="M0,4H18" />
                    <path class="graph-tip" d="M25,4L18,1V7Z" />
                  </g>
                </svg>
                {text}
              </span>
            ),
        )}
        {items.some(({ kind, named }) => kind === "node" && named.size) && (
          <span>← inputs with no arrow</span>
        )}
      </span>
    </StatusLine>
  );
}

function Changes({ controller, pairing }: { controller: Controller; pairing: Pairing }) {
  const { nodes } = controller.graph.value;
  const counts = (Object.keys(SIGNS) as Status[]).flatMap((status) => {
    const count = nodes.filter((node) => node.status === status).length;
    const text = `${SIGNS[status]}${formatNumber(count)} ${status}`;
    return count
      ? [
          <b key={status} class={TONES[status]}>
            {text}
          </b>,
        ]
      : [];
  });
  if (counts.length) return <>{counts}</>;
  const ignored = controller.viewer.ignored.value | FORMAT;
  const lines = changedLines(pairing, controller.name.value, ignored);
  return (
    <b>
      {lines
        ? `No node changed, but ${counted(lines, "line")} did: see the diff`
        : "No change in this function"}
    </b>
  );
}
