package author

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"headrace/shared/change"
	"headrace/shared/openflow"
	"headrace/shared/yamltext"
)

// flowMaker writes workflows as people do: in several layouts, with comments, and with fields that a model is not shown.
type flowMaker struct {
	*rand.Rand
	ids int
	// plain has the text of each step that holds no others, by id.
	plain map[string]string
}

func (m *flowMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m *flowMaker) id() string {
	m.ids++
	return fmt.Sprint("s", m.ids)
}

func (m *flowMaker) steps(indent string, depth int) (text string) {
	for range 1 + m.IntN(3) {
		id := m.id()
		lay := func(lines string) string {
			return indent + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+indent) + "\n"
		}
		head := m.pick("", "# about "+id+"\n") + "- id: " + id + m.pick("\n", "   # named so\n") + m.pick("", "  summary: ''\n", "  summary: \"Step: one\"\n")
		switch kind := m.IntN(5 - 2*min(depth/2, 1)); kind {
		case 0:
			m.plain[id] = lay("- {id: " + id + ",  value: {type: identity}}")
		case 1, 2:
			m.plain[id] = lay(head + m.pick("", "  mock: {enabled: false, return_value: [1]}\n", "  priority: 0\n") + "  value:\n    type: rawscript\n    language: bash\n" +
				m.pick("    content: 'echo 1'\n", "    content: |\n      # a note\n      echo \"a: b\"\n") + m.pick("", "    lock: ''\n    tag: fast\n") +
				"    input_transforms:\n      n: " + m.pick("{ type: static, value: 007x }  # kept", "{type: javascript, expr: flow_input.n}", "{type: static, value: [1, '2']}"))
		case 3:
			text += lay(head+"  value:\n    type: forloopflow\n    iterator: {type: javascript, expr: '[1]'}\n    modules:") + m.steps(indent+"      ", depth+1)
		case 4:
			text += lay(head+"  value:\n    type: branchone\n    branches:\n      - expr: 'true'  # always\n        modules:") + m.steps(indent+"          ", depth+1) +
				lay("    default:") + m.steps(indent+"    ", depth+1)
		}
		text += m.plain[id]
	}
	return text
}

// stepPaths finds every step of a workflow as it is shown.
func stepPaths(n *node, at ...string) (paths [][]string) {
	for _, key := range []string{"modules", "default", "branches"} {
		for i, item := range n.Get(key).Items() {
			path := slices.Concat(at, []string{key, strconv.Itoa(i)})
			if key != "branches" {
				paths = append(paths, path)
			}
			paths = append(paths, stepPaths(item.Value, path...)...)
		}
	}
	return paths
}

// edit makes one change as a model would, and forgets the texts that it may alter.
func (m *flowMaker) edit(shown *node) *node {
	paths := stepPaths(shown)
	path := paths[m.IntN(len(paths))]
	step, list := shown.Get(path...), path[:len(path)-1]
	place, _ := strconv.Atoi(path[len(path)-1])
	forget := func() {
		eachStep(with(mapping(), "modules", yamltext.List(step)), func(e *yamltext.Entry) { delete(m.plain, e.Value.Get("id").Scalar()) })
	}
	words := yamltext.Text(m.pick("plain", "a: b # c", "two\nlines\n", "  led", "yes", "null", "'", "naïve\t☃", "- x"))
	switch choice := m.IntN(6); {
	case choice == 0:
		added := with(with(mapping(), "id", yamltext.Text(m.id())), "type", yamltext.Text("identity"))
		return shown.Insert(list, place, &yamltext.Entry{Value: added})
	case choice <= 2 && len(shown.Get(list...).Items()) > 1:
		if forget(); choice == 1 {
			return shown.Set(path, nil)
		}
		return shown.Set(path, nil).Insert([]string{"modules"}, 0, &yamltext.Entry{Value: step})
	case choice == 3 && step.Get("content") != nil:
		step = with(step, "content", yamltext.Text("echo "+words.Value+"\n"))
	case choice == 4 && step.Get("content") != nil:
		step = step.Set([]string{inputsKey, m.pick("n", "other")}, yamltext.Text(m.pick("results.s1?.a ?? {b: 1}", `"text: #"`, "$var:f/a/b")))
	default:
		step = with(step, "summary", words)
	}
	delete(m.plain, step.Get("id").Scalar())
	return shown.Set(path, step)
}

func TestARevisionIsWhatWasWrittenAndLeavesTheRest(t *testing.T) {
	read := func(files change.Files) *node {
		shown, err := showWorkflow(Item{Files: files}, "")
		document, unread := yamltext.Parse(shown.Text)
		if err != nil || unread != nil {
			t.Fatal(err, unread, files)
		}
		return document.Root
	}
	for seed := range uint64(300) {
		m := &flowMaker{Rand: rand.New(rand.NewPCG(seed, 0)), plain: map[string]string{}}
		before := change.Files{openflow.File: "# Mine.\nsummary: 'A flow'\nvalue:\n  modules:\n" + m.steps(m.pick("  ", "    "), 0) + "  notes: [{text: mine}]\n"}
		written, edits := read(before), m.IntN(4)
		for range edits {
			written = m.edit(written)
		}
		code, _ := render(written)
		after, faults, err := writeWorkflow(before, Writing{Code: code})
		if err != nil || len(faults) > 0 {
			t.Fatalf("seed %d: %v %v\n%s\n%s", seed, err, faults, before[openflow.File], code)
		}
		text, wrong := after[openflow.File], ""
		for _, kept := range append(slices.Collect(maps.Values(m.plain)), "# Mine.\nsummary: 'A flow'\n", "  notes: [{text: mine}]\n") {
			if !strings.Contains(text, kept) {
				wrong = "it lost the bytes of\n" + kept
			}
		}
		if !yamltext.Equal(read(after), written) {
			wrong = "it is not what was written"
		} else if edits == 0 && text != before[openflow.File] {
			wrong = "it changed with no edit"
		}
		if wrong != "" {
			t.Fatalf("seed %d: %s\n--- before\n%s--- written\n%s--- after\n%s", seed, wrong, before[openflow.File], code, text)
		}
	}
}
