import type { Viewer } from "../../app/viewer";
import type { Side } from "../../payload/format";
import { verbatim } from "../../payload/framing";
import type { Module } from "../../payload/module";
import { CopyButton } from "../../ui/CopyButton";
import { runsOf } from "../../ui/names";
import { counted } from "../../ui/text";

export function PaneHeading({
  viewer,
  side,
  module,
  isNarrow,
}: {
  viewer: Viewer;
  side: Side;
  module: Module;
  isNarrow: boolean;
}) {
  const step = (side === "before" ? viewer.step : viewer.lastStep).value;
  const runs = runsOf(viewer.trace.value);
  const at = side === "before" ? 0 : 1;
  const facts = [runs?.names?.[at], counted(module.length, "line")].filter(Boolean).join(" · ");
  return (
    <div class="pane-heading" data-heading={side}>
      <b>{(runs?.sides ?? ["Before", "After"])[at]}</b>
      <span class="muted clipped" title={facts}>
        {facts}
      </span>
      <CopyButton
        label={isNarrow ? "Copy" : "Copy full source"}
        title="Copy full source"
        text={() => verbatim(module, step?.files[side])}
      />
    </div>
  );
}
