import { useState } from "react";
import type { Summary } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Notice } from "@/ui/Status";
import { useRenameItem } from "./queries";

export function RenameDialog({ item, onClose }: { item: Summary; onClose: () => void }) {
  const [name, setName] = useState(item.path);
  const rename = useRenameItem(item.id);
  return (
    <Dialog title={`Rename ${item.kind}`} size="small" onClose={onClose}>
      <DialogForm onSubmit={() => rename.mutate(name, { onSuccess: onClose })}>
        <TextField
          label="Name"
          description="Slashes put it in folders, as in sales/monthly. Its history, runs and schedules follow it."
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
