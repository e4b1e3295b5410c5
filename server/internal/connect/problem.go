package connect

import (
	"errors"
	"io/fs"
	"strconv"

	"headrace/shared/clip"
	"headrace/shared/diag"
	"headrace/shared/plan"
)

// problem is a plan.Problem that can travel as an error.
type problem plan.Problem

func (p *problem) Error() string { return p.Message.String() }

func fail(code, format string, args ...any) *problem {
	return &problem{Code: code, Severity: diag.Error, Message: diag.Textf(format, args...)}
}

func warn(code, format string, args ...any) *problem {
	return &problem{Code: code, Severity: diag.Warning, Message: diag.Textf(format, args...)}
}

func (p *problem) hint(format string, args ...any) *problem {
	p.Hint = diag.Textf(format, args...)
	return p
}

func (p *problem) blame(param string) *problem {
	p.Param = param
	return p
}

// offer adds a remedy, and spells it out in the hint for those who cannot click on it.
func (p *problem) offer(param string, code any, purpose string) *problem {
	fix := argument(param, code)
	if p.Hint != nil {
		p.Hint = diag.Textf("%s, or ", p.Hint)
	}
	p.Hint = diag.Textf("%spass %s=%s %s", p.Hint, param, fix.Code, purpose)
	p.Remedies = append(p.Remedies, fix)
	return p
}

func argument(param string, code any) plan.Remedy {
	return plan.Remedy{Param: param, Code: diag.Textf("%s", code)}
}

// asProblem explains why the named file could not be read. It drops the host's own paths.
func asProblem(err error, name string) *problem {
	if known, ok := errors.AsType[*problem](err); ok {
		return known
	}
	if errors.Is(err, ErrOutside) {
		return fail("outside-folder", "%s", err).hint("name a file in the data folder, without `..` or a leading slash")
	}
	if errors.Is(err, ErrUnmounted) {
		return fail("missing-file", "%s", err)
	}
	return fail("unreadable-file", "cannot read %q: %s", name, withoutPath(err))
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// excerpt marks a cell's value for a message, and shortens a long one.
func excerpt(value string) diag.Text {
	const longest = 60
	return diag.Data(clip.Bytes(value, longest))
}

// literal returns the code of a text that may come from the data.
func literal(value string, fromData bool) diag.Text {
	quoted := strconv.Quote(value)
	return diag.Textf("%q", diag.Text{{Text: quoted[1 : len(quoted)-1], FromData: fromData}})
}

// literals returns the code of a list of texts.
func literals(values []string, fromData bool) diag.Text {
	items := make([]diag.Text, len(values))
	for i, value := range values {
		items[i] = literal(value, fromData)
	}
	return diag.Textf("[%s]", diag.Join(items, ", "))
}

// or returns what an argument was given as, or else its default.
func or[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}
