import { Button } from "@/ui/Button";
import { Card } from "./Card";

// The address holds only the reason's name, so no link can put words of its own on this page.
const reasons = new Map([
  ["expired", "That took too long, or was begun in another browser. Try again."],
  ["refused", "The provider did not sign you in."],
  ["no-account", "The provider knows you, but you have no account here. Ask an admin for an invitation."],
  ["disabled", "Your account is disabled. Ask a superadmin."],
  ["taken", "That identity or its email address already belongs to another account. Ask a superadmin."],
  ["stale-invitation", "The invitation has expired, or has been used or withdrawn. Ask for a new one."],
]);

export function Denied({ reason }: { reason: string }) {
  return (
    <Card
      title="Single sign-on did not work"
      lead={reasons.get(reason) ?? "The provider's answer could not be used. The server's log says why."}
    >
      <Button variant="primary" autoFocus onPress={() => location.replace("#/")}>
        Go back
      </Button>
    </Card>
  );
}
