import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { lazy, Suspense } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Question, ToolCall, Turn, Verdict } from "@/api/schema";
import { Button } from "@/ui/Button";
import { FileDiffs } from "../deploy/FileDiffs";
import { CallPart } from "./CallPart";
import chatStyles from "./Chat.module.css";
import { inChat, inTurn, recordOwnTurn } from "./queries";
import styles from "./ToolCalls.module.css";
import { focusChat } from "./unsent";

const Glimpse = lazy(() => import("../appai/Glimpse"));

function why({ about, mutates, runs, hosts, failed }: Question, { item, diff }: ToolCall): string {
  if (about === "result") {
    return `${failed ? "It failed, and the error" : "This result"} may hold your data. Show it to the model?`;
  }
  const effects = [
    mutates && (item && diff ? "changes your draft" : "changes something"),
    runs && "runs code that a model may have written, for real and with your rights",
    hosts && `can send its input to ${hosts.join(", ")}`,
  ];
  return `This call ${effects.filter(Boolean).join(", and ")}. Allow it?`;
}

interface Props {
  turn: Turn;
  call: ToolCall;
  place: number;
  question: Question;
}

/** What a call would do or tell the model, in full, and the user's three answers. */
export function Asking({ turn, call, place, question }: Props) {
  const { about, for_chat } = question;
  const answer = useMutation({
    async mutationFn(verdict: Omit<Verdict, "about">) {
      const params = { path: { ...inTurn(turn).params.path, call: place } };
      const request = { params, body: { about, ...verdict } };
      focusChat(turn.chat);
      recordOwnTurn(await unwrap(api.POST("/api/chats/{chat}/turns/{turn}/calls/{call}", request)), place);
    },
  });
  const choice = (consent: Verdict["consent"]) => ({
    isPending: answer.isPending,
    onPress: () => answer.mutate({ consent }),
  });
  if (question.glimpse) {
    return (
      <Suspense>
        <Glimpse
          wanted={question.glimpse}
          isPending={answer.isPending}
          onShare={(glimpsed) => answer.mutate({ consent: "once", glimpsed })}
          onDecline={() => answer.mutate({ consent: "deny" })}
        />
      </Suspense>
    );
  }
  return (
    <div className={styles.details}>
      <p role="alert">{why(question, call)}</p>
      {call.diff && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        <section className={styles.diff} aria-label="What is asked for" tabIndex={0}>
          <FileDiffs diff={call.diff} />
        </section>
      )}
      {call.input !== "{}" && <CallPart title="Input" text={call.input} />}
      {about === "result" && <CallPart title={question.failed ? "Error" : "Result"} text={call.result} />}
      <div className={chatStyles.actions}>
        <Button variant="primary" {...choice("once")}>
          {about === "result" ? "Share" : "Allow"} once
        </Button>
        {for_chat && <Button {...choice("chat")}>For this chat</Button>}
        <Button variant="quiet" {...choice("deny")}>
          {about === "result" ? "Keep private" : "Decline"}
        </Button>
      </div>
    </div>
  );
}

/** Offers to take back what was approved for the whole chat. */
export function Standing({ chat, approvals }: { chat: string; approvals: number }) {
  const standing = useQuery({
    queryKey: ["chat", chat, "consents", approvals],
    queryFn: () => unwrap(api.GET("/api/chats/{chat}/consents", inChat(chat))),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  const withdraw = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/chats/{chat}/consents", inChat(chat))),
  });
  if (!standing.data?.consents.length) return null;
  return (
    <p className={styles.standing} title={standing.data.consents.join("\n")}>
      <ShieldCheck /> Some calls are approved for this chat.
      <button type="button" className="link" onClick={() => withdraw.mutate()}>
        Ask me again
      </button>
    </p>
  );
}
