package flowedit

import (
	_ "embed"
	"strings"
	"testing"

	"headrace/shared/change"
)

//go:embed testdata/orders.yaml
var ordersText string

func orders() change.Files {
	return change.Files{flowFile: ordersText, "bill.ts": "export function main(order, limit) {\n  check(order);\n\n  return order;\n}\n"}
}

type edit func(*Workflow) (*Workflow, error)

func edited(t *testing.T, files change.Files, edits ...edit) change.Files {
	t.Helper()
	for _, e := range edits {
		w, err := Open(files)
		if err == nil {
			w, err = e(w)
		}
		if err == nil {
			files, err = w.Files()
		}
		if err != nil {
			t.Fatalf("%v, editing\n%s", err, files[flowFile])
		}
	}
	return files
}

func set(node, path, value string) edit {
	return func(w *Workflow) (*Workflow, error) { return w.Set(node, strings.Split(path, "."), value) }
}

func add(kind, parent string, index int) edit {
	return func(w *Workflow) (*Workflow, error) {
		w, _, err := w.Add(NewStep{Kind: kind, At: StepPlace{parent, index}, Code: "export function main() {\n}\n", Target: "f/x/y"})
		return w, err
	}
}

func remove(nodes ...string) edit {
	return func(w *Workflow) (*Workflow, error) { return w.Remove(nodes) }
}

func move(node, parent string, index int) edit {
	return func(w *Workflow) (*Workflow, error) { return w.Move(node, StepPlace{parent, index}) }
}

func rename(id, to string) edit {
	return func(w *Workflow) (*Workflow, error) { return w.Rename(id, to) }
}

func addBranch(id string) edit {
	return func(w *Workflow) (*Workflow, error) {
		w, _, err := w.AddBranch(id)
		return w, err
	}
}

// typed edits the text as a person would.
func typed(old, text string) edit {
	return func(w *Workflow) (*Workflow, error) {
		return Open(w.withFile(flowFile, strings.Replace(w.files[flowFile], old, text, 1)).files)
	}
}

// changedLines lists the lines that an edit removes and adds.
func changedLines(before, after change.Files) string {
	diff, _ := Compare(before, after)
	var out strings.Builder
	for _, line := range diff.Lines {
		if sign := map[change.Kind]string{change.Added: "+", change.Removed: "-"}[line.Kind]; sign != "" {
			out.WriteString("\n" + sign + line.Text)
		}
	}
	return out.String()
}
