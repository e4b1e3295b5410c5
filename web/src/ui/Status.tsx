import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Status.module.css";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

export const toneIcons: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

export function Spinner() {
  return <LoaderCircle className={styles.spinner} />;
}

/** A state, told by an icon and a word as well as a colour. */
export function Badge({
  tone,
  icon: Icon,
  children,
}: {
  tone: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}) {
  return (
    <span className={styles.badge} data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

interface NoticeProps {
  tone: Tone;
  actions?: ReactNode;
  children: ReactNode;
}

/** One plain message, with what can be done about it. */
export function Notice({ tone, actions, children }: NoticeProps) {
  const Icon = toneIcons[tone];
  return (
    <div className={styles.notice} data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      <Icon />
      <div className={styles.message}>{children}</div>
      {actions && <div className={styles.noticeActions}>{actions}</div>}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}

/** What is too tall for its place must scroll by keyboard too. */
function focusableIfScrolls(element: HTMLDivElement) {
  const observer = new ResizeObserver(() => {
    if (element.scrollHeight > element.clientHeight) element.tabIndex = 0;
    else element.removeAttribute("tabindex");
  });
  for (const part of [element, ...element.children]) observer.observe(part);
  return () => observer.disconnect();
}

/** Says what belongs in an empty place, and offers the action that fills it. */
export function Empty({ icon: Icon, tone = "neutral", title, actions, children }: EmptyProps) {
  return (
    <div
      ref={focusableIfScrolls}
      className={styles.empty}
      data-tone={tone}
      role={tone === "danger" ? "alert" : undefined}
    >
      <span className={styles.emblem}>
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {actions && <div className={styles.emptyActions}>{actions}</div>}
    </div>
  );
}

export function Loading({ children }: { children: string }) {
  return (
    <div className={styles.loading} role="status">
      <Spinner />
      {children}
    </div>
  );
}
