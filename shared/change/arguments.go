package change

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
)

// SetArguments returns the files with arguments of a step set. One that is already given keeps
// its place, and any other is added by keyword. Empty code removes an argument, or leaves `...`
// if it is required. For `*rest` and `**named` the code is the whole run of arguments.
func (p *Pipeline) SetArguments(id string, arguments []plan.Remedy) (Files, error) {
	e, d, err := p.editStep(id)
	if err != nil {
		return nil, err
	}
	calls := operationsOf(d.step)
	if err := e.setArguments(d, calls, arguments); err != nil {
		return nil, err
	}
	if op := calls[0]; op != nil && op.Ports != nil && d.vars[0].isFrame && len(d.vars) == len(d.step.Outputs) && !d.inline && d.head != "" {
		if err := e.fitOutputs(d); err != nil {
			return nil, err
		}
	}
	return e.files()
}

func operationsOf(step *check.Step) []*ops.Op {
	calls := make([]*ops.Op, len(step.Calls))
	for i, call := range step.Calls {
		calls[i] = call.Op
	}
	return calls
}

// Describe returns the files with a step's description set, or cleared if text is blank.
func (p *Pipeline) Describe(id, text string) (Files, error) {
	e, d, err := p.editStep(id)
	if err != nil {
		return nil, err
	}
	code, last := "", len(d.step.Calls)-1
	if strings.TrimSpace(text) != "" {
		code = syntax.Quote(text)
	}
	for n, call := range d.step.Calls {
		caption := parameter{Param: ops.Param{Name: ops.Description, Default: "None"}, key: argumentKey(ops.Description), call: n}
		if attr, ok := call.Syntax.Func.(*syntax.Attr); ok && n > 0 {
			caption.key = attr.Name.Name + "." + caption.key
		}
		given := d.chunk(caption.key) != nil
		if !given && (n < last || code == "") {
			continue
		}
		if !given && slices.ContainsFunc(call.Syntax.Args, func(arg syntax.Arg) bool { return arg.Name != nil && arg.Name.Name == ops.Description }) {
			return nil, errors.New(`this step has a column named "description" among its keywords, so it cannot have a description too`)
		}
		e.setArgument(d, caption, code)
		code = ""
	}
	return e.files()
}

// parameter is a parameter of one of a step's calls.
type parameter struct {
	ops.Param
	key  string // of its chunk
	call int
}

// parameterOf finds a parameter by the name that graph.Setting gives it. One
// that the operation lacks counts as optional, so that a mistake can be removed.
func parameterOf(calls []*ops.Op, name string) (parameter, error) {
	found, prefix := parameter{Param: ops.Param{Name: name, Default: "None"}}, ""
	if method, rest, second := strings.Cut(name, "."); second && len(calls) > 1 {
		found.call, found.Name, prefix = 1, rest, method+"."
	}
	if !syntax.IsIdentifier(found.Name) {
		return found, fmt.Errorf("%q cannot name an argument", name)
	}
	if op := calls[found.call]; op != nil && op.Param(found.Name) >= 0 {
		found.Param = op.Params()[op.Param(found.Name)]
	}
	found.key = argumentKey(prefix + found.Name)
	return found, nil
}

func (p parameter) variadic() bool { return p.Rest || p.Keywords }

func (p parameter) required() bool { return p.Default == "" && !p.variadic() }

func (doc *document) setArguments(d *definition, calls []*ops.Op, arguments []plan.Remedy) error {
	for _, argument := range arguments {
		param, err := parameterOf(calls, argument.Param)
		if err != nil {
			return err
		}
		code := doc.withNewlines(strings.TrimSpace(argument.Code.String()))
		if param.variadic() {
			code = strings.TrimSuffix(code, ",")
		}
		count, err := param.count(code)
		if err != nil {
			return err
		}
		if given := d.chunk(param.key); given != nil && given.keyword != "" && param.Rest && count > 1 {
			code = "[" + code + "]"
		}
		doc.importUsual(code)
		doc.setArgument(d, param, code)
	}
	return nil
}

// withNewlines gives code the document's line ends.
func (doc *document) withNewlines(code string) string {
	return strings.ReplaceAll(strings.ReplaceAll(code, "\r\n", "\n"), "\n", doc.newline)
}

