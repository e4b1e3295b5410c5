package catalog

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"headrace/server/internal/script"
	"headrace/server/internal/workspace"
)

const introspectionTime = 20 * time.Second

// introspection asks for names and types. It leaves out descriptions and defaults, which may quote values.
const introspection = `query {
  __schema {
    queryType { name } mutationType { name }
    types {
      kind name
      fields { name type { ...Ref } args { name type { ...Ref } } }
      inputFields { name type { ...Ref } }
      enumValues { name } possibleTypes { name }
    }
  }
}
fragment Ref on __Type { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name ofType { kind name } } } } } }`

type graphQLType struct {
	Kind, Name                                     string
	OfType                                         *graphQLType
	Fields, InputFields, EnumValues, PossibleTypes []graphQLField
}

type graphQLField struct {
	Name string
	Type *graphQLType
	Args []graphQLField
}

// graphQLSchema asks an API for its schema, and returns a line for each operation and each type.
// The error holds no word of the API's.
func (s *Service) graphQLSchema(ctx context.Context, caller workspace.Caller, path string) (string, error) {
	_, api, err := s.resources.For(caller).Resource(path)
	if err != nil {
		return "", err
	}
	args, _ := json.Marshal(map[string]json.RawMessage{"api": api}) // the resolver gave JSON
	job := script.Job{Language: script.GraphQL, Code: introspection, Args: args, Timeout: introspectionTime, Log: io.Discard}
	data, err := s.runner.Scripts().RunAlone(ctx, job, script.SessionOptions{})
	var answer struct {
		Schema struct {
			QueryType, MutationType graphQLType
			Types                   []graphQLType
		} `json:"__schema"`
	}
	if err != nil || json.Unmarshal(data, &answer) != nil || len(answer.Schema.Types) == 0 {
		return "", workspace.Refuse(workspace.Invalid, "%q did not tell its schema. It may be unreachable or have introspection off; test a query to see what it says.", path)
	}
	roots := map[string]string{answer.Schema.QueryType.Name: "query ", answer.Schema.MutationType.Name: "mutation "}
	var operations, types []string
	for _, t := range answer.Schema.Types {
		if keyword, isRoot := roots[t.Name]; isRoot {
			for _, field := range t.Fields {
				operations = append(operations, keyword+field.String())
			}
		} else if members := slices.Concat(t.Fields, t.InputFields, t.EnumValues); !strings.HasPrefix(t.Name, "__") && t.Kind != "SCALAR" {
			if t.Kind == "UNION" {
				members = t.PossibleTypes
			}
			keyword := strings.NewReplacer("INPUT_OBJECT", "input", "OBJECT", "type").Replace(t.Kind)
			types = append(types, strings.ToLower(keyword)+" "+t.Name+" { "+listFields(members)+" }")
		}
	}
	return strings.Join(append(operations, types...), "\n"), nil
}

func (t *graphQLType) String() string {
	switch {
	case t == nil:
		return ""
	case t.Kind == "NON_NULL":
		return t.OfType.String() + "!"
	case t.Kind == "LIST":
		return "[" + t.OfType.String() + "]"
	}
	return t.Name
}

func (f graphQLField) String() string {
	text := f.Name
	if len(f.Args) > 0 {
		text += "(" + listFields(f.Args) + ")"
	}
	if f.Type != nil {
		text += ": " + f.Type.String()
	}
	return text
}

func listFields(fields []graphQLField) string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = field.String()
	}
	return strings.Join(texts, ", ")
}
