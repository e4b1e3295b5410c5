package export

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
	"headrace/shared/ops"
	"headrace/shared/plan"
	"headrace/shared/syntax"
)

const savedFunction = `def saved(frame, write):
    """Write a frame, and pass it on."""
    write(frame)
    return frame`

// unwritten are the arguments that only Headrace and Flowfile have a use for.
var unwritten = []string{"description", "flow_graph", "convert_to_absolute_path", "escape_formulas", "encoding", "mkdir",
	"flowfile_formula", "flowfile_formulas", "output_column_names", "output_column_datatypes"}

// given returns the argument of a parameter, or nil.
func (c stepCall) given(param string) syntax.Expr {
	if at := slices.Index(c.Params, param); at >= 0 {
		return c.Syntax.Args[at].Value
	}
	return nil
}

// argument returns the code given for a parameter, or nothing.
func (s *polarsScript) argument(c stepCall, param string) string {
	if value := c.given(param); value != nil {
		return s.expr(value)
	}
	return ""
}

// arguments returns those of a call that Polars takes.
func (s *polarsScript) arguments(c stepCall) (code []string) {
	for i, arg := range c.Syntax.Args {
		switch {
		case arg.Name == nil:
			code = append(code, s.expr(arg.Value))
		case arg.Name.Name == "aggregate_function" && strings.Trim(s.expr(arg.Value), `"'`) == "count":
			code = append(code, `aggregate_function="len"`)
		case !slices.Contains(unwritten, arg.Name.Name) || c.Params[i] == "named" || c.Params[i] == "constraints":
			code = append(code, keyword(c.Op, arg.Name.Name)+"="+s.expr(arg.Value))
		}
	}
	return code
}

// step returns a step's call, with what it is made on.
func (s *polarsScript) step(c stepCall) string {
	if c.Op.Effect == ops.Connects || c.Op.Effect == ops.Writes && c.Op.Native {
		return s.refuse(c, "%s uses a connection, whose credentials stay in Headrace")
	} else if c.Op.Receiver() == "ff" {
		return s.function(c)
	}
	method, ok := c.Syntax.Func.(*syntax.Attr)
	if !ok {
		return s.refuse(c, "%s is called through a variable; call it on its frame")
	}
	// The gap before the dot keeps a chain's line breaks and comments.
	frame, gap := s.expr(method.Of), s.File.Text[method.Of.Span().End:method.Name.Start]
	gap = gap[:strings.LastIndexByte(gap, '.')]
	links := s.links(c)
	if links == nil {
		return s.whole(c, frame, gap)
	}
	margin := ""
	if at := strings.LastIndexByte(gap, '\n'); at >= 0 {
		margin = gap[at:]
	}
	for i, link := range links {
		if links[i] = "." + link; margin != "" && !strings.Contains(link, `"""`) && !strings.Contains(link, "'''") && !s.isVerbatim(c) {
			links[i] = strings.ReplaceAll(links[i], "\n", margin)
		}
	}
	return frame + pycode.If(len(links) > 0, gap) + strings.Join(links, margin)
}

// isVerbatim reports whether a call's arguments need no more than their names changed, and so keep their layout.
func (s *polarsScript) isVerbatim(c stepCall) bool {
	return !c.Op.Native && c.Op.Name != "frame.pivot" && c.Op.Effect == ops.Pure && !slices.ContainsFunc(c.Syntax.Args, func(arg syntax.Arg) bool {
		return arg.Name != nil && (slices.Contains(unwritten, arg.Name.Name) || keyword(c.Op, arg.Name.Name) != arg.Name.Name)
	})
}

// passed writes a call with the arguments that it has, and some more.
func (s *polarsScript) passed(c stepCall, function string, more ...string) string {
	if !s.isVerbatim(c) || len(more) > 0 {
		return pycode.Call(function, append(s.arguments(c), more...)...)
	}
	done := c.Syntax.Open
	for _, arg := range c.Syntax.Args {
		function, done = function+s.File.Text[done:arg.Value.Span().Start]+s.expr(arg.Value), arg.Value.Span().End
	}
	return function + s.File.Text[done:c.Syntax.End]
}

