import { useMutation } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import { useState } from "react";
import { DropZone, FileTrigger, isFileDropItem, Label, TextArea, TextField } from "react-aria-components";
import { withCode } from "@/core/draft/files";
import type { Kept } from "@/core/draft/local";
import { lang } from "@/core/lang/client";
import { Button } from "@/ui/Button";
import { Dialog, DialogActions, DialogForm } from "@/ui/Dialog";
import { Notice } from "@/ui/Status";
import styles from "./Lite.module.css";
import { readPipeline } from "./transfer";

interface Props {
  title: string;
  /** The button that takes pasted code. */
  action: string;
  onRead(pipeline: Kept): void | Promise<void>;
  onClose(): void;
}

/** Asks for a pipeline, as files or as pasted code. */
export function OpenDialog({ title, action, onRead, onClose }: Props) {
  const [pasted, setPasted] = useState("");
  const { mutate: take, error } = useMutation({
    meta: { inline: true },
    async mutationFn(reading: Kept | Promise<Kept>) {
      const pipeline = await reading;
      // Facts of the wrong shape are refused here, before they are kept.
      await lang.diagnose({ code: "", facts: pipeline.facts }).catch((cause) => {
        throw new Error("The facts in that file are not Headrace's.", { cause });
      });
      await onRead(pipeline);
    },
    onSuccess: onClose,
  });
  return (
    <Dialog title={title} onClose={onClose}>
      <DialogForm onSubmit={() => take({ path: "pipeline", files: withCode({}, pasted), facts: {} })}>
        <DropZone
          className={styles.drop}
          aria-label="Drop files"
          onDrop={({ items }) =>
            take(Promise.all(items.filter(isFileDropItem).map((item) => item.getFile())).then(readPipeline))
          }
        >
          <FileTrigger
            allowsMultiple
            acceptedFileTypes={[".py", ".json"]}
            onSelect={(files) => files?.length && take(readPipeline([...files]))}
          >
            <Button icon={FolderOpen}>Choose files</Button>
          </FileTrigger>
          <p className="muted">
            A pipeline's <code>.py</code> file, or the <code>.json</code> file that Headrace downloads, which
            also knows the columns. Nothing leaves this browser.
          </p>
        </DropZone>
        <TextField className={styles.paste} value={pasted} onChange={setPasted}>
          <Label>Or paste its code</Label>
          <TextArea rows={8} spellCheck={false} />
        </TextField>
        {error && <Notice tone="danger">{error.message}</Notice>}
        <DialogActions>
          <Button onPress={onClose}>Cancel</Button>
          <Button variant="primary" type="submit" isDisabled={pasted.trim() === ""}>
            {action}
          </Button>
        </DialogActions>
      </DialogForm>
    </Dialog>
  );
}
