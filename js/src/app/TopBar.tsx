import { FindBox } from "../panels/FindBox";
import { Progress } from "../panels/Progress";
import { Button } from "../ui/controls";
import type { ViewDefinition } from "../views/definition";
import { SourceToggle } from "../views/source/SourcePane";
import { useKeys } from "./keys";
import type { Viewer } from "./viewer";

interface Props {
  viewer: Viewer;
  views: ViewDefinition[];
  view?: ViewDefinition;
  showsSidebar: boolean;
  toggleSidebar(): void;
  toggleHelp(): void;
}

export function TopBar({ viewer, views, view, showsSidebar, toggleSidebar, toggleHelp }: Props) {
  const { title, steps, isGrowing } = viewer.trace.value;
  const switchTheme = () => viewer.update({ theme: viewer.isDark.peek() ? "light" : "dark" });
  useKeys(viewer, { t: switchTheme });
  return (
    <div class="top-bar">
      {steps.length > 0 && (
        <Button
          label={`${showsSidebar ? "Hide" : "Show"} the list of passes`}
          onClick={toggleSidebar}
        >
          <svg viewBox="0 0 14 12" width="14" height="12" aria-hidden="true" class="icon">
            <path d="M.5.5h13v11H.5zM5 .5v11" />
          </svg>
        </Button>
      )}
      <b class="title" title={title}>
        {title}
      </b>
      {isGrowing && <span class="badge badge-live">recording</span>}
      <Progress trace={viewer.trace.value} />
      <div class="tabs" role="tablist" aria-label="Views">
        {views.map(({ id, label }) => (
          <button
            key={id}
            type="button"
            role="tab"
            aria-selected={id === view?.id}
            onClick={() => viewer.update({ view: id })}
          >
            {label}
          </button>
        ))}
      </div>
      <div class="top-tools">
        {steps.length > 0 && <FindBox viewer={viewer} />}
        {view?.showsStep && <SourceToggle viewer={viewer} />}
        <Button label="Theme" title="Switch between light and dark (t)" onClick={switchTheme}>
          <svg viewBox="0 0 12 12" width="12" height="12" aria-hidden="true" class="icon">
            <circle cx="6" cy="6" r="5.5" />
            <path d="M6 .5a5.5 5.5 0 0 1 0 11z" fill="currentcolor" />
          </svg>
        </Button>
        <Button label="List the keys" onClick={toggleHelp}>
          ?
        </Button>
      </div>
    </div>
  );
}
