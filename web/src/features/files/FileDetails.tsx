import { useQuery } from "@tanstack/react-query";
import { Download, Replace, Trash2 } from "lucide-react";
import { useState } from "react";
import { FileTrigger } from "react-aria-components";
import { api, apiUrl } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { File as DataFile, FileUse } from "@/api/schema";
import { formatBytes } from "@/core/format";
import { pipelineHref } from "@/core/route";
import { useMay } from "@/core/session";
import { Button, IconButton } from "@/ui/Button";
import buttons from "@/ui/Button.module.css";
import { Select } from "@/ui/Select";
import { type RowSource, Rows } from "../results/Rows";
import DeleteDialog from "./DeleteDialog";
import shared from "./Files.module.css";
import styles from "./FilesPage.module.css";
import { descriptionQuery } from "./queries";
import { offerReplacement } from "./uploads";

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** One file: who uses it, what can be done with it, and its rows. */
export function FileDetails({ file, uses }: { file: DataFile; uses?: FileUse[] }) {
  const { data: description } = useQuery(descriptionQuery(file));
  const [deleting, setDeleting] = useState(false);
  const [chosenSheet, setSheet] = useState<string>();
  const isFixed = !useMay("edit") || file.read_only;
  const sheets = description?.sheets ?? [];
  const sheet = sheets.find((name) => name === chosenSheet) ?? sheets[0];
  return (
    <section className={styles.details} aria-label={file.name}>
      <div className={styles.about}>
        <div className={styles.title}>
          <h2 className="truncate spacer">{file.name}</h2>
          <FileTrigger onSelect={(chosen) => chosen?.[0] && offerReplacement(file.name, chosen[0])}>
            <Button icon={Replace} isDisabled={isFixed}>
              Replace…
            </Button>
          </FileTrigger>
          <a
            className={buttons.button}
            data-variant="secondary"
            href={apiUrl("files/download", { name: file.name })}
            download
          >
            <Download /> Download
          </a>
          <IconButton icon={Trash2} label="Delete" isDisabled={isFixed} onPress={() => setDeleting(true)} />
        </div>
        <p className="muted">
          {formatBytes(file.size)} · changed {moment.format(new Date(file.modified))}
          {file.read_only && " · read-only"}
          {uses?.length === 0 && " · no pipeline uses it"}
        </p>
        <Users label="Written by" uses={uses?.filter(({ writes }) => writes)} />
        <Users label="Read by" uses={uses?.filter(({ writes }) => !writes)} />
        {sheets.length > 1 && (
          <div className={styles.sheet}>
            <Select
              label="Sheet"
              options={sheets.map((id) => ({ id, label: id }))}
              value={sheet ?? ""}
              onChange={setSheet}
            />
          </div>
        )}
      </div>
      <div className={styles.rows}>
        {(description || file.format !== "excel") && (
          <FileRows key={`${file.modified} ${sheet}`} file={file} sheet={sheet} />
        )}
      </div>
      {deleting && <DeleteDialog file={file} onClose={() => setDeleting(false)} />}
    </section>
  );
}

function Users({ label, uses = [] }: { label: string; uses?: FileUse[] }) {
  if (uses.length === 0) return null;
  return (
    <div className={styles.users}>
      <span className="muted">{label}</span>
      <ul aria-label={label}>
        {uses.map(({ pipeline }) => (
          <li key={pipeline.id}>
            <a className={shared.link} href={pipelineHref(pipeline.id)}>
              {pipeline.path}
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}

function FileRows({ file: { name, modified }, sheet }: { file: DataFile; sheet?: string }) {
  const source: RowSource = {
    key: ["file rows", name, modified, sheet],
    page: (view, signal) =>
      unwrap(api.GET("/api/files/rows", { params: { query: { name, sheet, ...view } }, signal })),
  };
  return <Rows label={`Rows of ${name}`} source={source} />;
}
