import { signal } from "@preact/signals";
import { createContext } from "preact";

/** Opens a playground on the step with a number, where a kernel can run its pass. */
export const PlaygroundOpener = createContext(signal<(step: number) => void>());
