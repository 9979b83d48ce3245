import type { Counts } from "../analysis/counts";
import { counted } from "../ui/text";

export function LineCounts({ counts: { inserted, deleted, moved } }: { counts: Counts }) {
  return (
    <span class="line-counts">
      <span class="gain">+{inserted}</span> <span class="loss">−{deleted}</span>
      {moved > 0 && (
        <span class="moved" title={`${counted(moved, "line")} moved`}>
          {" "}
          ↕{moved}
        </span>
      )}
    </span>
  );
}
