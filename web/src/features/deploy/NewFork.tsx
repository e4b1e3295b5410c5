import { useState } from "react";
import { api, workspaceHref } from "@/api/client";
import { unwrap } from "@/api/errors";
import { TextField } from "@/ui/Field";
import { FormDialog } from "../admin/dialogs";

/** Makes a fork, and goes to a route in it. */
export function NewFork({ route, onClose }: { route: string; onClose: () => void }) {
  const [name, setName] = useState("");
  async function create() {
    const { id } = await unwrap(api.POST("/api/forks", { body: { name } }));
    location.assign(workspaceHref(id, route));
  }
  return (
    <FormDialog title="New fork" action="Create" submit={create} onClose={onClose}>
      <TextField
        label="Name"
        description="It starts from what is deployed, and has the same members."
        placeholder="new-pricing"
        autoFocus
        isRequired
        value={name}
        onChange={(typed) => setName(typed.toLowerCase().replaceAll(" ", "-"))}
      />
    </FormDialog>
  );
}
