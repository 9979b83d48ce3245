import { Button } from "../ui/controls";
import type { ViewDefinition } from "../views/definition";

const PASSES: [string, string][] = [
  ["j k ↓ ↑", "Next and previous pass"],
  ["J K", "Extend the range of passes; or shift-click"],
  ["[ ]", "Fold and unfold the passes inside a pass, or the no-ops after it"],
  ["g", "Group the passes by function"],
  ["/", "Find in every pass"],
  ["m M", "Next and previous match; Enter and Shift+Enter while typing"],
  ["> <", "Next and previous pass that changes the count"],
  ["h", "Show or hide the selection's history"],
  ["v", "Show or hide the source, if the dump has locations"],
  ["} {", "Next and previous line of source"],
  ["b", "Show or hide the list of passes"],
  ["Esc", "Clear the selection and the range"],
];
const GENERAL: [string, string][] = [
  ["1 2 3 …", "Choose a tab"],
  ["t", "Light or dark"],
  ["?", "This list"],
];

export function Help({ views, onClose }: { views: ViewDefinition[]; onClose(): void }) {
  const passes = views.some((view) => view.showsStep) ? PASSES : undefined;
  const shared = [
    { label: "Everywhere", keys: GENERAL },
    { label: "Passes", keys: passes },
  ];
  const sections = [...shared, ...views].filter(({ keys }) => keys);
  return (
    <div class="help" role="dialog" aria-label="Keys">
      <Button label="Close" onClick={onClose}>
        ×
      </Button>
      {sections.map(({ label, keys }) => (
        <table key={label}>
          <caption>{label}</caption>
          <tbody>
            {keys?.map(([names, action]) => (
              <tr key={names}>
                <td>
                  {names.split(" ").map((name) => (
                    <kbd key={name}>{name}</kbd>
                  ))}
                </td>
                <td>{action}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ))}
    </div>
  );
}
