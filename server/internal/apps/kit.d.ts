import type { ReactNode } from "react";

type Row = Record<string, any>;
type Kids = { children?: ReactNode };
type Choices = (string | number | { value: string | number; label: string })[];
/** Or a currency code, such as "USD". percent takes 0.5 for 50%. */
type Format = "number" | "integer" | "percent" | "date" | "datetime" | (string & {});
type Input<T> = { label: string; value?: T; onChange?(value: T): void; name?: string; defaultValue?: T; required?: boolean };
type Query<T> = { data?: T; error?: Error; loading: boolean; reload(): void };
/** Given a query, shows its loading and error states. */
type Rows = { rows?: Row[] | Query<Row[]> };

/** Calls e.g. backend.sales now and whenever args change; args null waits. */
export function useBackend<T = any>(runnable: (args: any) => Promise<T>, args?: Row | null): Query<T>;
export function format(value: unknown, as?: Format): string;

export function Page(p: { title: string; description?: string; actions?: ReactNode } & Kids): ReactNode;
export function Card(p: { title?: string; actions?: ReactNode } & Kids): ReactNode;
export function Grid(p: { columns?: number } & Kids): ReactNode;
export function Row(p: Kids): ReactNode;
export function Stack(p: Kids): ReactNode;
export function Tabs(p: { tabs: Record<string, ReactNode> }): ReactNode;
export function Dialog(p: { title: string; open: boolean; onClose(): void } & Kids): ReactNode;
export function Stat(p: { label: string; value: unknown; format?: Format; hint?: string }): ReactNode;
export function Notice(p: { tone?: "accent" | "success" | "warning" | "danger" } & Kids): ReactNode;
export function Badge(p: { tone?: "accent" | "success" | "warning" | "danger" } & Kids): ReactNode;

/** Sorts and pages itself. By default shows every column. */
export function Table(p: Rows & { columns?: (string | { key: string; label?: string; format?: Format; render?(row: Row): ReactNode })[]; search?: boolean; pageSize?: number; onRowClick?(row: Row): void }): ReactNode;
/** Sums y for each x and series (column names). Without y, counts rows. */
export function Chart(p: Rows & { kind?: "bar" | "line" | "scatter" | "pie"; x: string; y?: string | string[]; series?: string; stacked?: boolean; height?: number }): ReactNode;

/** An async onClick or onSubmit shows its own progress and error. */
export function Button(p: { onClick?(): unknown; variant?: "primary" | "danger"; disabled?: boolean } & Kids): ReactNode;
/** values has each named input; they are cleared on success. */
export function Form(p: { onSubmit(values: Row): unknown; submit?: string } & Kids): ReactNode;
export function TextField(p: Input<string> & { type?: "email" | "date" | "password"; placeholder?: string; rows?: number }): ReactNode;
export function NumberField(p: Input<number | undefined> & { min?: number; max?: number }): ReactNode;
/** all adds a first choice with that label and the value "". Repeated options show once. */
export function Select(p: Input<any> & { options?: Choices; all?: string }): ReactNode;
export function Checkbox(p: Input<boolean>): ReactNode;
