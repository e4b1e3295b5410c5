package check

import (
	"strings"

	"headrace/shared/diag"
	"headrace/shared/ops"
	"headrace/shared/syntax"
)

// compute works out an operation that gives a constant.
func (c *checker) compute(call *ops.Call) any {
	value := ops.Value{Data: call.Compute()}
	if call.Op.IsPython() {
		c.unfixable = append(c.unfixable, call.Span) // where the items that it makes are reported
		c.size += value.Size()
	}
	if c.size > maxSize {
		return ops.Broken{}
	}
	return value.Data
}

func (c *checker) format(expr *syntax.Format) any {
	var text strings.Builder
	known := true
	for _, part := range expr.Parts {
		style := ""
		if styled, ok := part.(*syntax.Styled); ok {
			part, style = styled.Value, styled.Style
		}
		value := c.operand(part)
		spelled, problem := ops.Styled(value, style)
		if problem != nil && !value.IsBroken() && !c.printing {
			c.Report(*problem)
		}
		text.WriteString(spelled)
		known = known && problem == nil
	}
	if !known {
		return ops.Broken{}
	}
	return text.String()
}

// isDisplay reports whether a statement only shows something, or sets how Polars shows it.
func (c *checker) isDisplay(expr syntax.Expr) bool {
	for !isPrint(expr) {
		switch part := expr.(type) {
		case *syntax.Call:
			expr = part.Func
		case *syntax.Attr:
			if name, ok := part.Of.(*syntax.Name); ok {
				module, _ := c.names[name.Name].value.(namespace)
				return module.receiver == "ff" && part.Name.Name == "Config"
			}
			expr = part.Of
		default:
			return false
		}
	}
	return true
}

// printed returns the last frame among print's arguments, or nil.
func printed(arguments []ops.Argument) (frame any) {
	for _, argument := range arguments {
		if _, ok := argument.Value.Data.(*ops.Frame); ok {
			frame = argument.Value.Data
		}
	}
	return frame
}

// noteSharing keeps track of the lists that have two names. In Python, += on one would change both.
func (c *checker) noteSharing(stmt *syntax.Assign, value ops.Value) {
	if _, isList := value.Data.(ops.List); !isList {
		return
	}
	switch source := stmt.Value.(type) {
	case *syntax.Name:
		c.shared[c.Uses[source]], c.shared[c.Bindings[len(c.Bindings)-1]] = true, true
	case *syntax.Binary:
		if name, ok := source.Left.(*syntax.Name); ok && stmt.Augmented && c.shared[c.Uses[name]] {
			c.refuse(source.OpSpan, "not-in-dialect", diag.Textf("%s= on a list that has another name would change both", source.Op),
				"write it out, as in "+name.Name+" = "+name.Name+" "+source.Op+" ...")
		}
	}
}
