import { useQuery } from "@tanstack/react-query";
import { Boxes, Server } from "lucide-react";
import { lazy } from "react";
import { IconButton } from "@/ui/Button";
import { toast } from "@/ui/Toasts";
import { connectionsQuery } from "../connections/queries";
import { useEditor } from "./context";

// Most workspaces have no cluster, and never need it.
const Chooser = lazy(async () => ({ default: (await import("@/ui/Chooser")).Chooser }));

/** Not a resource's path, which has a slash. */
const here = "local";

/** Where the pipeline runs. The choice is a line of its code, so it is undone, reviewed and deployed with the rest. */
export default function EnginePicker() {
  const { open, version, editable, edit } = useEditor();
  const { data: clusters = [] } = useQuery(connectionsQuery(["spark"]));
  const engine = version?.engine;
  if (!engine && clusters.length === 0) return null;

  async function choose(id: string) {
    try {
      await edit({ set_engine: id === here ? "" : id });
      // The same path may hold other columns there.
      await open.checker.refreshFacts();
    } catch (error) {
      toast("danger", (error as Error).message);
    }
  }

  return (
    <Chooser
      label="Where the pipeline runs"
      choices={() => [
        { id: here, label: "This server", detail: "DuckDB" },
        ...clusters.map(({ path }) => ({ id: path, label: path, detail: "Spark" })),
      ]}
      selected={[engine ?? here]}
      onChoose={([id = here]) => choose(id)}
    >
      <IconButton
        variant={engine ? "secondary" : "quiet"}
        icon={engine ? Boxes : Server}
        label={engine ? `Runs on Spark: ${engine}` : "Runs on this server"}
        isDisabled={!editable}
      />
    </Chooser>
  );
}
