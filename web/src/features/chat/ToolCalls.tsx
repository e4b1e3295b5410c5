import { useMutation, useQuery } from "@tanstack/react-query";
import { Eye, EyeOff, Wrench } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Question, ToolCall, Turn, Verdict } from "@/api/schema";
import { inPipeline } from "@/core/draft/open";
import { Button } from "@/ui/Button";
import { CodeBlock } from "@/ui/CodeBlock";
import { Disclosure } from "@/ui/Disclosure";
import { Badge, Spinner, type Tone } from "@/ui/Status";
import { parseJson, toJson } from "../values/json";
import chat from "./Chat.module.css";
import { inTurn, recordTurn } from "./queries";
import styles from "./ToolCalls.module.css";

const endings: Partial<Record<ToolCall["state"], [Tone, string]>> = {
  asking: ["accent", "Waiting for you"],
  failed: ["danger", "Failed"],
  declined: ["neutral", "Declined"],
  stopped: ["neutral", "Stopped"],
};

/** The tools that a turn has used, and the question that it waits on. */
export function ToolCalls({ turn }: { turn: Turn }) {
  return turn.calls?.map((call, place) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: the list only grows
    <Card key={place} turn={turn} call={call} place={place} />
  ));
}

interface Props {
  turn: Turn;
  call: ToolCall;
  place: number;
}

function Card(props: Props) {
  const { name, source, state, question, input, result, log, allowed, shared } = props.call;
  const [tone, ending] = endings[state] ?? [];
  return (
    <section className={styles.card} aria-label={`Tool ${name}`} data-pending={state === "asking"}>
      <header>
        {state === "running" ? <Spinner /> : <Wrench />}
        <code className="truncate">{name}</code>
        <small className="truncate spacer">{source}</small>
        {tone && <Badge tone={tone}>{ending}</Badge>}
      </header>
      {question ? (
        <Asking key={question.about} {...props} question={question} />
      ) : (
        <Disclosure title="Details">
          <div className={styles.details}>
            <Part title="Input" text={input} />
            <Part title={state === "failed" ? "Error" : "Result"} text={result} />
            <Part title="Log" text={log} />
          </div>
        </Disclosure>
      )}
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
      {(allowed === "chat" || shared === "chat") && !question && <Standing pipeline={props.turn.pipeline} />}
    </section>
  );
}

function Part({ title, text }: { title: string; text?: string }) {
  return (
    text && (
      <div>
        <p className={chat.label}>{title}</p>
        <CodeBlock label={title} text={indent(text)} />
      </div>
    )
  );
}

/** Lays JSON out over lines. Any other text, such as an error or a result that was cut, stays as it is. */
function indent(text: string): string {
  try {
    return toJson(parseJson(text), 2);
  } catch {
    return text;
  }
}

function why({ about, mutates, hosts }: Question): string {
  if (about === "result") return "This result may hold your data. Show it to the model?";
  const effects = [mutates && "changes something", hosts && `can send its input to ${hosts.join(", ")}`];
  return `This call ${effects.filter(Boolean).join(", and ")}. Allow it?`;
}

function Asking({ turn, call, place, question }: Props & { question: Question }) {
  const { about, for_chat } = question;
  const answer = useMutation({
    async mutationFn(consent: Verdict["consent"]) {
      const params = { path: { ...inTurn(turn).params.path, call: place } };
      const request = { params, body: { about, consent } };
      recordTurn(await unwrap(api.POST("/api/pipelines/{pipeline}/turns/{turn}/calls/{call}", request)));
    },
  });
  const choice = (consent: Verdict["consent"]) => ({
    isPending: answer.isPending,
    onPress: () => answer.mutate(consent),
  });
  const verb = about === "result" ? "Share" : "Allow";
  return (
    <div className={styles.details}>
      <p role="alert">{why(question)}</p>
      <Part title="Input" text={call.input} />
      {about === "result" && <Part title="Result" text={call.result} />}
      <div className={chat.actions}>
        <Button variant="primary" {...choice("once")}>
          {verb} once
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
function Standing({ pipeline }: { pipeline: string }) {
  const standing = useQuery({
    queryKey: ["consents", pipeline],
    queryFn: () => unwrap(api.GET("/api/pipelines/{pipeline}/consents", inPipeline(pipeline))),
    staleTime: 0,
  });
  const withdraw = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/pipelines/{pipeline}/consents", inPipeline(pipeline))),
    onSuccess: () => standing.refetch(),
  });
  if (!standing.data?.consents.length) return null;
  return (
    <p className={chat.usage} title={standing.data.consents.join("\n")}>
      Approved for this chat
      <button type="button" onClick={() => withdraw.mutate()}>
        Ask me again
      </button>
    </p>
  );
}
