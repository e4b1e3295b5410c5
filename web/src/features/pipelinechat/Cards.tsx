import { BookOpen, ChartColumn } from "lucide-react";
import { Button } from "@/ui/Button";
import { showReader } from "../assists/reader";
import styles from "../chat/Chat.module.css";
import type { TurnProps } from "../chat/subject";
import { HandOver } from "./HandOver";

/** Opens what needs more width than the chat has, and follows up a diagnosis. */
export default function Cards({ turn, isLast }: TurnProps) {
  const { id, mode, html, state } = turn;
  if (mode === "diagnose") return isLast && state === "answered" && <HandOver turn={turn} />;
  if (mode !== "lineage" && !(mode === "document" && html)) return null;
  return (
    <div className={styles.actions}>
      <Button icon={mode === "lineage" ? ChartColumn : BookOpen} onPress={() => showReader(mode, id)}>
        {mode === "lineage" ? "Show the step times" : "Read the documentation"}
      </Button>
    </div>
  );
}
