package assist

import (
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
	"headrace/shared/types"
)

// Completion is something that can be typed at the cursor.
type Completion struct {
	Label string `json:"label"`
	Kind  string `json:"kind" enum:"column,frame,variable,namespace,method,keyword,choice,type,file"`
	// Insert takes the place of the word or the string's contents.
	Insert string `json:"insert"`
	// OpensCall means that a pair of brackets follows it, with the cursor between them.
	OpensCall bool `json:"opens_call,omitempty"`
	// Detail is a few words for the list, such as a type.
	Detail    string `json:"detail,omitempty"`
	Signature string `json:"signature,omitempty"`
	Doc       string `json:"doc,omitempty"`
}

// Complete returns all that can stand in the span around offset, the likeliest first.
// It leaves matching them against the letters typed to the editor. Files are the data files' names.
func Complete(text string, offset int, facts plan.Facts, files []string) (diag.Span, []Completion) {
	c, ok := cursorAt(text, offset)
	if !ok {
		return diag.Span{Start: offset, End: offset}, nil
	}
	p, ok := locate(c.finished, diag.Span{Start: offset, End: offset + len(standIn)}, facts)
	if !ok {
		return c.replaced, nil
	}
	switch p.path[0].(type) {
	case *syntax.Import, *syntax.BadStmt:
		return c.replaced, nil
	}
	arg, inArgument := p.argument()
	attr, afterDot := p.ancestor(1).(*syntax.Attr)
	switch {
	case c.quote != "" && !inArgument:
		return c.replaced, nil
	case c.quote != "" && arg.isFormula():
		return p.inFormula(text, offset, c)
	case c.quote != "":
		return c.replaced, c.inString(p.texts(arg, files))
	case afterDot && attr.Name == p.node():
		return c.replaced, withoutSecondCall(p.members(p.scope.Eval(attr.Of)), text[c.replaced.End:])
	case inArgument:
		return c.replaced, p.inArgument(arg, files)
	default:
		return c.replaced, p.variables(func(check.Variable) bool { return true })
	}
}

func (c cursor) inString(texts []Completion) []Completion {
	for i := range texts {
		if texts[i].Insert = c.escape(texts[i].Label); c.unclosed {
			texts[i].Insert += c.quote
		}
	}
	return texts
}

// withoutSecondCall leaves the brackets out where they already follow.
func withoutSecondCall(members []Completion, rest string) []Completion {
	for i, member := range members {
		if member.Kind == "method" && strings.HasPrefix(rest, "(") {
			members[i].Insert, members[i].OpensCall = member.Label, false
		}
	}
	return members
}

// texts lists the strings that mean something in an argument.
func (p *place) texts(arg argument, files []string) (found []Completion) {
	switch {
	case arg.namesColumn():
		// A column of another type can still be the start of what the parameter wants, but not all of it.
		for _, column := range p.columns() {
			if fits(column.Type, arg.param) {
				found = append(found, columnCompletion(column))
			}
		}
	case arg.param.Name == "source":
		for _, name := range files {
			found = append(found, Completion{Label: name, Kind: "file"})
		}
	case arg.callee.Op.Name == "struct.field":
		for _, field := range p.typeOf(arg.callee.Self).Fields {
			found = append(found, columnCompletion(field))
		}
	default:
		for _, choice := range arg.param.Choices {
			found = append(found, Completion{Label: choice, Kind: "choice"})
		}
	}
	return found
}

func columnCompletion(column types.Column) Completion {
	return Completion{Label: column.Name, Kind: "column", Insert: column.Name, Detail: typeName(column.Type)}
}

// inArgument lists what can start an argument, or an item of one.
func (p *place) inArgument(arg argument, files []string) []Completion {
	found := p.texts(arg, files)
	for i := range found {
		found[i].Insert = syntax.Quote(found[i].Label)
	}
	if arg.param.Kind == ops.BoolParam || arg.param.Kind == ops.BoolsParam {
		found = append(found, Completion{Label: "True", Kind: "choice", Insert: "True"}, Completion{Label: "False", Kind: "choice", Insert: "False"})
	}
	if arg.param.Name != "" {
		wantsFrame := arg.param.Kind == ops.FrameParam || arg.param.Kind == ops.FramesParam
		found = append(found, p.variables(func(variable check.Variable) bool {
			_, isFrame := variable.Data.(*ops.Frame)
			return isFrame == wantsFrame || variable.Namespace != "" || arg.callee.Op.IsPython()
		})...)
	}
	if arg.Name == nil && arg.Value == p.node() {
		found = append(found, keywords(arg)...)
	}
	return found
}

