import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { File as DataFile } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { Loading, Notice } from "@/ui/Status";
import { Breaks } from "./Breaks";
import { named, useDeleteFile } from "./queries";

export default function DeleteDialog({ file, onClose }: { file: DataFile; onClose: () => void }) {
  const remove = useDeleteFile(file);
  const { data, error, isPending } = useQuery({
    queryKey: ["dependents", file.name],
    queryFn: ({ signal }) => unwrap(api.GET("/api/files/dependents", { ...named(file.name), signal })),
    gcTime: 0,
  });
  const confirm = () => {
    remove.mutate();
    onClose();
  };
  return (
    <Dialog title="Delete this file?" role="alertdialog" onClose={onClose}>
      <p className="muted">
        “{file.name}” will be deleted for good. {data?.breaks.length === 0 && "That breaks no pipeline."}
      </p>
      {isPending && <Loading>Looking for pipelines that read it…</Loading>}
      {error && <Notice tone="warning">Pipelines that read it will stop working. {error.message}</Notice>}
      {data && data.breaks.length > 0 && <Breaks breaks={data.breaks} />}
      <DialogActions>
        <Button autoFocus onPress={onClose}>
          Cancel
        </Button>
        <Button variant="danger" isDisabled={isPending} onPress={confirm}>
          Delete
        </Button>
      </DialogActions>
    </Dialog>
  );
}
