/** A drawing as SVG. The keyboard works through the toolbar and the view's keys. */

// biome-ignore-all lint/a11y/noStaticElementInteractions: see above

import { useMemo } from "preact/hooks";
import { useViewer } from "../../app/context";
import { markName, sourceOf } from "../source/model";
import type { Controller } from "./controller";
import type { Drawing } from "./drawing";
import { bodyOf } from "./model/control";
import { clipped } from "./model/labels";
import { type Card, TEXT } from "./picture/cards";
import { arrowLabel, type Box, frameLabel } from "./picture/layout";
import type { Item } from "./picture/picture";

interface Props {
  controller: Controller;
  drawing: Drawing;
  selected: number;
  /** Whether its nodes are still those of the controller's graph. */
  isLive: boolean;
}

export function Shapes({ controller, drawing, selected, isLive }: Props) {
  const { picture, cards, layout } = drawing;
  const { graph, itemOf } = picture;
  const matches = controller.matches.value;
  const matched = useMemo(
    () => new Set(isLive ? matches.map((id) => itemOf[id]) : []),
    [matches, itemOf, isLive],
  );
  const marker = sourceOf(useViewer()).marker.value;
  const fromSource = useMemo(() => {
    const marks = new Map<number, number>();
    for (const [id, node] of marker && isLive ? graph.nodes.entries() : []) {
      for (const statement of node.kind === "block" ? bodyOf(node) : [node.statement]) {
        const mark = marker?.(node.unit, statement);
        if (mark) marks.set(itemOf[id], Math.max(mark, marks.get(itemOf[id]) ?? mark));
      }
    }
    return marks;
  }, [marker, graph, itemOf, isLive]);
  const own = itemOf[selected] ?? -1;
  const producers = new Set(graph.inputs[selected]?.map(({ source }) => itemOf[source]));
  const consumers = new Set(graph.outputs[selected]?.map(({ target }) => itemOf[target]));
  const roleOf = (at: number) =>
    at === own ? "selected" : producers.has(at) ? "producer" : consumers.has(at) ? "consumer" : "";
  const choose = (item: Item) => {
    if (!isLive) return;
    if (item.kind === "node") controller.select(item.subject);
    else if (item.kind === "cluster") controller.setOpen(item.subject, true);
    else controller.unfold(item);
  };
  const hasChanges = useMemo(() => graph.nodes.some(({ status }) => status), [graph]);
  return (
    <g class={hasChanges ? "graph-changes" : undefined}>
      {picture.frames.map((cluster) => {
        const box = layout.frames.get(cluster);
        if (!box) return null;
        const close = () => isLive && controller.setOpen(cluster, false);
        return (
          <g key={cluster} class="graph-frame">
            <rect {...box} rx={7} />
            <text x={box.x + 7} y={box.y + 13} onClick={close}>
              <title>{`${graph.clusters[cluster].label}. Click to close.`}</title>
              {frameLabel(picture, cluster)}
            </text>
          </g>
        );
      })}
      {picture.arrows.map((arrow, at) => {
        const { source, target, edge, conditions } = arrow;
        const route = layout.routes[at];
        if (!route) return null;
        const role = target === own ? "producer" : source === own ? "consumer" : "";
        const name = conditions.length ? clipped(conditions.join(", "), 600) : edge.name;
        return (
          <g
            key={at}
            class="graph-edge"
            data-kind={edge.kind}
            data-status={edge.status}
            data-role={role}
          >
            <title>{`${name} (${[edge.kind, edge.status].filter(Boolean).join(", ")})`}</title>
            <path d={route.path} />
            <path d={route.tip} class="graph-tip" />
            {route.label.length > 0 && (
              <text x={route.label[0] + 2} y={route.label[1] + 4} text-anchor="middle">
                {arrowLabel(arrow)}
              </text>
            )}
          </g>
        );
      })}
      {picture.items.map((item, at) => (
        <g
          key={at}
          class="graph-node"
          data-shape={cards[at].shape}
          data-status={cards[at].status}
          data-role={roleOf(at)}
          data-match={matched.has(at) || undefined}
          data-source={markName(fromSource.get(at))}
          data-custom={cards[at].fill && true}
          style={paintOf(cards[at])}
          transform={`translate(${layout.boxes[at].x.toFixed(1)} ${layout.boxes[at].y.toFixed(1)})`}
          onClick={() => choose(item)}
        >
          <Face card={cards[at]} box={layout.boxes[at]} />
        </g>
      ))}
    </g>
  );
}

function paintOf({ fill, series }: Card) {
  if (fill) return { "--graph-fill": fill };
  return series === undefined ? undefined : { "--graph-tint": `var(--series-${series})` };
}

function Face({ card, box: { width, height } }: { card: Card; box: Box }) {
  const isRound = /argument|output|fold/.test(card.shape);
  const radius = isRound ? Math.min(height / 2, 14) : card.shape === "constant" ? 1 : 4;
  const outline = (gap: number) => ({
    x: -gap,
    y: -gap,
    width: width + 2 * gap,
    height: height + 2 * gap,
    rx: Math.max(radius + gap, 0),
  });
  return (
    <>
      <title>{card.tooltip}</title>
      <rect class="graph-halo" {...outline(3)} />
      {card.shape === "closed" && <rect class="graph-box" {...outline(0)} x={3} y={3} />}
      <rect class="graph-box" {...outline(0)} />
      {card.shape === "output" && <rect class="graph-box" {...outline(-2.5)} />}
      {card.rows.map((row, at) => (
        <text key={at} x={TEXT.left} y={TEXT.top + (at + 1) * TEXT.line - 3.5}>
          {row.map(([text, style], position) => (
            <tspan key={position} class={`graph-${style}`}>
              {position ? ` ${text}` : text}
            </tspan>
          ))}
        </text>
      ))}
    </>
  );
}