// keywords lists the parameters that the arguments before arg have not taken.
func keywords(arg argument) (found []Completion) {
	op, taken := arg.callee.Op, []string{ops.Self}
	for i := range len(arg.call.Args) - 1 {
		taken = append(taken, paramOf(op, arg.call.Args, i).Name)
	}
	for _, param := range op.Params() {
		if !param.Rest && !param.Keywords && param.Kind != ops.IgnoredParam && !slices.Contains(taken, param.Name) {
			found = append(found, Completion{
				Label: param.Name + "=", Kind: "keyword", Insert: param.Name + "=", Detail: param.Default, Signature: op.Usage(), Doc: op.Doc,
			})
		}
	}
	return found
}

func (p *place) variables(wanted func(check.Variable) bool) (found []Completion) {
	for _, variable := range p.scope.Variables() {
		if !wanted(variable) {
			continue
		}
		item := Completion{Label: variable.Name, Kind: "variable", Insert: variable.Name}
		switch frame, isFrame := variable.Data.(*ops.Frame); {
		case isFrame:
			item.Kind, item.Detail = "frame", countColumns(schemaOf(frame))
		case variable.Op != nil:
			item = callCompletion(variable.Name, variable.Op)
		case variable.Namespace != "":
			item.Kind = "namespace"
		case !variable.IsBroken():
			item.Detail = variable.Describe()
		}
		found = append(found, item)
	}
	return found
}

// namespaceClasses are the types that each part of an expression is meant for.
var namespaceClasses = map[string]string{"str": "text", "dt": "temporal", "list": "list", "struct": "struct"}

// members lists what can follow a dot, leaving out the methods that are for other types.
func (p *place) members(of check.Meaning) (found []Completion) {
	if of.Op != nil && of.Op.Name == "ff.col" {
		for _, column := range p.columns() {
			if syntax.IsIdentifier(column.Name) {
				found = append(found, columnCompletion(column))
			}
		}
		return found
	}
	self := p.typeOf(of.Value)
	if of.Namespace != "" {
		self = p.typeOf(of.Self)
	}
	operations, namespaces := p.scope.Members(of)
	for _, name := range namespaces {
		if fits(self, ops.Param{Class: namespaceClasses[name]}) {
			found = append(found, Completion{Label: name, Kind: "namespace", Insert: name + "."})
		}
	}
	for _, uncommon := range []bool{false, true} {
		for _, op := range operations {
			// No step can stand inside an expression.
			if op.Uncommon == uncommon && takes(op, self) && (!op.IsStep() || !p.inExpression()) {
				found = append(found, callCompletion(op.Method(), op))
			}
		}
	}
	if of.Namespace == "ff" {
		var kinds []Completion
		for _, kind := range types.Kinds {
			kinds = append(kinds, Completion{Label: string(kind), Kind: "type", Insert: string(kind)})
		}
		if n := len(p.arguments); n > 0 && p.arguments[n-1].param.Kind == ops.TypeParam {
			return kinds
		}
		found = append(found, kinds...)
	}
	return found
}

func (p *place) inExpression() bool {
	if len(p.arguments) == 0 {
		return false
	}
	kind := p.arguments[len(p.arguments)-1].param.Kind
	return kind == ops.ExprParam || kind == ops.ExprsParam || kind == ops.ValueParam
}

func takes(op *ops.Op, self types.Type) bool {
	i := op.Param(ops.Self)
	return i < 0 || fits(self, op.Params()[i])
}

func callCompletion(name string, op *ops.Op) Completion {
	item := Completion{Label: name, Kind: "method", Insert: name, OpensCall: true, Signature: op.Usage(), Doc: op.Doc}
	switch {
	case op.Receiver() == "moment" && op.Value != nil: // a property, such as .year
		item.OpensCall = false
	case strings.HasSuffix(item.Signature, "()"):
		item.Insert, item.OpensCall = name+"()", false
	}
	return item
}

// inFormula completes a [column] or a function in Flowfile's formula language.
func (p *place) inFormula(text string, offset int, c cursor) (span diag.Span, found []Completion) {
	before, after := text[c.replaced.Start:offset], text[offset:c.replaced.End]
	if open := strings.LastIndexAny(before, "[]"); open >= 0 && before[open] == '[' {
		span = diag.Span{Start: c.replaced.Start + open + 1, End: offset}
		if end := strings.IndexAny(after, "[]"); end >= 0 && after[end] == ']' {
			span.End += end + 1
		}
		for _, column := range p.columns() {
			found = append(found, columnCompletion(column))
			found[len(found)-1].Insert = c.escape(column.Name) + "]"
		}
		return span, found
	}
	for _, column := range p.columns() {
		found = append(found, columnCompletion(column))
		found[len(found)-1].Insert = "[" + c.escape(column.Name) + "]"
	}
	for _, op := range ops.All() {
		if op.Receiver() == "formula" {
			found = append(found, callCompletion(op.Method(), op))
		}
	}
	span = diag.Span{Start: c.replaced.Start + len(strings.TrimRightFunc(before, syntax.InWord)), End: offset + wordLength(after)}
	return span, withoutSecondCall(found, text[span.End:])
}
