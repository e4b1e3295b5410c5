package resources

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"headrace/shared/openflow"
)

// ResourceType is a built-in type. A resource of any other type may hold any JSON.
type ResourceType struct {
	Name   string          `json:"name"`
	Title  string          `json:"title"`
	Fields []ResourceField `json:"fields"`
}

// ResourceField is a field of a built-in type.
type ResourceField struct {
	Name     string   `json:"name"`
	Title    string   `json:"title"`
	Shape    shape    `json:"shape" enum:"line,lines,integer,flag,mapping"`
	Required bool     `json:"required,omitempty"`
	Secret   bool     `json:"secret,omitempty"`
	On       bool     `json:"on,omitempty" doc:"A flag that is set unless the value says otherwise."`
	Choices  []string `json:"choices,omitempty"`
	Example  string   `json:"example,omitempty"`
}

type shape string

const (
	line    shape = "line"
	lines   shape = "lines"
	integer shape = "integer"
	toggle  shape = "flag"
	mapping shape = "mapping"
)

func optional(name, title string, shape shape) ResourceField {
	return ResourceField{Name: name, Title: title, Shape: shape, Secret: credentialName().MatchString(name)}
}

func required(name, title, example string) ResourceField {
	f := optional(name, title, line)
	f.Required, f.Example = true, example
	return f
}

func choice(name, title string, choices ...string) ResourceField {
	return ResourceField{Name: name, Title: title, Shape: line, Choices: choices}
}

func server(port, databaseField string, more ...ResourceField) []ResourceField {
	return append([]ResourceField{
		required("host", "Host", "db.example.com"), {Name: "port", Title: "Port", Shape: integer, Example: port},
		required("user", "User", ""), optional("password", "Password", line), optional(databaseField, "Database", line),
	}, more...)
}

// Types lists the built-in types. Their names and fields are Windmill's, where it has them.
func Types() []ResourceType {
	authority := optional("root_certificate_pem", "CA certificate (PEM)", lines)
	bearer, headers := optional("bearer_token", "Bearer token", line), optional("custom_headers", "Headers", mapping)
	return []ResourceType{
		{"postgresql", "PostgreSQL", server("5432", "dbname", choice("sslmode", "TLS", "prefer", "disable", "allow", "require", "verify-ca", "verify-full"), authority)},
		{"mysql", "MySQL or MariaDB", server("3306", "database", optional("ssl", "Require TLS", toggle), authority)},
		{"ms_sql_server", "SQL Server", server("1433", "dbname", optional("instance_name", "Instance", line), ResourceField{Name: "encrypt", Title: "Require TLS", Shape: toggle, On: true},
			optional("trust_cert", "Trust any certificate", toggle), optional("ca_cert", "CA certificate (PEM)", lines))},
		{"sqlite", "SQLite", []ResourceField{required("path", "File", "shop.db")}},
		{"snowflake", "Snowflake", []ResourceField{
			required("account_identifier", "Account", "myorg-myaccount"), optional("username", "User", line), optional("private_key", "Private key (PEM)", lines),
			optional("token", "Access token", line), optional("database", "Database", line), optional("schema", "Schema", line),
			optional("warehouse", "Warehouse", line), optional("role", "Role", line),
		}},
		{"bigquery", "BigQuery", []ResourceField{
			required("project_id", "Project", "my-project"), required("client_email", "Service account", "name@my-project.iam.gserviceaccount.com"),
			optional("private_key", "Private key (PEM)", lines), optional("dataset", "Dataset", line), optional("location", "Location", line),
		}},
		{"s3", "S3 storage", []ResourceField{
			optional("bucket", "Bucket", line), {Name: "endPoint", Title: "Endpoint", Shape: line, Example: "s3.amazonaws.com"}, optional("port", "Port", integer),
			optional("region", "Region", line), optional("accessKey", "Access key", line), optional("secretKey", "Secret key", line), optional("token", "Session token", line),
			{Name: "useSSL", Title: "Use TLS", Shape: toggle, On: true}, optional("pathStyle", "Bucket in the path", toggle),
		}},
		{"rest", "REST API", []ResourceField{
			required("base_url", "Address", "https://api.example.com/v1"), bearer, optional("username", "User", line), optional("password", "Password", line),
			optional("api_key", "API key", line), optional("api_key_name", "Name of the API key", line),
			choice("api_key_location", "Place of the API key", "header", "query"), headers, authority,
		}},
		{"spark", "Spark cluster", []ResourceField{
			required("host", "Host", "spark.example.com"), {Name: "port", Title: "Port", Shape: integer, Example: "15002"},
			optional("use_ssl", "Use TLS", toggle), optional("token", "Token", line), optional("user_id", "User", line),
			{Name: "folder", Title: "Folder of relative paths", Shape: line, Example: "s3a://lake/sales"}, headers, authority,
		}},
		{"graphql", "GraphQL API", []ResourceField{required("base_url", "Address", "https://api.example.com/graphql"), bearer, headers}},
	}
}

// builtIn returns the fields of a built-in type, and nil for any other.
func builtIn(typeName string) []ResourceField {
	for _, t := range Types() {
		if t.Name == typeName {
			return t.Fields
		}
	}
	return nil
}

// IsTypeName reports whether a type may be called so.
func IsTypeName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
}

// Misfits says where a value does not fit its built-in type. What a reference stands for is not known yet.
func Misfits(typeName string, value *openflow.Node) (problems []string) {
	if IsReference(textOf(value)) {
		return nil
	}
	kinds := map[shape]openflow.Kind{line: openflow.String, lines: openflow.String, integer: openflow.Number, toggle: openflow.Bool, mapping: openflow.Map}
	for _, f := range builtIn(typeName) {
		node := value.Get(f.Name)
		switch mark, _ := splitReference(textOf(node)); {
		case mark != "":
		case textOf(node) == "":
			if f.Required {
				problems = append(problems, fmt.Sprintf("%s is missing", f.Name))
			}
		case node.Kind != kinds[f.Shape]:
			problems = append(problems, fmt.Sprintf("%s must be %s", f.Name, kinds[f.Shape]))
		case f.Choices != nil && !slices.Contains(f.Choices, node.Text):
			problems = append(problems, fmt.Sprintf("%s must be one of %s", f.Name, strings.Join(f.Choices, ", ")))
		}
	}
	return problems
}