// count returns how many arguments code is, having made sure that it cannot reach outside its place in the call.
func (p parameter) count(code string) (int, error) {
	if code == "" {
		return 0, nil
	}
	text := "f(" + code + ")"
	parsed, mistakes := syntax.ParseExpr(text)
	if len(mistakes) > 0 {
		return 0, fmt.Errorf("the value for %s does not read: %s", p.Name, mistakes[0].Message)
	}
	call, _ := parsed.(*syntax.Call)
	fits := call != nil && call.Open == 1 && len(call.Args) > 0 && call.Args[len(call.Args)-1].Value.Span().End == len(text)-1 &&
		(p.variadic() || len(call.Args) == 1) && !slices.ContainsFunc(call.Args, func(arg syntax.Arg) bool { return !p.takes(arg) })
	switch {
	case fits:
		return len(call.Args), nil
	case p.Keywords:
		return 0, fmt.Errorf("the value for %s must be pairs such as name=value, and nothing more", p.Name)
	case p.Rest:
		return 0, fmt.Errorf("the value for %s must be expressions between commas, and nothing more", p.Name)
	default:
		return 0, fmt.Errorf("the value for %s must be one expression and nothing more", p.Name)
	}
}

func (p parameter) takes(arg syntax.Arg) bool {
	stars := ""
	if unary, ok := arg.Value.(*syntax.Unary); ok && strings.HasPrefix(unary.Op, "*") {
		stars = unary.Op
	}
	if arg.Name != nil || stars == "**" {
		return p.Keywords
	}
	return !p.Keywords && (stars == "" || p.Rest)
}

func (doc *document) setArgument(d *definition, param parameter, code string) {
	// Another keyword may have cut `**named` into several chunks, of which the last stays.
	at := -1
	for i := len(d.chunks) - 1; i >= 0; i-- {
		if key := d.chunks[i].key; key != param.key && !strings.HasPrefix(key, strings.TrimSuffix(param.key, "=")+" ") {
			continue
		}
		if doc.discard(d.chunks[i].pieces); at < 0 {
			at, d.chunks[i].key = i, param.key
		} else {
			at, d.chunks = at-1, removeArgument(d.chunks, i)
		}
	}
	switch {
	case at < 0 && code == "":
	case at < 0:
		d.addArgument(param, code)
	case code != "":
		d.chunks[at].pieces = []piece{{text: d.chunks[at].keyword + code}}
	case param.required():
		d.chunks[at].pieces = []piece{{text: d.chunks[at].keyword + "..."}}
	default:
		d.nameLaterArguments(at)
		d.chunks = removeArgument(d.chunks, at)
	}
}

// discard drops the steps that are written inside code that is going.
func (doc *document) discard(pieces []piece) {
	for _, p := range pieces {
		if p.ref != nil && p.ref.definition.inline {
			inner := p.ref.definition
			doc.definitions = slices.DeleteFunc(doc.definitions, func(d *definition) bool { return d == inner })
			for _, c := range inner.chunks {
				doc.discard(c.pieces)
			}
		}
	}
}

func (d *definition) addArgument(param parameter, code string) {
	added := chunk{key: param.key, call: param.call, kind: keywordChunk}
	if param.Rest {
		added.kind = positionalChunk
	} else if !param.Keywords {
		added.keyword = param.Name + "="
	}
	added.pieces = []piece{{text: added.keyword + code}}
	at := slices.IndexFunc(d.chunks, func(c chunk) bool { return c.call == param.call && c.kind > added.kind })
	d.chunks = insertArgument(d.chunks, at, added)
}

// nameLaterArguments gives keywords to the arguments that reach their parameters only by coming after the one at an index.
func (d *definition) nameLaterArguments(at int) {
	for i := at + 1; d.chunks[at].kind == positionalChunk && d.chunks[i].kind == positionalChunk; i++ {
		c := &d.chunks[i]
		c.kind, c.keyword = keywordChunk, c.key[strings.LastIndex(c.key, ".")+1:]
		c.pieces = slices.Insert(c.pieces, 0, piece{text: c.keyword})
	}
}

// insertArgument puts an argument, or an item of a list, among others, and lays it out like them.
func insertArgument(chunks []chunk, at int, added chunk) []chunk {
	chunks = slices.Insert(chunks, at, added)
	if next := &chunks[at+1]; next.isArgument() && !chunks[at-1].isArgument() && lineEnd(next.gap) >= 0 {
		_, chunks[at].gap = lastLine(next.gap)
	}
	alignArgument(chunks, at)
	return chunks
}

// removeArgument takes out an argument, or an item of a list, with the comment that ends its line.
func removeArgument(chunks []chunk, at int) []chunk {
	before, next := chunks[at].gap, &chunks[at+1]
	if next.isArgument() || strings.Contains(before+next.gap, "#") {
		next.gap = joinGaps(before, next.gap)
	}
	return slices.Delete(chunks, at, at+1)
}
