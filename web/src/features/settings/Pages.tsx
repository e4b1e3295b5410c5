import { useQuery } from "@tanstack/react-query";
import { Check, Cpu, ListChecks, Sparkles } from "lucide-react";
import { useState } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { ModelSettings } from "@/api/schema";
import { Loading, Notice } from "@/ui/Status";
import { AgentPage } from "./AgentPage";
import { DevicePage } from "./DevicePage";
import { deviceQuery, onDevice } from "./device";
import { ModelsPage } from "./ModelsPage";
import { ProviderPage } from "./ProviderPage";
import { hideModelSettings, modelQuery } from "./queries";
import styles from "./Settings.module.css";

const yourModels = "your-models";
const agent = "agent";

export default function Pages() {
  const { data: settings, error } = useQuery(modelQuery);
  if (settings) return <LoadedPages settings={settings} />;
  return error ? <Notice tone="danger">{error.message}</Notice> : <Loading>Loading…</Loading>;
}

function LoadedPages({ settings }: { settings: ModelSettings }) {
  const installation = useQuery(deviceQuery).data?.installation;
  const isInstalling = installation && !installation.error;
  const hasModels = settings.models.length > 0;
  const [chosen, setChosen] = useState(hasModels && !isInstalling ? yourModels : onDevice);
  const page = chosen === yourModels && !hasModels ? onDevice : chosen;
  const hosted = settings.providers.filter(({ name }) => name !== onDevice);
  const isSetUp = <Check className={styles.setUp} role="img" aria-hidden={false} aria-label="set up" />;
  // Whoever connects their first model came to use it.
  const onSaved = settings.configured ? () => setChosen(yourModels) : hideModelSettings;

  return (
    <Tabs
      className={styles.pages}
      orientation="vertical"
      selectedKey={page}
      onSelectionChange={(id) => setChosen(String(id))}
    >
      <TabList className={styles.tabs} aria-label="Models and providers">
        {hasModels && (
          <Tab id={yourModels}>
            <ListChecks /> Your models
          </Tab>
        )}
        <Tab id={agent}>
          <Sparkles /> Agent and suggestions
        </Tab>
        <Tab id={onDevice} className={styles.lastOwnTab}>
          <Cpu /> On-device AI {settings.models.some(({ provider }) => provider === onDevice) && isSetUp}
        </Tab>
        {hosted.map(({ name, title, setup }) => (
          <Tab key={name} id={name}>
            {title} {setup && isSetUp}
          </Tab>
        ))}
      </TabList>
      <TabPanel key={page} id={page} className={styles.page}>
        {page === yourModels && <ModelsPage settings={settings} />}
        {page === agent && <AgentPage />}
        {page === onDevice && <DevicePage settings={settings} />}
        {hosted.map(
          (provider) =>
            provider.name === page && (
              <ProviderPage
                key={`${page} ${provider.setup?.saved}`}
                settings={settings}
                provider={provider}
                onSaved={onSaved}
              />
            ),
        )}
      </TabPanel>
    </Tabs>
  );
}
