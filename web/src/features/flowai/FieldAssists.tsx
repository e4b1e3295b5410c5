import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { FlowField, Node } from "@/api/schema";
import { AssistButton } from "../assists/AssistButton";
import { PromptPopover } from "../assists/PromptPopover";
import { useEditing } from "../workflows/context";
import { settingOf } from "../workflows/steps";
import { suggestWiring } from "./wiring";

interface Props {
  node: Node;
  field: FlowField;
}

/** Writes a condition from the user's words, as an edit of theirs. */
export function ConditionAssist({ node, field }: Props) {
  const { draft, edit } = useEditing();
  async function write(request: string, signal: AbortSignal) {
    const [wiring] = await suggestWiring(draft, { node: node.id, field: field.path, request }, signal);
    if (wiring) await edit({ set: wiring.set });
  }
  return (
    <PromptPopover
      label="Write the condition from a sentence"
      placeholder="The order’s total is over 100"
      note="The model sees the shapes of earlier results, not their values."
      assist="predicate"
      onAsk={write}
    />
  );
}

export function SummaryAssist({ node, field }: Props) {
  const { edit } = useEditing();
  const code = settingOf(node, "content");
  async function write(signal: AbortSignal) {
    const body = { language: node.language ?? "", code };
    const { summary } = await unwrap(api.POST("/api/assists/summary", { body, signal }));
    await edit({ set: [{ node: node.id, path: field.path, value: JSON.stringify(summary) }] });
  }
  return <AssistButton label="Write a summary from the code" onAsk={write} isDisabled={code === ""} />;
}
