import { useState } from "react";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Notice } from "@/ui/Status";
import { type PipelineName, useRenamePipeline } from "./queries";

export function RenameDialog({ pipeline, onClose }: { pipeline: PipelineName; onClose: () => void }) {
  const [name, setName] = useState(pipeline.path);
  const rename = useRenamePipeline(pipeline.id);
  return (
    <Dialog title="Rename pipeline" size="small" onClose={onClose}>
      <DialogForm onSubmit={() => rename.mutate(name, { onSuccess: onClose })}>
        <TextField
          label="Name"
          autoFocus
          value={name}
          onChange={setName}
          onFocus={(event) => event.target.select()}
        />
        {rename.error && <Notice tone="danger">{rename.error.message}</Notice>}
        <DialogActions>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isPending={rename.isPending}>
            Rename
          </Button>
        </DialogActions>
      </DialogForm>
    </Dialog>
  );
}
