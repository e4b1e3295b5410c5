import {
  type CSSProperties,
  isValidElement,
  type KeyboardEvent,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import type { Props } from "./declared";
import { format } from "./format";

export function Page({ title, description, actions, children }: Props<"Page">) {
  return (
    <main className="kit-page">
      <header className="kit-heading">
        <div>
          <h1>{title}</h1>
          {description && <p>{description}</p>}
        </div>
        {actions && <Row>{actions}</Row>}
      </header>
      {children}
    </main>
  );
}

export function Card({ title, actions, children }: Props<"Card">) {
  return (
    <section className="kit-card">
      {(title || actions) && (
        <header className="kit-heading">
          {title ? <h2>{title}</h2> : <span />}
          {actions && <Row>{actions}</Row>}
        </header>
      )}
      {children}
    </section>
  );
}

export function Grid({ columns = 6, children }: Props<"Grid">) {
  return (
    <div className="kit-grid" style={{ "--columns": columns } as CSSProperties}>
      {children}
    </div>
  );
}

export function Row({ children }: Props<"Row">) {
  return <div className="kit-row">{children}</div>;
}

export function Stack({ children }: Props<"Stack">) {
  return <div className="kit-stack">{children}</div>;
}

export function Tabs({ tabs }: Props<"Tabs">) {
  const id = useId();
  const names = Object.keys(tabs);
  const [chosen, choose] = useState("");
  const at = Math.max(0, names.indexOf(chosen));
  function move({ key, currentTarget }: KeyboardEvent) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (step) (currentTarget.children[(at + step + names.length) % names.length] as HTMLElement).focus();
  }
  return (
    <div className="kit-stack">
      <div className="kit-tabs" role="tablist" onKeyDown={move}>
        {names.map((name, index) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={id + index}
            aria-selected={index === at}
            tabIndex={index === at ? 0 : -1}
            onFocus={() => choose(name)}
            onClick={() => choose(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div key={at} className="kit-stack" role="tabpanel" aria-labelledby={id + at}>
        {tabs[names[at] ?? ""]}
      </div>
    </div>
  );
}

export function Dialog({ title, open, onClose, children }: Props<"Dialog">) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => (open ? dialog.current?.showModal() : dialog.current?.close()), [open]);
  return (
    <dialog ref={dialog} className="kit-dialog" aria-label={title} onClose={() => open && onClose()}>
      {open && (
        <div className="kit-stack">
          <header className="kit-heading">
            <h2>{title}</h2>
            <button type="button" className="kit-button" onClick={() => onClose()}>
              Close
            </button>
          </header>
          {children}
        </div>
      )}
    </dialog>
  );
}

export function Stat({ label, value, format: as = "number", hint }: Props<"Stat">) {
  const text = isValidElement(value) ? undefined : format(value, as) || "–";
  return (
    <div className="kit-card kit-stat">
      <span>{label}</span>
      <strong style={{ "--letters": text?.length } as CSSProperties}>
        {isValidElement(value) ? value : text}
      </strong>
      {hint && <span>{hint}</span>}
    </div>
  );
}

export function Notice({ tone = "accent", children }: Props<"Notice">) {
  return (
    <div className="kit-notice" data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Badge({ tone, children }: Props<"Badge">) {
  return (
    <span className="kit-badge" data-tone={tone ?? "neutral"}>
      {children}
    </span>
  );
}
