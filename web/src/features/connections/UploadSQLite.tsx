import { useMutation } from "@tanstack/react-query";
import { Download, Trash2, Upload } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { api, apiUrl } from "@/api/client";
import { Refused, unwrap } from "@/api/errors";
import { Button } from "@/ui/Button";
import buttons from "@/ui/Button.module.css";
import { Confirm } from "@/ui/Dialog";
import { Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { useDialog } from "../admin/dialogs";
import { useDeleteFile } from "../files/queries";
import { asBody } from "../files/uploads";
import styles from "./Connections.module.css";

interface Props {
  /** The file that the resource names now. */
  name?: string;
  onUploaded(name: string): void;
}

/** Brings a SQLite file into the data folder, or out of it. */
export function UploadSQLite({ name, onUploaded }: Props) {
  const { mutate, variables, error, isPending, isSuccess } = useMutation({
    meta: { inline: true },
    mutationFn: ({ file, replace }: { file: File; replace?: boolean }) =>
      unwrap(
        api.POST("/api/files/sqlite", { params: { query: { name: file.name, replace } }, ...asBody(file) }),
      ),
    onSuccess: (_, { file }) => onUploaded(file.name),
  });
  const isTaken = error instanceof Refused && error.status === 409;
  return (
    <>
      <div className={styles.transfer}>
        <FileTrigger onSelect={(chosen) => chosen?.[0] && mutate({ file: chosen[0] })}>
          <Button icon={Upload} isPending={isPending}>
            {isPending ? "Uploading…" : "Upload a database…"}
          </Button>
        </FileTrigger>
        {name && (
          <a
            className={buttons.button}
            data-variant="secondary"
            href={apiUrl("files/download", { name })}
            download
          >
            <Download /> Download
          </a>
        )}
        {name && <DeleteFile key={name} name={name} />}
      </div>
      {isSuccess && <Notice tone="success">“{variables.file.name}” is in the data folder.</Notice>}
      {error && (
        <Notice
          tone={isTaken ? "warning" : "danger"}
          actions={
            isTaken && <Button onPress={() => mutate({ ...variables, replace: true })}>Replace it</Button>
          }
        >
          {error.message}
        </Notice>
      )}
    </>
  );
}

/** The Files page does not list databases, so this is where one is deleted. */
function DeleteFile({ name }: { name: string }) {
  const remove = useDeleteFile({ name });
  const { dialog, show, onClose } = useDialog();
  const onConfirm = () =>
    remove.mutate(undefined, { onSuccess: () => toast("success", `“${name}” is deleted.`) });
  const confirm = (
    <Confirm title="Delete this database?" action="Delete" {...{ onConfirm, onClose }}>
      “{name}” will be deleted for good, with all its tables.
    </Confirm>
  );
  return (
    <>
      <Button icon={Trash2} isPending={remove.isPending} onPress={() => show(confirm)}>
        Delete the file…
      </Button>
      {dialog}
    </>
  );
}
