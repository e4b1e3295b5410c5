import { useMutation, useQuery } from "@tanstack/react-query";
import { ExternalLink, Link } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { api, tab } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { AppSettings } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { useMay } from "@/core/session";
import { Button } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { CopyButton } from "@/ui/CopyButton";
import { Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Loading, Notice } from "@/ui/Status";
import styles from "./Apps.module.css";
import { addressOf, deployedQuery } from "./deployed";
import { settingsFile } from "./files";

/** Gives a deployed app's address, and says who may open it. */
export function AddressButton({ draft }: { draft: Draft }) {
  const [asked, setAsked] = useState(false);
  const { release, read_only: readOnly } = useStore(draft.store, (state) => state.item);
  const close = () => setAsked(false);
  return (
    <>
      <Button icon={Link} onPress={() => setAsked(true)}>
        Share
      </Button>
      {asked && (
        <Dialog title="Share this app" onClose={close}>
          {release ? (
            <Address id={draft.id} release={release} />
          ) : (
            <Notice tone="accent">The app gets its address when it is deployed.</Notice>
          )}
          {!readOnly && <Settings draft={draft} onClose={close} />}
        </Dialog>
      )}
    </>
  );
}

function Address({ id, release }: { id: string; release: number }) {
  const { data, error } = useQuery(deployedQuery(id, true, release));
  if (!data) return error ? <Notice tone="danger">{error.message}</Notice> : <Loading>Loading…</Loading>;
  const address = addressOf(data.page.name);
  return (
    <div>
      <div className={styles.call}>
        <code className={`${styles.address} spacer`}>{address}</code>
        <CopyButton label="Copy the address" text={address} />
        <Button icon={ExternalLink} onPress={() => open(address, "_blank", "noopener")}>
          Open
        </Button>
      </div>
      <p className="muted">
        Version {release} is open to{" "}
        {data.page.public ? "anyone, with no login" : "the members who can read its folder"}.
      </p>
    </div>
  );
}

const settle = (text = "", settings?: AppSettings) =>
  unwrap(api.POST("/api/apps/settings", { body: { text, settings } }));

function Settings({ draft, onClose }: { draft: Draft; onClose(): void }) {
  const text = draft.state.files[settingsFile];
  const { data, error } = useQuery({
    queryKey: ["app settings", text],
    queryFn: () => settle(text),
    gcTime: 0,
  });
  const [edited, setEdited] = useState<Partial<AppSettings>>({});
  const isAdmin = useMay("administer");
  const save = useMutation({
    meta: { inline: true },
    mutationFn: (settings: AppSettings) =>
      draft.change(async (files) => ({
        ...files,
        [settingsFile]: (await settle(files[settingsFile], settings)).text,
      })),
    onSuccess: onClose,
  });
  if (!data?.settings) return error && <Notice tone="danger">{error.message}</Notice>;
  const settings = { ...data.settings, ...edited };
  return (
    <DialogForm onSubmit={() => save.mutate(settings)}>
      <TextField
        label="Title"
        value={settings.summary}
        onChange={(summary) => setEdited({ ...edited, summary })}
      />
      <TextField
        label="Custom path"
        description={`Takes the place of the id, as in /a/${tab.workspace}/sales.`}
        value={settings.custom_path}
        onChange={(custom_path) => setEdited({ ...edited, custom_path })}
      />
      <Checkbox
        isSelected={settings.public}
        isDisabled={!isAdmin && !data.settings.public}
        onChange={(open) => setEdited({ ...edited, public: open })}
      >
        Open to anyone, with no login {!isAdmin && "(for an admin to choose)"}
      </Checkbox>
      {settings.public && (
        <Notice tone="warning">
          Anyone who has the address can run every runnable of this app, with the rights of the admin who
          deploys it, and see what it returns. Whoever may edit an item that it runs decides what that does.
        </Notice>
      )}
      {save.error && <Notice tone="danger">{save.error.message}</Notice>}
      <DialogActions>
        <span className="muted spacer">These take effect at the next deploy.</span>
        <Button onPress={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" isPending={save.isPending}>
          Save
        </Button>
      </DialogActions>
    </DialogForm>
  );
}
