import { useQuery } from "@tanstack/react-query";
import { useStore } from "zustand";
import type { Draft } from "@/core/draft/draft";
import { openDraftQuery } from "@/core/draft/drafts";
import { useRoute } from "@/core/route";
import { FileTexts } from "../deploy/FileDiffs";
import { ItemBar } from "./ItemBar";
import styles from "./Items.module.css";
import lists from "./Lists.module.css";
import { Unopened } from "./Unopened";

/** An item's files, to read, for a kind that has no editor. */
export default function ItemView({ id }: { id?: string }) {
  const routed = useRoute("item")?.[0];
  const opened = useQuery(openDraftQuery(id ?? routed ?? ""));
  return opened.data ? <Contents draft={opened.data} /> : <Unopened query={opened} />;
}

function Contents({ draft }: { draft: Draft }) {
  const files = useStore(draft.store, (state) => state.files);
  return (
    <main className={styles.main}>
      <ItemBar draft={draft} />
      <div className={lists.body}>
        <FileTexts files={files} />
      </div>
    </main>
  );
}
