import { useMutation } from "@tanstack/react-query";
import { PlugZap } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { ConnectionVerdict } from "@/api/schema";
import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Status";
import styles from "./Connections.module.css";

const titles: Record<ConnectionVerdict["outcome"], string> = {
  ok: "Connected and signed in.",
  "bad-settings": "The settings are not complete or not valid.",
  unreachable: "The server cannot be reached.",
  "bad-certificate": "The server’s certificate is not trusted.",
  "bad-login": "The server refused the login.",
  "unknown-database": "The database or bucket was not found.",
  refused: "The server refused the connection.",
};

/** Tries a deployed resource, and says how it went. */
export function TestConnection({ path }: { path: string }) {
  const test = useMutation({
    mutationFn: () => unwrap(api.POST("/api/connections/test", { body: { path } })),
  });
  const verdict = test.data;
  return (
    <div className={styles.test}>
      <Button icon={PlugZap} isPending={test.isPending} onPress={() => test.mutate()}>
        {test.isPending ? "Testing…" : "Test connection"}
      </Button>
      {verdict && (
        <Notice tone={verdict.outcome === "ok" ? "success" : "danger"}>
          <strong>{titles[verdict.outcome]}</strong>
          {verdict.message && <p>{verdict.message}</p>}
          {verdict.hint && <p className="muted">{verdict.hint}</p>}
        </Notice>
      )}
    </div>
  );
}
