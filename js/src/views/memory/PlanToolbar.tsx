import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { append } from "../../analysis/memo";
import type { Side } from "../../payload/format";
import { Button, Choice, Group, Toolbar } from "../../ui/controls";
import { FunctionSelect } from "../../ui/FunctionSelect";
import { counted } from "../../ui/text";
import type { Plan } from "./plans";
import type { PlanChoice } from "./scene";
import { formatBytes } from "./words";

interface Props {
  plans: Plan[];
  plan: Plan;
  /** The side that is shown, if there is a choice of two. */
  side?: Side;
  onChoose(choice: Partial<PlanChoice>): void;
  children?: ComponentChildren;
}

/** Chooses a function, a memory space and a side. */
export function PlanToolbar({ plans, plan, side, onChoose, children }: Props) {
  const functions = useMemo(() => {
    const found = new Map<string, Plan[]>();
    for (const each of plans) append(found, each.unit.name, each);
    return found;
  }, [plans]);
  const keys = useMemo(() => [...functions.keys()], [functions]);
  const spaces = functions.get(plan.unit.name) ?? [];
  const remark = (key: string) => {
    const count = functions.get(key)?.flatMap((each) => each.conflicts).length;
    return count ? ` ⚠ ${counted(count, "conflict")}` : "";
  };
  return (
    <Toolbar>
      {keys.length > 1 && (
        <FunctionSelect
          label="Function"
          {...{ keys, remark }}
          value={plan.unit.name}
          onChange={(name) => onChoose({ name })}
        />
      )}
      {spaces.length > 1 && (
        <Group label="Memory space">
          {spaces.map(({ space, arena, conflicts }) => (
            <Button
              key={space}
              title={formatBytes(arena)}
              pressed={space === plan.space}
              onClick={() => onChoose({ space })}
            >
              {conflicts.length ? `${space} ⚠` : space}
            </Button>
          ))}
        </Group>
      )}
      {side && (
        <Choice
          label="Side"
          choices={{ before: "Before", after: "After" }}
          chosen={side}
          onChoose={(next) => onChoose({ side: next })}
        />
      )}
      {children}
    </Toolbar>
  );
}
