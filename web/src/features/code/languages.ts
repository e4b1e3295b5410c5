import { closeBrackets } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { indentOnInput, indentUnit, StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

type Dialect = "PostgreSQL" | "MySQL" | "MSSQL" | "SQLite" | "StandardSQL";

const sql = (dialect: Dialect) => () =>
  import("@codemirror/lang-sql").then((all) => all.sql({ dialect: all[dialect], upperCaseKeywords: true }));

const twoSpaces = indentUnit.of("  ");

const typescript = async () => [
  (await import("@codemirror/lang-javascript")).javascript({ typescript: true }),
  twoSpaces,
];

async function graphql() {
  const { simpleMode } = await import("@codemirror/legacy-modes/mode/simple-mode");
  const start = [
    { regex: /#.*/, token: "comment" },
    { regex: /"(?:[^\\"]|\\.)*"?/, token: "string" },
    { regex: /(?:query|mutation|subscription|fragment|on|true|false|null)\b/, token: "keyword" },
    { regex: /[A-Z]\w*/, token: "typeName" },
    { regex: /\$?[a-z_]\w*/, token: "variableName" },
    { regex: /-?\d[\d.]*/, token: "number" },
  ];
  return [StreamLanguage.define(simpleMode({ start })), twoSpaces];
}

/** Each by its name in OpenFlow, and those of an app's files by their extensions. */
const loaders: Record<string, () => Promise<Extension>> = {
  bun: typescript,
  deno: typescript,
  bunnative: typescript,
  nativets: typescript,
  python3: async () => (await import("@codemirror/lang-python")).python(),
  go: async () => [(await import("@codemirror/lang-go")).go(), indentUnit.of("\t")],
  php: async () => (await import("@codemirror/lang-php")).php(),
  bash: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/shell")).shell),
  postgresql: sql("PostgreSQL"),
  duckdb: sql("PostgreSQL"),
  mysql: sql("MySQL"),
  mssql: sql("MSSQL"),
  sqlite: sql("SQLite"),
  bigquery: sql("StandardSQL"),
  snowflake: sql("StandardSQL"),
  graphql,
  tsx: async () => [
    (await import("@codemirror/lang-javascript")).javascript({ typescript: true, jsx: true }),
    twoSpaces,
  ],
  css: async () => [(await import("@codemirror/lang-css")).css(), twoSpaces],
  json: async () => [(await import("@codemirror/lang-json")).json(), twoSpaces],
  yaml: async () => [(await import("@codemirror/lang-yaml")).yaml(), twoSpaces],
};

/** Fetches what edits a language. One that is not known is plain text. After Escape, Tab leaves the editor. */
export async function loadLanguage(name: string): Promise<Extension> {
  const own = Object.hasOwn(loaders, name) ? await loaders[name]?.() : undefined;
  return [own ?? [], closeBrackets(), indentOnInput(), keymap.of([indentWithTab])];
}
