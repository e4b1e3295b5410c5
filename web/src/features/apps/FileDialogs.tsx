import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Draft } from "@/core/draft/draft";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import { kinds, nameOf } from "../items/kinds";
import { itemsQuery } from "../items/queries";
import { languagesQuery } from "../scripts/languages";
import { backendFolder, nameFault, within } from "./files";

interface Props {
  draft: Draft;
  onOpen(name: string): void;
  onClose(): void;
}

function Actions({ action, onClose }: { action: string; onClose(): void }) {
  return (
    <DialogActions>
      <Button onPress={onClose}>Cancel</Button>
      <Button type="submit" variant="primary">
        {action}
      </Button>
    </DialogActions>
  );
}

/** Names a new file, or renames a file or a folder. */
export function NameDialog({ draft, renamed = "", onOpen, onClose }: Props & { renamed?: string }) {
  const was = renamed.replace(/\/$/, "");
  const [name, setName] = useState(was);
  const moves = within(renamed);
  const others = Object.keys(draft.state.files).filter((other) => !moves(other));
  async function submit() {
    await draft.change(async (files) =>
      renamed
        ? Object.fromEntries(
            Object.entries(files).map(([old, text]) => [
              moves(old) ? name + old.slice(was.length) : old,
              text,
            ]),
          )
        : { [name]: "", ...files },
    );
    if (name in draft.state.files) onOpen(name);
    onClose();
  }
  return (
    <Dialog title={renamed ? `Rename ${was}` : "New file"} size="small" onClose={onClose}>
      <DialogForm onSubmit={submit}>
        <TextField
          label="Name"
          description={
            renamed
              ? "Imports of it are left as they are."
              : "Slashes put it in folders, as in parts/Chart.tsx."
          }
          autoFocus
          value={name}
          onChange={setName}
          validate={(typed) => nameFault(typed, others)}
        />
        <Actions action={renamed ? "Rename" : "Add"} onClose={onClose} />
      </DialogForm>
    </Dialog>
  );
}

const deployedKinds = ["pipeline", "workflow", "script"] as const;

/** Adds an inline script to the back end, or names a deployed item there. */
export function RunnableDialog({ draft, onOpen, onClose }: Props) {
  const { data: languages = [] } = useQuery(languagesQuery);
  const [source, setSource] = useState("pipeline");
  const [path, setPath] = useState("");
  const [typed, setTyped] = useState<string>();
  const kind = deployedKinds.find((each) => each === source);
  const listing = useQuery({
    ...itemsQuery({ kind: kind && [kind], limit: 1000 }),
    enabled: kind !== undefined,
  });
  const deployed = listing.data?.items.filter((item) => item.release && item.kind === kind) ?? [];
  const id =
    typed ??
    nameOf(path)
      .replace(/\W+/g, "_")
      .replace(/^(?=\d)/, "_")
      .toLowerCase();

  function fault(name: string) {
    if (!/^[A-Za-z_]\w*$/.test(name)) return "Use letters, digits and _, as in monthly_sales.";
    const start = `${backendFolder}${name}.`.toLowerCase();
    return Object.keys(draft.state.files).some((file) => file.toLowerCase().startsWith(start))
      ? "That name is taken."
      : undefined;
  }
  async function submit() {
    const language = languages.find(({ name }) => name === source);
    const file = `${backendFolder}${id}.${language?.extension ?? "yaml"}`;
    const text =
      language?.starter ??
      `type: ${kind === "workflow" ? "flow" : kind}\npath: ${JSON.stringify(path)}\n` +
        "# Arguments that the page cannot choose:\n# fields:\n#   limit: {type: static, value: 100}\n#   user: {type: ctx, ctx: username}\n";
    await draft.change(async (files) => ({ ...files, [file]: text }));
    onOpen(file);
    onClose();
  }
  return (
    <Dialog title="New runnable" size="small" onClose={onClose}>
      <DialogForm onSubmit={submit}>
        <Select
          label="Runs"
          options={[
            ...deployedKinds.map((each) => ({ id: each, label: `A deployed ${each}` })),
            ...languages.map(({ name, title }) => ({ id: name, label: `Its own ${title} code` })),
          ]}
          value={source}
          onChange={(chosen) => {
            setSource(chosen);
            setPath("");
          }}
        />
        {kind && (
          <Select
            label={kinds[kind].title}
            isRequired
            description={
              listing.error?.message ??
              (listing.isFetched && deployed.length === 0 ? `No ${kind} is deployed yet.` : undefined)
            }
            options={deployed.map((item) => ({ id: item.path, label: item.path }))}
            value={path}
            onChange={setPath}
          />
        )}
        <TextField
          label="Name"
          description={`The page calls it as backend.${id || "name"}(args).`}
          value={id}
          onChange={setTyped}
          validate={fault}
        />
        <Actions action="Add" onClose={onClose} />
      </DialogForm>
    </Dialog>
  );
}
