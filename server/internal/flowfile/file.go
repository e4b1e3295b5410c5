// Package flowfile reads the flows that Flowfile saves, and writes them as FlowFrame pipelines.
package flowfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"headrace/shared/check"
	"headrace/shared/graph"
)

// MaxBytes is the size of the largest flow.
const MaxBytes = 16 << 20

const pickleExtension = ".flowfile"

var topKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|[{,]|\x{feff})\s*["']?flowfile_(version|id|name|settings)["']?\s*:`)
})

// MayBe reports whether a file's name is one that a flow could have.
func MayBe(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", pickleExtension}, strings.ToLower(path.Ext(name)))
}

// Is tells a flow from a workflow or a data file.
func Is(name string, data []byte) bool {
	if !MayBe(name) || strings.EqualFold(path.Ext(name), pickleExtension) {
		return MayBe(name)
	}
	tree, err := decode(data)
	if err != nil { // a damaged flow is still to be reported as one
		return topKey().Match(data)
	}
	return tree["flowfile_version"] != nil || tree["flowfile_id"] != nil || tree["flowfile_name"] != nil
}

func decode(data []byte) (tree map[string]any, err error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("it is larger than %d MB", MaxBytes>>20)
	}
	if json.Valid(data) { // YAML would refuse some of JSON's escapes
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		return tree, decoder.Decode(&tree)
	}
	var root yaml.Node
	if err := yaml.Unmarshal(data, &root); err != nil {
		return nil, err
	}
	keepDatesAsText(&root)
	return tree, root.Decode(&tree)
}

func keepDatesAsText(node *yaml.Node) {
	if node.Tag == "!!timestamp" {
		node.Tag = "!!str"
	}
	for _, child := range node.Content {
		keepDatesAsText(child)
	}
}

// flow is a file's content, with its nodes linked.
type flow struct {
	name, description string
	parameters        []settings
	// nodes are each after their inputs, and a line of nodes is unbroken.
	nodes []*node
}

// node is one of a flow's boxes.
type node struct {
	id                     int
	kind                   string
	description, reference string
	group                  string
	position               graph.Position
	settings               settings
	inputs                 []port // the main ones, and then the right one
	readers                int
}

// port is an output of a node. Its node is nil for a link that leads nowhere.
type port struct {
	node  *node
	index int
}

func readFlow(data []byte) (*flow, error) {
	if bytes.HasPrefix(data, []byte{0x80}) {
		return nil, errors.New("it is a Python pickle, which is not safe to open; open it in Flowfile and save it as YAML")
	}
	tree, err := decode(data)
	if err != nil {
		return nil, err
	}
	top := newSettings(tree)
	saved := top.list("nodes")
	switch {
	case len(saved) == 0:
		return nil, errors.New("it has no nodes")
	case len(saved) > check.MaxSteps:
		return nil, fmt.Errorf("it has more than %d nodes", check.MaxSteps)
	}
	groups := map[int]string{}
	for _, group := range top.list("groups") {
		groups[group.whole("id", 0)] = group.text("name")
	}
	byID, nodes := map[int]*node{}, make([]*node, len(saved))
	for i, s := range saved {
		n := &node{
			id: s.whole("id", -1), kind: s.text("type"), description: strings.TrimSpace(s.text("description")), reference: s.text("node_reference"),
			group: groups[s.whole("group_id", -1)], position: graph.Position{X: s.number("x_position", 0), Y: s.number("y_position", 0)},
			settings: newSettings(s.in("setting_input").values),
		}
		if n.id < 0 || n.kind == "" || byID[n.id] != nil {
			return nil, fmt.Errorf("entry %d of its nodes needs a type, and an id of its own", i+1)
		}
		byID[n.id], nodes[i] = n, n
	}
	link(saved, nodes, byID)
	f := &flow{name: top.text("flowfile_name"), description: top.in("flowfile_settings").text("description"), parameters: top.in("flowfile_settings").list("parameters")}
	if *top.fault != nil {
		return nil, *top.fault
	}
	f.nodes, err = inOrder(nodes)
	return f, err
}

// link finds each node's inputs. The reader lists them, but only the writer says by which port.
func link(saved []settings, nodes []*node, byID map[int]*node) {
	ports, writers := map[[2]int][]int{}, map[int][]int{}
	for i, s := range saved {
		handles := s.texts("output_handles")
		for j, to := range s.wholes("outputs") {
			index := 0
			if j < len(handles) {
				index, _ = strconv.Atoi(strings.TrimPrefix(handles[j], "output-"))
			}
			ports[[2]int{nodes[i].id, to}], writers[to] = append(ports[[2]int{nodes[i].id, to}], index), append(writers[to], nodes[i].id)
		}
	}
	for i, s := range saved {
		n, ids := nodes[i], slices.Concat(s.wholes("left_input_id"), s.wholes("input_ids"))
		for _, connection := range s.list("input_connections") {
			if from := connection.whole("from_id", -1); !slices.Contains(ids, from) {
				ids = append(ids, from)
			}
		}
		if right := s.wholes("right_input_id"); ids == nil && right != nil {
			ids = []int{-1, right[0]}
		} else if ids = append(ids, right...); ids == nil {
			ids = writers[n.id]
		}
		for _, id := range ids {
			input, key := port{node: byID[id]}, [2]int{id, n.id}
			if indexes := ports[key]; len(indexes) > 0 {
				input.index, ports[key] = indexes[0], indexes[min(1, len(indexes)-1):]
			}
			if n.inputs = append(n.inputs, input); input.node != nil {
				input.node.readers++
			}
		}
	}
}

func inOrder(nodes []*node) (ordered []*node, err error) {
	done := map[*node]bool{} // false while a node's inputs are being visited
	var visit func(*node)
	visit = func(n *node) {
		if finished, seen := done[n]; n == nil || seen {
			if seen && !finished {
				err = fmt.Errorf("node %d takes its own output as input", n.id)
			}
			return
		}
		done[n] = false
		for _, input := range n.inputs {
			visit(input.node)
		}
		done[n], ordered = true, append(ordered, n)
	}
	for _, onlyEnds := range []bool{true, false} {
		for _, n := range nodes {
			if n.readers == 0 || !onlyEnds {
				visit(n)
			}
		}
	}
	return ordered, err
}
