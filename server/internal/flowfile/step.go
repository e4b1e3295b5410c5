package flowfile

import (
	"slices"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// step is the code of one node, while it is being written.
type step struct {
	program *program
	*node
	// before holds statements that the node's own needs.
	before string
	// base is what the calls are made on: the first input, or the module.
	base  string
	calls []call
	// main is the call that stands for the node, and takes its description and position.
	main int
	// name is a name for the result that says more than the node's type, and ports those of several results.
	name  string
	ports []string
	// unfinished marks the stand-in for a node that was not converted.
	unfinished bool
	notes      []ImportNote
}

// call is a method and its arguments. Lead is code that comes just before it, as group_by does before agg.
type call struct {
	lead, method string
	arguments    []string
}

func (c call) String() string { return c.lead + pycode.Call("."+c.method, c.arguments...) }

// call adds the node's main call.
func (s *step) call(method string, arguments ...string) {
	s.main = len(s.calls)
	s.also(method, arguments...)
}

// also adds a call that prepares or tidies the main one.
func (s *step) also(method string, arguments ...string) {
	s.calls = append(s.calls, call{method: method, arguments: arguments})
}

// callModule starts the node's code with a function.
func (s *step) callModule(function string, arguments ...string) {
	s.base = "ff"
	s.call(function, arguments...)
}

// callOnInputs adds a code step over all of the node's inputs.
func (s *step) callOnInputs(method, code string) {
	if inputs := s.allInputs(); len(inputs) > 0 {
		s.call(method, append([]string{code}, inputs[1:]...)...)
	} else {
		s.callModule(method, code)
	}
}

// input returns the variable that holds an input, or `...` if it is not connected.
func (s *step) input(i int) string {
	if i >= len(s.inputs) {
		return "..."
	}
	return s.program.variable(s.inputs[i])
}

func (s *step) allInputs() []string { return pycode.Map(s.inputs, s.program.variable) }

// schema returns the columns of the node's first input after the calls so far, if the data tells them.
func (s *step) schema() (types.Schema, bool) {
	before := pycode.Map(s.program.chain, func(earlier *step) string { return earlier.before })
	return s.program.schemaOf(strings.Join(before, "")+s.before, s.program.expression(s))
}

// text writes a setting's text, with the flow's parameters filled in.
func (s *step) text(text string) string { return s.program.text(text) }

// optional is text, or nothing for none.
func (s *step) optional(text string) string { return pycode.If(text != "", s.text(text)) }

// unless is text, or nothing where that is the default.
func (s *step) unless(text, usual string) string { return pycode.If(text != usual, s.optional(text)) }

func (s *step) texts(texts []string) []string { return pycode.Map(texts, s.text) }

// names writes one name, or a list of any other number.
func (s *step) names(names []string) string {
	if len(names) == 1 {
		return s.text(names[0])
	}
	return pycode.List(s.texts(names)...)
}

func (s *step) col(name string) string { return "ff.col(" + s.text(name) + ")" }

// aliased names an expression.
func (s *step) aliased(expr, name string) string { return expr + ".alias(" + s.text(name) + ")" }

// dataType reads a type as Flowfile spells it, such as Int64, integer or Datetime(time_unit='us', time_zone=None).
func (s *step) dataType(spelling string) (code string, kind types.Kind) {
	spelling = strings.ReplaceAll(spelling, "pl.", "")
	name, rest, _ := strings.Cut(spelling, "(")
	synonyms := map[string]types.Kind{
		"str": types.String, "utf8": types.String, "int": types.Int64, "integer": types.Int64,
		"float": types.Float64, "double": types.Float64, "bool": types.Boolean,
	}
	kind = synonyms[strings.ToLower(name)]
	if at := slices.IndexFunc(types.Kinds, func(k types.Kind) bool { return strings.EqualFold(string(k), name) }); at >= 0 {
		kind = types.Kinds[at]
	}
	tree, problems := syntax.ParseExpr(spelling)
	switch {
	case kind == "" || problems != nil:
		s.refuse("the type %q is not supported", spelling)
	case rest != "" && !strings.Contains(rest, "time_zone=None") && kind != types.Duration && kind != types.Categorical:
		return pycode.Rewrite(spelling, tree, func(part syntax.Node) (string, bool) {
			name, ok := part.(*syntax.Name)
			return "ff." + part.Span().Of(spelling), ok && slices.Contains(types.Kinds, types.Kind(name.Name))
		}), kind
	}
	return "ff." + string(kind), kind
}
