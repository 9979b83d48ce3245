import type { ViewDefinition } from "../definition";
import { DiffView } from "./DiffView";

export const diffView: ViewDefinition = {
  id: "diff",
  label: "Diff",
  isAvailable: ({ steps }) => steps.length > 0,
  showsStep: true,
  Component: DiffView,
  keys: [
    ["n p", "Next and previous change"],
    ["Shift+↓ Shift+↑", "Select the next or previous statement"],
    ["e c", "Expand all, collapse all"],
    ["s", "Side by side, stacked or unified"],
    ["a", "Blame: name the pass behind each line"],
    ["w", "Wrap long lines"],
  ],
};
