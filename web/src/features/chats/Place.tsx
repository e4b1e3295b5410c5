import { useQuery } from "@tanstack/react-query";
import { Box, ChevronDown, GitFork, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "react-aria-components";
import { api, tab, workspaceHref } from "@/api/client";
import { unwrap } from "@/api/errors";
import { useMay, useMembership } from "@/core/session";
import { Menu, MenuItem } from "@/ui/Menu";
import { MenuChoices } from "@/ui/MenuChoices";
import { currentFork, forkOf } from "../deploy/fork";
import { NewFork } from "../deploy/NewFork";
import styles from "./Chats.module.css";

export const placeName = (workspace: string) => forkOf(workspace)?.name ?? "the workspace itself";

/** Where a chat works. That can be chosen until its first message; the tab goes there, with what was typed. */
export function Place({ isNew }: { isNew: boolean }) {
  const workspace = useMembership();
  const mayChoose = useMay("edit") && isNew;
  const [forking, setForking] = useState(false);
  const { data: forks = [] } = useQuery({
    queryKey: ["fork choices"],
    queryFn: async () => (await unwrap(api.GET("/api/forks"))).forks,
    staleTime: 0,
    enabled: mayChoose,
  });
  const fork = currentFork();
  const label = (
    <>
      {fork ? <GitFork /> : <Box />}
      <span className="truncate">{fork?.name ?? workspace.name}</span>
    </>
  );
  if (!mayChoose)
    return (
      fork && (
        <span className={styles.place} title="The fork that this chat works in">
          {label}
        </span>
      )
    );
  const trigger = (
    <Button className={styles.place} aria-label={`Works in: ${fork?.name ?? workspace.name}`}>
      {label}
      <ChevronDown />
    </Button>
  );
  const places = [
    { id: workspace.id, label: workspace.name, note: "Workspace" },
    ...forks.map(({ id, name }) => ({ id, label: name, note: "Fork" })),
  ];
  return (
    <>
      <Menu trigger={trigger}>
        <MenuChoices
          title="Works in"
          options={places}
          chosen={[tab.workspace]}
          onPick={(id) => id !== tab.workspace && location.assign(workspaceHref(id, location.hash))}
        />
        <MenuItem icon={Plus} onAction={() => setForking(true)}>
          New fork…
        </MenuItem>
      </Menu>
      {forking && <NewFork route={location.hash} onClose={() => setForking(false)} />}
    </>
  );
}
