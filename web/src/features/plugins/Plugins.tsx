import { Upload } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { PluginList } from "@/api/schema";
import { href } from "@/core/route";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/Failure";
import { Loading, Notice } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { useChange, usePaged } from "../admin/paged";
import { Section } from "../admin/Section";
import { asBody } from "../files/uploads";
import { PluginCard } from "./PluginCard";
import styles from "./Plugins.module.css";

async function install(file: File) {
  const plugin = await unwrap(api.POST("/api/plugins", asBody(file)));
  if (!plugin.pending) toast("success", `Installed ${plugin.name} ${plugin.installed?.manifest.version}.`);
}

export default function Plugins() {
  const { rows, error, retry } = usePaged(
    ["plugins"],
    () => unwrap(api.GET("/api/plugins")),
    ({ plugins }: PluginList & { next?: string }) => plugins,
  );
  const installing = useChange(install, true);
  const cards = (builtin: boolean) =>
    rows
      ?.filter((plugin) => plugin.builtin === builtin)
      .map((plugin) => <PluginCard key={plugin.name} plugin={plugin} />);
  return (
    <>
      <Section
        title="Plugins"
        lead="A plugin gives the copilot and workflows more tools. It runs in a sandbox, and reaches only what you grant. Install a newer file to upgrade one."
        actions={
          <FileTrigger
            acceptedFileTypes={[".wasm"]}
            onSelect={(files) => files?.[0] && installing.mutate(files[0])}
          >
            <Button variant="primary" icon={Upload} isPending={installing.isPending}>
              Install a plugin
            </Button>
          </FileTrigger>
        }
      >
        {installing.isPending && <Loading>Compiling the plugin…</Loading>}
        {installing.error && <Notice tone="danger">{installing.error.message}</Notice>}
        {error && <Failure error={error} retry={retry} />}
        {!rows && !error && <Loading>Loading…</Loading>}
        {cards(false)}
        {cards(false)?.length === 0 && (
          <p className={styles.none}>
            None is installed yet. Start your own with <code>headrace plugin new</code>, as{" "}
            <a href={href("manual", "plugins")}>the manual</a> shows.
          </p>
        )}
      </Section>
      {rows && (
        <Section title="Built in" lead="Headrace’s own tools run in the same sandbox.">
          {cards(true)}
        </Section>
      )}
    </>
  );
}
