import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import { useState } from "react";
import type { FlowField, Node, Wiring } from "@/api/schema";
import { Button } from "@/ui/Button";
import { toast } from "@/ui/Toasts";
import { AssistButton } from "../assists/AssistButton";
import { SentLink } from "../assists/SentLink";
import { useCopilotPreferences } from "../settings/preferences";
import { useEditing } from "../workflows/context";
import { settingOf } from "../workflows/steps";
import styles from "./Suggestions.module.css";
import { suggestWiring } from "./wiring";

/**
 * Ways to wire a step's unset inputs, or to feed a loop. What matches by name and type shows by itself.
 * A model is asked on request, and once for a step that was just added, if the user's preferences allow.
 */
export function Suggestions({ node, fields }: { node: Node; fields: FlowField[] }) {
  const { draft, edit, tests, added } = useEditing();
  const { preferences } = useCopilotPreferences();
  const isLoop = node.op === "forloopflow";
  const place = { node: node.id, field: isLoop ? ["value", "iterator"] : undefined };
  const iterator = settingOf(node, "iterator");
  const unset = fields.flatMap(({ path, value }) => (value === undefined && path[2]) || []);
  // A loop starts with no list, or with the result before it, which may be none.
  const isOpen = isLoop ? /^(\[\]|results\.\w+|)$/.test(iterator) : unset.length > 0;

  const local = useQuery({
    queryKey: ["wiring", draft.id, node.id, unset, tests.run?.id, tests.run?.status],
    queryFn: ({ signal }) => suggestWiring(draft, place, signal),
    enabled: isOpen,
    gcTime: 0,
  });
  const guessed = useQuery({
    queryKey: ["wiring guess", draft.id, node.id, added?.at],
    queryFn: ({ signal }) => suggestWiring(draft, { ...place, ask: true }, signal),
    enabled: (query) =>
      isOpen && added?.id === node.id && Boolean(preferences?.suggest) && !query.state.error,
    staleTime: "static",
    retry: false,
  });
  const [asked, setAsked] = useState<Wiring[]>();
  const use = useMutation({
    mutationFn: ({ set }: Wiring) => edit({ set }),
    onSuccess: () => setAsked(undefined),
  });

  const holds = (wirings: Wiring[] = []) =>
    wirings.length > 0 &&
    wirings.every(({ wires }) =>
      wires.every(({ name, expression }) => (isLoop ? expression !== iterator : unset.includes(name))),
    );
  const shown = asked ?? ((isOpen && [guessed.data, local.data].find(holds)) || []);
  async function ask(signal: AbortSignal) {
    const found = await suggestWiring(draft, { ...place, ask: true }, signal);
    if (found.length === 0)
      toast("neutral", isLoop ? "There is no list to go through yet." : "Every required input is set.");
    setAsked(found.length > 0 ? found : undefined);
  }

  const byModel = shown.some(({ wires }) => wires.some(({ matched }) => !matched));
  return (
    <section className={styles.suggestions} aria-label="Suggestions">
      <div className={styles.heading}>
        <span className="spacer" role="status">
          {guessed.isFetching
            ? "Looking for suggestions…"
            : shown.length === 0
              ? `Suggest ${isLoop ? "what to go through" : "the inputs"}`
              : byModel
                ? "Suggested by the model"
                : "Found by name and type"}
        </span>
        {byModel && <SentLink assist={isLoop ? "iterator" : "step-inputs"} />}
        <AssistButton label={isLoop ? "Suggest the items" : "Suggest the inputs"} onAsk={ask} />
      </div>
      {shown.map((wiring) => (
        <div key={wiring.wires[0]?.expression} className={styles.wiring} data-tone="accent">
          <ul className="spacer">
            {wiring.wires.map(({ name, expression }) => (
              <li key={name}>
                {!isLoop && (
                  <>
                    {name} <ArrowLeft role="img" aria-label="gets" />{" "}
                  </>
                )}
                <code>{expression}</code>
              </li>
            ))}
            {wiring.new_inputs && (
              <li className="muted">Adds to the workflow’s inputs: {wiring.new_inputs.join(", ")}</li>
            )}
          </ul>
          <Button
            aria-label={isLoop ? `Use ${wiring.wires[0]?.expression}` : "Use these inputs"}
            onPress={() => use.mutate(wiring)}
          >
            Use
          </Button>
        </div>
      ))}
    </section>
  );
}
