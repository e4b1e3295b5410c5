package flowfile

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

const outputName = "output_df"

func sqlQuery(s *step) {
	arguments := []string{s.program.block(s.settings.in("sql_query_input").required("sql_code"))}
	for i, input := range s.allInputs() {
		arguments = append(arguments, "input_"+strconv.Itoa(i+1)+"="+input)
	}
	s.callModule("sql", arguments...)
	s.note("its query runs in DuckDB's dialect, where a descending order has its nulls last and a column without AS gets another name")
}

func pythonScript(s *step) {
	input := s.settings.in("python_script_input")
	cells := pycode.Map(input.list("cells"), func(cell settings) string { return cell.text("code") })
	code := cmp.Or(input.text("code"), strings.Join(cells, "\n\n"))
	if input.value("kernel_id"); len(s.settings.texts("output_names")) > 1 {
		s.refuse("a script has one output here")
	} else if strings.TrimSpace(code) == "" {
		s.refuse("it has no code")
	}
	s.callOnInputs("python_script", s.program.block(code))
	s.note("runs as a Python script, with the packages that it imports; of Flowfile's API it has read_input and publish_output")
}

func polarsCode(s *step) {
	code := strings.TrimSpace(syntax.Dedent(strings.ReplaceAll(s.settings.in("polars_code_input").required("polars_code"), "\r\n", "\n")))
	imports, taken := maps.Clone(s.program.imports), maps.Clone(s.program.taken)
	why := inline(s, code)
	if why == "" {
		return
	}
	s.program.imports, s.program.taken = imports, taken
	s.before, s.base, s.calls = "", s.input(0), nil
	s.callOnInputs("polars_code", s.program.block(code))
	s.note("stays a code step, which needs Python, since %s", why)
}

// inline makes ordinary steps of a node's Polars code, or says why it cannot.
func inline(s *step, code string) (why string) {
	code = s.program.replaceBare(quotedInPython(), code, func(_ string, param parameter) string { return param.variable })
	file, problems := syntax.Parse(code)
	if len(problems) > 0 {
		return problems[0].Message.String()
	} else if len(file.Stmts) == 0 {
		return "it has no statement"
	}
	r := renamer{step: s, code: code, names: map[string]string{"input_df": s.input(0)}}
	for i, input := range s.allInputs() {
		r.names["input_df_"+strconv.Itoa(i+1)] = input
	}
	done := 0
	for i, stmt := range file.Stmts {
		s.before += code[done:stmt.Span().Start]
		if result := resultOf(stmt, len(file.Stmts)); result != nil && i == len(file.Stmts)-1 {
			r.finish(result)
			s.before = pycode.If(strings.TrimSpace(s.before) != "", strings.TrimRight(s.before, "; \n")+"\n") + pycode.Comment(strings.TrimLeft(code[stmt.Span().End:], "; \n#"))
			return s.misgiving()
		}
		s.before, done = s.before+r.statement(stmt), stmt.Span().End
	}
	if s.before, s.base = s.before+code[done:]+"\n", r.names[outputName]; s.base == "" {
		return "it does not assign " + outputName
	}
	return s.misgiving()
}

// resultOf returns the value of a statement that gives the node's result.
func resultOf(stmt syntax.Stmt, statements int) syntax.Expr {
	switch stmt := stmt.(type) {
	case *syntax.ExprStmt:
		if statements == 1 {
			return stmt.Value
		}
	case *syntax.Assign:
		if target, ok := stmt.Target.(*syntax.Name); ok && target.Name == outputName && !stmt.Augmented {
			return stmt.Value
		}
	}
	return nil
}

