import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, Plus, Trash2, Upload } from "lucide-react";
import { useState } from "react";
import type { File as DataFile } from "@/api/schema";
import { typeLabel } from "@/core/columns";
import { formatBytes, formatCount } from "@/core/format";
import { IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { ListRow, ListSection } from "@/ui/List";
import { Spinner } from "@/ui/Status";
import { FilePicker } from "./FilePicker";
import styles from "./Files.module.css";
import { descriptionQuery, filesQuery, useAddReader, useDeleteFile } from "./queries";
import { setExpanded, useUploads } from "./uploads";

const mostColumnsListed = 100;

export function FileList({ pipeline }: { pipeline?: string }) {
  const { data: files } = useQuery(filesQuery);
  const sending = useUploads((uploads) => uploads.sending);
  const picker = (
    <FilePicker>
      <IconButton icon={Upload} label="Upload files" />
    </FilePicker>
  );
  return (
    <ListSection title="Files" action={picker}>
      <ul>
        {files?.map((file) => (
          <FileRow key={file.name} file={file} pipeline={pipeline} />
        ))}
      </ul>
      {sending[0] && (
        <ListRow>
          <div role="status">
            <Spinner />
            <span className="truncate muted">
              Uploading {sending.length > 1 ? formatCount(sending.length, "file") : sending[0].name}…
            </span>
          </div>
        </ListRow>
      )}
      <p className={styles.invitation}>Drop data files anywhere</p>
    </ListSection>
  );
}

function FileRow({ file, pipeline }: { file: DataFile; pipeline?: string }) {
  const expanded = useUploads((uploads) => uploads.expanded.includes(file.name));
  const [deleting, setDeleting] = useState(false);
  const addReader = useAddReader(pipeline);
  const remove = useDeleteFile(file);
  return (
    <li>
      <ListRow
        actions={
          <>
            <IconButton
              icon={Plus}
              label={`Add ${file.name} to the pipeline`}
              isDisabled={!pipeline}
              isPending={addReader.isPending}
              onPress={() => addReader.mutate(file)}
            />
            <IconButton icon={Trash2} label={`Delete ${file.name}`} onPress={() => setDeleting(true)} />
          </>
        }
      >
        <button
          type="button"
          title={file.name}
          aria-expanded={expanded}
          onClick={() => setExpanded(file.name, !expanded)}
        >
          {expanded ? <ChevronDown /> : <ChevronRight />}
          <span className="truncate">{file.name}</span>
        </button>
      </ListRow>
      {expanded && <FileColumns file={file} />}
      {deleting && (
        <Confirm
          title="Delete this file?"
          action="Delete"
          onConfirm={remove.mutate}
          onClose={() => setDeleting(false)}
        >
          “{file.name}” will be deleted for good. Pipelines that read it will stop working.
        </Confirm>
      )}
    </li>
  );
}

function FileColumns({ file }: { file: DataFile }) {
  const { data, error } = useQuery(descriptionQuery(file));
  const columns = data?.columns ?? [];
  return (
    <div className={styles.details}>
      <p className="muted">
        {data && `${formatCount(columns.length, "column")} · `}
        {formatBytes(file.size)}
      </p>
      {(error ? [error.message] : data?.problems)?.map((problem) => (
        <p key={problem} className={styles.problem}>
          {problem}
        </p>
      ))}
      <ul aria-label={`Columns of ${file.name}`}>
        {columns.slice(0, mostColumnsListed).map(({ name, type }) => (
          <li key={name} title={name}>
            <span className="truncate">{name}</span> <code className="truncate">{typeLabel(type)}</code>
          </li>
        ))}
      </ul>
      {columns.length > mostColumnsListed && (
        <p className="muted">and {formatCount(columns.length - mostColumnsListed, "more column")}</p>
      )}
    </div>
  );
}
