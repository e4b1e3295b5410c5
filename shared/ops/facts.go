package ops

import (
	"fmt"
	"hash/fnv"
	"io"
	"slices"

	"headrace/shared/diag"
	"headrace/shared/plan"
	"headrace/shared/types"
)

// Fact asks the host a question and reports the problems in its answer. If there is no
// answer yet, or an error in it, the step ends here with an open schema. It sets need.Key.
func (c *Call) Fact(need plan.Need) plan.Fact {
	if slices.ContainsFunc(c.Frames(), func(f *Frame) bool { return f.Blocked }) {
		panic(bailout{})
	}
	need.Key = c.key(0)
	fact, ok := c.host.Fact(need)
	for _, problem := range fact.Problems {
		c.host.Report(c.diagnose(problem))
		ok = ok && problem.Severity != diag.Error
	}
	if !ok {
		panic(bailout{})
	}
	c.stamps = append(c.stamps, fact.Stamp)
	for _, column := range fact.Columns { // a closer look at the same file may find other types
		c.stamps = append(c.stamps, column.Type.String())
	}
	return fact
}

func (c *Call) diagnose(problem plan.Problem) diag.Diagnostic {
	found := diag.Diagnostic{Code: problem.Code, Severity: problem.Severity, Span: c.Span, Message: problem.Message, Hint: problem.Hint}
	if i := c.Op.Param(problem.Param); problem.Param != "" && i >= 0 && c.given[i] {
		found.Span = c.host.LineOf(c.args[i], problem.Line)
	} else if i := slices.Index(c.given, true); i >= 0 {
		found.Span = c.args[i].Span
	}
	found.Fixes = c.fixes(problem.Remedies)
	return found
}

func (c *Call) fixes(remedies []plan.Remedy) (fixes []diag.Fix) {
	for _, remedy := range remedies {
		if c.SetArgument != nil {
			fixes = append(fixes, diag.Fix{
				Title: diag.Textf("Set %s=%s", remedy.Param, remedy.Code),
				Edits: []diag.Edit{c.SetArgument(remedy.Param, remedy.Code.String())},
			})
		}
	}
	return fixes
}

// key identifies what a call computes, whatever its variables are named and however it is laid out.
func (c *Call) key(port int) string {
	hash := fnv.New128a()
	c.fingerprint(hash)
	_, _ = fmt.Fprintf(hash, "%q%d", c.stamps, port)
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (c *Call) fingerprint(w io.Writer) {
	_, _ = fmt.Fprintf(w, "%s%t(", c.Op.Name, c.Polars)
	c.self.fingerprint(w)
	for i, param := range c.Op.Params() {
		if c.given[i] {
			_, _ = io.WriteString(w, param.Name)
			c.args[i].fingerprint(w)
		}
	}
	_, _ = io.WriteString(w, ")")
}

func (v Value) fingerprint(w io.Writer) {
	switch data := v.Data.(type) {
	case List:
		_, _ = fmt.Fprintf(w, "[%d", len(data))
		for _, item := range data {
			item.fingerprint(w)
		}
	case Dict:
		_, _ = fmt.Fprintf(w, "{%d", len(data))
		for _, entry := range data {
			entry.Key.fingerprint(w)
			entry.Value.fingerprint(w)
		}
	case *Call:
		data.fingerprint(w)
	case *Frame:
		if data.key == "" {
			data.key = data.origin.key(data.port)
		}
		_, _ = io.WriteString(w, data.key)
	case Field:
		_, _ = fmt.Fprintf(w, "%q%s%v;", data.Name, data.Type, data.Value)
	case types.Type:
		_, _ = fmt.Fprintf(w, "%s%s%q%q;", data, data.Unit, data.Categories, types.Schema{Columns: data.Fields}.Names())
	default:
		_, _ = fmt.Fprintf(w, "%T%#v;", data, data)
	}
}
