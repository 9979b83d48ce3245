import { useRef } from "preact/hooks";
import { useSize } from "./size";

/** As wide as controls.css makes the ruler. */
const COLUMNS = 1000;

/** A character's width in the code font, which is measured once the caller has drawn `ruler`. */
export function useRuler() {
  const element = useRef<HTMLDivElement>(null);
  const characterWidth = (useSize(element).width || COLUMNS) / COLUMNS;
  return { ruler: <div class="ruler" ref={element} />, characterWidth };
}
