package export

import (
	"maps"
	"slices"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// polarsScript is a pipeline's own text, edited only where FlowFrame departs from Polars.
type polarsScript struct {
	Pipeline
	refusal RefusalError
	// members are the imported names, as in "ff", "cs" or "ff.col".
	members map[string]string
	calls   map[*syntax.Call]stepCall
	// variables are the places where the pipeline's own are named.
	variables map[*syntax.Name]bool
	stmt      syntax.Stmt // being written

	modules              map[string]bool // the imports besides Polars
	openpyxl, xlsxwriter bool
	functions            []string
}

// stepCall is one of the calls of a step.
type stepCall struct {
	check.Call
	step *check.Step
}

func polars(p Pipeline) (string, error) {
	s := &polarsScript{Pipeline: p, modules: map[string]bool{}, members: map[string]string{}, calls: map[*syntax.Call]stepCall{}, variables: map[*syntax.Name]bool{}}
	for _, step := range p.Steps {
		for _, call := range step.Calls {
			s.calls[call.Syntax] = stepCall{call, step}
		}
	}
	for _, binding := range p.Bindings {
		s.variables[binding.Name] = true
	}
	var body strings.Builder
	text, done, result, importsAt := p.File.Text, 0, "", -1
	for i, stmt := range p.File.Stmts {
		body.WriteString(text[done:stmt.Span().Start])
		if _, isText := valueOf(stmt).(*syntax.Literal); importsAt < 0 && !isText {
			importsAt = body.Len()
		}
		s.stmt, done = stmt, stmt.Span().End
		code := s.statement(stmt)
		if value := valueOf(stmt); value != nil && i == len(p.File.Stmts)-1 && s.closes(value) {
			code, result = "", s.expr(printed(value))
		}
		if body.WriteString(code); code == "" { // its line goes too
			done = len(text) - len(strings.TrimPrefix(strings.TrimLeft(text[done:], " ;\r"), "\n"))
		}
	}
	if result == "" {
		result = s.resultVariable()
	}
	if s.refusal != nil {
		return "", s.refusal
	}
	code := strings.TrimPrefix(body.String()[:importsAt], "\ufeff") + s.imports() + body.String()[importsAt:] + text[done:]
	code = strings.TrimRight(code, "\r\n") + "\n"
	return s.header() + code + pycode.If(result != "", "\nresult = "+result+".collect()\nprint(result)\n"), nil
}

func (s *polarsScript) header() string {
	return "# A Headrace pipeline, for Polars: pip install polars" + pycode.If(s.openpyxl, " openpyxl") + pycode.If(s.xlsxwriter, " xlsxwriter") + "\n"
}

func (s *polarsScript) imports() string {
	code := strings.Join(append([]string{pycode.PolarsImport}, slices.Sorted(maps.Keys(s.modules))...), "\n") + "\n"
	return code + pycode.If(len(s.functions) > 0, "\n\n"+strings.Join(s.functions, "\n\n\n")+"\n\n")
}

func valueOf(stmt syntax.Stmt) syntax.Expr {
	if lone, ok := stmt.(*syntax.ExprStmt); ok {
		return lone.Value
	}
	return nil
}

// printed returns the x of print(x), and any other expression as it is.
func printed(expr syntax.Expr) syntax.Expr {
	if call, ok := expr.(*syntax.Call); ok && len(call.Args) == 1 {
		if name, ok := call.Func.(*syntax.Name); ok && (name.Name == "print" || name.Name == "display") {
			return call.Args[0].Value
		}
	}
	return expr
}

// closes reports whether the last statement's expression is the result.
func (s *polarsScript) closes(expr syntax.Expr) bool {
	switch expr := printed(expr).(type) {
	case *syntax.Paren:
		return s.closes(expr.Inner)
	case *syntax.Name:
		return s.Uses[expr] != nil && s.Uses[expr].Frame == s.Result
	case *syntax.Call:
		return s.calls[expr].step == s.Result.Step && s.calls[expr].Effect() != ops.Writes
	}
	return false
}

// resultVariable returns the name that still holds the result at the end. A pipeline that only writes has none.
func (s *polarsScript) resultVariable() string {
	rebound := map[string]bool{}
	for _, binding := range slices.Backward(s.Bindings) {
		if binding.Frame == s.Result && !rebound[binding.Name.Name] {
			return s.expr(binding.Name)
		}
		rebound[binding.Name.Name] = true
	}
	if s.Result.Step.Calls[0].Effect() != ops.Writes {
		s.refusal.Add(s.Result.Step.Span, "no variable holds the result at the end; assign it to one")
	}
	return ""
}

// statement returns nothing for the imports that the script has its own of, and for what only shows something.
func (s *polarsScript) statement(stmt syntax.Stmt) string {
	switch stmt := stmt.(type) {
	case *syntax.Import:
		return s.importNames(stmt)
	case *syntax.Del:
		return ""
	case *syntax.ExprStmt:
		writes := false
		syntax.Walk(stmt, func(part syntax.Node) bool {
			call, _ := part.(*syntax.Call)
			writes = writes || s.calls[call].Effect() == ops.Writes
			return true
		})
		if _, isText := stmt.Value.(*syntax.Literal); !writes && !isText {
			return ""
		}
	}
	return s.expr(stmt)
}

func (s *polarsScript) importNames(stmt *syntax.Import) string {
	var kept []string
	for _, imported := range stmt.Names {
		full, local := imported.Name.Name, strings.Split(imported.Name.Name, ".")[0]
		if stmt.From != nil {
			full = stmt.From.Name + "." + full
		}
		code := imported.Name.Name
		if imported.As != nil {
			local, code = imported.As.Name, code+" as "+imported.As.Name
		} else if stmt.From == nil {
			full = local
		}
		if module, rest, _ := strings.Cut(full, "."); module == "polars" || strings.HasPrefix(module, "flowfile") {
			s.members[local] = strings.Replace(strings.TrimSuffix("ff."+rest, "."), "ff.selectors", "cs", 1)
		} else {
			kept = append(kept, code)
		}
	}
	switch {
	case kept == nil:
		return ""
	case stmt.From != nil:
		return "from " + stmt.From.Name + " import " + strings.Join(kept, ", ")
	}
	return "import " + strings.Join(kept, ", ")
}

// member returns what an expression such as ff.col names in a module, or "".
func (s *polarsScript) member(expr syntax.Node) string {
	switch expr := expr.(type) {
	case *syntax.Name:
		return pycode.If(s.Uses[expr] == nil && !s.variables[expr], s.members[expr.Name])
	case *syntax.Attr:
		if module := s.member(expr.Of); module == "ff" || module == "cs" {
			return strings.Replace(module+"."+expr.Name.Name, "ff.selectors", "cs", 1)
		}
	}
	return ""
}

func (s *polarsScript) memberCode(member string) string {
	module, name, _ := strings.Cut(member, ".")
	if module == "ff" && ops.Lookup("ff", name) == nil && ops.Lookup("cs", name) != nil {
		module = "cs"
	}
	if op := ops.Lookup(module, name); op != nil {
		name = op.Method()
	} else if t, isType := ops.TypeNamed(name); isType && (name == "Integer" || name == "Double") {
		name = string(t.Kind)
	}
	if module == "cs" {
		s.modules[pycode.SelectorsImport] = true
	}
	return strings.TrimSuffix(strings.Replace(module, "ff", "pl", 1)+"."+name, ".")
}

// expr returns the code of any part of the pipeline.
func (s *polarsScript) expr(node syntax.Node) string {
	labels := map[*syntax.Name]string{} // of attributes and keyword arguments, as Polars spells them
	return pycode.Rewrite(s.File.Text, node, func(part syntax.Node) (string, bool) {
		if name, ok := part.(*syntax.Name); ok && labels[name] != "" {
			return labels[name], true
		} else if member := s.member(part); member != "" {
			return s.memberCode(member), true
		}
		switch part := part.(type) {
		case *syntax.Name:
			return part.Name + "_", (s.Uses[part] != nil || s.variables[part]) && slices.Contains([]string{"pl", "cs", "clock", "saved"}, part.Name)
		case *syntax.Attr:
			labels[part.Name] = part.Name.Name
		case *syntax.Call:
			if call, isStep := s.calls[part]; isStep {
				return s.step(call), true
			} else if s.member(part.Func) == "ff.param" {
				return s.parameter(part), true
			}
			for _, arg := range part.Args {
				if arg.Name != nil {
					labels[arg.Name] = keyword(methodOf(part), arg.Name.Name)
				}
			}
		}
		return "", false
	})
}

// methodOf returns the operation that a call would be, if it is made on an expression.
func methodOf(call *syntax.Call) *ops.Op {
	method, ok := call.Func.(*syntax.Attr)
	if !ok {
		return nil
	}
	if within, ok := method.Of.(*syntax.Attr); ok {
		return ops.Lookup(within.Name.Name, method.Name.Name)
	}
	return ops.Lookup("expr", method.Name.Name)
}

// keyword returns Polars' name for a parameter that FlowFrame also knows by another.
func keyword(op *ops.Op, name string) string {
	if op != nil {
		for _, param := range op.Params() {
			if param.Alias == name {
				return param.Name
			}
		}
	}
	return name
}
