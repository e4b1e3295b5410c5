package flowfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/change"
	"headrace/shared/check"
	"headrace/shared/syntax"
)

// Host is what an import asks of the place where the pipeline will live.
type Host struct {
	// Check checks a pipeline against its files. What a node means can depend on its input's columns.
	Check func(text string) *check.Program
	// Exists reports whether the pipeline could reach a file or a folder.
	Exists func(path string) bool
	// Beside is the folder for the files whose own folders are not there: the flow's, or the workspace's.
	Beside string
}

// Imported is a flow as a pipeline.
type Imported struct {
	Name  string
	Files change.Files
	Notes []ImportNote
}

// Code returns the pipeline's text.
func (i *Imported) Code() string { return i.Files[change.CodeFile] }

// ImportNote tells what became of a node that did not carry over as it was.
type ImportNote struct {
	Node    int    `json:"node" doc:"The node's id in the flow."`
	Type    string `json:"type"`
	Name    string `json:"name,omitempty" doc:"The node's description or reference."`
	Missing bool   `json:"missing" doc:"The node was not converted."`
	Message string `json:"message"`
}

func (n ImportNote) String() string {
	return fmt.Sprintf("node %d (%s%s): %s", n.Node, n.Type, pycode.If(n.Name != "", ", "+syntax.Quote(n.Name)), n.Message)
}

// Unsaved returns an error if a run of the pipeline leaves a file or a table stale that the flow would have written.
// Flowfile's catalog is no such place, since nothing else reads it.
func Unsaved(notes []ImportNote) error {
	for _, note := range notes {
		if note.Missing && slices.Contains([]string{"output", "database_writer", "cloud_storage_writer"}, note.Type) {
			return fmt.Errorf("the flow ran, but node %d (%s) was not converted and saved nothing", note.Node, note.Type)
		}
	}
	return nil
}

// Import converts a flow. An error means that the file is none; what cannot be converted is in the notes.
func Import(data []byte, host Host) (*Imported, error) {
	f, err := readFlow(data)
	if err != nil {
		return nil, fmt.Errorf("this flow cannot be read: %w", err)
	}
	p := newProgram(f, host)
	for i, n := range f.nodes {
		p.add(n, i+1 < len(f.nodes) && chains(n, f.nodes[i+1]))
		if p.body.Len() > syntax.MaxSourceBytes {
			return nil, fmt.Errorf("this flow makes more than %d MB of code; move its tables into files", syntax.MaxSourceBytes>>20)
		}
	}
	return &Imported{Name: f.name, Files: p.files(), Notes: p.notes}, nil
}

// role is a node's place in the code.
type role int

const (
	chained  role = iota // a method of its one input, in a chain
	combines             // of two or more inputs; it starts a chain
	alone                // has a statement to itself
	reads                // as alone, with no input
	ends                 // passes its input on unchanged
)

// kind is how one type of node converts.
type kind struct {
	role    role
	result  string // ends the name of its variable
	convert func(*step)
}

