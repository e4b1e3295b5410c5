import {
  ArrowUpRight,
  Ban,
  Check,
  CircleX,
  Eye,
  EyeOff,
  FileText,
  type LucideIcon,
  ShieldQuestion,
  Wrench,
} from "lucide-react";
import { Button as AriaButton, Disclosure, DisclosurePanel } from "react-aria-components";
import type { ToolCall, Turn } from "@/api/schema";
import { Badge, Spinner, type Tone } from "@/ui/Status";
import { itemHref, type Kind } from "../items/kinds";
import { runHref } from "../runs/links";
import { Asking } from "./Approval";
import { CallPart } from "./CallPart";
import chat from "./Chat.module.css";
import { gistOf } from "./gist";
import { useSubject } from "./subject";
import styles from "./ToolCalls.module.css";

const looks: Partial<Record<ToolCall["state"], { icon: LucideIcon; tone?: Tone; word?: string }>> = {
  asking: { icon: ShieldQuestion, tone: "accent" },
  done: { icon: Check },
  failed: { icon: CircleX, tone: "danger", word: "Failed" },
  declined: { icon: Ban, tone: "neutral", word: "Declined" },
  stopped: { icon: Ban, tone: "neutral", word: "Stopped" },
};

/** The tools that a turn has used, and the question that it waits on. */
export function ToolCalls({ turn }: { turn: Turn }) {
  if (!turn.calls) return null;
  return (
    <div className={styles.calls}>
      {turn.calls.map((call, place) => (
        <section
          // biome-ignore lint/suspicious/noArrayIndexKey: the list only grows
          key={place}
          className={call.question ? styles.asking : styles.call}
          aria-label={`Tool ${call.name}`}
        >
          {call.question ? (
            <>
              <header className={styles.heading}>
                <Heading call={call} />
              </header>
              <Asking key={call.question.about} {...{ turn, call, place }} question={call.question} />
            </>
          ) : (
            <Made call={call} halted={turn.state !== "running"} />
          )}
        </section>
      ))}
    </div>
  );
}

function Heading({
  call: { name, title, source, state, input },
  halted,
}: {
  call: ToolCall;
  halted?: boolean;
}) {
  const { icon: Icon = Wrench, tone, word } = looks[state] ?? {};
  const gist = title ? "" : gistOf(input);
  return (
    <>
      {state === "running" && !halted ? <Spinner /> : <Icon data-tone={tone} />}
      {title ? (
        <span className={styles.title}>{title}</span>
      ) : (
        <span className={styles.title}>
          <code>{name}</code> {gist && <q>{gist}</q>} <small>{source}</small>
        </span>
      )}
      {tone && word && <Badge tone={tone}>{word}</Badge>}
    </>
  );
}

/** One line, which opens to what went in and came out. */
function Made({ call, halted }: { call: ToolCall; halted: boolean }) {
  const { state, input, result, log, shared } = call;
  return (
    <>
      <Disclosure>
        {({ isExpanded }) => (
          <>
            <div className={styles.line}>
              <AriaButton slot="trigger" className={styles.heading}>
                <Heading call={call} halted={halted} />
              </AriaButton>
              <Destination call={call} />
            </div>
            <DisclosurePanel>
              {isExpanded && (
                <div className={styles.details}>
                  <CallPart title="Input" text={input} />
                  <CallPart title={state === "failed" ? "Error" : "Result"} text={result} />
                  <CallPart title="Log" text={log} />
                </div>
              )}
            </DisclosurePanel>
          </>
        )}
      </Disclosure>
      {shared === "deny" && (
        <p className={styles.kept}>
          <EyeOff /> The model did not see the result
        </p>
      )}
      {shared && shared !== "deny" && (
        <p className={chat.shared}>
          <Eye /> You shared the result {shared === "chat" ? "for this chat" : "once"}
        </p>
      )}
    </>
  );
}

/** The way to what a call made or found. */
function Destination({ call: { page, run, item, artifact, state } }: { call: ToolCall }) {
  const { onDocument } = useSubject();
  if (artifact && onDocument) {
    return (
      <button
        type="button"
        className={styles.destination}
        aria-label={`Read ${artifact.title}`}
        onClick={() => onDocument(artifact)}
      >
        <FileText /> v{artifact.version}
      </button>
    );
  }
  const [word, address] = run
    ? ["See run", runHref(run)]
    : [
        "Open",
        page?.link ?? (item?.id && state === "done" && itemHref({ kind: item.kind as Kind, id: item.id })),
      ];
  return (
    address && (
      <a
        className={styles.destination}
        href={address}
        aria-label={`${word} ${page?.title ?? item?.path ?? run}`}
      >
        {word} <ArrowUpRight />
      </a>
    )
  );
}
