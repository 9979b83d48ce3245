import type { Viewer } from "../../app/viewer";
import { MatchPosition } from "../../panels/FindResults";
import { changeNames } from "../../payload/changes";
import type { Run } from "../../payload/pairing";
import { Button, Group, StatusLine } from "../../ui/controls";
import { counted } from "../../ui/text";

interface Props {
  viewer: Viewer;
  runs: Run[];
  hidden: number;
  ignored: number;
  changeCount: number;
  /** The change that `n` and `p` last went to, from 0, or -1. */
  current: number;
  jump(direction: number): void;
}

export function DiffStatus({ viewer, runs, hidden, ignored, changeCount, current, jump }: Props) {
  const kinds = runs.reduce((all, { changes }) => (changes & ~ignored ? all : all | changes), 0);
  const step = viewer.step.value;
  const missing = step === viewer.lastStep.value && step?.missing;
  const none = missing ? `There is no text ${missing} this pass to compare with` : "No change";
  const lines = counted(hidden, "line that differs", "lines that differ");
  const aside = hidden
    ? `Hidden: ${lines} only in ${changeNames(kinds).join(", ")}`
    : "Nothing hidden";
  return (
    <StatusLine>
      <Group label="Changes">
        <Button label="Previous change (p)" disabled={!changeCount} onClick={() => jump(-1)}>
          ↑
        </Button>
        <Button label="Next change (n)" disabled={!changeCount} onClick={() => jump(1)}>
          ↓
        </Button>
      </Group>
      <span>
        {current >= 0 && `${current + 1} of `}
        {changeCount ? counted(changeCount, "change") : none}
      </span>
      <MatchPosition viewer={viewer} />
      {!missing && (
        <span class="status-aside clipped" title={aside}>
          {aside}
        </span>
      )}
    </StatusLine>
  );
}
