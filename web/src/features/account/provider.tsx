import { useMutation, useQuery } from "@tanstack/react-query";
import { LogIn } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { leaveForProvider } from "@/core/session";
import { Button } from "@/ui/Button";

export const methodsKey = ["sign-in methods"];

export function useSignInMethods() {
  return useQuery({ queryKey: methodsKey, queryFn: () => unwrap(api.GET("/api/signin")) }).data;
}

interface Props {
  provider: string;
  /** The secret of an invitation to accept, and the address at which its workspace opens. */
  invitation?: { secret: string; opens: string };
}

export function ProviderButton({ provider, invitation }: Props) {
  const start = useMutation({
    mutationFn: () => unwrap(api.POST("/api/oidc", { body: { invitation: invitation?.secret } })),
    onSuccess: ({ url }) => leaveForProvider(url, invitation?.opens),
  });
  return (
    <Button icon={LogIn} isPending={start.isPending} onPress={() => start.mutate()}>
      <span className="truncate">Continue with {provider}</span>
    </Button>
  );
}
