package change

import (
	"cmp"
	"slices"
	"strings"

	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
)

// writeStep makes a step with a `...` for all that it needs, of which the arguments that are to be set may spare it some.
func (doc *document) writeStep(calls []*ops.Op, input *variable, arguments []plan.Remedy) *definition {
	d := &definition{isStep: true, layout: layout{after: doc.newline}}
	opName := calls[0].Method()
	if len(calls) > 1 {
		opName += "." + calls[1].Method()
	}
	if calls[0].Receiver() == "frame" {
		d.chunks = []chunk{{key: inputKey, pieces: []piece{{ref: input}}}}
		if input == nil {
			d.unplug(&d.chunks[0].pieces[0])
		}
	}
	for n, op := range calls {
		opening, prefix := chunk{call: n, kind: openingChunk, gap: ".", shape: opName, pieces: []piece{{text: op.Method() + "("}}}, ""
		if op.Receiver() == usualAlias {
			opening.gap, opening.pieces[0].text = "", doc.moduleAlias()+"."+op.Method()+"("
		}
		if n > 0 {
			prefix = op.Method() + "."
		}
		d.chunks = append(d.chunks, opening)
		for _, param := range op.Params() {
			if c, needed := placeholder(op, param, input, prefix, arguments); needed {
				c.call = n
				d.chunks = append(d.chunks, c)
			}
		}
		d.chunks = append(d.chunks, chunk{call: n, kind: closingChunk, pieces: []piece{{text: ")"}}})
	}
	d.vars = []*variable{{definition: d, isFrame: true}}
	if !writes(d) {
		d.vars[0].name = doc.names().fresh(cmp.Or(nameOfFile(arguments), nameOfStep(opName)))
	}
	return d
}

// wantedParams are optional in their operations' signatures only because another can stand in for them.
var wantedParams = map[string]struct{ name, standIn string }{
	"frame.join": {"on", "left_on"}, "frame.join_asof": {"on", "left_on"},
	"frame.fill_null": {"value", "strategy"}, "frame.pivot": {"values", "index"}, "frame.dynamic_rename": {"prefix", "mode"},
}

// standsIn reports whether an argument makes a wanted or variadic parameter of the same call needless.
func standsIn(op *ops.Op, prefix string, argument plan.Remedy) bool {
	name, sameCall := strings.CutPrefix(argument.Param, prefix)
	i, code := op.Param(name), argument.Code.String()
	if !sameCall || i < 0 || code == "" {
		return false
	}
	return op.Params()[i].Keywords || strings.HasPrefix(name, "flowfile_formula") ||
		name == wantedParams[op.Name].standIn || name == "how" && strings.Contains(code, "cross")
}

// placeholder returns what a new step starts with for a parameter, if it needs anything.
func placeholder(op *ops.Op, param ops.Param, input *variable, prefix string, arguments []plan.Remedy) (c chunk, needed bool) {
	c = chunk{key: argumentKey(prefix + param.Name), kind: positionalChunk, pieces: []piece{{text: "..."}}}
	wanted := wantedParams[op.Name].name == param.Name
	switch {
	case param.Kind == ops.FramesParam && param.Keywords:
		name := "table"
		if input != nil && input.name != "" && op.Param(input.name) < 0 {
			name = input.name
		}
		c.kind, c.pieces = keywordChunk, []piece{{text: name + "="}, reference(input)}
	case param.Kind == ops.FramesParam && op.Receiver() == usualAlias:
		c.pieces = []piece{{text: "["}, reference(input), {text: ", ...]"}}
	case param.Name == ops.Self || param.Keywords || param.Default != "" && !wanted:
		return c, false
	case (wanted || param.Rest) && slices.ContainsFunc(arguments, func(a plan.Remedy) bool { return standsIn(op, prefix, a) }):
		return c, false
	case wanted || param.ByName:
		c.kind, c.keyword = keywordChunk, param.Name+"="
		c.pieces[0].text = c.keyword + "..."
	}
	return c, true
}

// nameOfFile makes a variable's name from the file that arguments name, if they do.
func nameOfFile(arguments []plan.Remedy) string {
	for _, argument := range arguments {
		if tokens := syntax.Tokens(argument.Code.String()); argument.Param == sourceParam && len(tokens) == 1 && tokens[0].Text != "..." {
			return NameFor(tokens[0].Text)
		}
	}
	return ""
}

var stepNames = map[string]string{
	"filter": "filtered", "remove": "remaining", "filter_split": "passed", "random_split": "part", "sort": "ordered",
	"select": "selected", "with_columns": "computed", "drop": "narrowed", "rename": "renamed", "cast": "converted",
	"unique": "distinct", "head": "first_rows", "tail": "last_rows", "sample": "sampled", "top_k": "top", "bottom_k": "bottom",
	"drop_nulls": "complete", "fill_null": "filled", "with_row_index": "numbered", "concat": "combined", "update": "updated",
	"pivot": "pivoted", "unpivot": "unpivoted", "explode": "exploded", "sql": "queried", "polars_code": "computed", "python_script": "computed",
	"from_dict": "table", "reverse": "flipped",
}

// nameOfStep returns a variable's name for the frame that an operation gives.
func nameOfStep(op string) string {
	switch {
	case stepNames[op] != "":
		return stepNames[op]
	case strings.HasPrefix(op, "read_"):
		return unnamedReader
	case strings.Contains(op, "join"):
		return "joined"
	case strings.Contains(op, "."):
		return "summary"
	case ops.Lookup("python", op) != nil:
		return op + "_values"
	default:
		return cmp.Or(Identifier(op, "step"), "step")
	}
}
