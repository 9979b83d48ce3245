import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Viewer } from "./viewer";

export const ViewerContext = createContext<Viewer | undefined>(undefined);

/** For controls that any tab may use, so that no tab has to hand the viewer down to them. */
export function useViewer(): Viewer {
  return useContext(ViewerContext) as Viewer;
}
