import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { useRoute } from "@/core/route";
import { itemHref } from "../items/kinds";
import { Unopened } from "../items/Unopened";
import { Runnable } from "../runs/Runnable";
import { WorkflowEditor } from "./WorkflowEditor";

export default function WorkflowPage() {
  const [id = "new"] = useRoute("workflows") ?? [];
  return id === "new" ? (
    <NewWorkflow />
  ) : (
    <Runnable key={id} id={id} editor={(draft) => <WorkflowEditor draft={draft} />} />
  );
}

/** A workflow needs no questions. Its address replaces this one, so that going back makes no other. */
function NewWorkflow() {
  const { mutate, error } = useMutation({
    meta: { inline: true },
    mutationFn: () => unwrap(api.POST("/api/items", { body: { kind: "workflow" } })),
    onSuccess: (item) => location.replace(itemHref(item)),
  });
  const asked = useRef(false);
  useEffect(() => {
    if (!asked.current) mutate();
    asked.current = true;
  }, [mutate]);
  return <Unopened query={{ error, refetch: () => mutate() }} />;
}
