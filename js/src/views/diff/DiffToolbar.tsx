import { useKeys } from "../../app/keys";
import type { Arrangement } from "../../app/state";
import { canNarrow, type Viewer } from "../../app/viewer";
import { IgnoreToggles } from "../../panels/IgnoreToggles";
import type { Pairing } from "../../payload/pairing";
import type { Trace } from "../../payload/trace";
import { Button, Choice, Group, Toolbar } from "../../ui/controls";
import { FunctionSelect } from "../../ui/FunctionSelect";
import { runsOf } from "../../ui/names";

interface Props {
  viewer: Viewer;
  pairing: Pairing;
  arrangement: Arrangement;
  expandAll(): void;
  collapseAll(): void;
}

const ARRANGEMENTS = { "side-by-side": "Side by side", stacked: "Stacked", unified: "Unified" };

/** A comparison's steps lead from one run to the other, so no pass made what they show. */
export function canBlame(trace: Trace): boolean {
  return !runsOf(trace) && trace.steps.length > 1;
}

export function DiffToolbar({ viewer, pairing, arrangement, expandAll, collapseAll }: Props) {
  const wrap = viewer.state.wrap.value;
  const layouts = Object.keys(ARRANGEMENTS) as Arrangement[];
  const position = layouts.indexOf(arrangement);
  const [olds, news] = [pairing.before.functions, pairing.after.functions];
  const keys = pairing.functionKeys;
  const remark = (key: string) => {
    const [added, deleted, changed] = runsOf(viewer.trace.peek())
      ? ["only in B", "only in A", "differs"]
      : ["added", "deleted", "changed"];
    if (!olds.has(key)) return ` (${added})`;
    if (!news.has(key)) return ` (${deleted})`;
    return olds.get(key) === news.get(key) ? "" : ` (${changed})`;
  };
  const toggleWrap = () => viewer.update({ wrap: !wrap });
  const blames = viewer.state.blame.value;
  const toggleBlame = () => viewer.update({ blame: !blames });
  useKeys(viewer, {
    a: toggleBlame,
    e: expandAll,
    c: collapseAll,
    w: toggleWrap,
    s: () => viewer.update({ layout: layouts[(position + 1) % layouts.length] }),
  });
  return (
    <Toolbar>
      <FunctionSelect
        label="Function"
        none="Whole file"
        keys={keys}
        value={viewer.state.function.value}
        remark={remark}
        disabledBecause={canNarrow(pairing) ? undefined : "Part of this snapshot does not parse"}
        onChange={(key) => viewer.update({ function: key })}
      />
      <Choice
        label="Layout"
        choices={ARRANGEMENTS}
        chosen={arrangement}
        onChoose={(layout) => viewer.update({ layout })}
      />
      <Button pressed={wrap} title="Wrap long lines (w)" onClick={toggleWrap}>
        Wrap
      </Button>
      {canBlame(viewer.trace.value) && (
        <Button
          pressed={blames}
          title="Name the pass that made or last changed each line (a)"
          onClick={toggleBlame}
        >
          Blame
        </Button>
      )}
      <Group label="Folding">
        <Button onClick={expandAll}>Expand all</Button>
        <Button onClick={collapseAll}>Collapse all</Button>
      </Group>
      <IgnoreToggles viewer={viewer} />
    </Toolbar>
  );
}
