import { useEffect, useRef, useState } from "preact/hooks";
import type { Viewer } from "../../app/viewer";
import type { Side } from "../../payload/format";
import { verbatim } from "../../payload/framing";
import type { Module } from "../../payload/module";
import { Button } from "../../ui/controls";
import { runsOf } from "../../ui/names";
import { counted } from "../../ui/text";
import { copyText } from "../../ui/transfer";

const FEEDBACK_MS = 1500;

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
  const heading = useRef<HTMLDivElement>(null);
  const [feedback, setFeedback] = useState("");
  useEffect(() => {
    if (!feedback) return;
    const timer = setTimeout(setFeedback, FEEDBACK_MS, "");
    return () => clearTimeout(timer);
  }, [feedback]);
  const copy = async () => {
    const button = heading.current?.querySelector("button");
    const step = (side === "before" ? viewer.step : viewer.lastStep).peek();
    const text = verbatim(module, step?.files[side]);
    if (button) setFeedback((await copyText(text, button)) ? "Copied" : "Could not copy");
  };
  const runs = runsOf(viewer.trace.value);
  const at = side === "before" ? 0 : 1;
  const facts = [runs?.names?.[at], counted(module.length, "line")].filter(Boolean).join(" · ");
  return (
    <div class="pane-heading" data-heading={side} ref={heading}>
      <b>{(runs?.sides ?? ["Before", "After"])[at]}</b>
      <span class="muted clipped" title={facts}>
        {facts}
      </span>
      <Button title="Copy full source" onClick={copy}>
        {feedback || (isNarrow ? "Copy" : "Copy full source")}
      </Button>
    </div>
  );
}
