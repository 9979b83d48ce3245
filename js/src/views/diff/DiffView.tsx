import { Fragment } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { countPairing } from "../../analysis/counts";
import { useKept } from "../../app/kept";
import { useKeys } from "../../app/keys";
import type { Viewer } from "../../app/viewer";
import { notReady } from "../../panels/Progress";
import type { Side } from "../../payload/format";
import { opposite, type Pairing, SIDES } from "../../payload/pairing";
import { useRuler } from "../../ui/ruler";
import { useSize } from "../../ui/size";
import { breaksOf, widthOf } from "../../ui/wrap";
import { sourceOf } from "../source/model";
import { blameWidth, lineBlamer } from "./Blame";
import { DiffStatus } from "./DiffStatus";
import { canBlame, DiffToolbar } from "./DiffToolbar";
import { finderOf, type Match } from "./finder";
import { useGeometry } from "./geometry";
import { layoutOf } from "./layout";
import { matchSpans, selectionMarks, sourceSpans } from "./marks";
import { useNavigation } from "./navigation";
import { Pane } from "./Pane";
import { PaneHeading } from "./PaneHeading";
import { changeSpans, foldedRows, type Span, unifiedRows, widened } from "./rows";
import { type Actions, LINE_HEIGHT, type Scene } from "./scene";
import { useScrolling } from "./scrolling";
import { lineShower } from "./shown";

const EVERYTHING: Span[] = [[0, Number.POSITIVE_INFINITY]];
const NOTHING: never[] = [];
/** Narrower than this, each side would have under 50 columns. */
const MIN_SIDE_BY_SIDE_WIDTH = 820;
const MIN_NAMED_BLAME = 10;
const MIN_WIDE_HEADING = 340;

export function DiffView({ viewer }: { viewer: Viewer }) {
  const pairing = viewer.pairing.value;
  return pairing ? <Diff viewer={viewer} pairing={pairing} /> : null;
}

