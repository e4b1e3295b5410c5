package form

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"headrace/shared/change"
	"headrace/shared/ops"
	"headrace/shared/sqlgen"
)

func eachStep(t *testing.T, folders []string, test func(t *testing.T, p *change.Pipeline, id string)) {
	for _, folder := range folders {
		paths, _ := filepath.Glob(filepath.Join("..", "..", "server", "internal", "conformance", "testdata", folder, "*.py"))
		if len(paths) == 0 {
			t.Fatal("the corpus is missing")
		}
		for _, path := range paths {
			code, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Run(filepath.Base(path), func(t *testing.T) {
				p := open(string(code))
				for _, node := range p.Graph.Nodes {
					test(t, p, node.ID)
				}
			})
		}
	}
}

func TestWritingValuesBackChangesNothing(t *testing.T) {
	given, raw := 0, map[string]int{}
	eachStep(t, []string{"cases", "refusals"}, func(t *testing.T, p *change.Pipeline, id string) {
		for _, field := range formOf(t, p, id).Fields {
			if field.Advanced {
				continue
			}
			arguments, problems, err := Fill(p, nil, id, field.ID, sent(t, field.Value))
			if len(arguments) > 0 || len(problems) > 0 || err != nil {
				t.Errorf("%s, written as %s, gives %v %v %v", field.ID, field.Code, arguments, problems, err)
			}
			if field.Value.Text != "" || field.Value.Items != nil {
				given++
			}
			if field.Value.As == AsFormula {
				raw[p.Step(id).Op+"."+field.ID]++
			}
		}
	})
	total := 0
	for _, n := range raw {
		total += n
	}
	t.Logf("%d of %d fields with a value fall back to code: %v", total, given, raw)
	if total*20 > given {
		t.Error("that is more than one in twenty")
	}
}

// A field that is emptied and filled in again has none of its code left to keep, so this tests how values are spelled.
func TestValuesWrittenAfreshMeanTheSame(t *testing.T) {
	compared := 0
	eachStep(t, []string{"cases"}, func(t *testing.T, p *change.Pipeline, id string) {
		want := queryOf(p)
		for _, field := range formOf(t, p, id).Fields {
			if field.Value.Items == nil || testing.Short() {
				continue
			}
			emptied, _ := fill(t, p, id, field.ID, FormValue{})
			again, problems := fill(t, emptied, id, field.ID, field.Value)
			if got := queryOf(again); got != want || len(problems) > 0 || len(change.NewErrors(p, again)) > 0 {
				t.Errorf("%s, written as %s, gives %v and\n%s", field.ID, field.Code, problems, again.Text)
			}
			if want != "" {
				compared++
			}
		}
	})
	t.Logf("compared the SQL of %d", compared)
}

func queryOf(p *change.Pipeline) string {
	if p.Program.Result == nil || p.Program.Result.Node == nil {
		return ""
	}
	return sqlgen.Compile(p.Program.Result.Node, sqlgen.Options{})
}

func TestEveryStepHasAFieldForEveryParameter(t *testing.T) {
	entries := Palette()
	for _, op := range ops.All() {
		calls := callsOf(op)
		if calls == nil {
			continue
		}
		entry := paletteEntry(calls, "")
		t.Run(entry.Op, func(t *testing.T) {
			if !slices.ContainsFunc(entries, func(e PaletteEntry) bool { return e.Op == entry.Op && e.Title != "" && e.Doc != "" }) {
				t.Error("the palette lacks it")
			}
			code := "t." + calls[0].Method() + "(" + onlyIf(entry.Inputs > 1, "customers") + ")"
			if calls[0].Receiver() == "ff" {
				code = calls[0].Name + "()"
			} else if len(calls) > 1 {
				code += "." + calls[1].Method() + "()"
			}
			p := open(tables + "r = " + code + "\n")
			if got := p.Step(lastID(p)).Op; got != entry.NodeOp {
				t.Errorf("the graph calls it %s", got)
			}
			s, _ := newStep(p, nil, lastID(p))
			covered := 0
			for _, f := range s.fields() {
				if covered += len(f.arguments); len(f.Control.Options) == 1 {
					continue // there is nothing else to choose
				}
				filled, problems := fill(t, p, lastID(p), f.ID, sample(f.Control, f.Value))
				if got := fieldOf(t, filled, f.ID); f.Control.Label == "" || len(problems) > 0 || got.Code == f.Code || got.Value.As == AsFormula && f.Control.Kind != Formula {
					t.Errorf("%s cannot be filled in: %v\n%s", f.ID, problems, lastStatement(filled))
				}
			}
			for _, call := range calls {
				for _, param := range call.Params() {
					if param.Name != ops.Self && param.Kind != ops.IgnoredParam && !takesFrames(param) {
						covered--
					}
				}
			}
			if covered != 0 {
				t.Errorf("the fields cover %+d parameters", covered)
			}
		})
	}
}

// sample fills in a control as a view could, knowing only its kind.
func sample(control FormControl, now FormValue) FormValue {
	switch control.Kind {
	case Choice:
		return text(control.Options[slices.IndexFunc(control.Options, func(o FormOption) bool { return o.ID != "" && o.ID != now.Text })].ID)
	case Switch:
		return text(map[string]string{"True": "False", "False": "True"}[now.Text])
	case Column:
		return text("id")
	case Formula:
		return formula("1 + 1")
	case List:
		return row(sample(control.Parts[0], FormValue{}))
	case Rows:
		return row(row(each(control.Parts, func(part FormControl) FormValue { return sample(part, FormValue{}) })...))
	case Conditions:
		return group(allOf, condition("id", "eq", "7"))
	case Table:
		return row(texts("a", "", "7"))
	default:
		return text("7")
	}
}

func TestWordingsNameRealSteps(t *testing.T) {
	entries := Palette()
	for op := range stepWordings {
		if !slices.ContainsFunc(entries, func(e PaletteEntry) bool { return e.Op == op }) {
			t.Errorf("there is no step %s", op)
		}
	}
	if got := each(entries[:len(commonSteps)], func(e PaletteEntry) string { return e.Op }); !slices.Equal(got, commonSteps) {
		t.Errorf("the palette opens with %v", got)
	}
}
