import { lazy, Suspense, useEffect, useState } from "react";
import { listenForKeys } from "@/core/actions/keys";
import { useAction } from "@/core/actions/registry";
import { type Theme, usePreferences } from "@/core/preferences";
import { CommandPalette } from "./CommandPalette";

const HelpSheet = lazy(() => import("./HelpSheet"));

/** Makes the actions reachable by their keys, the command palette and the help sheet. A page has one. */
export function Commands() {
  const [open, setOpen] = useState<"palette" | "help">();
  const close = () => setOpen(undefined);
  const switchTo = (theme: Theme) => () => usePreferences.setState({ theme });
  useEffect(listenForKeys, []);
  useAction("app.commands", () => setOpen("palette"));
  useAction("app.help", () => setOpen("help"));
  useAction("view.light", switchTo("light"));
  useAction("view.dark", switchTo("dark"));
  useAction("view.system", switchTo("system"));
  return (
    <Suspense>
      {open === "palette" && <CommandPalette onClose={close} />}
      {open === "help" && <HelpSheet onClose={close} />}
    </Suspense>
  );
}
