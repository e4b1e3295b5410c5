import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { NoticeSettings, Recipients } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Form } from "@/ui/Form";
import { Loading, Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { useChange } from "../admin/paged";
import { Section } from "../admin/Section";
import styles from "../admin/Section.module.css";
import { losslessly, unwrapLosslessly } from "../values/json";
import { ValueField } from "../values/ValueField";
import { AddressField, HandlerField, UndeliveredNotice } from "./parts";

export default function Notices() {
  const { data, error } = useQuery({
    queryKey: ["admin", "notices"],
    queryFn: () => unwrapLosslessly<NoticeSettings>(api.GET("/api/notices", losslessly)),
    gcTime: 0,
  });
  return (
    <Section
      title="Notices"
      lead="Who is told when a deployed item’s run fails or is missed, unless its schedule or webhook names others."
    >
      {error && <Notice tone="danger">{error.message}</Notice>}
      {data?.undelivered && <UndeliveredNotice undelivered={data.undelivered} />}
      {data ? <RecipientsForm saved={data} /> : !error && <Loading>Loading…</Loading>}
    </Section>
  );
}

function RecipientsForm({ saved: { url, handler, args, runs_as: runsAs } }: { saved: NoticeSettings }) {
  const [body, setBody] = useState<Recipients>({ url, handler, args });
  const save = useChange(() => unwrap(api.PUT("/api/notices", { body, ...losslessly })), true);
  return (
    <Form
      className={styles.form}
      onSubmit={() =>
        save.mutate(undefined, { onSuccess: () => toast("success", "The recipients are saved.") })
      }
    >
      <AddressField value={body.url} onChange={(url) => setBody({ ...body, url })} />
      <HandlerField
        label="On failure, run"
        value={body.handler}
        onChange={(handler) => setBody({ ...body, handler })}
      />
      {body.handler && (
        <ValueField
          label="More inputs for it"
          schema={{ type: "object" }}
          value={body.args}
          onChange={(args) => setBody({ ...body, args: args as Recipients["args"] })}
        />
      )}
      <p className={styles.hint}>
        These have the rights of the admin who last saved them{runsAs && `, now ${runsAs}`}.
      </p>
      {save.error && <Notice tone="danger">{save.error.message}</Notice>}
      <div>
        <Button type="submit" variant="primary" isPending={save.isPending}>
          Save
        </Button>
      </div>
    </Form>
  );
}
