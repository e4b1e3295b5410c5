// Package grammar writes the GBNF under which a small model writes one step of a pipeline.
// A step can name only frames, files and columns that exist, and methods that fit their types.
package grammar

import (
	"fmt"

	"headrace/shared/types"
)

// Done is the reply that says that no step is missing.
const Done = "done"

// Scope is what the next step may refer to.
type Scope struct {
	// Readers are the calls that read a file.
	Readers []string
	Frames  []Frame
	// Removable names the frames that a `del` may remove.
	Removable []string
	// MayFinish allows Done.
	MayFinish bool
}

// Frame is a named step's output.
type Frame struct {
	Name    string
	Columns []types.Column
}

// Writer writes the grammars of one task, and keeps the rules that they share. It is not safe for concurrent use.
type Writer struct {
	rules  *rules
	blank  *frameRules
	frames map[string]*frameRules // by columns
}

// NewWriter returns a Writer. The table of operations is studied while the first step is being written.
func NewWriter() *Writer {
	go calls()
	return &Writer{rules: &rules{names: map[pattern]pattern{}}, frames: map[string]*frameRules{}}
}

func (w *Writer) input(frame Frame) input {
	if w.blank == nil {
		w.blank = &frameRules{rules: w.rules, calls: calls(), known: map[any]pattern{}}
		w.blank.blank = w.blank
	}
	key := fmt.Sprint(frame.Columns)
	if w.frames[key] == nil {
		w.frames[key] = &frameRules{rules: w.rules, calls: calls(), blank: w.blank, columns: frame.Columns, known: map[any]pattern{}}
	}
	return input{lit(frame.Name), w.frames[key]}
}

// Step returns the grammar of a reply: a comment that says what the step is for, and the
// step; or `cannot: REASON`, without which a model would be forced to guess; or Done.
func (w *Writer) Step(scope Scope) string {
	r, inputs, steps := w.rules, each(scope.Frames, w.input), each(scope.Readers, lit)
	for _, in := range inputs {
		steps = append(steps, seq(in.name, dot, in.step(inputs)))
	}
	frame := r.either(each(inputs, func(in input) pattern { return in.name })...)
	steps = append(steps, invoke("ff.concat", lit("["), frame, comma, r.list(6, frame), lit("]"), lit(`, how="diagonal_relaxed"`)))

	statement := r.either(seq(r.identifier(), lit(" = "), r.either(steps...)), seq(lit("del "), r.oneOf(scope.Removable...)))
	const line pattern = `[A-Za-z] [^\n=]{2,99}`
	replies := []pattern{seq(lit("# "), line, lit("\n"), statement), seq(lit("cannot: "), `[^\n]{1,160}`)}
	if scope.MayFinish {
		replies = append(replies, lit(Done))
	}
	return r.text(r.either(replies...))
}