function Diff({ viewer, pairing }: { viewer: Viewer; pairing: Pairing }) {
  const { state } = viewer;
  const [name, context, ignored] = [
    state.function.value,
    state.context.value,
    viewer.ignored.value,
  ];
  const [trace, pattern] = [viewer.trace.value, viewer.pattern.value];
  const found = finderOf(viewer).matches.value;
  const missing = viewer.step.value === viewer.lastStep.value ? viewer.step.value?.missing : null;
  const sides: Side[] = missing ? [opposite(missing)] : pairing.before.length ? SIDES : ["after"];

  const firstPane = useRef<HTMLElement>(null);
  const { width, height } = useSize(firstPane);
  const fitting = width && width < MIN_SIDE_BY_SIDE_WIDTH ? "unified" : "side-by-side";
  const arrangement = state.layout.value === "auto" ? fitting : state.layout.value;
  const isUnified = arrangement === "unified" && sides.length > 1;
  const layout = layoutOf(pairing, name, !isUnified);
  const changes = useMemo(() => changeSpans(layout, ignored), [layout, ignored]);
  const fromSource = sourceOf(viewer).markedLines.value;
  const marked = useMemo(() => sourceSpans(layout, fromSource), [layout, fromSource]);
  const matches = useMemo(() => [...matchSpans(layout, found), ...marked], [layout, found, marked]);
  const atFirst = missing ? EVERYTHING : NOTHING;
  const [unfolded, setUnfolded] = useKept(viewer, "diff unfolded", atFirst, layout);
  const [literals, setLiterals] = useKept<number[]>(viewer, "diff literals", NOTHING, layout);
  const show = useMemo(() => {
    const isOpen = (side: Side, line: number) => literals.includes(layout.positionOf(side, line));
    return lineShower(pairing, sides.length === 1, isOpen);
  }, [layout, literals, sides.length]);
  const rows = useMemo(() => {
    const folded = foldedRows(layout, [...widened(changes, context), ...matches, ...unfolded]);
    const onlyBefore = found.filter(({ side }) => side === "before").map(({ line }) => line);
    return isUnified ? unifiedRows(folded, ignored, new Set(onlyBefore)) : folded;
  }, [layout, changes, context, matches, unfolded, isUnified]);

  const panes = arrangement === "stacked" ? sides.map((side) => [side]) : [sides];
  const { ruler, characterWidth } = useRuler();
  const cellWidth = isUnified ? width : width / panes[0].length;
  const [before, after] = [viewer.step.value, viewer.lastStep.value];
  const isBlaming = state.blame.value && canBlame(trace) && !trace.pending;
  const blame = useMemo(() => {
    if (!isBlaming || !before || !after) return undefined;
    return lineBlamer(trace, pairing, { before, after }, ignored);
  }, [isBlaming, trace, pairing, before, after, ignored]);
  const blameColumns = blame ? blameWidth(cellWidth / characterWidth) : 0;
  const { gutter, columns, visible, tops, overflow } = useGeometry(pairing, show, rows, sides, {
    cellWidth: cellWidth - blameColumns * characterWidth,
    characterWidth,
    wrap: state.wrap.value,
  });
  const scrolling = useScrolling(viewer, firstPane, rows, tops, layout, width > 0);
  const { scrollTop, scrollLeft, scrollTo } = scrolling;
  const unfold = (span: Span) => setUnfolded([...unfolded, span]);
  const offsetOf = ({ side, line }: Match) => {
    const { text, chips } = show(side, line);
    const seen = pattern ? text.search(pattern) : -1;
    const at = seen < 0 ? (chips[0]?.start ?? 0) : seen;
    const column = overflow ? widthOf(text.slice(0, at)) : 0;
    return {
      down: LINE_HEIGHT * breaksOf(text, columns).filter((each) => each <= at).length,
      left: column < 0.75 * visible ? 0 : (column - visible / 3) * characterWidth,
    };
  };
  const { cursor, reveal, jump, moveSelection } = useNavigation({
    ...{ viewer, layout, rows, tops, changes, marked },
    ...{ scrollTop, height, scrollTo, unfold, offsetOf },
  });
  useKeys(viewer, {
    n: () => jump(1),
    p: () => jump(-1),
    "Shift+ArrowDown": () => moveSelection(1),
    "Shift+ArrowUp": () => moveSelection(-1),
  });

  const selected = viewer.selected.value;
  const scene = useMemo(
    (): Scene => ({
      trace,
      pairing,
      layout,
      show,
      blame,
      ignored,
      columns,
      pattern,
      fromSource,
      ...selectionMarks(pairing, layout, selected),
    }),
    [trace, layout, show, blame, ignored, columns, pattern, selected, fromSource],
  );
  const actions: Actions = {
    reveal,
    unfold,
    toggleLiterals: (position) => {
      const others = literals.filter((each) => each !== position);
      setLiterals(others.length < literals.length ? others : [...others, position]);
    },
    select: (side, line, value) =>
      viewer.update({ selection: { side, line, ...(value && { value }) } }),
  };
  const geometry = { tops, width, height, overflow, scrollTop, scrollLeft };
  return (
    <div
      class={blameColumns < MIN_NAMED_BLAME ? "diff diff-terse" : "diff"}
      style={{ "--gutter": `${gutter}ch`, "--blame": `${blameColumns * characterWidth}px` }}
    >
      <DiffToolbar
        {...{ viewer, pairing, arrangement }}
        expandAll={() => setUnfolded(EVERYTHING)}
        collapseAll={() => {
          setUnfolded(NOTHING);
          setLiterals(NOTHING);
        }}
      />
      {ruler}
      {panes.map((own, at) => (
        <Fragment key={at}>
          <div class="pane-headings" style={{ width: width ? `${width}px` : undefined }}>
            {own.map((side) => (
              <PaneHeading
                key={side}
                {...{ viewer, side }}
                module={pairing[side]}
                isNarrow={width / own.length < MIN_WIDE_HEADING}
              />
            ))}
          </div>
          <Pane
            {...{ scene, actions, rows, geometry, cursor }}
            sides={own}
            scroller={scrolling.panes[at]}
            onScroll={scrolling.follow}
          />
        </Fragment>
      ))}
      {state.blame.value && canBlame(trace) && trace.pending > 0 && (
        <div class="not-ready">{notReady("The blame", trace)}</div>
      )}
      <DiffStatus
        {...{ viewer, ignored, jump }}
        runs={layout.runs}
        hidden={layout.isAbreast ? 0 : countPairing(pairing, ignored, name).hidden}
        changeCount={changes.length}
        current={changes.findIndex(([start, stop]) => cursor >= start && cursor < stop)}
      />
    </div>
  );
}
