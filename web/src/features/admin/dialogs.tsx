import { type ReactNode, useState } from "react";
import { baseUrl } from "@/api/client";
import type { SecretLink } from "@/api/schema";
import { Button } from "@/ui/Button";
import { CopyButton } from "@/ui/CopyButton";
import { Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Notice } from "@/ui/Status";
import { When } from "./ListTable";
import { useChange } from "./paged";
import styles from "./Section.module.css";

export interface Closable {
  onClose(): void;
}

/** The one dialog that a section has open. */
export function useDialog() {
  const [dialog, show] = useState<ReactNode>();
  return { dialog, show, onClose: () => show(undefined) };
}

interface FormProps<Result> extends Closable {
  title: string;
  action: string;
  submit(): Promise<Result>;
  /** What takes the form's place once it has worked. Without it the dialog closes. */
  after?(result: Result): ReactNode;
  /** A button that stands apart from the two usual ones. */
  aside?: ReactNode;
  readOnly?: boolean;
  size?: "large";
  children: ReactNode;
}

export function FormDialog<Result>(props: FormProps<Result>) {
  const { title, action, submit, after, aside, readOnly, size, onClose, children } = props;
  const change = useChange(submit, true);
  const send = () => change.isPending || change.mutate(undefined, { onSuccess: after ? undefined : onClose });
  return (
    <Dialog title={title} size={size} onClose={onClose}>
      {change.isSuccess && after ? (
        <>
          {after(change.data)}
          <DialogActions>
            <Button variant="primary" onPress={onClose}>
              Done
            </Button>
          </DialogActions>
        </>
      ) : (
        <DialogForm onSubmit={send}>
          {children}
          {change.error && <Notice tone="danger">{change.error.message}</Notice>}
          <DialogActions>
            {aside}
            <span className="spacer" />
            <Button onPress={onClose}>Cancel</Button>
            <Button type="submit" variant="primary" isDisabled={readOnly} isPending={change.isPending}>
              {action}
            </Button>
          </DialogActions>
        </DialogForm>
      )}
    </Dialog>
  );
}

/** A secret, which the server does not keep and so cannot show again. */
export function ShownOnce({ label, text, children }: { label: string; text: string; children: ReactNode }) {
  return (
    <>
      <div className={styles.fields}>
        <TextField
          label={label}
          value={text}
          isReadOnly
          autoFocus
          onFocus={(event) => (event.target as HTMLInputElement).select()}
        />
        <CopyButton label={`Copy the ${label.toLowerCase()}`} text={text} />
      </div>
      <p className="muted">Copy it now: it is not shown again. {children}</p>
    </>
  );
}

export function LinkShownOnce({ link }: { link: SecretLink }) {
  return (
    <ShownOnce label="Link" text={baseUrl + link.link}>
      It works once, for whoever holds it, until <When time={link.expires} />.
    </ShownOnce>
  );
}
