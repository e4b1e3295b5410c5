package ops

import (
	"slices"
	"strconv"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/types"
)

// Argument is a value passed to an operation. Keyword is empty for a positional one.
type Argument struct {
	Keyword     string
	KeywordSpan diag.Span
	Value       Value
	// Param is set by Bind to the parameter that the argument went to.
	Param string
}

// Description is the keyword by which any step takes a caption.
const Description = "description"

// Bind matches arguments to the parameters of c.Op as Python does, and checks those that
// need no frame. It reports false if c cannot be carried out, after saying why if that is news.
func (c *Call) Bind(host Host, self Value, arguments []Argument) bool {
	c.host, c.self = host, self
	c.size = self.Size()
	params := c.Op.Params()
	c.args, c.given = make([]Value, len(params)), make([]bool, len(params))
	ok, next := true, 0
	for i := range arguments {
		argument := &arguments[i]
		c.size += argument.Value.Size()
		if argument.Keyword == "" {
			ok = c.bindPositional(argument, &next) && ok
		} else {
			ok = c.bindKeyword(argument) && ok
		}
	}
	bound := ok
	for i, param := range params {
		switch {
		case param.Name == Self:
		case c.given[i]:
			ok = !c.args[i].IsBroken() && c.attempt(func() { c.checkKind(param, i) }) && ok
		case param.Default != "" || param.Rest || param.Keywords:
			c.args[i] = Value{c.Span, defaultValue(param.Default)}
		case bound:
			c.report("missing-argument", c.Span, diag.Textf("%s needs its %q argument", c.Op.Title(), param.Name), c.usage())
			ok = false
		}
	}
	return ok
}

func (c *Call) bindPositional(argument *Argument, next *int) bool {
	params := c.Op.Params()
	if *next < len(params) && params[*next].Name == Self {
		*next++
	}
	if *next == len(params) || params[*next].ByName || params[*next].Keywords {
		c.report("extra-argument", argument.Value.Span, diag.Textf("%s takes no more arguments by position", c.Op.Title()), c.usage())
		return false
	}
	i := *next
	argument.Param, c.given[i] = params[i].Name, true
	if params[i].Rest {
		list, _ := c.args[i].Data.(List)
		list = append(list, argument.Value)
		c.args[i] = Value{list[0].Span.To(argument.Value.Span), list}
		return true
	}
	c.args[i] = argument.Value
	*next++
	return true
}

func (c *Call) bindKeyword(argument *Argument) bool {
	params := c.Op.Params()
	i := c.Op.Param(argument.Keyword)
	others := slices.IndexFunc(params, func(p Param) bool { return p.Keywords })
	if i >= 0 && others >= 0 && (params[i].Rest || params[i].Keywords) && params[i].Alias != argument.Keyword {
		i = -1 // such a name is free for a column
	}
	caption, isText := argument.Value.Data.(string)
	switch {
	case i < 0 && argument.Keyword == Description && isText && (c.Op.IsStep() || c.Op.Gives == "group_by"):
		argument.Param, c.Description = Description, caption
	case i >= 0 && !c.given[i]:
		argument.Param, c.given[i], c.args[i] = params[i].Name, true, argument.Value
	case i >= 0:
		c.report("repeated-argument", argument.KeywordSpan, diag.Textf("%s got %q twice", c.Op.Title(), argument.Keyword), nil)
		return false
	case others >= 0:
		dict, _ := c.args[others].Data.(Dict)
		dict = append(dict, Entry{Value{argument.KeywordSpan, argument.Keyword}, argument.Value})
		argument.Param, c.given[others] = params[others].Name, true
		c.args[others] = Value{dict[0].Key.Span.To(argument.Value.Span), dict}
	default:
		c.unknownKeyword(*argument)
		return false
	}
	return true
}