// links returns the methods that do a step's work, or nil if it is no chain of methods.
func (s *polarsScript) links(c stepCall) []string {
	method := c.Op.Method()
	switch c.Op.Name {
	case "frame.collect", "frame.lazy":
		return []string{}
	case "frame.filter", "frame.remove":
		return []string{s.passed(c, method, s.formulas(c, "flowfile_formula")...)}
	case "frame.with_columns":
		return s.withColumns(c)
	case "frame.pivot":
		function := pycode.If(c.given("aggregate_function") == nil, `aggregate_function="first"`)
		if c.given("on_columns") != nil {
			return []string{s.passed(c, method, function)}
		}
		return []string{"collect()", s.passed(c, method, function), "lazy()"} // it has to see the values
	case "frame.to_dummies":
		return []string{"collect()", s.passed(c, method), "lazy()"}
	case "frame.hstack":
		return []string{"collect()", "hstack(" + s.argument(c, "columns") + ".collect())", "lazy()"}
	case "frame.text_to_rows":
		column, by := s.argument(c, "column"), cmp.Or(s.argument(c, "delimiter"), `","`)
		if other := s.argument(c, "split_by_column"); other != "" {
			by = "pl.col(" + other + ")"
		}
		name := cmp.Or(s.argument(c, "output_column"), column)
		return []string{"with_columns(pl.col(" + column + ").str.split(" + by + ")" + pycode.If(name != column, ".alias("+name+")") + ")", "explode(" + name + ")"}
	case "frame.dynamic_rename":
		return s.renames(c)
	case "frame.polars_code":
		return []string{pycode.Call("pipe", append([]string{s.codeFunction(c)}, s.arguments(c)[1:]...)...)}
	}
	if c.Op.Effect == ops.Writes {
		return s.writer(c)
	} else if c.Op.Native || c.Op.Effect == ops.RunsCode {
		return nil
	}
	return []string{s.passed(c, method)}
}

// whole writes the steps that are functions in Polars, and refuses those that it lacks.
func (s *polarsScript) whole(c stepCall, frame, gap string) string {
	switch c.Op.Name {
	case "frame.filter_split":
		tests := append(s.arguments(c), s.formulas(c, "flowfile_formula")...)
		for i, arg := range c.Syntax.Args {
			if c.Params[i] == "constraints" {
				tests[slices.Index(tests, arg.Name.Name+"="+s.expr(arg.Value))] = "pl.col(" + syntax.Quote(arg.Name.Name) + ") == (" + s.expr(arg.Value) + ")"
			}
		}
		// Unlike remove, this leaves out the rows whose test is null.
		return pycode.List(frame+gap+pycode.Call(".filter", tests...), frame+gap+".filter(~"+pycode.Call("pl.all_horizontal", tests...)+")")
	case "frame.concat":
		others := s.argument(c, "other")
		if _, isList := c.given("other").(*syntax.List); isList || len(c.step.Inputs) > 2 {
			others = "*" + others
		}
		return pycode.Call("pl.concat", pycode.List(frame, others), pycode.Named("how", s.argument(c, "how")))
	case "frame.sample", "frame.random_split":
		return s.refuse(c, "%s would pick other rows in Polars")
	}
	return s.function(c)
}

// function writes a step that is made on no frame.
func (s *polarsScript) function(c stepCall) string {
	switch method := c.Op.Method(); {
	case strings.HasPrefix(method, "read_"):
		return s.reader(c)
	case c.Op.Name == "ff.from_dict":
		return s.passed(c, "pl.LazyFrame")
	case c.Op.Name == "ff.select":
		return s.passed(c, "pl.select") + ".lazy()"
	case c.Op.Name == "ff.concat":
		return s.passed(c, "pl.concat")
	case c.Op.Name == "ff.polars_code":
		return pycode.Call(s.codeFunction(c), s.arguments(c)[1:]...)
	case method == "sql":
		return s.refuse(c, "%s is in DuckDB's dialect, which Polars does not speak; export the pipeline as SQL")
	}
	return s.refuse(c, "Polars has no %s")
}

func (s *polarsScript) refuse(c stepCall, format string) string {
	s.refusal.Add(c.step.Span, format, c.Op.Title())
	return "None"
}

func (s *polarsScript) formulas(c stepCall, param string) []string {
	return pycode.Map(s.texts(c, param), func(text string) string {
		code, err := pycode.Formulas{Module: "pl", Text: syntax.Quote, Imports: s.modules}.Expression(text)
		if err != nil {
			s.refusal.Add(c.given(param).Span(), "%s", err.Error())
		}
		return code
	})
}

