import { KeyRound, UserMinus, UserPlus, Users } from "lucide-react";
import { useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Member } from "@/api/schema";
import { useSession } from "@/core/session";
import { Button } from "@/ui/Button";
import { ComboBox } from "@/ui/ComboBox";
import { Confirm } from "@/ui/Dialog";
import { MenuItem } from "@/ui/Menu";
import { Select } from "@/ui/Select";
import { type Role, roleOptions, roles } from "../account/roles";
import { type Closable, FormDialog, useDialog } from "./dialogs";
import { Invitations, InviteDialog, RoleField } from "./Invitations";
import { ListTable, RowMenu, When } from "./ListTable";
import { useMembers, useUsers } from "./lists";
import { useChange, useWhole } from "./paged";
import { ResetDialog } from "./ResetDialog";
import { Section } from "./Section";
import styles from "./Section.module.css";
import { UserName } from "./UserName";

const setRole = ({ user, role }: { user: string; role: Role }) =>
  unwrap(api.PUT("/api/members/{user}", { params: { path: { user } }, body: { role } }));

export default function Members() {
  const session = useSession();
  const { dialog, show, onClose } = useDialog();
  const change = useChange(setRole);
  const remove = useChange((user: string) =>
    unwrap(api.DELETE("/api/members/{user}", { params: { path: { user } } })),
  );
  const askToRemove = (user: string) =>
    show(
      <Confirm
        title={`Remove ${user}?`}
        action="Remove"
        onConfirm={() => remove.mutate(user)}
        onClose={onClose}
      >
        They lose this workspace at once, with their grants and tokens. Their items stay, but schedules and
        triggers that run as them stop until someone else deploys those.
      </Confirm>,
    );
  const roleOf = ({ name, role, superadmin }: Member) =>
    superadmin || name === session.user ? (
      roles[superadmin ? "admin" : role].label
    ) : (
      <div className={styles.compact}>
        <Select
          label={`Role of ${name}`}
          hideLabel
          options={roleOptions}
          value={role}
          onChange={(chosen) => change.mutate({ user: name, role: chosen as Role })}
        />
      </div>
    );
  return (
    <>
      <Section
        title="Members"
        lead="Operators view and run, developers also build and deploy, and admins also manage. A change takes effect at once."
        actions={
          <>
            {session.superadmin && (
              <Button onPress={() => show(<AddDialog onClose={onClose} />)}>Add a user</Button>
            )}
            <Button
              variant="primary"
              icon={UserPlus}
              onPress={() => show(<InviteDialog onClose={onClose} />)}
            >
              Invite
            </Button>
          </>
        }
      >
        <ListTable
          label="Members"
          listing={useMembers()}
          keyOf={({ name }) => name}
          columns={{
            name: (member) => <UserName user={member} />,
            role: roleOf,
            "Last sign-in": (member) => <When time={member.signed_in} />,
          }}
          actions={({ name }) =>
            name !== session.user && (
              <RowMenu name={name}>
                <MenuItem
                  icon={KeyRound}
                  onAction={() => show(<ResetDialog user={name} onClose={onClose} />)}
                >
                  Reset password…
                </MenuItem>
                <MenuItem icon={UserMinus} tone="danger" onAction={() => askToRemove(name)}>
                  Remove…
                </MenuItem>
              </RowMenu>
            )
          }
          empty={{ icon: Users, title: "No members", text: "Invite someone with a link." }}
        />
      </Section>
      <Invitations />
      {dialog}
    </>
  );
}

function AddDialog({ onClose }: Closable) {
  const members = useWhole(useMembers()).rows ?? [];
  const users = useWhole(useUsers()).rows ?? [];
  const [user, setUser] = useState("");
  const [role, setChosen] = useState<Role>("developer");
  const others = users
    .map(({ name }) => name)
    .filter((name) => !members.some((member) => member.name === name));
  return (
    <FormDialog
      title="Add a user of this server"
      action="Add"
      submit={() => setRole({ user, role })}
      onClose={onClose}
    >
      <ComboBox label="User" options={others} value={user} onChange={setUser} isRequired />
      <RoleField value={role} onChange={setChosen} />
    </FormDialog>
  );
}
