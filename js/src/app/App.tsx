import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { FindResults } from "../panels/FindResults";
import { Help } from "../panels/Help";
import { HistoryPanel } from "../panels/HistoryPanel";
import { Failure, HistoryWaiting, Waiting } from "../panels/Progress";
import { StepHeading } from "../panels/StepHeading";
import { Sidebar } from "../sidebar/Sidebar";
import { EmptyState } from "../ui/controls";
import { Notices } from "../ui/Notices";
import { Resizer } from "../ui/Resizer";
import { useSize } from "../ui/size";
import { VIEWS } from "../views";
import { WithSource } from "../views/source/SourcePane";
import { ViewerContext } from "./context";
import { leaveTrail } from "./fragment";
import { focusViewer, handleKey, useKeys } from "./keys";
import { TopBar } from "./TopBar";
import type { Viewer } from "./viewer";

const SIDEBAR = { min: 140, usual: 300, share: 0.28, maxShare: 0.7 };
const HEIGHT = { min: 200, max: 3000 };

export function App({ viewer }: { viewer: Viewer }) {
  // In a frame, Back belongs to the page around it.
  const ownsAddress = viewer.host.fillsWindow && window.top === window;
  useLayoutEffect(() => (ownsAddress ? leaveTrail(viewer) : undefined), [viewer]);
  return (
    <ViewerContext.Provider value={viewer}>
      <Frame viewer={viewer} />
    </ViewerContext.Provider>
  );
}

function Frame({ viewer }: { viewer: Viewer }) {
  const root = useRef<HTMLElement>(null);
  const { width } = useSize(root);
  const isBrowsingChoices = useRef(false);
  const [showsHelp, setShowsHelp] = useState(false);
  const [showsSidebar, setShowsSidebar] = useState(true);
  const [chosenWidth, setChosenWidth] = useState<number>();
  const [draggedHeight, setDraggedHeight] = useState<number>();
  const trace = viewer.trace.value;
  const views = VIEWS.filter((each) => each.isAvailable(trace));
  const view = views.find((each) => each.id === viewer.state.view.value) ?? views.at(0);
  const isWaiting = view?.showsStep && viewer.isWaiting.value;
  const { fillsWindow } = viewer.host;
  const height = draggedHeight ?? viewer.state.height.value;
  const sidebarWidth = chosenWidth ?? Math.round(Math.min(SIDEBAR.usual, width * SIDEBAR.share));
  const toggleSidebar = () => setShowsSidebar(!showsSidebar);
  const toggleHelp = () => setShowsHelp(!showsHelp);

  useKeys(viewer, {
    ...Object.fromEntries(views.map(({ id }, at) => [at + 1, () => viewer.update({ view: id })])),
    "?": toggleHelp,
    b: toggleSidebar,
    Escape: () =>
      showsHelp ? toggleHelp() : viewer.update({ selection: null, source: null, to: null }),
  });

  useLayoutEffect(() => {
    if (draggedHeight === undefined) return;
    // A drag would flood the kernel, so it hears only of where one rests.
    const timer = setTimeout(() => {
      viewer.update({ height: draggedHeight });
      setDraggedHeight(undefined);
    }, 250);
    return () => clearTimeout(timer);
  }, [viewer, draggedHeight]);

  // A control that removes itself would otherwise hand the keys back to the notebook.
  const keepFocus = () =>
    setTimeout(() => {
      const isLost = document.activeElement === document.body;
      if (isLost) root.current?.focus({ preventScroll: true });
    });

  return (
    <section
      ref={root}
      class={`viewer ${viewer.isDark.value ? "dark" : "light"} ${fillsWindow ? "" : "framed"}`}
      style={{ height: fillsWindow ? "100vh" : `${height}px` }}
      aria-label={`IR trace of ${trace.title}`}
      tabIndex={-1}
      onKeyDown={(event) => {
        isBrowsingChoices.current = true;
        handleKey(viewer, event);
        keepFocus();
      }}
      onKeyUp={() => {
        isBrowsingChoices.current = false;
      }}
      onChange={({ target }) => {
        // A choice is made, so the arrows move among the passes again.
        if (target instanceof HTMLSelectElement && !isBrowsingChoices.current) focusViewer(target);
      }}
      onClick={keepFocus}
    >
      <TopBar {...{ viewer, views, view, showsSidebar, toggleSidebar, toggleHelp }} />
      <Failure viewer={viewer} />
      <FindResults viewer={viewer} />
      <div class="body">
        {trace.steps.length > 0 && width > 0 && (
          <div class="aside" hidden={!showsSidebar} style={{ width: `${sidebarWidth}px` }}>
            <Sidebar viewer={viewer} />
            <Resizer
              label="Width of the list of passes"
              axis="x"
              value={sidebarWidth}
              min={SIDEBAR.min}
              max={Math.round(width * SIDEBAR.maxShare)}
              onChange={setChosenWidth}
            />
          </div>
        )}
        <div class="main">
          <Notices label="About this trace" warnings={trace.warnings} notes={trace.notes} />
          {view?.showsStep && <StepHeading viewer={viewer} />}
          <WithSource viewer={viewer} isWanted={!!view?.showsStep}>
            <div class="view" data-view={view?.id}>
              {isWaiting && <Waiting viewer={viewer} />}
              {view && !isWaiting && width > 0 && <view.Component key={view.id} viewer={viewer} />}
              {!view && (
                <EmptyState>
                  {trace.isGrowing ? "Waiting for the first pass…" : "There are no passes."}
                </EmptyState>
              )}
            </div>
          </WithSource>
          {view?.showsStep && <HistoryPanel viewer={viewer} />}
          {view?.showsStep && <HistoryWaiting viewer={viewer} />}
        </div>
      </div>
      {showsHelp && <Help views={views} onClose={toggleHelp} />}
      {!fillsWindow && (
        <Resizer
          label="Height of the viewer"
          axis="y"
          value={height}
          {...HEIGHT}
          onChange={setDraggedHeight}
        />
      )}
    </section>
  );
}
