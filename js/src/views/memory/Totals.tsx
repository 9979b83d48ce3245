/** A plan's totals, and the key to its colours. */

import { counted, formatNumber } from "../../ui/text";
import type { Plan } from "./plans";
import { formatBytes, formatChange } from "./words";

function Bytes({ of }: { of: number }) {
  return <b title={`${formatNumber(of)} bytes`}>{formatBytes(of)}</b>;
}

export function FusionEffect({ peaks: [before, after] }: { peaks: [number, number] }) {
  return (
    <span title="The most bytes that are live at once, from the shapes in each graph">
      Fusion: peak <Bytes of={before} /> → <Bytes of={after} /> ({formatChange(before, after)})
    </span>
  );
}

/** `earlier` is the same space before the step. */
export function Totals({ plan, earlier }: { plan: Plan; earlier?: Plan }) {
  const { arena, capacity, claim, conflicts, unshared } = plan;
  const saved = Math.max(unshared - arena, 0);
  return (
    <>
      <span class="memory-total">
        {plan.inPlace ? `${plan.space} takes` : "Arena"} <Bytes of={arena} />
        {capacity !== undefined && `, capacity ${formatBytes(capacity)}`}
        {earlier && earlier.arena !== arena && ` (${formatChange(earlier.arena, arena)} here)`}
      </span>
      <span class="memory-total">
        Reuse saves <Bytes of={saved} /> of {formatBytes(unshared)}
        {claim && (
          <span class="muted" title={`It claims ${formatNumber(claim[0])} bytes, views included`}>
            {claim[0] === saved
              ? " (as the dump says)"
              : ` (the dump claims ${formatBytes(claim[0])})`}
          </span>
        )}
      </span>
      {conflicts.length ? (
        <span class="badge badge-error">⚠ {counted(conflicts.length, "conflict")}</span>
      ) : (
        !plan.notes.length && (
          <span class="memory-total muted">
            No conflicts{plan.inPlace && capacity === undefined && "; no capacity was given"}
          </span>
        )
      )}
    </>
  );
}

/** What each buffer is coloured as. `fused` holds the lines of the nodes that fusion made. */
export function kindsOf({ buffers }: Plan, fused: number[] = []): string[] {
  const lines = new Set(fused);
  return buffers.map(({ owner, role, isOutput, line }) => {
    if (owner !== null) return "view";
    return role || (isOutput ? "output" : lines.has(line) ? "fused" : "temporary");
  });
}

export function Legend({ kinds }: { kinds: string[] }) {
  return (
    <span class="memory-legend muted">
      {[...new Set(kinds)].map((kind) => (
        <span key={kind}>
          <span class={`swatch memory-${kind}`} /> {kind}
        </span>
      ))}
    </span>
  );
}
