import { GitCompareArrows, GitFork, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, tab, workspaceHref } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Fork } from "@/api/schema";
import { href } from "@/core/route";
import { useMay, useSession } from "@/core/session";
import { Button, IconButton } from "@/ui/Button";
import { Confirm } from "@/ui/Dialog";
import { Page } from "@/ui/Page";
import { ListTable, When } from "../admin/ListTable";
import { useChange, usePaged } from "../admin/paged";
import { compareHref } from "../items/kinds";
import styles from "../items/Lists.module.css";
import { Name } from "../items/Name";
import { currentFork } from "./fork";
import { NewFork } from "./NewFork";

const about =
  "A fork is a branch of this workspace in which to try changes. Its items, data files and secrets change only there, and its schedules do not fire.";

export default function ForksPage() {
  const listing = usePaged(
    ["forks"],
    (): Promise<{ forks: Fork[]; next?: string }> => unwrap(api.GET("/api/forks")),
    ({ forks }) => forks,
  );
  const [creating, setCreating] = useState(false);
  const create = useMay("edit") && (
    <Button variant="primary" icon={Plus} onPress={() => setCreating(true)}>
      New fork
    </Button>
  );
  return (
    <Page title="Forks" actions={create}>
      <div className={styles.body}>
        <ListTable
          label="Forks"
          listing={listing}
          keyOf={({ id }) => id}
          columns={{
            name: ({ id, name }) => (
              <Name
                icon={GitFork}
                name={name}
                detail={id === tab.workspace ? "You are here" : undefined}
                href={workspaceHref(id, href("items"))}
              />
            ),
            "made by": ({ created_by }) => created_by,
            made: ({ created }) => <When time={created} />,
          }}
          actions={(fork) => <Actions fork={fork} />}
          empty={{ icon: GitFork, title: "No forks yet", text: about }}
        />
      </div>
      {creating && <NewFork route={href("items")} onClose={() => setCreating(false)} />}
    </Page>
  );
}

function Actions({ fork }: { fork: Fork }) {
  const [deleting, setDeleting] = useState(false);
  const { user, permissions } = useSession();
  const remove = useChange(async () => {
    await unwrap(api.DELETE("/api/forks/{name}", { params: { path: { name: fork.name } } }));
    if (fork.id === tab.workspace) location.assign(workspaceHref(currentFork()?.parent ?? "", href("forks")));
  });
  if (!permissions.includes("edit")) return null;
  return (
    <div className={styles.buttons}>
      <Button
        icon={GitCompareArrows}
        onPress={() => location.assign(workspaceHref(fork.id, compareHref("fork")))}
      >
        Compare
      </Button>
      <IconButton
        icon={Trash2}
        label={`Delete the fork ${fork.name}`}
        isDisabled={fork.created_by !== user && !permissions.includes("administer")}
        onPress={() => setDeleting(true)}
      />
      {deleting && (
        <Confirm
          title="Delete this fork?"
          action="Delete"
          onConfirm={remove.mutate}
          onClose={() => setDeleting(false)}
        >
          “{fork.name}” will be gone for good, with its runs, its data files and every change that was not
          deployed to its parent.
        </Confirm>
      )}
    </div>
  );
}
