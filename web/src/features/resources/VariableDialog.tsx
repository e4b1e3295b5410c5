import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Variable } from "@/api/schema";
import { Checkbox } from "@/ui/Checkbox";
import { TextField } from "@/ui/Field";
import { FormDialog } from "../admin/dialogs";
import { Opened, type OpenProps, pathHint } from "./Opened";
import { refuseTaken, variableQuery } from "./queries";
import styles from "./Resources.module.css";

export function VariableDialog(props: OpenProps) {
  const query = useQuery({ ...variableQuery(props.path ?? ""), enabled: props.path !== undefined });
  return (
    <Opened {...props} query={query} blank={{ path: "", value: "", secret: true }}>
      {(saved) => <VariableForm {...props} saved={saved} />}
    </Opened>
  );
}

function VariableForm({ path, readOnly, saved, onClose }: OpenProps & { saved: Variable }) {
  const [variable, setVariable] = useState(saved);
  const change = (changed: Partial<Variable>) => setVariable({ ...variable, ...changed });
  const isHidden = path !== undefined && saved.secret;

  async function save() {
    if (path === undefined) await refuseTaken("variable", variable.path);
    await unwrap(api.PUT("/api/variable", { body: variable }));
  }

  return (
    <FormDialog
      title={path ?? "New variable"}
      action="Save"
      submit={save}
      readOnly={readOnly}
      onClose={onClose}
    >
      {path === undefined && (
        <TextField
          label="Path"
          placeholder="f/shop/api_token"
          description={pathHint}
          isRequired
          autoFocus
          value={variable.path}
          onChange={(path) => change({ path })}
        />
      )}
      <div className={variable.secret ? styles.concealed : undefined}>
        <TextField
          label="Value"
          rows={3}
          autoComplete="off"
          placeholder={isHidden ? "Saved; leave empty to keep it" : ""}
          description={`Refer to it as $var:${variable.path || "PATH"}`}
          value={variable.value ?? ""}
          onChange={(value) => change({ value: isHidden ? value || undefined : value })}
        />
      </div>
      <Checkbox isSelected={variable.secret ?? false} onChange={(secret) => change({ secret })}>
        Secret: encrypted, masked in logs, and never shown again
      </Checkbox>
      <TextField
        label="Description"
        value={variable.description ?? ""}
        onChange={(description) => change({ description })}
      />
    </FormDialog>
  );
}