func (c *Call) unknownKeyword(argument Argument) {
	names := c.Op.paramNames()
	problem := diag.Diagnostic{
		Code: "unknown-argument", Severity: diag.Error, Span: argument.KeywordSpan,
		Message: diag.Textf("%s has no argument %q", c.Op.Title(), argument.Keyword), Hint: c.usage(),
	}
	if habit, ok := keywordHabits[argument.Keyword]; ok && c.Op.Param(habit.use) >= 0 {
		problem.Hint = diag.Textf("write %s", habit.example)
	} else if i := diag.Nearest(argument.Keyword, names); i >= 0 {
		problem.Suggest(diag.Textf(names[i]), names[i])
	}
	c.host.Report(problem)
}

func (op *Op) paramNames() []string {
	var names []string
	for _, param := range op.Params() {
		if param.Name != Self && param.Kind != IgnoredParam {
			names = append(names, param.Name)
		}
	}
	return names
}

func (c *Call) usage() diag.Text { return diag.Textf("write %s", c.Op.Usage()) }

// checkKind makes sure of the kinds that Call's accessors later take for granted.
func (c *Call) checkKind(param Param, i int) {
	arg := c.args[i]
	if arg.Data == nil && param.Default == "None" {
		return
	}
	if n, ok := arg.Data.(int64); ok && param.Kind == FloatParam {
		c.args[i].Data = float64(n)
		return
	}
	items := []Value{arg}
	if arg.Data != nil && (param.Rest || param.Kind == BoolsParam || param.Kind == TextsParam || param.Kind == FramesParam) {
		items = arg.Items()
	}
	if dict, ok := arg.Data.(Dict); ok && param.Keywords {
		items = dict.values()
	}
	for _, item := range items {
		if want := param.refuses(item); want != "" {
			problem := diag.Diagnostic{Code: "argument-type", Span: item.Span, Message: diag.Textf("%s needs %s for %q, not %s", c.Op.Title(), want, param.Name, item.Describe())}
			if name, isText := item.Data.(string); isText && param.Kind == TypeParam {
				suggestType(&problem, name)
			}
			c.Abort(problem)
		}
	}
	if param.Kind == ChoiceParam {
		c.checkChoice(param, arg)
	}
}

// refuses returns what the parameter wants if item is not that.
func (p Param) refuses(item Value) string {
	var ok bool
	var want string
	switch p.Kind {
	case IntParam:
		ok, want = holds[int64](item), "an integer"
	case FloatParam:
		ok, want = holds[float64](item), "a number"
	case BoolParam, BoolsParam:
		ok, want = holds[bool](item), "True or False"
	case TextParam, TextsParam, ChoiceParam:
		ok, want = holds[string](item), "text"
	case TypeParam:
		ok, want = holds[types.Type](item), "a type such as ff.Int64"
	case FrameParam, FramesParam:
		ok, want = holds[*Frame](item), "a frame"
	default:
	}
	if ok {
		return ""
	}
	return want
}

func (c *Call) checkChoice(param Param, arg Value) {
	choice, _ := arg.Data.(string)
	if slices.Contains(param.Choices, choice) {
		return
	}
	problem := diag.Diagnostic{
		Code: "unknown-choice", Span: arg.Span,
		Message: diag.Textf("%s has no %s=%q", c.Op.Title(), param.Name, choice),
		Hint:    diag.Textf("choose from %s", strings.Join(param.Choices, ", ")),
	}
	if i := diag.Nearest(choice, param.Choices); i >= 0 {
		problem.Suggest(diag.Textf(param.Choices[i]), strconv.Quote(param.Choices[i]))
	}
	c.Abort(problem)
}

func holds[T any](v Value) bool {
	_, ok := v.Data.(T)
	return ok
}

func (d Dict) values() []Value {
	values := make([]Value, len(d))
	for i, entry := range d {
		values[i] = entry.Value
	}
	return values
}

// defaultValue reads the few forms that a default in a signature takes.
func defaultValue(code string) any {
	switch {
	case code == "" || code == "None":
		return nil
	case code == "True" || code == "False":
		return code == "True"
	case code[0] == '\'':
		return code[1 : len(code)-1]
	case code[0] == '"':
		text, _ := strconv.Unquote(code)
		return text
	case strings.Contains(code, "."):
		number, _ := strconv.ParseFloat(code, 64)
		return number
	default:
		number, _ := strconv.ParseInt(code, 10, 64)
		return number
	}
}
