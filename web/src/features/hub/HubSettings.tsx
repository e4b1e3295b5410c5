import { useMutation, useQuery } from "@tanstack/react-query";
import { Library } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { HubSetting } from "@/api/schema";
import { formatCount } from "@/core/format";
import { useMay } from "@/core/session";
import { Button } from "@/ui/Button";
import { TextField } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Badge, Loading, Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { ListTable } from "../admin/ListTable";
import { Section } from "../admin/Section";
import styles from "../admin/Section.module.css";
import { hubKey, hubQuery } from "./queries";

export default function HubSettings() {
  const setting = useQuery({
    queryKey: [hubKey, "setting"],
    queryFn: () => unwrap(api.GET("/api/hub/setting")),
  });
  const { data, error, refetch } = useQuery(hubQuery());
  return (
    <>
      <Section
        title="Hub"
        lead="Ready-made scripts for workflows. A step gets a copy, so it does not change when the hub does."
      >
        {setting.error && <Notice tone="danger">{setting.error.message}</Notice>}
        {setting.isPending && <Loading>Loading…</Loading>}
        {setting.data && <Location saved={setting.data} />}
      </Section>
      <Section title="Its scripts">
        <ListTable
          label="The hub’s scripts"
          listing={{ rows: data?.scripts, error, retry: refetch }}
          keyOf={({ path, language }) => `${path} ${language}`}
          columns={{
            script: ({ summary }) => <strong>{summary}</strong>,
            path: ({ path }) => path,
            from: ({ source }) => (source === "added" ? <Badge tone="accent">Yours</Badge> : "Built in"),
          }}
          empty={{ icon: Library, title: "No scripts" }}
        />
      </Section>
    </>
  );
}

function Location({ saved }: { saved: HubSetting }) {
  const [location, setLocation] = useState(saved.location);
  const mayNameFolder = useMay("superadminister");
  const save = useMutation({
    meta: { inline: true },
    mutationFn: () => unwrap(api.PUT("/api/hub/setting", { body: { location } })),
    onSuccess({ scripts }) {
      toast(
        "success",
        scripts ? `Read ${formatCount(scripts, "script")}.` : "Only the built-in scripts are offered.",
      );
      return queryClient.invalidateQueries({ queryKey: [hubKey] });
    },
  });
  const problem = save.error?.message ?? saved.problem;
  return (
    <Form className={styles.form} onSubmit={() => save.mutate()}>
      <TextField
        label="Your own scripts"
        placeholder="https://example.com/scripts.zip"
        description={`The address of a ZIP archive${mayNameFolder ? ", or a folder on the server" : ""}. Every developer here can read and use what is in it.`}
        value={location}
        onChange={setLocation}
      />
      {problem && <Notice tone="danger">{problem}</Notice>}
      <div>
        <Button type="submit" variant="primary" isPending={save.isPending}>
          {location && location === saved.location ? "Read again" : "Save"}
        </Button>
      </div>
    </Form>
  );
}
