package script

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"headrace/shared/diag"
	"headrace/shared/syntax"
)

// Signature is what a script takes, and what is wrong with its text.
type Signature struct {
	// Schema is a JSON Schema with Windmill's `order`. It is nil if there are errors.
	Schema json.RawMessage
	// Params names the parameters in order, and Required those that have no default.
	Params, Required []string
	// Summary has a line for each parameter, such as `limit: integer = 10`.
	Summary []string
	// HasEntry is false for a script that others only import.
	HasEntry        bool
	HasPreprocessor bool
	Diagnostics     []diag.Diagnostic
}

// outline is what a language's parser finds in a script.
type outline struct {
	Entries map[string][]param `json:"entries"`
	Errors  []fault            `json:"errors"`
	Imports []pythonImport     `json:"imports"`
}

// fault is a mistake in a script's text. Column counts characters from 1; 0 blames the whole line.
type fault struct {
	Message      string
	Line, Column int
}

type param struct {
	Name       string          `json:"name"`
	Schema     schema          `json:"schema"`
	HasDefault bool            `json:"hasDefault"`
	Default    json.RawMessage `json:"default,omitempty"`
	// Typed keeps a parameter that allows several types from taking that of its default.
	Typed bool `json:"typed,omitempty"`
}

// schema is the JSON Schema of a value. A parser may set Resource and Fields, which settle turns into JSON Schema's words.
type schema struct {
	Type            string            `json:"type,omitempty"`
	Format          string            `json:"format,omitempty"`
	ContentEncoding string            `json:"contentEncoding,omitempty"`
	OriginalType    string            `json:"originalType,omitempty"`
	Nullable        bool              `json:"nullable,omitempty"`
	Default         json.RawMessage   `json:"default,omitempty"`
	Enum            []json.RawMessage `json:"enum,omitempty"`
	Items           *schema           `json:"items,omitempty"`
	Properties      map[string]schema `json:"properties,omitzero"`
	Required        []string          `json:"required,omitzero"`
	Order           []string          `json:"order,omitzero"`

	Resource string  `json:"resource,omitempty"`
	Fields   []param `json:"fields,omitempty"`
}

func (s schema) settle() schema {
	if s.Resource != "" {
		s.Type, s.Format = "object", "resource-"+snakeCase(s.Resource)
	}
	if s.Items != nil {
		s.Items = new(s.Items.settle())
	}
	if s.Fields != nil {
		s.Properties, s.Required, s.Order = map[string]schema{}, []string{}, []string{}
	}
	for _, field := range s.Fields {
		inner := field.Schema.settle()
		if inner.Default = field.Default; inner.Type == "" && inner.Enum == nil && !field.Typed {
			inner.Type = typeOfJSON(field.Default)
		}
		if _, repeated := s.Properties[field.Name]; repeated { // the later one holds, as an assignment or an override does
			s.Required = slices.DeleteFunc(s.Required, func(name string) bool { return name == field.Name })
		} else {
			s.Order = append(s.Order, field.Name)
		}
		s.Properties[field.Name] = inner
		if !field.HasDefault && !inner.Nullable {
			s.Required = append(s.Required, field.Name)
		}
	}
	s.Resource, s.Fields = "", nil
	return s
}

func typeOfJSON(value json.RawMessage) string {
	switch text := string(value); {
	case text == "" || text == "null":
		return ""
	case text[0] == '"':
		return "string"
	case text[0] == '[':
		return "array"
	case text[0] == '{':
		return "object"
	case text == "true" || text == "false":
		return "boolean"
	case strings.ContainsAny(text, ".eE"):
		return "number"
	}
	return "integer"
}

// snakeCase turns MyThing into my_thing and S3Object into s3_object.
func snakeCase(name string) string {
	var out strings.Builder
	letters := []rune(name)
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && letters[i-1] != '_' &&
			(!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(letter))
	}
	return out.String()
}

