package apps

import (
	"encoding/json"
	"fmt"
	"strings"

	"headrace/shared/openflow"
)

const clientText = `// Written by Headrace from the backend folder. Edits here are ignored.
type Row = Record<string, any>;
export interface Job { id: string; status: string; completed: boolean; success: boolean; result?: any; error?: { name: string; message: string } }
export interface StreamUpdate { status: string; new_result_stream: string; stream_offset: number }

/** Each gives its result, or throws its error. */
export declare const backend: {
%s};
/** Each gives a job's id at once. */
export declare const backendAsync: { [Id in keyof typeof backend]: (...args: Parameters<(typeof backend)[Id]>) => Promise<string> };
export declare function waitJob(id: string): Promise<any>;
export declare function getJob(id: string): Promise<Job>;
export declare function streamJob(id: string, onUpdate?: (update: StreamUpdate) => void): Promise<any>;
`

// client returns ClientFile, given the JSON Schemas of the runnables' inputs where they are known.
func client(backend Backend, inputs map[string]json.RawMessage) string {
	var members strings.Builder
	for _, id := range backend.IDs() {
		fmt.Fprintf(&members, "  %s;\n", backend[id].Declaration(inputs[id]))
	}
	return fmt.Sprintf(clientText, members.String())
}

// Declaration returns the runnable as a TypeScript method, without the arguments that it fixes.
func (r Runnable) Declaration(schema json.RawMessage) string {
	args, result := "", "any"
	if r.Kind == Pipeline {
		result = "Row[]"
	}
	if open := r.open(schema); schema == nil {
		args = "args?: Row"
	} else if text, required := objectType(open, 0); required {
		args = "args: " + text
	} else if len(open) > 0 {
		args = "args?: " + text
	}
	return fmt.Sprintf("%s(%s): Promise<%s>", memberName(r.ID), args, result)
}

// InputType spells the inputs of a JSON Schema as a TypeScript type.
func InputType(schema json.RawMessage) string {
	parameters, _ := openflow.Parameters(schema)
	if text, _ := objectType(parameters, 0); len(parameters) > 0 {
		return text
	}
	return "{}"
}

var identifier = pattern(`^[A-Za-z_$][\w$]*$`)

func memberName(name string) string {
	if identifier().MatchString(name) && name != "new" {
		return name
	}
	quoted, _ := json.Marshal(name) // a string
	return string(quoted)
}

func objectType(members []openflow.Parameter, depth int) (text string, anyRequired bool) {
	parts := make([]string, len(members))
	for i, member := range members {
		mark := "?"
		if member.Required {
			mark, anyRequired = "", true
		}
		parts[i] = memberName(member.Name) + mark + ": " + typeOf(member.Schema, depth+1)
	}
	return "{ " + strings.Join(parts, "; ") + " }", anyRequired
}

func typeOf(schema *openflow.Node, depth int) string {
	const deepest = 6
	if choices := schema.Get("enum"); choices != nil && len(choices.Items) > 0 {
		spelled := make([]string, len(choices.Items))
		for i, choice := range choices.Items {
			spelled[i] = string(choice.JSON())
		}
		return strings.Join(spelled, " | ")
	}
	switch kind := schema.Get("type").Scalar(); {
	case depth > deepest:
	case kind == "string", kind == "number", kind == "boolean":
		return kind
	case kind == "integer":
		return "number"
	case kind == "array":
		return "Array<" + typeOf(schema.Get("items"), depth+1) + ">"
	case kind == "object":
		if members, _ := openflow.Parameters(schema.JSON()); len(members) > 0 {
			text, _ := objectType(members, depth)
			return text
		}
		return "Row"
	}
	return "any"
}
