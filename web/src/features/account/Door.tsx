import type { Session } from "@/api/schema";
import { useRoute } from "@/core/route";
import { Denied } from "./Denied";
import { Join } from "./Join";
import { NoWorkspace } from "./NoWorkspace";
import { Reset } from "./Reset";
import { SignIn } from "./SignIn";

/** All that is shown outside a workspace. */
export default function Door({ session }: { session?: Session }) {
  const invitation = useRoute("join")?.[0];
  const reset = useRoute("reset")?.[0];
  const denial = useRoute("denied")?.[0];
  if (invitation) return <Join key={invitation} secret={invitation} session={session} />;
  if (reset) return <Reset key={reset} secret={reset} />;
  if (denial) return <Denied reason={denial} />;
  return session ? <NoWorkspace session={session} /> : <SignIn />;
}
