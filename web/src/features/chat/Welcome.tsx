import { useQuery } from "@tanstack/react-query";
import { type LucideIcon, Plug, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { useMay } from "@/core/session";
import { Button } from "@/ui/Button";
import { Empty } from "@/ui/Status";
import { modelQuery, showModelSettings } from "../settings/queries";
import styles from "./Chat.module.css";

interface Props {
  /** What the user can rely on. */
  promises: [LucideIcon, string][];
  /** How to begin, once there is a model. */
  children: ReactNode;
}

/** An empty chat says what is missing before the first request. */
export function Welcome({ promises, children }: Props) {
  const { data: model } = useQuery(modelQuery);
  return (
    <>
      {model?.configured === false ? <NoModel ownKeys={model.own_keys} /> : children}
      <ul className={styles.promises}>
        {promises.map(([Icon, promise]) => (
          <li key={promise}>
            <Icon /> {promise}
          </li>
        ))}
      </ul>
    </>
  );
}

function NoModel({ ownKeys }: { ownKeys?: boolean }) {
  const mayConnect = useMay("administer") || ownKeys;
  const hasDevice = useMay("superadminister");
  const ways = hasDevice ? "one click sets one up on this machine, or bring a key" : "bring a key";
  const connect = (
    <Button variant="primary" icon={Plug} onPress={showModelSettings}>
      Connect a model
    </Button>
  );
  return (
    <Empty
      icon={Sparkles}
      tone="accent"
      title="Build by saying what you want"
      actions={mayConnect && connect}
    >
      The copilot needs a model: {mayConnect ? ways : "ask an admin of this workspace for one"}. Editing and
      running work without one.
    </Empty>
  );
}