func kindOf(name string) kind {
	switch name {
	case "read":
		return kind{reads, "file", readFile}
	case "manual_input", "flow_input":
		return kind{reads, "table", inlineTable}
	case "database_reader":
		return kind{reads, "query", readDatabase}
	case "cloud_storage_reader":
		return kind{reads, "objects", readObjects}
	case "rest_api_reader":
		return kind{reads, "records", readAPI}
	case "filter":
		return kind{chained, "filtered", filter}
	case "formula":
		return kind{chained, "enriched", addFormula}
	case "select":
		return kind{chained, "selected", selectColumns}
	case "sort":
		return kind{chained, "sorted", sortRows}
	case "unique":
		return kind{chained, "unique", unique}
	case "sample":
		return kind{chained, "sample", sample}
	case "random_split":
		return kind{chained, "part", randomSplit}
	case "record_id":
		return kind{chained, "numbered", recordID}
	case "record_count":
		return kind{chained, "count", recordCount}
	case "text_to_rows":
		return kind{chained, "parts", textToRows}
	case "dynamic_rename":
		return kind{chained, "renamed", dynamicRename}
	case "graph_solver":
		return kind{chained, "linked", solveGraph}
	case "group_by":
		return kind{chained, "summary", groupBy}
	case "pivot":
		return kind{chained, "wide", pivot}
	case "unpivot":
		return kind{chained, "long", unpivot}
	case "window_functions":
		return kind{chained, "windowed", windows}
	case "join", "cross_join":
		return kind{combines, "joined", join}
	case "fuzzy_match":
		return kind{combines, "matched", fuzzyMatch}
	case "union":
		return kind{combines, "combined", union}
	case "polars_code":
		return kind{alone, "transformed", polarsCode}
	case "sql_query":
		return kind{alone, "queried", sqlQuery}
	case "python_script":
		return kind{alone, "scripted", pythonScript}
	case "output":
		return kind{ends, "", writeFile}
	case "database_writer":
		return kind{ends, "", writeDatabase}
	case "cloud_storage_writer":
		return kind{ends, "", writeObject}
	case "explore_data", "wait_for", "flow_output", "api_response":
		return kind{ends, "shown", passOn}
	case "catalog_writer":
		return kind{ends, "", lacking("Flowfile's catalog")}
	case "catalog_reader":
		return kind{reads, "catalog_table", lacking("Flowfile's catalog")}
	case "kafka_source":
		return kind{reads, "messages", lacking("a Kafka source")}
	case "google_analytics_reader", "external_source":
		return kind{reads, "source", lacking("this source")}
	case "train_model":
		return kind{alone, "trained", lacking("model training")}
	case "apply_model":
		return kind{alone, "predicted", lacking("model training")}
	case "evaluate_model":
		return kind{alone, "scores", lacking("model training")}
	case "gate":
		return kind{alone, "gated", lacking("gates in a pipeline; a workflow has branches")}
	case "run_flow":
		return kind{alone, "called", lacking("calls of one pipeline from another; a workflow can run both")}
	default:
		return kind{alone, "custom", lacking("this type of node")}
	}
}

func lacking(what string) func(*step) {
	return func(s *step) { s.refuse("Headrace lacks %s", what) }
}

// chains reports whether next goes on in the statement of n.
func chains(n, next *node) bool {
	role := kindOf(n.kind).role
	splits := n.kind == "random_split" || n.settings.flag("split_mode", false)
	return (role == chained || role == combines) && !splits && n.readers == 1 && n.reference == "" && n.group == next.group &&
		kindOf(next.kind).role == chained && slices.Equal(next.inputs, []port{{node: n}})
}

// convert gives a node's code. One that cannot be converted leaves a step that is unfinished, so that nothing runs without it.
func (p *program) convert(n *node) *step {
	s, kind := &step{program: p, node: n}, kindOf(n.kind)
	if kind.role == reads {
		n.inputs = nil
	}
	s.base = s.input(0)
	needsNone := slices.Contains([]string{"explore_data", "wait_for", "record_count", "union"}, n.kind)
	if n.settings.values == nil && !needsNone {
		s.refuse("it has not been set up")
	}
	if kind.convert(s); *n.settings.fault == nil {
		shapeOutput(s)
	}
	if fault := *n.settings.fault; fault == nil {
		if unread := n.settings.unread(); unread != nil {
			s.note("left out the settings that Headrace does not know: %s", strings.Join(unread, ", "))
		}
		return s
	}
	s = &step{program: p, node: n, base: s.input(0), name: s.name}
	outcome := "it is left out, and saves nothing"
	if kind.role != ends {
		outcome = "the steps after it wait until its code is filled in"
		s.unfinished = true
		s.callOnInputs("polars_code", "...")
	}
	s.note("not converted, as %s; %s", *n.settings.fault, outcome)
	s.notes[0].Missing = true
	return s
}

func (s *step) note(format string, args ...any) {
	n := s.node
	s.notes = append(s.notes, ImportNote{Node: n.id, Type: n.kind, Name: cmp.Or(n.description, n.reference), Message: fmt.Sprintf(format, args...)})
}

// refuse gives up on the node.
func (s *step) refuse(format string, args ...any) {
	*s.settings.fault = cmp.Or(*s.settings.fault, fmt.Errorf(format, args...))
}
