import type { ComponentChildren } from "preact";

interface ButtonProps {
  children: ComponentChildren;
  onClick(): void;
  title?: string;
  /** For one that shows only a symbol. */
  label?: string;
  /** Makes it a toggle. */
  pressed?: boolean;
  disabled?: boolean;
}

export function Button({ children, onClick, title, label, pressed, disabled }: ButtonProps) {
  return (
    <button
      type="button"
      class="button"
      title={title ?? label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {children}
    </button>
  );
}

/** Buttons that belong together, under a caption if one is given. */
export function Group(props: { label: string; caption?: string; children: ComponentChildren }) {
  return (
    <fieldset class="group" aria-label={props.label}>
      {props.caption && <span class="muted">{props.caption}</span>}
      <span class="joined">{props.children}</span>
    </fieldset>
  );
}

/** One of several buttons is pressed. `choices` gives each key's text. */
export function Choice<Key extends string>(props: {
  label: string;
  choices: Record<Key, string>;
  chosen: Key;
  onChoose(key: Key): void;
}) {
  const { label, choices, chosen, onChoose } = props;
  return (
    <Group label={label}>
      {(Object.keys(choices) as Key[]).map((key) => (
        <Button key={key} pressed={chosen === key} onClick={() => onChoose(key)}>
          {choices[key]}
        </Button>
      ))}
    </Group>
  );
}

export function Toolbar({ children }: { children: ComponentChildren }) {
  return <div class="toolbar">{children}</div>;
}

export function StatusLine({ children }: { children: ComponentChildren }) {
  return (
    <div class="status-line" role="status">
      {children}
    </div>
  );
}

/** Says why a view has nothing to show, and what to do about it. */
export function EmptyState({ children }: { children: ComponentChildren }) {
  return <div class="empty-state">{children}</div>;
}

const NOTICE_LABELS = { error: "Error", warning: "Warning", note: "Note" };

interface NoticeProps {
  kind: keyof typeof NOTICE_LABELS;
  children: ComponentChildren;
  onDismiss?(): void;
}

export function Notice({ kind, children, onDismiss }: NoticeProps) {
  return (
    <div class={`notice notice-${kind}`}>
      <b>{NOTICE_LABELS[kind]}</b>
      <span>{children}</span>
      {onDismiss && (
        <Button label="Dismiss this note" onClick={onDismiss}>
          ×
        </Button>
      )}
    </div>
  );
}

interface ZoomProps {
  /** What Fit shows the whole of. */
  subject: string;
  zoomIn(): void;
  zoomOut(): void;
  fit(): void;
  children?: ComponentChildren;
}

export function ZoomButtons({ subject, zoomIn, zoomOut, fit, children }: ZoomProps) {
  return (
    <Group label="Zoom">
      <Button label="Zoom out" onClick={zoomOut}>
        −
      </Button>
      <Button label="Zoom in" onClick={zoomIn}>
        +
      </Button>
      <Button title={`Show the whole ${subject} (f)`} onClick={fit}>
        Fit
      </Button>
      {children}
    </Group>
  );
}
