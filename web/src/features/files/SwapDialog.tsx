import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowRight } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Swap, TableChange } from "@/api/schema";
import { typeLabel } from "@/core/columns";
import { capitalised, formatCount, formatNumber } from "@/core/format";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { Loading, Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { ColumnChanges } from "../review/Columns";
import { Breaks } from "./Breaks";
import styles from "./FilesPage.module.css";
import { refreshFiles } from "./queries";
import { asBody, type Replacement, settleReplacement } from "./uploads";

const inSwap = ({ id }: Swap) => ({ params: { path: { swap: id } } });

/** Uploads a replacement, shows what it would change, and puts it in place only if the user agrees. */
export default function SwapDialog({ replacement }: { replacement: Replacement }) {
  const { id, name, file } = replacement;
  const { data: swap, error } = useQuery({
    queryKey: ["swap", id],
    queryFn: ({ signal }) =>
      unwrap(
        api.POST("/api/files/swaps", {
          params: { query: { name, from: file.name } },
          ...asBody(file),
          signal,
        }),
      ),
    staleTime: "static", // or a reconnection would upload it again
    gcTime: 0,
  });
  const confirm = useMutation({
    mutationFn: (waiting: Swap) => unwrap(api.POST("/api/files/swaps/{swap}", inSwap(waiting))),
    onSuccess() {
      toast("success", `“${name}” is replaced.`);
      refreshFiles();
    },
    onSettled: () => settleReplacement(replacement),
  });
  const cancel = () => {
    // The server drops it by itself if this does not arrive.
    if (swap) api.DELETE("/api/files/swaps/{swap}", inSwap(swap)).catch(() => {});
    settleReplacement(replacement);
  };
  const harms = Boolean(swap?.breaks.length);
  return (
    <Dialog title="Replace this file?" role="alertdialog" onClose={cancel}>
      <p className="muted">
        “{name}” would get the contents of{" "}
        {file.name === name ? "the new file" : `“${file.name}”, and keep its name`}. Its old contents would be
        gone.
      </p>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {!swap && !error && <Loading>Uploading and comparing…</Loading>}
      {swap && <Consequences swap={swap} />}
      <DialogActions>
        <Button autoFocus onPress={cancel}>
          Cancel
        </Button>
        <Button
          variant={harms ? "danger" : "primary"}
          isDisabled={!swap}
          isPending={confirm.isPending}
          onPress={() => swap && confirm.mutate(swap)}
        >
          {harms ? "Replace anyway" : "Replace"}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Consequences({ swap: { tables, problems, readers, breaks, sampled } }: { swap: Swap }) {
  return (
    <>
      {tables.map((table) => (
        <TableChanges key={table.sheet ?? ""} table={table} />
      ))}
      {sampled && (
        <p className="muted">The files are large, so types and row counts come from their first rows.</p>
      )}
      {problems.map((problem) => (
        <Notice key={problem} tone="warning">
          {capitalised(problem)}.
        </Notice>
      ))}
      {breaks.length > 0 ? (
        <Breaks breaks={breaks} />
      ) : (
        <Notice tone="success">
          {readers.length === 0
            ? "No pipeline reads this file."
            : `No step breaks in ${new Intl.ListFormat("en").format(readers.map(({ path }) => `“${path}”`))}.`}
        </Notice>
      )}
    </>
  );
}

function TableChanges({
  table: { sheet, rows_before, rows_after, added, lost, retyped },
}: {
  table: TableChange;
}) {
  return (
    <section className={styles.changes} aria-label={sheet ? `Sheet ${sheet}` : "Columns"}>
      <p>
        {sheet && <strong>{sheet}: </strong>}
        {formatNumber(rows_before)} <ArrowRight aria-label="becomes" />{" "}
        <strong>{formatCount(rows_after, "row")}</strong>
        {added.length + lost.length + retyped.length === 0 && (
          <span className="muted">, with the same columns</span>
        )}
      </p>
      <ColumnChanges gained={added} lost={lost} />
      {retyped.length > 0 && (
        <ul aria-label="Columns that change type">
          {retyped.map(({ name, before, after }) => (
            <li key={name}>
              <strong>{name}</strong> changes from <code>{typeLabel(before)}</code> to{" "}
              <code>{typeLabel(after)}</code>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
