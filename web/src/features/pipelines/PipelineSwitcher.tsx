import { useQuery } from "@tanstack/react-query";
import { Workflow } from "lucide-react";
import { useState } from "react";
import { useAction } from "@/core/actions/registry";
import { showPipeline } from "@/core/route";
import { Picker } from "../commands/Picker";
import { pipelinesQuery } from "./queries";

/** Finds a pipeline by its name. */
export function PipelineSwitcher() {
  const { data: pipelines = [] } = useQuery(pipelinesQuery);
  const [isOpen, setOpen] = useState(false);
  useAction("pipeline.switch", () => setOpen(true), pipelines.length > 0);
  if (!isOpen) return null;
  const choices = pipelines.map(({ id, path }) => ({
    id,
    group: "Pipelines",
    title: path,
    icon: Workflow,
    choose: () => showPipeline(id),
  }));
  return (
    <Picker
      title="Go to a pipeline"
      placeholder="Find a pipeline…"
      choices={choices}
      onClose={() => setOpen(false)}
    />
  );
}
