import { useQuery } from "@tanstack/react-query";
import { Database, KeyRound } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { IconButton } from "@/ui/Button";
import { type Choice, Chooser } from "@/ui/Chooser";

interface Props {
  label: string;
  /** The type of resource to offer. Without one, variables are offered. */
  resource?: string;
  value: string;
  onChoose(reference: string): void;
}

const limit = 200;

async function listReferences(resource: string | undefined): Promise<Choice[]> {
  if (resource === undefined) {
    const { variables } = await unwrap(api.GET("/api/variables", { params: { query: { limit } } }));
    return variables.map(({ path, secret }) => ({ id: path, label: path, detail: secret ? "secret" : "" }));
  }
  const query = { limit, type: resource ? [resource] : undefined };
  const { resources } = await unwrap(api.GET("/api/resources", { params: { query } }));
  return resources.map(({ path, type }) => ({ id: path, label: path, detail: type }));
}

/** Chooses a resource or a variable. The value is then a reference, which only the server resolves. */
export function ReferencePicker({ label, resource, value, onChoose }: Props) {
  const [opened, setOpened] = useState(0);
  const { data, error } = useQuery({
    queryKey: ["references", resource, opened],
    queryFn: () => listReferences(resource),
    enabled: opened > 0,
    gcTime: 0,
  });
  const [noun, prefix] = resource === undefined ? ["variable", "$var:"] : ["resource", "$res:"];
  return (
    <Chooser
      label={`Choose a ${noun}`}
      choices={() => data ?? []}
      selected={value.startsWith(prefix) ? [value.slice(prefix.length)] : []}
      onChoose={([path]) => onChoose(prefix + path)}
      allowsOther
      empty={data ? `There is no such ${noun} yet` : (error?.message ?? "Loading…")}
    >
      <IconButton
        icon={resource === undefined ? KeyRound : Database}
        label={`Choose a ${noun} for ${label}`}
        onPress={() => setOpened(opened + 1)}
      />
    </Chooser>
  );
}
