import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { ModelSettings, OnDevice } from "@/api/schema";
import { formatBytes } from "@/core/format";
import { Button } from "@/ui/Button";
import { DialogForm } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { TextField } from "@/ui/Field";
import { Loading, Notice } from "@/ui/Status";
import { DeviceModelCard, Installing } from "./DeviceModelCard";
import { deviceQuery, onDevice, useInstall, useStopDevice, useStopInstall } from "./device";
import styles from "./Settings.module.css";
import { WholeNumberField } from "./WholeNumberField";

export function DevicePage({ settings }: { settings: ModelSettings }) {
  // A program or a download may have come from outside of this server.
  const { data: device, error } = useQuery({ ...deviceQuery, refetchOnMount: "always" });
  return (
    <>
      <header>
        <h3>On-device AI</h3>
        <p className="muted">
          A small model on the machine that runs Headrace. It needs no key, and nothing leaves that machine.
          For harder requests, choose a provider on the left.
        </p>
      </header>
      {device && <Choices settings={settings} device={device} />}
      {!device && (error ? <Notice tone="danger">{error.message}</Notice> : <Loading>Loading…</Loading>)}
    </>
  );
}

function Choices({ settings, device }: { settings: ModelSettings; device: OnDevice }) {
  const saved = settings.providers.find(({ name }) => name === onDevice)?.setup?.settings;
  const inUse = settings.active?.provider === onDevice ? settings.active.name : undefined;
  const isOwn = (model?: string) => model !== undefined && !device.models.some(({ name }) => name === model);
  const [file, setFile] = useState(() => [device.installation?.model, inUse].find(isOwn) ?? "");
  const [program, setProgram] = useState(saved?.program ?? "");
  const [threads, setThreads] = useState(saved?.threads);
  const install = useInstall();
  const stop = useStopInstall();
  const running = device.installation?.error ? undefined : device.installation;
  const failure = install.error?.message ?? device.installation?.error;
  const lacksProgram = !device.program && !program && device.release_bytes > 0;
  const use = (model: string) => install.mutate({ model, program, threads, install_program: lacksProgram });
  const dismiss = () => (install.error ? install.reset() : stop.mutate());

  return (
    <>
      {device.models.map((model, index) => (
        <DeviceModelCard
          key={model.name}
          model={model}
          isAdvised={index === 0 && !inUse}
          isInUse={model.name === inUse}
          running={running}
          onUse={() => use(model.name)}
        />
      ))}
      {lacksProgram && (
        <p className={styles.aside}>
          This also installs llama.cpp {device.release} ({formatBytes(device.release_bytes)}, from GitHub),
          the program that runs the model.
        </p>
      )}
      {running && isOwn(running.model) && <Installing installation={running} />}
      {failure && (
        <Notice tone="danger" actions={<Button onPress={dismiss}>Dismiss</Button>}>
          {failure}
        </Notice>
      )}
      {!failure && !running && <Activity settings={settings} device={device} />}
      <Disclosure title="Use a model file of your own" defaultExpanded={file !== ""}>
        <DialogForm onSubmit={() => use(file.trim())}>
          <div className={styles.beside}>
            <TextField
              label="GGUF file"
              isRequired
              description="Its full path on the server. It stays where it is."
              value={file}
              onChange={setFile}
            />
            <Button type="submit" isDisabled={Boolean(running)}>
              Use this file
            </Button>
          </div>
        </DialogForm>
      </Disclosure>
      <Disclosure title="Advanced">
        <TextField
          label="llama-server"
          placeholder={device.program ?? "The path of one that you have"}
          value={program}
          onChange={setProgram}
        />
        <div className={styles.beside}>
          <WholeNumberField label="Threads" placeholder="Automatic" value={threads} onChange={setThreads} />
          {inUse && (
            <Button isDisabled={Boolean(running)} onPress={() => use(inUse)}>
              Apply
            </Button>
          )}
        </div>
        <p className={styles.aside}>Downloads are kept in {device.folder}</p>
      </Disclosure>
    </>
  );
}

function Activity({
  settings: { models, active },
  device: { server },
}: {
  settings: ModelSettings;
  device: OnDevice;
}) {
  const stop = useStopDevice();
  const title =
    models.find(({ provider, name }) => provider === onDevice && name === server.model)?.title ?? "The model";
  switch (server.state) {
    case "failed":
      return <Notice tone="danger">{server.message}</Notice>;
    case "starting":
      return <Notice tone="neutral">{title} is starting…</Notice>;
    case "running":
      return (
        <Notice tone="success" actions={<Button onPress={() => stop.mutate()}>Stop now</Button>}>
          {title} is running. It frees its memory when left idle.
        </Notice>
      );
    default:
      return (
        active?.provider === onDevice && (
          <Notice tone="neutral">{active.title} is at rest, and starts with your next message.</Notice>
        )
      );
  }
}
