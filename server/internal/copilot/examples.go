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

func readExample(text string, tables map[string]agent.Table) (example agent.Example) {
	options := check.Options{Facts: plan.Facts{}}
	pipeline := change.Open(change.Files{}, options)
	apply := func(code string) *change.Pipeline {
		edit, err := pipeline.ApplyReply(code)
		if err != nil {
			panic(err) // the file is embedded
		}
		for _, need := range change.Open(edit.Files, options).Program.Needs {
			if need.Source != nil {
				options.Facts[need.Key] = plan.Fact{Columns: tables[need.Source.Path].Columns}
			}
		}
		pipeline = change.Open(edit.Files, options)
		return pipeline
	}
	scene, purpose := &example.Scene, ""
	for line := range strings.SplitSeq(text, "\n") {
		switch key, value, _ := strings.Cut(line, ": "); {
		case key == "files":
			for file := range strings.FieldsSeq(value) {
				scene.Tables = append(scene.Tables, tables[file])
			}
		case key == "given":
			scene.Pipeline = apply(value)
		case key == "request":
			scene.Request = value
		case strings.HasPrefix(line, "#"):
			purpose = line + "\n"
		case purpose == "":
			example.Rounds = append(example.Rounds, agent.ExampleRound{Reply: line})
		default:
			example.Rounds = append(example.Rounds, agent.ExampleRound{Reply: purpose + line, Pipeline: apply(line), Note: nextStep(scene.Request)})
			purpose = ""
		}
	}
	return example
}
