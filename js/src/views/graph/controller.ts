/** The graph view's state, which outlives its tab, and all that follows from it. */

import { batch, computed, signal } from "@preact/signals";
import type { GraphOptions } from "../../app/state";
import type { Viewer } from "../../app/viewer";
import { SIDES } from "../../payload/pairing";
import { spellingsOf } from "../../ui/names";
import type { Viewpoint } from "./camera";
import { type Graph, NO_NODE } from "./model/graph";
import { cardOf, summaryOf } from "./picture/cards";
import { Fate } from "./picture/choose";
import { dotOf } from "./picture/layout";
import { type Item, pictureOf } from "./picture/picture";
import { presentationOf } from "./picture/presentation";
import {
  type Flow,
  graphOf,
  type Mode,
  selectedNode,
  shownGraph,
  sideOf,
  usualFunction,
  versionsOf,
} from "./subject";

export const LIMITS = { usual: 100, most: 2700 };
const REVEALED_AT_ONCE = 24;
/** Up to this many nodes, constants are drawn unless the user says otherwise. */
const SMALL = 24;

export class Controller {
  private readonly options = computed(() => this.viewer.state.graph.value);
  readonly mode = computed((): Mode => this.options.value.side ?? "after");
  readonly wishedFlow = computed((): Flow => this.options.value.flow ?? "data");
  readonly direction = computed(() => this.options.value.direction ?? "TB");
  readonly depth = computed(() => this.options.value.depth ?? 0);
  readonly limit = signal(LIMITS.usual);
  readonly query = signal("");
  readonly wishesConstants = signal<boolean | undefined>(undefined);
  private readonly opened = signal(new Map<string, boolean>());
  private readonly opensAll = signal<boolean | undefined>(undefined);
  /** Node numbers mean something in one graph only. */
  private readonly pins = signal<{ graph?: Graph; anchor: number; revealed: number[] }>({
    anchor: NO_NODE,
    revealed: [],
  });
  /** The argument that was picked, which the selection forgets from pass to pass. */
  private pickedName?: string;
  /** A node of the box that was last opened or closed, which should stay where it is. */
  touched = NO_NODE;
  /** Whether the selection was sought, and is still to be brought into view. */
  readonly isSought = signal(false);
  /** How a picture was being looked at when the tab was left. */
  left?: { dot: string; selected: number; viewpoint: Viewpoint };

  constructor(readonly viewer: Viewer) {}

  choose(options: GraphOptions): void {
    this.viewer.update({ graph: { ...this.options.peek(), ...options } });
  }

  private lastChoice?: { pairing: unknown; name: string };

  readonly name = computed(() => {
    const { viewer, lastChoice } = this;
    const pairing = viewer.pairing.value;
    const keeps = !viewer.selected.value && lastChoice?.pairing === pairing && lastChoice?.name;
    const name =
      viewer.state.function.value || keeps || (pairing && usualFunction(viewer, pairing));
    this.lastChoice = { pairing, name: name ?? "" };
    return name ?? "";
  });

  readonly versions = computed(() => {
    const pairing = this.viewer.pairing.value;
    return pairing ? versionsOf(pairing, this.name.value) : {};
  });

  readonly hasBranches = computed(() => {
    const mode = this.mode.value;
    const sides = mode === "changes" ? SIDES : [mode];
    return sides.some((side) => graphOf(this.versions.value[side], "control").nodes.length);
  });

  readonly flow = computed(() => (this.hasBranches.value ? this.wishedFlow.value : "data"));

  readonly graph = computed(() => {
    const [pairing, mode] = [this.viewer.pairing.value, this.mode.value];
    if (!pairing) return graphOf(undefined, "data");
    const ignored = mode === "changes" ? this.viewer.ignored.value : 0;
    return shownGraph(pairing, this.name.value, mode, this.flow.value, ignored);
  });

  readonly selected = computed(() => {
    const [pairing, selected] = [this.viewer.pairing.value, this.viewer.selected.value];
    if (!pairing || !selected) return NO_NODE;
    const name = this.viewer.state.selection.value?.value ?? this.pickedName;
    return selectedNode(this.graph.value, pairing, selected, name);
  });

  readonly presentation = computed(() => presentationOf(this.viewer.trace.value));

  readonly drawsConstants = computed(() => {
    const isUsual = this.graph.value.nodes.length <= SMALL || !!this.presentation.value;
    return this.wishesConstants.value ?? isUsual;
  });

  /** The selection when the graph was first shown, so that picking a node moves nothing. */
  private readonly firstAnchor = computed(() => ({
    graph: this.graph.value,
    anchor: this.selected.peek(),
    revealed: [],
  }));

