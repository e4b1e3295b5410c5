import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { leaveForProvider, useSession } from "@/core/session";
import { Button } from "@/ui/Button";
import { Badge } from "@/ui/Status";
import { toast } from "@/ui/Toasts";
import { NewPasswordField, PasswordField } from "../account/fields";
import { useSignInMethods } from "../account/provider";
import { type Closable, FormDialog, useDialog } from "./dialogs";
import { Section } from "./Section";

export default function Account() {
  const { account, role, superadmin } = useSession();
  const provider = useSignInMethods()?.provider;
  const { dialog, show, onClose } = useDialog();
  const link = useMutation({
    mutationFn: () => unwrap(api.POST("/api/oidc-link")),
    onSuccess: ({ url }) => leaveForProvider(url),
  });
  const signOut = useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/account/sessions")),
    onSuccess: () => toast("success", "Your other browsers are signed out."),
  });
  const passwordAction = account.has_password ? "Change password" : "Set a password";
  return (
    <>
      <Section
        title="Account"
        lead={
          <>
            You are signed in as <strong>{account.name}</strong>
            {account.email && ` (${account.email})`},{" "}
            {superadmin ? "a superadmin" : `${role} of this workspace`}.
          </>
        }
      />
      <Section
        title="Password"
        lead={
          account.has_password
            ? "Changing it signs out your other browsers."
            : "You have none. Set one to sign in by name from any browser."
        }
        actions={
          <Button onPress={() => show(<PasswordDialog title={passwordAction} onClose={onClose} />)}>
            {passwordAction}
          </Button>
        }
      />
      {provider && (
        <Section
          title="Single sign-on"
          lead={`${account.linked ? "You can" : "Link your account to"} sign in with ${provider}.`}
          actions={
            account.linked ? (
              <Badge tone="success" icon={Check}>
                Linked
              </Badge>
            ) : (
              <Button isPending={link.isPending} onPress={() => link.mutate()}>
                Link my account
              </Button>
            )
          }
        />
      )}
      <Section
        title="Other browsers"
        lead="A browser stays signed in for 90 days."
        actions={
          <Button isPending={signOut.isPending} onPress={() => signOut.mutate()}>
            Sign them out
          </Button>
        }
      />
      {dialog}
    </>
  );
}

function PasswordDialog({ title, onClose }: Closable & { title: string }) {
  const hasPassword = useSession().account.has_password;
  const [current, setCurrent] = useState("");
  const [chosen, setChosen] = useState("");
  async function save() {
    await unwrap(api.PUT("/api/account/password", { body: { current, new: chosen } }));
    toast("success", "Your password is saved.");
  }
  return (
    <FormDialog title={title} action="Save" submit={save} onClose={onClose}>
      {hasPassword && (
        <PasswordField label="Current password" value={current} onChange={setCurrent} autoFocus />
      )}
      <NewPasswordField value={chosen} onChange={setChosen} autoFocus={!hasPassword} />
    </FormDialog>
  );
}