// misgiving checks the node's code after the pipeline so far.
func (s *step) misgiving() string {
	lines := s.before + "result = " + s.program.expression(s) + "\n"
	program := s.program.try(lines)
	start := len(program.File.Text) - len(lines)
	for _, step := range program.Steps {
		if effect := step.Calls[0].Effect(); step.Span.Start >= start && effect != ops.Pure && effect != ops.Collects {
			return step.Op + " " + string(effect)
		}
	}
	for _, problem := range program.Diagnostics {
		if problem.Severity == diag.Error && problem.Span.Start >= start && problem.Code != "missing-file" {
			return problem.Message.String()
		}
	}
	if last := program.Bindings; len(last) == 0 || last[len(last)-1].Frame == nil && !slices.Contains(s.allInputs(), "...") {
		return "its result is no frame"
	}
	return ""
}

// renamer moves code out of the scope that Flowfile gives it, into the pipeline's.
type renamer struct {
	*step
	code  string
	names map[string]string
}

func (r renamer) statement(stmt syntax.Stmt) string {
	assign, ok := stmt.(*syntax.Assign)
	if !ok || assign.Augmented {
		return r.rewrite(stmt)
	}
	value := r.rewrite(assign.Value)
	syntax.Walk(assign.Target, func(part syntax.Node) bool {
		if name, ok := part.(*syntax.Name); ok {
			r.names[name.Name] = r.program.claim(strings.Replace(name.Name, "input_df", "frame", 1))
		}
		return true
	})
	return r.rewrite(assign.Target) + " = " + value
}

// finish takes the result's last call apart, so that it can be given the node's description.
func (r renamer) finish(result syntax.Expr) {
	for paren, ok := result.(*syntax.Paren); ok; paren, ok = result.(*syntax.Paren) {
		result = paren.Inner
	}
	commented := strings.Contains(result.Span().Of(r.code), "#")
	for {
		last, isCall := result.(*syntax.Call)
		if !isCall {
			break
		}
		method, isMethod := last.Func.(*syntax.Attr)
		if !isMethod || commented && len(r.calls) > 0 {
			break
		}
		r.calls = slices.Insert(r.calls, 0, call{method: method.Name.Name, arguments: pycode.Map(last.Args, func(arg syntax.Arg) string {
			if arg.Name != nil {
				return arg.Name.Name + "=" + r.rewrite(arg.Value)
			}
			return r.rewrite(arg.Value)
		})})
		if result = method.Of; readsCSV(method) {
			r.program.imports[pycode.PolarsImport], r.base, r.main = true, "pl", max(len(r.calls)-1, 0)
			return
		}
	}
	if r.base, r.main = r.rewrite(result), max(len(r.calls)-1, 0); strings.Contains(r.base, "\n") {
		r.base = "(" + r.base + ")"
	}
}

// readsCSV finds the one function whose defaults differ between pl and ff.
func readsCSV(attr *syntax.Attr) bool {
	module, ok := attr.Of.(*syntax.Name)
	return ok && module.Name == "pl" && (attr.Name.Name == "read_csv" || attr.Name.Name == "scan_csv")
}

func (r renamer) rewrite(node syntax.Node) string {
	labels := map[*syntax.Name]bool{} // of attributes and keyword arguments
	return pycode.Rewrite(r.code, node, func(part syntax.Node) (string, bool) {
		switch part := part.(type) {
		case *syntax.Attr:
			if labels[part.Name] = true; readsCSV(part) {
				r.program.imports[pycode.PolarsImport] = true
				return part.Span().Of(r.code), true
			}
		case *syntax.Call:
			for _, arg := range part.Args {
				labels[arg.Name] = true
			}
		case *syntax.Literal:
			text, _ := part.Value.(string)
			return r.text(text), r.program.hasParameters(text)
		case *syntax.Name:
			if !labels[part] {
				return r.name(part.Name), true
			}
		}
		return "", false
	})
}

func (r renamer) name(name string) string {
	_, isType := ops.TypeNamed(name)
	switch {
	case r.names[name] != "":
		return r.names[name]
	case name == "pl":
		return "ff"
	case name == "col", name == "lit", isType && name[0] < 'a':
		return "ff." + name
	case name == "cs":
		r.program.imports[pycode.SelectorsImport] = true
	case name == "datetime":
		r.program.imports["import datetime"] = true
	}
	return name
}