  private readonly currentPins = computed(() =>
    this.pins.value.graph === this.graph.value ? this.pins.value : this.firstAnchor.value,
  );

  readonly scene = computed(() => {
    const [graph, depth] = [this.graph.value, this.depth.value];
    const { anchor, revealed } = this.currentPins.value;
    const picture = pictureOf(graph, {
      anchor: depth ? this.selected.value : anchor,
      depth,
      revealed: new Set(revealed),
      opened: this.opened.value,
      opensAll: this.opensAll.value,
      inlines: !this.drawsConstants.value,
      limit: this.limit.value,
    });
    const [trace, presentation] = [this.viewer.trace.peek(), this.presentation.value];
    const cards = picture.items.map((item) => cardOf(trace, graph, item, presentation));
    return { picture, cards, dot: dotOf(picture, cards, this.direction.value) };
  });

  readonly matches = computed(() => {
    const query = this.query.value.trim().toLowerCase();
    if (!query) return [];
    const texts = this.searchTexts.value;
    return [...texts.keys()].filter((id) => texts[id].includes(query));
  });

  private readonly searchTexts = computed(() =>
    this.graph.value.nodes.map((node) =>
      spellingsOf(this.viewer.trace.peek(), `${node.opcode} ${summaryOf(node)}`),
    ),
  );

  select(id: number): void {
    const [node, pairing] = [this.graph.peek().nodes[id], this.viewer.pairing.peek()];
    if (!node || !pairing) return;
    const side = sideOf(node, this.mode.peek());
    const offset = node.unit.table.starts[node.statement];
    const line = pairing[side].lineOf({ unit: node.unit, offset }) + 1;
    this.pickedName = node.opcode === "argument" ? node.name : undefined;
    const value = this.pickedName && { value: this.pickedName };
    this.viewer.update({ selection: { side, line, ...value } });
  }

  /** Makes sure that the selected node has a box. */
  revealSelected(): void {
    const [id, graph] = [this.selected.peek(), this.graph.peek()];
    const { items, itemOf } = this.scene.peek().picture;
    const item: Item | undefined = items[itemOf[id]];
    const isHead = item?.kind === "cluster" && graph.clusters[item.subject].head === id;
    if (id === NO_NODE || item?.kind === "node" || isHead) return;
    const opened = new Map(this.opened.peek());
    for (const cluster of graph.clustersOf(id)) opened.set(graph.clusterKeys[cluster], true);
    batch(() => {
      this.opened.value = opened;
      this.pins.value = { graph, anchor: id, revealed: this.currentPins.peek().revealed };
    });
  }

  /** Selects the next of some nodes, in the program's order. */
  go(ids: number[], direction: number): void {
    const current = this.selected.peek();
    const ordered = direction > 0 ? ids : ids.toReversed();
    if (!ids.length) return;
    this.select(ordered.find((id) => (id - current) * direction > 0) ?? ordered[0]);
    this.revealSelected();
    this.isSought.value = true;
  }

  setOpen(cluster: number, isOpen: boolean): void {
    const { graph, itemOf } = this.scene.peek().picture;
    this.touched = itemOf.findIndex((at, id) => at >= 0 && graph.clustersOf(id).includes(cluster));
    this.opened.value = new Map(this.opened.peek()).set(graph.clusterKeys[cluster], isOpen);
  }

  setAllOpen(isOpen: boolean): void {
    batch(() => {
      const keys = isOpen ? [] : this.graph.peek().clusterKeys;
      this.opened.value = new Map(keys.map((key) => [key, false]));
      this.opensAll.value = isOpen;
    });
  }

  /** Shows the part of a fold that is next to what is drawn. */
  unfold(item: Item): void {
    const { graph, items, itemOf } = this.scene.peek().picture;
    const own = item.nodes.filter((id) => itemOf[id] >= 0);
    const isAbove = item === items[0] && item.subject !== Fate.crowded;
    const ids = isAbove ? own.slice(-REVEALED_AT_ONCE) : own.slice(0, REVEALED_AT_ONCE);
    const { anchor, revealed } = this.currentPins.peek();
    this.touched = ids[isAbove ? ids.length - 1 : 0];
    this.pins.value = { graph, anchor, revealed: [...revealed, ...ids] };
  }

  /** Back to the first picture. */
  reset(): void {
    batch(() => {
      this.limit.value = LIMITS.usual;
      this.opened.value = new Map();
      this.opensAll.value = this.wishesConstants.value = undefined;
      this.pins.value = { graph: this.graph.peek(), anchor: this.selected.peek(), revealed: [] };
    });
  }
}
