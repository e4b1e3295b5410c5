import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, baseUrl } from "@/api/client";
import { unwrap } from "@/api/errors";
import { loadAnew } from "@/core/session";
import { TextField } from "@/ui/Field";
import { Card, CardForm, LinkPending } from "./Card";
import { NewPasswordField } from "./fields";

export function Reset({ secret }: { secret: string }) {
  const { data, error } = useQuery({
    queryKey: ["reset", secret],
    queryFn: () => unwrap(api.POST("/api/reset/user", { body: { secret } })),
  });
  const [password, setPassword] = useState("");
  const finish = useMutation({
    meta: { inline: true },
    mutationFn: () => unwrap(api.POST("/api/reset", { body: { secret, password } })),
    onSuccess: () => loadAnew(baseUrl),
  });
  if (!data) return <LinkPending error={error} />;
  return (
    <Card title="Choose a password" lead="This signs you out elsewhere, and ends your API tokens.">
      <CardForm action="Set password and sign in" submit={finish}>
        <TextField label="User name" value={data.user} autoComplete="username" isReadOnly />
        <NewPasswordField value={password} onChange={setPassword} autoFocus />
      </CardForm>
    </Card>
  );
}
