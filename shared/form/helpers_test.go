package form

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/check"
)

const tables = `import flowfile as ff
customers = ff.from_dict({"id": [1], "name": ["a"]})
t = ff.from_dict({"id": [1], "customer_id": [1], "name": ["a"], "amount": [1.5], "day": [ff.date(2024, 1, 1)], "ok": [True], 'é "<b>': ["x"]})
`

func open(text string) *change.Pipeline {
	return change.Open(change.Files{change.CodeFile: text}, check.Options{})
}

func lastID(p *change.Pipeline) string { return p.Graph.Nodes[len(p.Graph.Nodes)-1].ID }

func formOf(t *testing.T, p *change.Pipeline, id string) *Form {
	t.Helper()
	form, err := Open(p, nil, id)
	if err != nil {
		t.Fatal(err)
	}
	return form
}

func fieldOf(t *testing.T, p *change.Pipeline, fieldID string) FormField {
	t.Helper()
	fields := formOf(t, p, lastID(p)).Fields
	i := slices.IndexFunc(fields, func(f FormField) bool { return f.ID == fieldID })
	if i < 0 {
		t.Fatalf("no field %q in\n%s", fieldID, p.Text)
	}
	return fields[i]
}

// sent returns a value as it comes back from a view.
func sent(t *testing.T, value FormValue) (back FormValue) {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

func fill(t *testing.T, p *change.Pipeline, id, fieldID string, value FormValue) (*change.Pipeline, []FormProblem) {
	t.Helper()
	arguments, problems, err := Fill(p, nil, id, fieldID, sent(t, value))
	if err != nil {
		t.Fatal(err)
	}
	if len(arguments) == 0 {
		return p, problems
	}
	files, err := p.SetArguments(id, arguments)
	if err != nil {
		t.Fatalf("%v: %v", arguments, err)
	}
	return p.Edited(files), problems
}

func lastStatement(p *change.Pipeline) string {
	return strings.TrimSpace(p.Text[strings.LastIndex(p.Text, "\nr = ")+len("\nr = "):])
}

func text(s string) FormValue    { return FormValue{Text: s} }
func formula(s string) FormValue { return FormValue{Text: s, As: AsFormula} }
func texts(all ...string) FormValue {
	return FormValue{Items: each(all, text)}
}

func condition(column, test string, operands ...string) FormValue {
	return FormValue{Text: test, Items: each(append([]string{column}, operands...), text)}
}

func group(kind string, items ...FormValue) FormValue {
	return FormValue{As: AsGroup, Text: kind, Items: items}
}
