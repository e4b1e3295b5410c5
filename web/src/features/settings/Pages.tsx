import { useQuery } from "@tanstack/react-query";
import { Check, Cpu, ListChecks, Sparkles } from "lucide-react";
import { useState } from "react";
import { Tab, TabList, TabPanel, Tabs } from "react-aria-components";
import type { ModelSettings, ProviderOption } from "@/api/schema";
import { useMay } from "@/core/session";
import { Loading, Notice } from "@/ui/Status";
import { AgentPage } from "./AgentPage";
import { DevicePage } from "./DevicePage";
import { onDevice, useInstallation } from "./device";
import { InheritedPage } from "./InheritedPage";
import { ModelsPage } from "./ModelsPage";
import { ProviderPage } from "./ProviderPage";
import { hideModelSettings, scopeQuery, useSettingsOpen } from "./queries";
import styles from "./Settings.module.css";
import { type Scope, ScopeContext, useScope } from "./scope";

const yourModels = "your-models";
const agent = "agent";

export default function Pages({ scope }: { scope: Scope }) {
  const { data: settings, error } = useQuery(scopeQuery(scope));
  if (!settings) return error ? <Notice tone="danger">{error.message}</Notice> : <Loading>Loading…</Loading>;
  return (
    <ScopeContext value={scope}>
      {/* Clearing the workspace's providers leads back to the start. */}
      <LoadedPages key={String(settings.inherited)} settings={settings} />
    </ScopeContext>
  );
}

/** A member gives no address, so the provider must have its own, or one that an admin has set. */
function takesOwnKey(
  { name, needs_key, base_url, features, setup }: ProviderOption,
  { models }: ModelSettings,
) {
  const isHosted = needs_key && (base_url !== undefined || features.includes("aws"));
  return isHosted || setup !== undefined || models.some(({ provider }) => provider === name);
}

function LoadedPages({ settings }: { settings: ModelSettings }) {
  const scope = useScope();
  const installation = useInstallation();
  const hasDevice = useMay("superadminister") && scope !== "own";
  const [isOverriding, setOverriding] = useState(useSettingsOpen.getState().overrides);
  const mayAdd = scope === "own" ? settings.own_keys : !settings.inherited || isOverriding;
  const hosted = settings.providers.filter(
    (provider) =>
      mayAdd && provider.name !== onDevice && (scope !== "own" || takesOwnKey(provider, settings)),
  );
  const hasModels = settings.models.length > 0 || scope === "own";
  const firstProvider = hasDevice ? onDevice : (settings.providers[0]?.name ?? agent);
  const isInstalling = mayAdd && hasDevice && installation && !installation.error;
  const [chosen, setChosen] = useState(
    hasModels && !isInstalling && !(settings.inherited && isOverriding) ? yourModels : firstProvider,
  );
  const page = chosen === yourModels && !hasModels ? firstProvider : chosen;
  const isSetUp = <Check className={styles.setUp} role="img" aria-hidden={false} aria-label="set up" />;
  // Whoever connects their first model came to use it.
  const onSaved = settings.configured ? () => setChosen(yourModels) : hideModelSettings;

  function override() {
    setOverriding(true);
    setChosen(firstProvider);
  }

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
        {mayAdd && hasDevice && (
          <Tab id={onDevice} className={styles.lastOwnTab}>
            <Cpu /> On-device AI {settings.models.some(({ provider }) => provider === onDevice) && isSetUp}
          </Tab>
        )}
        {hosted.map(({ name, title, setup }) => (
          <Tab key={name} id={name}>
            {title} {setup && isSetUp}
          </Tab>
        ))}
      </TabList>
      <TabPanel key={page} id={page} className={styles.page}>
        {page === yourModels &&
          (scope === "own" || settings.inherited ? (
            <InheritedPage settings={settings} onOverride={settings.inherited ? override : undefined} />
          ) : (
            <ModelsPage settings={settings} />
          ))}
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
