import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, tab } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient, sessionKey } from "@/api/queries";
import { Button } from "@/ui/Button";
import { Card, CardForm, Or } from "./Card";
import { NameField, PasswordField } from "./fields";
import { ProviderButton, useSignInMethods } from "./provider";

export function SignIn() {
  const hadSession = tab.user !== "";
  return (
    <Card
      title={hadSession ? "You are signed out" : "Sign in to Headrace"}
      lead={hadSession && "Your work is kept. Sign in to go on."}
      footer={
        <>
          No password? Ask an admin for a link. If you run this server, open the one that{" "}
          <code>headrace serve</code> printed.
        </>
      }
    >
      <WaysIn />
    </Card>
  );
}

export function WaysIn({ invitation }: Pick<Parameters<typeof ProviderButton>[0], "invitation">) {
  const methods = useSignInMethods();
  const [name, setName] = useState(tab.user);
  const [password, setPassword] = useState("");
  const [insists, setInsists] = useState(false);
  const signIn = useMutation({
    meta: { inline: true },
    mutationFn: () => unwrap(api.POST("/api/signin", { body: { name, password } })),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: sessionKey }),
  });
  return (
    <>
      {methods?.provider && <ProviderButton provider={methods.provider} invitation={invitation} />}
      {methods?.provider && <Or />}
      {methods?.provider_required && !insists ? (
        <Button variant="quiet" onPress={() => setInsists(true)}>
          Use a superadmin's password
        </Button>
      ) : (
        <CardForm action="Sign in" submit={signIn}>
          <NameField value={name} onChange={setName} autoFocus={!tab.user} />
          <PasswordField value={password} onChange={setPassword} autoFocus={!!tab.user} />
        </CardForm>
      )}
    </>
  );
}
