import type { ReactNode } from "react";
import { baseUrl } from "@/api/client";
import { Button } from "@/ui/Button";
import { Form } from "@/ui/Form";
import { Loading, Notice } from "@/ui/Status";
import styles from "./Card.module.css";

interface CardProps {
  title: string;
  lead?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** The one thing on a page outside any workspace. */
export function Card({ title, lead, footer, children }: CardProps) {
  return (
    <main className={styles.page}>
      <div className={styles.card}>
        <header>
          <img src="./icon.svg" alt="" width={36} height={36} />
          <h1>{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </header>
        {children}
      </div>
      {footer && <p className={styles.footer}>{footer}</p>}
    </main>
  );
}

interface FormProps {
  action: string;
  submit: { mutate(): void; isPending: boolean; error: Error | null };
  children?: ReactNode;
}

export function CardForm({ action, submit, children }: FormProps) {
  return (
    <Form className={styles.form} onSubmit={() => submit.isPending || submit.mutate()}>
      {children}
      {submit.error && <Notice tone="danger">{submit.error.message}</Notice>}
      <Button type="submit" variant="primary" isPending={submit.isPending}>
        {action}
      </Button>
    </Form>
  );
}

export function Or() {
  return <div className={styles.or}>or</div>;
}

/** Stands in for the page of a link while it is looked up, or if it is no good. */
export function LinkPending({ error }: { error: Error | null }) {
  if (!error) return <Loading>Opening the link…</Loading>;
  return (
    <Card title="This link does not work" lead={error.message}>
      <Button onPress={() => location.assign(baseUrl)}>Go to Headrace</Button>
    </Card>
  );
}
