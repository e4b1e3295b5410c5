import { useQuery } from "@tanstack/react-query";
import { parse, stringify } from "lossless-json";
import { useState } from "react";
import type { Resource, ResourceType } from "@/api/schema";
import { TextField } from "@/ui/Field";
import { Select } from "@/ui/Select";
import { FormDialog } from "../admin/dialogs";
import { TestButton, TestVerdict, useConnectionTest } from "../connections/TestConnection";
import { UploadSQLite } from "../connections/UploadSQLite";
import { Opened, type OpenProps, pathHint } from "./Opened";
import { refuseTaken, resourceQuery, saveResource, typesQuery } from "./queries";
import styles from "./Resources.module.css";
import { TypedFields, type Values } from "./TypedFields";

const other = "";

export function ResourceDialog(props: OpenProps) {
  const query = useQuery({ ...resourceQuery(props.path ?? ""), enabled: props.path !== undefined });
  const { data: types } = useQuery(typesQuery);
  return (
    <Opened {...props} query={query} blank={{ path: "", type: "postgresql", value: {} }}>
      {(saved) => types && <ResourceForm {...props} saved={saved} types={types} />}
    </Opened>
  );
}

function parseValue(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    throw new Error(`The value is not JSON: ${(error as Error).message}`);
  }
}

interface FormProps extends OpenProps {
  saved: Resource;
  types: ResourceType[];
}

function ResourceForm({ path, readOnly, saved, types, onClose }: FormProps) {
  const [resource, setResource] = useState(saved);
  const isMapping = saved.value?.constructor === Object;
  const [builtIn, setBuiltIn] = useState(() => types.find(({ name }) => name === saved.type && isMapping));
  const [text, setText] = useState(() => stringify(saved.value, null, 2) ?? "");
  const value = () => (builtIn ? resource.value : parseValue(text));
  const test = useConnectionTest(() =>
    readOnly ? { path } : { resource_type: resource.type, value: value() },
  );

  function change(changed: Partial<Resource>) {
    setResource((current) => ({ ...current, ...changed }));
    test.reset();
  }

  function chooseType(type: string) {
    setBuiltIn(types.find(({ name }) => name === type));
    change({ type, value: {} });
  }

  async function save() {
    if (path === undefined) await refuseTaken("resource", resource.path);
    await saveResource({ ...resource, value: value() });
  }

  return (
    <FormDialog
      title={path ?? "New resource"}
      action="Save"
      submit={save}
      readOnly={readOnly}
      aside={builtIn && builtIn.name !== "graphql" && <TestButton test={test} />}
      onClose={onClose}
    >
      {path === undefined && (
        <div className={styles.fields}>
          <TextField
            label="Path"
            placeholder="f/shop/db"
            description={pathHint}
            isRequired
            autoFocus
            value={resource.path}
            onChange={(path) => change({ path })}
          />
          <Select
            label="Type"
            options={[
              ...types.map(({ name, title }) => ({ id: name, label: title })),
              { id: other, label: "Another" },
            ]}
            value={builtIn?.name ?? other}
            onChange={chooseType}
          />
        </div>
      )}
      {builtIn ? (
        <TypedFields
          key={builtIn.name}
          type={builtIn}
          saved={saved.value as Values}
          values={resource.value as Values}
          onChange={(value) => change({ value })}
        />
      ) : (
        <>
          <TextField
            label="Name of the type"
            placeholder="slack"
            isRequired
            value={resource.type}
            onChange={(type) => change({ type })}
          />
          <div className={styles.code}>
            <TextField
              label="Value, as JSON"
              rows={8}
              description="A field named like a password, token or key is moved into a secret variable."
              value={text}
              onChange={setText}
            />
          </div>
        </>
      )}
      {builtIn?.name === "sqlite" && !readOnly && (
        <UploadSQLite
          name={(saved.value as Values).path as string | undefined}
          onUploaded={(path) => change({ value: { path } })}
        />
      )}
      <TextField
        label="Description"
        value={resource.description ?? ""}
        onChange={(description) => change({ description })}
      />
      <TestVerdict test={test} />
    </FormDialog>
  );
}
