import { useMutation } from "@tanstack/react-query";
import { stringify } from "lossless-json";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { ConnectionTest, ConnectionVerdict } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Notice, Spinner } from "@/ui/Status";

const titles: Record<ConnectionVerdict["outcome"], string> = {
  ok: "It connects and signs in.",
  "bad-settings": "The settings are not complete or not valid.",
  unreachable: "The server cannot be reached.",
  "bad-certificate": "The server’s certificate is not trusted.",
  "bad-login": "The server refused the login.",
  "unknown-database": "The database or bucket was not found.",
  refused: "The server refused the connection.",
};

/** Tries a deployed resource, or a value that is not saved yet. */
export function useConnectionTest(request: () => ConnectionTest) {
  return useMutation({
    meta: { inline: true },
    mutationFn: () =>
      unwrap(
        api.POST("/api/connections/test", { body: request(), bodySerializer: (body) => stringify(body) }),
      ),
  });
}

interface Props {
  test: ReturnType<typeof useConnectionTest>;
}

export function TestButton({ test }: Props) {
  return (
    <Button isPending={test.isPending} onPress={() => test.mutate()}>
      {test.isPending && <Spinner />} Test connection
    </Button>
  );
}

export function TestVerdict({ test: { data, error } }: Props) {
  if (error) return <Notice tone="danger">{error.message}</Notice>;
  if (!data) return null;
  return (
    <Notice tone={data.outcome === "ok" ? "success" : "danger"}>
      <strong>{titles[data.outcome]}</strong>
      {data.message && <p>{data.message}</p>}
      {data.hint && <p className="muted">{data.hint}</p>}
    </Notice>
  );
}
