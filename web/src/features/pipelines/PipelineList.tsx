import { useQuery } from "@tanstack/react-query";
import { Download, Ellipsis, Pencil, Plus, Trash2, Workflow } from "lucide-react";
import { useState } from "react";
import type { Summary } from "@/api/schema";
import { pipelineHref } from "@/core/route";
import { IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { ListRow, ListSection } from "@/ui/List";
import { Menu, MenuItem } from "@/ui/Menu";
import { useDownloadPipeline } from "../lite/download";
import { pipelinesQuery, useCreatePipeline, useDeletePipeline } from "./queries";
import { RenameDialog } from "./RenameDialog";

export function PipelineList({ current }: { current?: string }) {
  const { data: pipelines } = useQuery(pipelinesQuery);
  const create = useCreatePipeline();
  return (
    <ListSection
      title="Pipelines"
      action={<IconButton icon={Plus} label="New pipeline" onPress={() => create.mutate()} />}
    >
      <ul>
        {pipelines?.map((pipeline) => (
          <PipelineRow key={pipeline.id} pipeline={pipeline} isCurrent={pipeline.id === current} />
        ))}
      </ul>
    </ListSection>
  );
}

function PipelineRow({ pipeline, isCurrent }: { pipeline: Summary; isCurrent: boolean }) {
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const remove = useDeletePipeline(pipeline);
  const download = useDownloadPipeline(pipeline.id);
  const close = () => setDialog(undefined);
  return (
    <li>
      <ListRow
        actions={
          <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${pipeline.path}`} />}>
            <MenuItem icon={Pencil} onAction={() => setDialog("rename")}>
              Rename
            </MenuItem>
            <MenuItem icon={Download} onAction={() => download.mutate()}>
              Download
            </MenuItem>
            <MenuItem icon={Trash2} tone="danger" onAction={() => setDialog("delete")}>
              Delete
            </MenuItem>
          </Menu>
        }
      >
        <a
          href={pipelineHref(pipeline.id)}
          title={pipeline.path}
          aria-current={isCurrent ? "page" : undefined}
        >
          <Workflow />
          <span className="truncate">{pipeline.path}</span>
        </a>
      </ListRow>
      {dialog === "rename" && <RenameDialog pipeline={pipeline} onClose={close} />}
      {dialog === "delete" && (
        <Confirm title="Delete this pipeline?" action="Delete" onConfirm={remove.mutate} onClose={close}>
          “{pipeline.path}” will be deleted for good, with its history, runs and chat. Your files stay.
        </Confirm>
      )}
    </li>
  );
}
