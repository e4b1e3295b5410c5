package ops

import (
	"strings"
	"sync"
)

// Section is a group of operations, as the reference and the palette show them.
type Section struct {
	Title string
	Ops   []Op
}

// Sections returns the whole table.
func Sections() []Section {
	return []Section{
		{"Reading files", readerOps},
		{"Inline tables and parameters", inlineOps},
		{"Choosing columns", projectionOps},
		{"Choosing and ordering rows", rowOps},
		{"Grouping", groupOps},
		{"Joining", joinOps},
		{"Reshaping", reshapeOps},
		{"Flowfile's own steps", flowfileOps},
		{"SQL", sqlOps},
		{"Python", codeOps},
		{"Writing files", writerOps},
		{"Connections", connectionOps},
		{"Spark's catalog", catalogOps},
		{"Columns and selectors", columnOps},
		{"Operators", operatorOps},
		{"Conditions and nulls", conditionOps},
		{"Numbers", mathOps},
		{"Aggregates", aggregateOps},
		{"Across columns", horizontalOps},
		{"Windows", windowOps},
		{"Picking and ordering values", sequenceOps},
		{"Ranges and exploding", unpackingOps},
		{"Text", textOps},
		{"Dates and times", temporalOps},
		{"Lists and structs", listOps},
		{"Plain Python", builtinOps},
		{"Python's text methods", textMethodOps},
		{"Python's dates and decimals", libraryOps},
		{"Formula functions", formulaOps},
	}
}

// All returns every operation, in the order of the reference.
func All() []*Op {
	var all []*Op
	for _, section := range Sections() {
		for i := range section.Ops {
			all = append(all, &section.Ops[i])
		}
	}
	return all
}

// byReceiver maps a receiver, then a method's name or alias, to its operation.
var byReceiver = sync.OnceValue(func() map[string]map[string]*Op {
	index := map[string]map[string]*Op{}
	for _, op := range All() {
		if index[op.Receiver()] == nil {
			index[op.Receiver()] = map[string]*Op{}
		}
		for _, method := range op.Methods() {
			index[op.Receiver()][method] = op
		}
	}
	return index
})

// Methods returns the last part of the operation's name, then its aliases.
func (op *Op) Methods() []string { return append([]string{op.Method()}, strings.Fields(op.Aliases)...) }

// Lookup returns the operation with that name or alias on a receiver such as "frame", or nil.
func Lookup(receiver, method string) *Op { return byReceiver()[receiver][method] }

// Usage returns a call of the operation with its parameters and their defaults.
func (op *Op) Usage() string {
	var params []string
	for _, param := range op.Params() {
		switch {
		case param.Name == Self || param.Kind == IgnoredParam:
		case param.Keywords:
			params = append(params, "**"+param.Name)
		case param.Rest:
			params = append(params, "*"+param.Name)
		case param.Default != "":
			params = append(params, param.Name+"="+param.Default)
		default:
			params = append(params, param.Name)
		}
	}
	return op.Title() + "(" + strings.Join(params, ", ") + ")"
}
