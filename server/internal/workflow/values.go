package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
	"headrace/server/internal/script"
	"headrace/shared/clip"
	"headrace/shared/openflow"
)

// textOf and member are for values that look nothing up, and so cannot fail.
func textOf(value *expr.Value) string {
	text, _ := value.Text()
	return text
}

func member(value *expr.Value, path ...string) *expr.Value {
	for _, name := range path {
		value, _ = value.Member(name)
	}
	return value
}

// with returns an object that has more members than base, or other ones. It copies nothing.
func with(base *expr.Value, members map[string]*expr.Value) *expr.Value {
	names := func() []string {
		names := slices.Clip(base.Names())
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return names
	}
	return expr.Object(names, func(name string) (*expr.Value, error) {
		if value, found := members[name]; found || !base.IsObject() {
			return value, nil
		}
		return base.Member(name)
	})
}

func withDefaults(args *expr.Value, parameters []openflow.Parameter) *expr.Value {
	defaults := map[string]*expr.Value{}
	for _, p := range parameters {
		if p.Default != nil && member(args, p.Name) == nil {
			defaults[p.Name] = expr.JSON(string(p.Default))
		}
	}
	return with(args, defaults)
}

// withIter returns an iteration's input. An outer loop's iter moves to iter_parent, that one's to iter_parent_parent.
func withIter(input *expr.Value, index int, item *expr.Value) *expr.Value {
	members := map[string]*expr.Value{}
	value := with(nil, map[string]*expr.Value{"index": expr.JSON(strconv.Itoa(index)), "value": item})
	for name := "iter"; value != nil; name += "_parent" {
		members[name], value = value, member(input, name)
	}
	return with(input, members)
}

// errorIn returns what expressions know as error: a result's, or those of the results in an array.
func errorIn(result *expr.Value) *expr.Value {
	if !result.IsArray() {
		return member(result, "error")
	}
	var last *expr.Value
	var messages []string
	for i, item := range result.Items() {
		if found := errorIn(item); !found.IsNull() {
			fields := gjson.Parse(textOf(found))
			last, messages = found, append(messages, fmt.Sprintf("[%s] %s", cmp.Or(fields.Get("step_id").Str, strconv.Itoa(i)), fields.Get("message").Str))
		}
	}
	if len(messages) < 2 {
		return last
	}
	return with(expr.Of(map[string]string{"name": multipleErrors, "message": strings.Join(messages, "; ")}), map[string]*expr.Value{"errors": result})
}

// The names of the errors that the engine raises.
const (
	multipleErrors = "MultipleErrors"
	earlyStopError = "EarlyStopError"
	disapproved    = "SuspendedDisapproved"
	timedOut       = "SuspendedTimedOut"
	manualFailure  = "ManualFailure"
	cancelledError = "Canceled"
)

// longestMessage bounds an error's message and stack, which every record above the step repeats.
const longestMessage = 16 << 10

func named(name, format string, args ...any) error {
	return &script.Error{Name: name, Message: fmt.Sprintf(format, args...)}
}

// describe turns any error into a step's, with secrets masked.
func describe(err error, stepID string, mask func(string) string) *Error {
	described := script.Error{Name: script.ExecutionErr, Message: err.Error()}
	if own, ok := errors.AsType[*script.Error](err); ok {
		described = *own
	}
	for _, text := range []*string{&described.Name, &described.Message, &described.Stack} {
		*text = clip.Bytes(mask(*text), longestMessage)
	}
	return &Error{described, stepID}
}

func (e *Error) result() *expr.Value { return expr.Of(map[string]*Error{"error": e}) }
