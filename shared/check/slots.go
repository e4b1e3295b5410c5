package check

import (
	"slices"
	"strconv"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// Slot is the place of one of a step's inputs.
type Slot struct {
	// Label tells the input from the step's others: "left", "2", or a table's name in SQL.
	Label string
	// Param is the parameter that takes the input, and empty for the receiver.
	Param string
	// Expr is the input's code. It is nil for one of several that a variable or `*` brings in.
	Expr syntax.Expr
}

// Slots returns the place of each of the step's Inputs.
func (s *Step) Slots() []Slot {
	call, slots := s.Calls[0], make([]Slot, 0, len(s.Inputs))
	if call.Op == nil || call.Op.Receiver() == "frame" {
		slots = append(slots, Slot{})
		if attr, ok := call.Syntax.Func.(*syntax.Attr); ok {
			slots[0].Expr = attr.Of
		}
	}
	param, takesFrames := s.FrameParam()
	if takesFrames {
		written := call.frameArguments(param)
		if len(slots)+len(written) != len(s.Inputs) {
			written = slices.Repeat([]Slot{{Param: param.Name}}, max(0, len(s.Inputs)-len(slots)))
		}
		slots = append(slots, written...)
	}
	slots = append(slots, make([]Slot, max(0, len(s.Inputs)-len(slots)))...)[:len(s.Inputs)]
	for i := range slots {
		switch {
		case slots[i].Label != "":
		case param.Kind == ops.FramesParam:
			slots[i].Label = strconv.Itoa(i + 1)
		case takesFrames:
			slots[i].Label = [...]string{"left", "right"}[min(i, 1)]
		default:
			slots[i].Label = "input"
		}
	}
	return slots
}

// FrameParam returns the parameter by which the step takes frames besides its receiver, if it has one.
func (s *Step) FrameParam() (ops.Param, bool) {
	if op := s.Calls[0].Op; op != nil {
		for _, param := range op.Params() {
			if param.Kind == ops.FrameParam || param.Kind == ops.FramesParam {
				return param, true
			}
		}
	}
	return ops.Param{}, false
}

// frameArguments returns a slot for each frame that is written out for a parameter, alone or in a list.
func (c Call) frameArguments(param ops.Param) []Slot {
	var slots []Slot
	for i, arg := range c.Syntax.Args {
		if c.Params[i] != param.Name {
			continue
		}
		items := []syntax.Expr{arg.Value}
		if listed, ok := ListItems(arg.Value); ok {
			items = listed
		}
		for _, item := range items {
			slot := Slot{Param: param.Name, Expr: item}
			if _, spread := item.(*syntax.Unary); spread {
				return nil
			}
			if param.Keywords && arg.Name != nil {
				slot.Label = arg.Name.Name
			}
			slots = append(slots, slot)
		}
	}
	return slots
}

// ListItems returns the items of a list or tuple that is written out.
func ListItems(expr syntax.Expr) ([]syntax.Expr, bool) {
	switch expr := expr.(type) {
	case *syntax.List:
		return expr.Items, true
	case *syntax.Tuple:
		return expr.Items, true
	default:
		return nil, false
	}
}

// UsualImport returns the statement that imports a name such as ff or date, or "" for any other.
func UsualImport(name string) string { return usualImports[name] }

// explainGaps rewords the diagnostic of each `...` in a step to say what the step lacks.
func (c *checker) explainGaps() {
	for i := range c.Diagnostics {
		gap := &c.Diagnostics[i]
		if gap.Code != "incomplete" {
			continue
		}
		// Steps are in order of evaluation, so the first that holds the gap is the innermost.
		for _, step := range c.Steps {
			if step.explain(gap) {
				break
			}
		}
	}
}

func (s *Step) explain(gap *diag.Diagnostic) bool {
	for _, call := range s.Calls {
		if call.Op == nil || !call.Syntax.Span().Contains(gap.Span) {
			continue
		}
		for _, slot := range s.Slots() {
			if slot.Expr != nil && slot.Expr.Span().Contains(gap.Span) {
				gap.Message = diag.Textf("%s needs %s", call.Op.Method(), inputWords(slot.Label))
				gap.Hint = diag.Textf("connect a step to it, or write one's name in place of the ...")
				return true
			}
		}
		for i, arg := range call.Syntax.Args {
			if arg.Value.Span().Contains(gap.Span) && call.Params[i] != "" {
				gap.Message = diag.Textf("%s needs %s", call.Op.Method(), settingWords(call.Params[i]))
				return true
			}
		}
	}
	return false
}

func inputWords(label string) string {
	switch label {
	case "input":
		return "an input"
	case "left", "right":
		return "its " + label + " input"
	default:
		return "its input " + label
	}
}

func settingWords(param string) string {
	switch param {
	case "predicates", "constraints":
		return "a condition"
	case "exprs", "named", "columns", "by":
		return "a column"
	case "aggs":
		return "an aggregate"
	case "on", "left_on", "right_on":
		return "a key column for " + strconv.Quote(param)
	case "source", "file", "workbook":
		return "a file"
	default:
		return "a value for " + strconv.Quote(param)
	}
}
