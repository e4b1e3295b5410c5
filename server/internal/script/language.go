package script

import (
	"slices"
	"strings"
)

// The names of the languages, which are Windmill's.
const (
	TypeScript = "bun"
	Python     = "python3"
	Go         = "go"
	PHP        = "php"
	Bash       = "bash"
	PostgreSQL = "postgresql"
	MySQL      = "mysql"
	SQLServer  = "mssql"
	BigQuery   = "bigquery"
	Snowflake  = "snowflake"
	DuckDB     = "duckdb"
	SQLite     = "sqlite"
	GraphQL    = "graphql"
)

// Language is one in which scripts can be written.
type Language struct {
	Name      string `json:"name"`
	Title     string `json:"title"`
	Extension string `json:"extension" doc:"Without the first dot, such as pg.sql"`
	Starter   string `json:"starter" doc:"The code of a new script"`
}

// Languages lists them in the order of a menu.
var Languages = []Language{
	{TypeScript, "TypeScript", "ts", "export async function main(name: string = \"world\") {\n  return `Hello, ${name}`;\n}\n"},
	{Python, "Python", "py", "def main(name: str = \"world\"):\n    return f\"Hello, {name}\"\n"},
	{Go, "Go", "go", "package inner\n\nfunc main(name string) (string, error) {\n\treturn \"Hello, \" + name, nil\n}\n"},
	{PHP, "PHP", "php", "<?php\n\nfunction main(string $name = \"world\")\n{\n    return \"Hello, $name\";\n}\n"},
	{Bash, "Bash", "sh", "name=\"${1:-world}\"\n\n# The last line printed is the result.\necho \"Hello, $name\"\n"},
	{PostgreSQL, "PostgreSQL", "pg.sql", "-- $1 name = world\nSELECT 'Hello, ' || $1::text AS greeting\n"},
	{MySQL, "MySQL", "my.sql", "-- :name (text) = world\nSELECT concat('Hello, ', :name) AS greeting\n"},
	{SQLServer, "SQL Server", "ms.sql", "-- @P1 name (varchar) = world\nSELECT concat('Hello, ', @P1) AS greeting\n"},
	{BigQuery, "BigQuery", "bq.sql", "-- @name (string) = world\nSELECT concat('Hello, ', @name) AS greeting\n"},
	{Snowflake, "Snowflake", "sf.sql", "-- ? name (varchar) = world\nSELECT 'Hello, ' || ? AS greeting\n"},
	{DuckDB, "DuckDB", "duckdb.sql", "-- $name (text) = world\nSELECT 'Hello, ' || $name AS greeting\n"},
	{SQLite, "SQLite", "sqlite.sql", "-- :name (text) = world\nSELECT 'Hello, ' || :name AS greeting\n"},
	{GraphQL, "GraphQL", "gql", "query ($name: String = \"Query\") {\n  __type(name: $name) {\n    kind\n  }\n}\n"},
}

// LanguageNamed finds a language by its name. Windmill's other kinds of TypeScript are all one here.
func LanguageNamed(name string) (Language, bool) {
	switch name {
	case "deno", "nativets", "bunnative", "typescript":
		name = TypeScript
	case "python":
		name = Python
	}
	return findLanguage(func(l Language) bool { return l.Name == name })
}

// LanguageOf finds the language of a file by its extension. Plain .sql is DuckDB's.
func LanguageOf(file string) (Language, bool) {
	if language, ok := findLanguage(func(l Language) bool { return strings.HasSuffix(file, "."+l.Extension) }); ok {
		return language, true
	}
	switch {
	case strings.HasSuffix(file, ".sql") && !strings.HasSuffix(file, ".odb.sql"):
		return LanguageNamed(DuckDB)
	case strings.HasSuffix(file, ".graphql"):
		return LanguageNamed(GraphQL)
	}
	return Language{}, false
}

func findLanguage(matches func(Language) bool) (Language, bool) {
	if i := slices.IndexFunc(Languages, matches); i >= 0 {
		return Languages[i], true
	}
	return Language{}, false
}
