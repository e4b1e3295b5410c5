package graph

import (
	"strconv"

	"headrace/shared/check"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// Argument is the run of a call's arguments that goes to one parameter.
type Argument struct {
	// Param is the parameter's name. In the second call of a step it starts with
	// the method's, as in "agg.aggs", so that it is unique within the step.
	Param string
	// Args are as written. There are several only for `*rest` and `**named`.
	Args []syntax.Arg
	// Input means that the parameter takes frames, which makes it an edge and no setting.
	Input bool

	keywords bool // the names of Args are the user's own, and so part of the value
}

// Arguments groups the arguments of a step's nth call by parameter.
func Arguments(step *check.Step, n int) []Argument {
	call, prefix := step.Calls[n], ""
	if attr, ok := call.Syntax.Func.(*syntax.Attr); ok && n > 0 {
		prefix = attr.Name.Name + "."
	}
	var arguments []Argument
	seen := map[string]int{}
	previous := ""
	for i, arg := range call.Syntax.Args {
		name, param := parameterOf(call, i)
		if name == previous {
			last := &arguments[len(arguments)-1]
			last.Args = call.Syntax.Args[i-len(last.Args) : i+1]
			continue
		}
		previous = name
		// Another keyword may come between two of `**named`.
		if seen[name]++; seen[name] > 1 {
			name += " " + strconv.Itoa(seen[name])
		}
		arguments = append(arguments, Argument{
			Param:    prefix + name,
			Args:     []syntax.Arg{arg},
			Input:    !param.Keywords && (param.Kind == ops.FrameParam || param.Kind == ops.FramesParam),
			keywords: param.Keywords,
		})
	}
	return arguments
}

// parameterOf names the parameter of a call's ith argument, even if the operation has no such parameter.
func parameterOf(call check.Call, i int) (string, ops.Param) {
	if i < len(call.Params) && call.Params[i] != "" {
		if at := call.Op.Param(call.Params[i]); at >= 0 {
			return call.Params[i], call.Op.Params()[at]
		}
		return call.Params[i], ops.Param{}
	}
	if keyword := call.Syntax.Args[i].Name; keyword != nil {
		return keyword.Name, ops.Param{}
	}
	return "arguments", ops.Param{}
}

// Value returns Args without a keyword that only names the parameter.
func (a Argument) Value() []syntax.Arg {
	if len(a.Args) == 1 && !a.keywords {
		return []syntax.Arg{{Value: a.Args[0].Value}}
	}
	return a.Args
}
