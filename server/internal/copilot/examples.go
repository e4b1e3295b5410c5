package copilot

import (
	_ "embed"
	"strings"
	"sync"

	"headrace/server/internal/agent"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// examplesText has a paragraph of files, and then one for each example: the files that it is
// shown, any steps that it starts from, the request, and the replies.
//
//go:embed examples.txt
var examplesText string

var exampleTypes = map[string]types.Kind{
	"int": types.Int64, "float": types.Float64, "str": types.String, "bool": types.Boolean, "date": types.Date, "datetime": types.Datetime,
}

// examples are worked through by the checker, so that they show just what a model will be shown.
var examples = sync.OnceValue(func() []agent.Example {
	paragraphs := strings.Split(strings.TrimSpace(strings.ReplaceAll(examplesText, "\r", "")), "\n\n")
	tables := map[string]agent.Table{}
	for line := range strings.SplitSeq(paragraphs[0], "\n") {
		file, columns, _ := strings.Cut(line, ": ")
		table := agent.Table{File: file, Format: plan.CSV}
		for column := range strings.SplitSeq(columns, ", ") {
			name, kind, _ := strings.Cut(column, ":")
			table.Columns = append(table.Columns, types.Column{Name: name, Type: types.Of(exampleTypes[kind])})
		}
		tables[file] = table
	}
	var all []agent.Example
	for _, paragraph := range paragraphs[1:] {
		all = append(all, readExample(paragraph, tables))
	}
	return all
})

func readExample(text string, tables map[string]agent.Table) agent.Example {
	example := agent.Example{Apply: func(pipeline *change.Pipeline, code string) *change.Pipeline {
		return applyToTables(pipeline, code, tables)
	}}
	scene, purpose := &example.Scene, ""
	scene.Pipeline = change.Open(change.Files{}, check.Options{})
	for line := range strings.SplitSeq(text, "\n") {
		switch key, value, _ := strings.Cut(line, ": "); {
		case key == "files":
			for file := range strings.FieldsSeq(value) {
				scene.Tables = append(scene.Tables, tables[file])
			}
		case key == "given":
			scene.Pipeline = example.Apply(scene.Pipeline, value)
		case key == "request":
			scene.Request, example.Note = value, nextStep(value)
		case strings.HasPrefix(line, "#"):
			purpose = line + "\n"
		default:
			example.Replies, purpose = append(example.Replies, purpose+line), ""
		}
	}
	return example
}

func applyToTables(pipeline *change.Pipeline, code string, tables map[string]agent.Table) *change.Pipeline {
	edit, err := pipeline.ApplyReply(code)
	if err != nil {
		panic(err) // the examples are embedded
	}
	facts := plan.Facts{}
	for _, need := range check.Check(edit.Files[change.CodeFile], check.Options{}).Needs {
		facts[need.Key] = plan.Fact{Columns: tables[need.Source.Path].Columns}
	}
	return change.Open(edit.Files, check.Options{Facts: facts})
}
