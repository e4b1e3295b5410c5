import { useRoute } from "@/core/route";
import { NewItem } from "../items/NewItem";
import { Runnable } from "../runs/Runnable";
import { WorkflowEditor } from "./WorkflowEditor";

export default function WorkflowPage() {
  const [id = "new"] = useRoute("workflows") ?? [];
  return id === "new" ? (
    <NewItem kind="workflow" />
  ) : (
    <Runnable key={id} id={id} editor={(draft) => <WorkflowEditor draft={draft} />} />
  );
}
