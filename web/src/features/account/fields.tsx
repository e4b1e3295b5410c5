import { TextField } from "@/ui/Field";

interface Props {
  value: string;
  onChange(value: string): void;
  autoFocus?: boolean;
}

export function NameField({ description, ...props }: Props & { description?: string }) {
  return (
    <TextField {...props} label="User name" autoComplete="username" description={description} isRequired />
  );
}

export function PasswordField({ label = "Password", ...props }: Props & { label?: string }) {
  return <TextField {...props} label={label} type="password" autoComplete="current-password" isRequired />;
}

export function NewPasswordField(props: Props) {
  return (
    <TextField
      {...props}
      label="New password"
      type="password"
      autoComplete="new-password"
      description="At least 10 characters."
      minLength={10}
      isRequired
    />
  );
}

export const nameRule = "Lowercase letters and digits, with dots, dashes or underscores between them.";
