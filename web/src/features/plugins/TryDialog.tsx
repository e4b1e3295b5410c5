import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import type { ToolResult, ToolSpec } from "@/api/schema";
import { Button } from "@/ui/Button";
import { CodeBlock } from "@/ui/CodeBlock";
import { Dialog, DialogActions } from "@/ui/Dialog";
import { Notice } from "@/ui/Status";
import type { Closable } from "../admin/dialogs";
import { losslessly, toJson, unwrapLosslessly } from "../values/json";
import { SchemaForm, type Values } from "../values/SchemaForm";
import type { Schema } from "../values/schema";
import styles from "./Plugins.module.css";

/** Calls a tool for real, with no model. */
export function TryDialog({ tool, onClose }: Closable & { tool: ToolSpec }) {
  const [values, setValues] = useState<Values>({});
  const trial = useMutation({
    meta: { inline: true },
    mutationFn: (input: Values) =>
      unwrapLosslessly<ToolResult>(
        api.POST("/api/tools/{tool}/call", {
          params: { path: { tool: tool.name } },
          body: { input },
          ...losslessly,
        }),
      ),
  });
  const problem = trial.error?.message ?? trial.data?.error;
  return (
    <Dialog title={`Try ${tool.name}`} onClose={onClose}>
      <p className="muted">{tool.description}</p>
      {tool.mutates && <Notice tone="warning">This tool changes things, and a try is a real call.</Notice>}
      <SchemaForm
        label="Input"
        schema={tool.input_schema as Schema}
        values={values}
        onChange={setValues}
        onSubmit={(input) => trial.isPending || trial.mutate(input)}
      >
        <DialogActions>
          <Button type="submit" variant="primary" icon={Play} isPending={trial.isPending}>
            Call
          </Button>
        </DialogActions>
      </SchemaForm>
      {problem && <Notice tone="danger">{problem}</Notice>}
      {trial.data && !problem && <Output title="Result" text={toJson(trial.data.value, 2)} />}
      {trial.data && <Output title="Log" text={trial.data.log ?? "The tool logged nothing."} />}
    </Dialog>
  );
}

function Output({ title, text }: { title: string; text: string }) {
  return (
    <div className={styles.part}>
      <h3>{title}</h3>
      <CodeBlock label={title} text={text} />
    </div>
  );
}
