import type { Viewer } from "../app/viewer";
import { IGNORABLE, type Ignorable } from "../payload/changes";
import { Button, Group } from "../ui/controls";

const LABELS: Record<Ignorable, [label: string, meaning: string]> = {
  format: ["Format", "indentation, spacing, wrapping and blank lines"],
  names: ["Names", "the names of local values and blocks"],
  debug: ["Debug", "source locations and debug metadata"],
  types: ["Types", "types, shapes, layouts and memory annotations, which can matter"],
};

export function IgnoreToggles({ viewer }: { viewer: Viewer }) {
  const ignore = viewer.state.ignore.value;
  const toggle = (kind: Ignorable) =>
    viewer.update({
      auto_ignore: false,
      ignore: IGNORABLE.filter((each) => ignore.includes(each) !== (each === kind)),
    });
  return (
    <Group label="Changes to ignore" caption="Ignore">
      {IGNORABLE.map((kind) => (
        <Button
          key={kind}
          pressed={ignore.includes(kind)}
          title={`Ignore changes to ${LABELS[kind][1]}`}
          onClick={() => toggle(kind)}
        >
          {LABELS[kind][0]}
        </Button>
      ))}
    </Group>
  );
}
