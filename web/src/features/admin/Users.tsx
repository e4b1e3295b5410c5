import { Ban, CircleCheck, KeyRound, Pencil, Plus, Unlink, UserRound } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { User, UserPatch } from "@/api/schema";
import { useSession } from "@/core/session";
import { Button } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { Confirm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { MenuItem } from "@/ui/Menu";
import { nameRule } from "../account/fields";
import { type Closable, FormDialog, LinkShownOnce, useDialog } from "./dialogs";
import { ListTable, RowMenu, When } from "./ListTable";
import { useUsers } from "./lists";
import { useChange } from "./paged";
import { ResetDialog, startReset } from "./ResetDialog";
import { Section } from "./Section";
import { UserName } from "./UserName";

const changeUser = ({ user, ...body }: UserPatch & { user: string }) =>
  unwrap(api.PATCH("/api/users/{user}", { params: { path: { user } }, body }));

export default function Users() {
  const self = useSession().user;
  const { dialog, show, onClose } = useDialog();
  const change = useChange(changeUser);
  const askToDisable = (user: string) =>
    show(
      <Confirm
        title={`Disable ${user}?`}
        action="Disable"
        onConfirm={() => change.mutate({ user, disabled: true })}
        onClose={onClose}
      >
        They are signed out everywhere, their API tokens end for good, and schedules that run as them stop.
        Their items stay.
      </Confirm>,
    );
  const actions = (user: User) => (
    <RowMenu name={user.name}>
      <MenuItem icon={Pencil} onAction={() => show(<UserDialog user={user} onClose={onClose} />)}>
        Edit…
      </MenuItem>
      {!user.disabled && (
        <MenuItem icon={KeyRound} onAction={() => show(<ResetDialog user={user.name} onClose={onClose} />)}>
          Reset password…
        </MenuItem>
      )}
      {user.linked && (
        <MenuItem icon={Unlink} onAction={() => change.mutate({ user: user.name, unlink: true })}>
          Unlink single sign-on
        </MenuItem>
      )}
      {user.disabled && (
        <MenuItem icon={CircleCheck} onAction={() => change.mutate({ user: user.name, disabled: false })}>
          Enable
        </MenuItem>
      )}
      {!user.disabled && user.name !== self && (
        <MenuItem icon={Ban} tone="danger" onAction={() => askToDisable(user.name)}>
          Disable…
        </MenuItem>
      )}
    </RowMenu>
  );
  return (
    <Section
      title="Users"
      lead="Every account on this server. A superadmin is an admin of every workspace."
      actions={
        <Button variant="primary" icon={Plus} onPress={() => show(<UserDialog onClose={onClose} />)}>
          New user
        </Button>
      }
    >
      <ListTable
        label="Users"
        listing={useUsers()}
        keyOf={({ name }) => name}
        columns={{
          name: (user) => <UserName user={user} />,
          "signs in with": (user) =>
            [user.has_password && "Password", user.linked && "Single sign-on"].filter(Boolean).join(", ") || (
              <span className="muted">{user.name === "admin" ? "The printed link" : "Nothing yet"}</span>
            ),
          "last sign-in": (user) => <When time={user.signed_in} />,
        }}
        actions={actions}
        empty={{ icon: UserRound, title: "No users" }}
      />
      {dialog}
    </Section>
  );
}

function UserDialog({ user, onClose }: Closable & { user?: User }) {
  const [name, setName] = useState(user?.name ?? "");
  const [email, setEmail] = useState(user?.email ?? "");
  const [superadmin, setSuperadmin] = useState(user?.superadmin ?? false);
  const fields = (
    <>
      {!user && (
        <TextField
          label="User name"
          description={nameRule}
          value={name}
          onChange={setName}
          isRequired
          autoFocus
        />
      )}
      <TextField
        label="Email"
        type="email"
        description="Optional. Whoever single sign-on verifies as this address becomes this user."
        value={email}
        onChange={setEmail}
        autoFocus={!!user}
      />
      <Checkbox isSelected={superadmin} onChange={setSuperadmin}>
        Superadmin
      </Checkbox>
    </>
  );
  async function create() {
    await unwrap(api.POST("/api/users", { body: { name, email, superadmin } }));
    return startReset(name);
  }
  return user ? (
    <FormDialog
      title={`Edit ${name}`}
      action="Save"
      submit={() => changeUser({ user: name, email, superadmin })}
      onClose={onClose}
    >
      {fields}
    </FormDialog>
  ) : (
    <FormDialog
      title="New user"
      action="Create user"
      submit={create}
      after={(link) => (
        <>
          <p>This link lets {name} choose a password. Add them to a workspace under Members.</p>
          <LinkShownOnce link={link} />
        </>
      )}
      onClose={onClose}
    >
      {fields}
    </FormDialog>
  );
}
