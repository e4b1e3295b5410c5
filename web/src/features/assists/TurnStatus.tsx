import { Square } from "lucide-react";
import type { Turn } from "@/api/schema";
import { perform } from "@/core/actions/registry";
import { Button } from "@/ui/Button";
import { Doing } from "../chat/Progress";
import { Reason } from "../chat/Reason";
import styles from "./Assists.module.css";

/** For a turn in a dialog: what it is doing, with a way to stop it, or why it has no answer. */
export function TurnStatus({ turn }: { turn: Turn }) {
  if (turn.state !== "running") return turn.message && <Reason turn={turn} />;
  return (
    <div className={styles.status}>
      <Doing turn={turn} />
      <Button icon={Square} onPress={() => perform("copilot.stop")}>
        Stop
      </Button>
    </div>
  );
}
