import { useMutation } from "@tanstack/react-query";
import { CircleUser, KeyRound, LogOut, UserRound } from "lucide-react";
import { Header, MenuSection } from "react-aria-components";
import { api, baseUrl } from "@/api/client";
import { unwrap } from "@/api/errors";
import { href } from "@/core/route";
import { useSession } from "@/core/session";
import { IconButton } from "@/ui/Button";
import { Menu, MenuItem } from "@/ui/Menu";
import menu from "@/ui/Menu.module.css";

export function useSignOut() {
  return useMutation({
    mutationFn: () => unwrap(api.POST("/api/signout")),
    onSuccess: () => location.assign(baseUrl),
  });
}

export function AccountMenu() {
  const { user, role, superadmin } = useSession();
  const signOut = useSignOut();
  return (
    <Menu trigger={<IconButton icon={CircleUser} label={`Account: ${user}`} />}>
      <MenuSection className={menu.section}>
        <Header>
          {user} · {superadmin ? "superadmin" : role}
        </Header>
      </MenuSection>
      <MenuItem icon={UserRound} href={href("settings", "account")}>
        Account
      </MenuItem>
      <MenuItem icon={KeyRound} href={href("settings", "tokens")}>
        API tokens
      </MenuItem>
      <MenuItem icon={LogOut} onAction={() => signOut.mutate()}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
