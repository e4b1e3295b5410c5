import { useQuery } from "@tanstack/react-query";
import { CircleAlert, FileDown, FileSpreadsheet, FileX, FolderOpen, SearchX, Upload } from "lucide-react";
import { useState } from "react";
import type { File as DataFile, FileUse } from "@/api/schema";
import { formatBytes, formatCount } from "@/core/format";
import { filesHref, useRoutedFile } from "@/core/route";
import { useMay } from "@/core/session";
import { Button } from "@/ui/Button";
import { TextField } from "@/ui/Field";
import { Page } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { Empty, Loading } from "@/ui/Status";
import { FileDetails } from "./FileDetails";
import { FilePicker } from "./FilePicker";
import styles from "./FilesPage.module.css";
import { filesQuery, usesQuery } from "./queries";

const kinds = { all: "All", data: "Data", outputs: "Outputs" };
const mostListed = 300;

/** The workspace's data files and outputs, with the chosen one's rows beside them. */
export default function FilesPage() {
  const { data: files, error, refetch } = useQuery(filesQuery);
  const { data: allUses } = useQuery(usesQuery);
  const routed = useRoutedFile()?.name;
  const [search, setSearch] = useState("");
  const [kind, setKind] = useState<keyof typeof kinds>("all");

  const uses = Map.groupBy(allUses ?? [], ({ file }) => file);
  const isOutput = ({ name }: DataFile) => Boolean(uses.get(name)?.some(({ writes }) => writes));
  const matching = files?.filter(
    (file) =>
      file.name.toLowerCase().includes(search.trim().toLowerCase()) &&
      (kind === "all" || isOutput(file) === (kind === "outputs")),
  );
  const current = routed ? files?.find(({ name }) => name === routed) : matching?.[0];
  const uploadButton = useMay("edit") && (
    <FilePicker>
      <Button variant="primary" icon={Upload}>
        Upload
      </Button>
    </FilePicker>
  );
  return (
    <Page title="Files" note={files && formatCount(files.length, "file")} actions={uploadButton}>
      {!files && !error && <Loading>Loading…</Loading>}
      {error && (
        <Empty
          icon={CircleAlert}
          tone="danger"
          title="The files did not load"
          actions={<Button onPress={() => refetch()}>Try again</Button>}
        >
          {error.message}
        </Empty>
      )}
      {!error && files?.length === 0 && (
        <Empty icon={FolderOpen} title="No files yet">
          Drop CSV, Excel, Parquet or JSON files anywhere on the page. What pipelines write appears here too.
        </Empty>
      )}
      {matching && files?.length !== 0 && (
        <div className={styles.columns}>
          <nav className={styles.list} aria-label="Data files">
            <div className={styles.filters}>
              <TextField
                label="Search"
                type="search"
                placeholder="File name"
                value={search}
                onChange={setSearch}
              />
              <Segmented label="Kind" options={kinds} value={kind} onChange={setKind} />
            </div>
            <ul>
              {matching.slice(0, mostListed).map((file) => (
                <FileLink
                  key={file.name}
                  file={file}
                  uses={uses.get(file.name)}
                  isOutput={isOutput(file)}
                  isCurrent={file === current}
                />
              ))}
              {matching.length > mostListed && (
                <li className={styles.more}>
                  Search to find the other {formatCount(matching.length - mostListed, "file")}.
                </li>
              )}
            </ul>
            {matching.length === 0 && <Empty icon={SearchX} title="No file matches" />}
          </nav>
          {routed && !current && (
            <Empty icon={FileX} title={`There is no file “${routed}”`}>
              It may have been deleted, or not yet written.
            </Empty>
          )}
          {current && (
            <FileDetails key={current.name} file={current} uses={allUses && (uses.get(current.name) ?? [])} />
          )}
        </div>
      )}
    </Page>
  );
}

interface LinkProps {
  file: DataFile;
  uses?: FileUse[];
  isOutput: boolean;
  isCurrent: boolean;
}

function FileLink({ file, uses = [], isOutput, isCurrent }: LinkProps) {
  const readers = uses.filter(({ writes }) => !writes).length;
  const facts = [
    formatBytes(file.size),
    isOutput && "output",
    readers > 0 && `read by ${formatCount(readers, "pipeline")}`,
  ];
  return (
    <li>
      <a href={filesHref(file.name)} title={file.name} aria-current={isCurrent ? "page" : undefined}>
        {isOutput ? <FileDown /> : <FileSpreadsheet />}
        <span className="truncate">{file.name}</span>
        <small className="truncate">{facts.filter(Boolean).join(" · ")}</small>
      </a>
    </li>
  );
}