// withColumns gives each formula a step of its own, since it sees the columns of those before it.
func (s *polarsScript) withColumns(c stepCall) []string {
	links, formulas := []string{}, s.formulas(c, "flowfile_formulas")
	if len(s.arguments(c)) > 0 {
		links = append(links, s.passed(c, "with_columns"))
	}
	names := s.texts(c, "output_column_names")
	for i, code := range formulas {
		if dataTypes, listed := c.given("output_column_datatypes").(*syntax.List); listed && len(dataTypes.Items) == len(formulas) {
			code += s.castTo(dataTypes.Items[i])
		} else if c.given("output_column_datatypes") != nil {
			s.refuse(c, "%s needs its output_column_datatypes written as a list")
		}
		links = append(links, pycode.Call("with_columns", code+".alias("+syntax.Quote(names[i])+")"))
	}
	return links
}

func (s *polarsScript) castTo(dataType syntax.Expr) string {
	literal, ok := dataType.(*syntax.Literal)
	if !ok {
		return ".cast(" + s.expr(dataType) + ")"
	}
	name, _ := literal.Value.(string)
	t, known := ops.TypeNamed(name)
	return pycode.If(known, ".cast("+pycode.Type("pl", t)+")")
}

// renames spells out the names that dynamic_rename gives for the columns as they are.
func (s *polarsScript) renames(c stepCall) []string {
	node := c.step.Outputs[0].Node
	if node == nil {
		return []string{s.refuse(c, "the columns that %s renames are not known")}
	}
	var pairs, links []string
	for i, column := range c.step.Inputs[0].Schema.Columns {
		pairs = append(pairs, pycode.If(column.Name != node.Columns[i].Name, syntax.Quote(column.Name)+": "+syntax.Quote(node.Columns[i].Name)))
	}
	if slices.Equal(s.texts(c, "mode"), []string{"first_row"}) {
		links = append(links, "slice(1)")
	}
	return append(links, pycode.Call("rename", pycode.Dict(pairs...)))
}

// codeFunction makes a function of a code step, and returns its name.
func (s *polarsScript) codeFunction(c stepCall) string {
	code, name, inputs := strings.TrimSpace(strings.Join(s.texts(c, "code"), "")), "code_step_"+strconv.Itoa(c.step.Index+1), []string{}
	for i := range c.step.Inputs {
		inputs = append(inputs, "input_df"+pycode.If(len(c.step.Inputs) > 1, "_"+strconv.Itoa(i+1)))
	}
	if !strings.Contains(code, "output_df") {
		code = "output_df = " + code
	}
	if strings.Contains(code, "cs.") {
		s.modules[pycode.SelectorsImport] = true
	}
	if function := pycode.Call("def "+name, inputs...) + ":\n" + pycode.Indented(code+"\nreturn output_df.lazy()"); !slices.Contains(s.functions, function) {
		s.functions = append(s.functions, function)
	}
	return name
}

func (s *polarsScript) writer(c stepCall) []string {
	var target plan.Target
	if node := c.step.Outputs[0].Node; node != nil {
		target = node.Op.(*plan.Write).Target
	}
	if !pycode.IsUTF8(strings.Join(s.texts(c, "encoding"), "")) {
		s.refuse(c, "Polars writes only UTF-8, so %s cannot have an encoding")
	}
	s.xlsxwriter = s.xlsxwriter || c.Op.Method() == "write_excel"
	gzip := pycode.If(strings.HasSuffix(target.Path, ".gz") && c.given("compression") == nil, `compression="gzip"`)
	path := s.argument(c, c.Op.Params()[0].Name)
	options := slices.DeleteFunc(s.arguments(c), func(code string) bool { return code == path || code == c.Op.Params()[0].Name+"="+path })
	write := "collect()." + pycode.Call(c.Op.Method(), append([]string{path}, options...)...)
	if c.Op.Aliases != "" {
		write = pycode.Call(c.Op.Aliases, slices.Concat([]string{path}, options, []string{gzip, "mkdir=True"})...)
	}
	if valueOf(s.stmt) == syntax.Expr(c.Syntax) {
		return []string{write}
	}
	if !slices.Contains(s.functions, savedFunction) {
		s.functions = append(s.functions, savedFunction)
	}
	return []string{"pipe(saved, lambda frame: frame." + write + ")"}
}
