package jobs

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"headrace/server/internal/resources"
	"headrace/server/internal/schemas"
	"headrace/server/internal/workspace"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/openflow"
	"headrace/shared/types"
)

// MaxInputBytes bounds the inputs of one run.
const MaxInputBytes = 16 << 20

func holdsReference(value any) bool {
	switch value := value.(type) {
	case string:
		return resources.IsReference(value)
	case []any:
		return slices.ContainsFunc(value, holdsReference)
	case map[string]any:
		for _, member := range value {
			if holdsReference(member) {
				return true
			}
		}
	}
	return false
}

// resolveGiven looks up the references in those of args that are as the run's user or an author gave them.
// What a sender or a preprocessor wrote stays text, or anyone could have that user's secrets handed over.
func resolveGiven(secrets *resources.Resolver, run workspace.Run, args workspace.Inputs) (_ workspace.Inputs, err error) {
	resolved, given := workspace.Inputs{}, maps.Clone(run.Inputs)
	for _, name := range run.Literal {
		delete(given, name)
	}
	for name, value := range args {
		if bytes.Equal(value, given[name]) || given[name] != nil && reflect.DeepEqual(schemas.Decode(value), schemas.Decode(given[name])) {
			if value, err = secrets.Resolve(value); err != nil {
				return nil, err
			}
		}
		resolved[name] = value
	}
	return resolved, nil
}

// form is what an item takes.
type form struct {
	schema       json.RawMessage
	preprocessed bool
}

// Inputs returns the JSON Schema of the inputs of what a request would run.
func (s *Service) Inputs(ctx context.Context, caller workspace.Caller, request Request) (json.RawMessage, error) {
	head, files, err := s.find(caller, request)
	if err != nil {
		return nil, err
	}
	return s.SchemaOf(ctx, head.Kind, files)
}

// SchemaOf is Inputs for any files.
func (s *Service) SchemaOf(ctx context.Context, kind workspace.Kind, files change.Files) (json.RawMessage, error) {
	form, err := s.formOf(ctx, kind, files)
	if form.schema == nil {
		form.schema = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return form.schema, err
}

func (s *Service) formOf(ctx context.Context, kind workspace.Kind, files change.Files) (form, error) {
	switch kind {
	case workspace.ScriptKind:
		return s.scriptForm(ctx, files)
	case workspace.WorkflowKind:
		flow, _ := openflow.Parse(files) // the engine refuses one that is broken
		return form{flow.Schema, flow.Preprocessor != nil}, nil
	case workspace.PipelineKind:
		return form{schema: PipelineSchema(files)}, nil
	}
	return form{}, workspace.Refuse(workspace.Invalid, "A %s cannot be run; a pipeline, a script or a workflow can.", kind)
}

// PipelineSchema returns the JSON Schema of a pipeline's parameters.
func PipelineSchema(files change.Files) json.RawMessage {
	properties, order, required := map[string]any{}, []string{}, []string{}
	for _, param := range check.Check(files[change.CodeFile], check.Options{}).Params {
		property := map[string]any{"description": param.Type.String()}
		switch t := param.Type; {
		case t.IsInteger():
			property["type"] = "integer"
		case t.IsFloat():
			property["type"] = "number"
		case t.Is(types.Boolean):
			property["type"] = "boolean"
		case t.Is(types.List):
			property["type"] = "array"
		case t.Is(types.Enum):
			property["type"], property["enum"] = "string", t.Categories
		case t.IsText(), t.Is(types.Date, types.Datetime, types.Time):
			property["type"] = "string"
		}
		if param.Required {
			required = append(required, param.Name)
		} else if param.Default != "" {
			property["placeholder"] = param.Default
		}
		properties[param.Name], order = property, append(order, param.Name)
	}
	schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties, "order": order, "required": required})
	return schema
}

func checkSize(request Request) error {
	size := 0
	for _, inputs := range []workspace.Inputs{request.Inputs, request.StepInputs, request.Results} {
		for name, value := range inputs {
			size += len(name) + len(value)
		}
	}
	if size > MaxInputBytes {
		return workspace.Refuse(workspace.TooLarge, "A run's inputs can be at most %d MB; pass more as a file.", MaxInputBytes>>20)
	}
	return nil
}

// CheckInputs names every input that a schema does not allow. Inputs that it does not mention are
// let through, and so are references, whose values are not known until they are used.
func CheckInputs(schema json.RawMessage, inputs workspace.Inputs, literal []string) error {
	var faults []string
	parameters, _ := openflow.Parameters(schema)
	for _, parameter := range parameters {
		raw, given := inputs[parameter.Name]
		value := schemas.Decode(raw)
		switch {
		case !given && parameter.Required:
			faults = append(faults, `The input "`+parameter.Name+`" is required.`)
		case value == nil || holdsReference(value) && !slices.Contains(literal, parameter.Name):
		default:
			if fault := schemas.Misfit(parameter.Schema.JSON(), raw); fault != "" {
				faults = append(faults, `The input "`+parameter.Name+`" does not fit its schema (`+fault+`).`)
			}
		}
	}
	if len(faults) > 0 {
		return workspace.Refuse(workspace.Invalid, "%s", strings.Join(faults[:min(len(faults), 10)], " "))
	}
	return nil
}

// sentence writes an error's text as a refusal's.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
