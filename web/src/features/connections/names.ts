import type { Table } from "@/api/schema";

/** The types of resource that have tables. */
export const databases = ["postgresql", "mysql", "ms_sql_server", "sqlite", "snowflake", "bigquery"];

export const qualifiedName = ({ schema, name }: Table) => (schema ? `${schema}.${name}` : name);

/** What a step's table_name must be. Its first dot ends a schema's name, unless the step has a schema_name. */
export function tableArgument(table: Table, hasSchema: boolean) {
  if (hasSchema) return table.name;
  return !table.schema && table.name.includes(".") ? `.${table.name}` : qualifiedName(table);
}
