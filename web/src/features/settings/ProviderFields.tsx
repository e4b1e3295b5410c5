import { FileKey, Plus, X } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import type { Header, ModelUpdate, ProviderOption, ProviderSetup } from "@/api/schema";
import { useMay } from "@/core/session";
import { Button, IconButton } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { Disclosure } from "@/ui/Disclosure";
import { TextField } from "@/ui/Field";
import styles from "./Settings.module.css";
import { useScope } from "./scope";
import { WholeNumberField } from "./WholeNumberField";

interface Props {
  provider: ProviderOption;
  update: ModelUpdate;
  change: (changed: Partial<ModelUpdate>) => void;
}

const vertexAddress =
  "https://REGION-aiplatform.googleapis.com/v1/projects/PROJECT/locations/REGION/publishers/…/models";
const exampleAddresses: Record<string, string> = {
  azure: "https://NAME.openai.azure.com/openai",
  foundry: "https://NAME.services.ai.azure.com/openai",
  custom: "http://localhost:8080/v1",
};

const hasOwnAddress = ({ provider, update }: Props) =>
  !update.vertex && (provider.base_url !== undefined || provider.features.includes("aws"));

/** An address that few change stays out of the way. */
const addressComesFirst = (props: Props) => !hasOwnAddress(props) || !props.provider.needs_key;

/** Where the provider is, and what lets us in. */
export function AccessFields(props: Props) {
  const { provider, update, change } = props;
  const aws = provider.features.includes("aws");
  const isOwn = useScope() === "own";
  const hasRole = useMay("superadminister") && !isOwn;
  return (
    <>
      {provider.features.includes("vertex") && !isOwn && (
        <Checkbox isSelected={update.vertex ?? false} onChange={(vertex) => change({ vertex })}>
          Reach it through Google Vertex AI
        </Checkbox>
      )}
      {addressComesFirst(props) && !isOwn && <Address {...props} />}
      {aws && (
        <TextField
          label="Region"
          isRequired
          placeholder="Such as us-east-1"
          value={update.region ?? ""}
          onChange={(region) => change({ region })}
        />
      )}
      <Secret
        {...props}
        name="key"
        label={update.vertex ? "Access token or service-account key" : "API key"}
        optional={(!provider.needs_key && !isOwn) || aws}
        isRequired={provider.needs_key && !aws && !update.base_url}
        description={
          aws
            ? `Without a Bedrock API key, the key pair is used${hasRole ? "; without that, this server’s own AWS role" : ""}.`
            : "Stored encrypted on the server, and never shown again."
        }
      />
      {aws && (
        <Disclosure title="Key pair" defaultExpanded={provider.setup?.secrets.includes("access_key_id")}>
          <Secret {...props} name="access_key_id" label="Access key ID" />
          <Secret {...props} name="secret_access_key" label="Secret access key" />
          <Secret {...props} name="session_token" label="Session token" optional />
        </Disclosure>
      )}
    </>
  );
}

export function AdvancedFields(props: Props) {
  const { provider, update, change } = props;
  const isSuperadmin = useMay("superadminister");
  if (useScope() === "own") return null;
  return (
    <Disclosure
      title="Advanced"
      defaultExpanded={!addressComesFirst(props) && Boolean(provider.setup?.settings.base_url)}
    >
      {!addressComesFirst(props) && <Address {...props} />}
      {provider.features.includes("long_context") && !update.vertex && (
        <Checkbox
          isSelected={update.long_context ?? false}
          onChange={(long_context) => change({ long_context })}
        >
          Ask for a context window of a million tokens
        </Checkbox>
      )}
      <WholeNumberField
        label="Seconds to wait for a silent model"
        placeholder="300"
        description="A reply may take any time, as long as it keeps coming."
        value={update.silence_seconds}
        onChange={(silence_seconds) => change({ silence_seconds })}
      />
      <TextField
        label="CA file"
        isDisabled={!isSuperadmin}
        description="For a gateway with a private certificate: the path of a PEM file on the server."
        value={update.ca_file ?? ""}
        onChange={(ca_file) => change({ ca_file })}
      />
      <Headers {...props} />
    </Disclosure>
  );
}

function Address(props: Props) {
  const { provider, update, change } = props;
  return (
    <TextField
      label="Address"
      isRequired={!hasOwnAddress(props)}
      placeholder={update.vertex ? undefined : (provider.base_url ?? exampleAddresses[provider.name])}
      description={update.vertex ? vertexAddress : undefined}
      value={update.base_url ?? ""}
      onChange={(base_url) => change({ base_url })}
    />
  );
}

interface SecretProps extends Props {
  name: ProviderSetup["secrets"][number];
  label: string;
  description?: string;
  optional?: boolean;
  isRequired?: boolean;
}

function Secret({
  provider: { setup },
  update,
  change,
  name,
  label,
  description,
  optional,
  isRequired,
}: SecretProps) {
  const isSet = setup?.secrets.includes(name) && update[name] === undefined;
  const moved = (["base_url", "region"] as const).some(
    (part) => (update[part] ?? "") !== (setup?.settings[part] ?? ""),
  );
  const keeping = moved ? "A new address needs it typed again" : "Saved; leave empty to keep it";
  return (
    <div className={styles.beside}>
      <TextField
        label={label}
        isRequired={isRequired && !isSet}
        type="password"
        autoComplete="new-password"
        placeholder={isSet ? keeping : optional ? "Optional" : ""}
        description={description}
        value={update[name] ?? ""}
        onChange={(value) => change({ [name]: value || undefined })}
      />
      {update.vertex && (
        <FileTrigger
          acceptedFileTypes={[".json"]}
          onSelect={async (files) => change({ key: await files?.[0]?.text() })}
        >
          <Button icon={FileKey}>Key file</Button>
        </FileTrigger>
      )}
      {isSet && !moved && (
        <IconButton icon={X} label="Clear the saved value" onPress={() => change({ [name]: "" })} />
      )}
    </div>
  );
}

function Headers({ update: { headers = [] }, change }: Props) {
  const set = (index: number, header: Header) => change({ headers: headers.with(index, header) });
  return (
    <>
      {headers.map((header, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a name changes as it is typed
        <div key={index} className={styles.beside}>
          <TextField
            label="Header"
            isRequired
            value={header.name}
            onChange={(name) => set(index, { ...header, name })}
          />
          <TextField
            label="Its value"
            type="password"
            autoComplete="new-password"
            placeholder={header.value === undefined ? "Saved" : ""}
            value={header.value ?? ""}
            onChange={(value) => set(index, { ...header, value })}
          />
          <IconButton
            icon={X}
            label="Remove the header"
            onPress={() => change({ headers: headers.toSpliced(index, 1) })}
          />
        </div>
      ))}
      <div>
        <Button icon={Plus} onPress={() => change({ headers: [...headers, { name: "", value: "" }] })}>
          Add a header
        </Button>
      </div>
    </>
  );
}