// Signature reads the parameters of entry (Main, if empty) without running anything.
// Mistakes in the code are diagnostics; an error means that the language cannot be read here.
func (r *Runtime) Signature(ctx context.Context, language, code, entry string) (Signature, error) {
	language, err := supported(language, code)
	if err != nil {
		return Signature{}, err
	}
	found, err := r.outline(ctx, language, code)
	if err != nil {
		return Signature{}, err
	}
	var signature Signature
	for _, mistake := range found.Errors {
		signature.Diagnostics = append(signature.Diagnostics, mistake.diagnostic(code))
	}
	if len(found.Errors) > 0 {
		return signature, nil
	}
	entry = cmp.Or(entry, Main)
	var params []param
	params, signature.HasEntry = found.Entries[entry]
	_, signature.HasPreprocessor = found.Entries[Preprocessor]
	if !signature.HasEntry {
		missing := fault{Message: fmt.Sprintf("the script has no function %s, so it can only be imported", entry), Line: 1}.diagnostic(code)
		missing.Code, missing.Severity = "no-entry", diag.Warning
		signature.Diagnostics = append(signature.Diagnostics, missing)
	}
	whole := schema{Type: "object", Fields: append([]param{}, params...)}.settle()
	signature.Params, signature.Required = whole.Order, whole.Required
	for _, name := range whole.Order {
		each := whole.Properties[name]
		line := name + ": " + cmp.Or(each.Format, each.Type, "any")
		if !slices.Contains(whole.Required, name) {
			line += " = " + cmp.Or(string(each.Default), "…")
		}
		signature.Summary = append(signature.Summary, line)
	}
	signature.Schema, err = json.Marshal(struct {
		Dialect string `json:"$schema"`
		schema
	}{"https://json-schema.org/draft/2020-12/schema", whole})
	return signature, err
}

func (r *Runtime) outline(ctx context.Context, language, code string) (*outline, error) {
	return remember(ctx, r, r.outlines, text{language, code}, func() (*outline, error) {
		switch language {
		case Python:
			return r.askParser(ctx, language, "signature.py", code)
		case PHP:
			return r.outlinePHP(ctx, code)
		case Bash:
			return r.outlineBash(ctx, code)
		case TypeScript:
			return outlineTypeScript(code), nil
		case Go:
			return outlineGo(code), nil
		case GraphQL:
			return outlineGraphQL(code), nil
		}
		return outlineSQL(language, code), nil
	})
}

// askParser gives code to one of our own scripts, as its argument.
func (r *Runtime) askParser(ctx context.Context, language, parser, code string) (*outline, error) {
	t, err := r.toolFor(language)
	if err != nil {
		return nil, err
	}
	args, _ := json.Marshal(map[string]string{"code": code})
	job := Job{Language: language, Code: string(harness(parser)), Args: args, Timeout: time.Minute}
	if language == Python { // whose imports would otherwise be found by asking this very parser
		key := programKey{language: Python, code: job.Code, entry: Main}
		r.programs.ContainsOrAdd(key, &program{id: parser, tool: t, launch: launch{File: "main.py"}, files: map[string][]byte{"main.py": harness(parser)}})
	}
	answer, err := r.parsers.Run(ctx, job)
	if err != nil {
		return nil, fmt.Errorf("reading the script: %w", err)
	}
	found := &outline{}
	return found, json.Unmarshal(answer, found)
}

// faultAt places a message at a byte offset.
func faultAt(code string, offset int, format string, args ...any) fault {
	line, column := diag.Position(code, offset)
	return fault{fmt.Sprintf(format, args...), line, column}
}

func (f fault) diagnostic(code string) diag.Diagnostic {
	start := 0
	for range f.Line - 1 {
		next := strings.IndexByte(code[start:], '\n')
		if next < 0 || start+next+1 == len(code) {
			break
		}
		start += next + 1
	}
	line, _, _ := strings.Cut(code[start:], "\n")
	line = strings.TrimRight(line, " \t\r")
	rest := strings.TrimLeft(line, " \t")
	end := len(line)
	if f.Column > 0 {
		letters := []rune(line)
		rest = line[len(line)-min(len(line), len(string(letters[min(f.Column-1, max(0, len(letters)-1)):]))):]
		word := strings.IndexFunc(rest+" ", func(r rune) bool { return !syntax.InWord(r) })
		_, first := utf8.DecodeRuneInString(rest)
		end = len(line) - len(rest) + max(word, first)
	}
	return diag.Diagnostic{
		Code: "syntax", Severity: diag.Error, Message: diag.Textf("%s", f.Message),
		Span: diag.Span{Start: start + len(line) - len(rest), End: start + end},
	}
}

// failure is a fault as the error of a job.
func (f fault) failure(name, file string) *Error {
	return &Error{Name: name, Message: f.Message, Line: f.Line, Stack: fmt.Sprintf("%s: %s\n    at %s:%d:%d", name, f.Message, file, f.Line, max(f.Column, 1))}
}
