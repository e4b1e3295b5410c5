import { GitFork, LogOut } from "lucide-react";
import { workspaceHref } from "@/api/client";
import { href } from "@/core/route";
import { IconButton } from "@/ui/Button";
import styles from "./Deploy.module.css";

/** Keeps in sight that this tab is in a fork. */
export default function ForkBanner({ fork }: { fork: { parent: string; name: string } }) {
  return (
    <div className={styles.banner} data-tone="warning">
      <GitFork />
      <a className="truncate spacer" href={href("forks")} title={`A fork of ${fork.parent}`}>
        Fork: <strong>{fork.name}</strong>
      </a>
      <IconButton
        icon={LogOut}
        label="Leave the fork"
        onPress={() => location.assign(workspaceHref(fork.parent, href("items")))}
      />
    </div>
  );
}
