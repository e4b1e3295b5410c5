import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, workspaceHref } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Session } from "@/api/schema";
import { loadAnew } from "@/core/session";
import { Button } from "@/ui/Button";
import { Card, CardForm, LinkPending, Or } from "./Card";
import { NameField, NewPasswordField, nameRule } from "./fields";
import { ProviderButton, useSignInMethods } from "./provider";
import { roles } from "./roles";
import { WaysIn } from "./SignIn";

interface Invitation {
  secret: string;
  opens: string;
}

export function Join({ secret, session }: { secret: string; session?: Session }) {
  const { data: offer, error } = useQuery({
    queryKey: ["invitation", secret],
    queryFn: () => unwrap(api.POST("/api/join/offer", { body: { secret } })),
  });
  const [hasAccount, setHasAccount] = useState(false);
  if (!offer) return <LinkPending error={error} />;

  const invitation = { secret, opens: workspaceHref(offer.id) };
  const toggle = (
    <button type="button" onClick={() => setHasAccount(!hasAccount)}>
      {hasAccount ? "Create an account instead" : "I already have an account"}
    </button>
  );
  return (
    <Card
      title={`Join ${offer.name}`}
      lead={`You are invited as ${offer.role}. ${roles[offer.role].can}`}
      footer={!session && toggle}
    >
      {session && <Accept invitation={invitation} user={session.user} />}
      {!session && (hasAccount ? <WaysIn invitation={invitation} /> : <NewAccount invitation={invitation} />)}
    </Card>
  );
}

function Accept({ invitation: { secret, opens }, user }: { invitation: Invitation; user: string }) {
  const accept = useMutation({
    meta: { inline: true },
    mutationFn: () => unwrap(api.POST("/api/account/workspaces", { body: { secret } })),
    onSuccess: () => loadAnew(opens),
  });
  return (
    <>
      <CardForm action={`Join as ${user}`} submit={accept} />
      <Button variant="quiet" onPress={() => location.replace("#/")}>
        Not now
      </Button>
    </>
  );
}

function NewAccount({ invitation }: { invitation: Invitation }) {
  const methods = useSignInMethods();
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const join = useMutation({
    meta: { inline: true },
    mutationFn: () => unwrap(api.POST("/api/join", { body: { secret: invitation.secret, name, password } })),
    onSuccess: () => loadAnew(invitation.opens),
  });
  return (
    <>
      {methods?.provider && <ProviderButton provider={methods.provider} invitation={invitation} />}
      {methods?.provider && !methods.provider_required && <Or />}
      {!methods?.provider_required && (
        <CardForm action="Create account" submit={join}>
          <NameField value={name} onChange={setName} description={nameRule} autoFocus />
          <NewPasswordField value={password} onChange={setPassword} />
        </CardForm>
      )}
    </>
  );
}
