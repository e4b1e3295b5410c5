import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Status";

export interface OpenProps {
  /** Left out for a new one. */
  path?: string;
  readOnly?: boolean;
  onClose(): void;
}

interface Props<T> extends OpenProps {
  query: UseQueryResult<T>;
  blank: T;
  children(saved: T): ReactNode;
}

/** Shows a form once what it starts from is there. */
export function Opened<T>({ path, query, blank, onClose, children }: Props<T>) {
  if (path === undefined) return children(blank);
  if (query.data) return children(query.data);
  return (
    query.error && (
      <Dialog title={path} onClose={onClose}>
        <Notice tone="danger">{query.error.message}</Notice>
      </Dialog>
    )
  );
}

export const pathHint = "Its folder decides who may use it.";
