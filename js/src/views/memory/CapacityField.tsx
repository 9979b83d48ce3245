import { useLayoutEffect, useRef } from "preact/hooks";
import { leaveOnEscape } from "../../app/keys";
import type { Viewer } from "../../app/viewer";
import type { Plan } from "./plans";
import { formatBytes, parseBytes } from "./words";

/** Few traces state a capacity, so the reader gives one. */
export function CapacityField({ viewer, plan }: { viewer: Viewer; plan: Plan }) {
  const { space, capacity } = plan;
  const brief = capacity === undefined ? "" : formatBytes(capacity);
  const shown = parseBytes(brief) === capacity ? brief : `${capacity}`;
  const field = useRef<HTMLInputElement>(null);
  // Not as a prop, which each redraw would put back over what is being typed.
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.value = shown;
    field.current.setCustomValidity("");
  }, [space, shown, viewer.state.capacities.value]);
  const apply = (input: HTMLInputElement) => {
    const bytes = parseBytes(input.value);
    const isValid = bytes !== undefined || !input.value.trim();
    input.setCustomValidity(isValid ? "" : "Give bytes, KiB, MiB or GiB, as in 184 KiB");
    if (!input.reportValidity()) return;
    const { [space]: _, ...others } = viewer.state.capacities.peek();
    viewer.update({ capacities: bytes === undefined ? others : { ...others, [space]: bytes } });
  };
  return (
    <input
      ref={field}
      class="field memory-capacity"
      aria-label={`Capacity of ${space}`}
      title={`The capacity of ${space}, as in 184 KiB. Buffers that end past it are conflicts.`}
      placeholder="Capacity"
      spellcheck={false}
      onChange={({ currentTarget }) => apply(currentTarget)}
      onKeyDown={leaveOnEscape}
    />
  );
}
