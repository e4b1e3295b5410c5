import { workspaceHref } from "@/api/client";
import type { Session } from "@/api/schema";
import { loadAnew } from "@/core/session";
import { Button } from "@/ui/Button";
import { useSignOut } from "./AccountMenu";
import { Card } from "./Card";

export function NoWorkspace({ session: { user, workspaces } }: { session: Session }) {
  const signOut = useSignOut();
  const hasOthers = workspaces.length > 0;
  return (
    <Card
      title={hasOthers ? "Choose a workspace" : "You are in no workspace"}
      lead={
        hasOthers
          ? "The one in this address does not exist, or you are not a member of it."
          : "Ask an admin for an invitation."
      }
      footer={`Signed in as ${user}`}
    >
      {workspaces.map(({ id, name }) => (
        <Button key={id} onPress={() => loadAnew(workspaceHref(id))}>
          <span className="truncate">{name}</span>
        </Button>
      ))}
      <Button variant="quiet" onPress={() => signOut.mutate()}>
        Sign out
      </Button>
    </Card>
  );
}
