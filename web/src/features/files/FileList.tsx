import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight, Ellipsis, FolderOpen, Plus, Trash2, Upload } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { File as DataFile } from "@/api/schema";
import { formatCount } from "@/core/format";
import { filesHref, useRoutedFile } from "@/core/route";
import { useMay } from "@/core/session";
import { IconButton } from "@/ui/Button";
import { ListFailure, ListRow, ListSection } from "@/ui/List";
import { Spinner } from "@/ui/Status";
import { draggableFile } from "../canvas/fileDrag";
import { FilePicker } from "./FilePicker";
import styles from "./Files.module.css";
import { filesQuery, useAddReader } from "./queries";
import { setExpanded, useUploads } from "./uploads";

const DeleteDialog = lazy(() => import("./DeleteDialog"));
const FileColumns = lazy(() => import("./FileColumns"));

const filesAtOnce = 50;

export function FileList({ pipeline }: { pipeline?: string }) {
  const { data: files, error, refetch } = useQuery(filesQuery);
  const sending = useUploads((uploads) => uploads.sending);
  const expanded = useUploads((uploads) => uploads.expanded);
  const [shown, setShown] = useState(filesAtOnce);
  // A new upload is expanded, and so shows wherever its name falls.
  const listed = files?.filter(({ name }, place) => place < shown || expanded.includes(name)) ?? [];
  const onPage = useRoutedFile() !== undefined;
  const mayEdit = useMay("edit");
  const picker = mayEdit && (
    <FilePicker>
      <IconButton icon={Upload} label="Upload files" />
    </FilePicker>
  );
  return (
    <ListSection title="Files" action={picker}>
      <ListRow>
        <a href={filesHref()} aria-current={onPage ? "page" : undefined}>
          <FolderOpen />
          <span className="truncate">All files and outputs</span>
        </a>
      </ListRow>
      <ul>
        {listed.map((file) => (
          <FileRow key={file.name} file={file} pipeline={pipeline} />
        ))}
      </ul>
      {error && <ListFailure error={error} retry={refetch} />}
      {files && files.length > listed.length && (
        <ListRow>
          <button type="button" className="muted" onClick={() => setShown(2 * shown)}>
            <Ellipsis /> Show more
          </button>
        </ListRow>
      )}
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
      {mayEdit && <p className={styles.invitation}>Drop data files anywhere</p>}
    </ListSection>
  );
}

function FileRow({ file, pipeline }: { file: DataFile; pipeline?: string }) {
  const expanded = useUploads((uploads) => uploads.expanded.includes(file.name));
  const [deleting, setDeleting] = useState(false);
  const mayEdit = useMay("edit");
  const addReader = useAddReader(pipeline);
  return (
    <li>
      <ListRow
        actions={
          mayEdit && (
            <>
              <IconButton
                icon={Plus}
                label={`Add ${file.name} to the pipeline`}
                isDisabled={!pipeline}
                isPending={addReader.isPending}
                onPress={() => addReader.mutate(file)}
              />
              <IconButton
                icon={Trash2}
                label={`Delete ${file.name}`}
                isDisabled={file.read_only}
                onPress={() => setDeleting(true)}
              />
            </>
          )
        }
      >
        <button
          type="button"
          title={file.name}
          {...draggableFile(file.name)}
          aria-expanded={expanded}
          onClick={() => setExpanded(file.name, !expanded)}
        >
          {expanded ? <ChevronDown /> : <ChevronRight />}
          <span className="truncate">{file.name}</span>
        </button>
      </ListRow>
      <Suspense>{expanded && <FileColumns file={file} />}</Suspense>
      <Suspense>{deleting && <DeleteDialog file={file} onClose={() => setDeleting(false)} />}</Suspense>
    </li>
  );
}
