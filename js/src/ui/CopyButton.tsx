import { useEffect, useState } from "preact/hooks";
import { copyText } from "./transfer";

const FEEDBACK_MS = 1500;

/** Says for a moment whether it worked. */
export function CopyButton(props: { label: string; title?: string; text(): string }) {
  const [feedback, setFeedback] = useState("");
  useEffect(() => {
    if (!feedback) return;
    const timer = setTimeout(setFeedback, FEEDBACK_MS, "");
    return () => clearTimeout(timer);
  }, [feedback]);
  const copy = async (button: HTMLElement) =>
    setFeedback((await copyText(props.text(), button)) ? "Copied" : "Could not copy");
  return (
    <button
      type="button"
      class="button"
      title={props.title}
      onClick={({ currentTarget }) => copy(currentTarget)}
    >
      {feedback || props.label}
    </button>
  );
}
