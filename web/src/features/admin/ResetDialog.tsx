import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { type Closable, FormDialog, LinkShownOnce } from "./dialogs";

export const startReset = (user: string) =>
  unwrap(api.POST("/api/members/{user}/reset", { params: { path: { user } } }));

export function ResetDialog({ user, onClose }: Closable & { user: string }) {
  return (
    <FormDialog
      title={`Reset the password of ${user}`}
      action="Create link"
      submit={() => startReset(user)}
      after={(link) => <LinkShownOnce link={link} />}
      onClose={onClose}
    >
      <p className="muted">
        You get a link to pass on. Nothing changes until it is used; then their other sessions and their API
        tokens end.
      </p>
    </FormDialog>
  );
}
