package expr

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// copiedWhole is the size up to which a value costs less to copy in than to read part by part.
const copiedWhole = 1 << 10

// evaluation is the Go side of one expression's run. It answers the requests of prelude.js.
type evaluation struct {
	want  string // value, truth or syntax
	code  string
	scope Scope

	lent     []*Value // by handle
	integers wideIntegers

	done      bool
	result    *Value
	err       error
	exhausted bool // the memory could not grow
}

// answer takes a verb, a space and its argument. The first letter of the reply says what follows it.
func (e *evaluation) answer(request string) string {
	verb, argument, _ := strings.Cut(request, " ")
	if verb == "result" {
		text, err := e.integers.restore(argument)
		e.done, e.result, e.err = true, JSON(text), err
		return "u"
	}
	first, second := gjson.Get(argument, "0"), gjson.Get(argument, "1").String()
	var lent *Value
	if handle := int(first.Int()); handle >= 0 && handle < len(e.lent) {
		lent = e.lent[handle]
	}
	switch verb {
	case "job":
		return "v" + Of([]string{e.want, e.code}).text
	case "name":
		value, defined := e.scope.Name(first.Str)
		if !defined {
			return "r" + first.Str + " is not defined here"
		}
		return e.lend(value, nil)
	case "member":
		return e.lend(lent.Member(second))
	case "whole":
		return e.copyIn(lent)
	case "lookup":
		return e.lend(e.scope.Lookup(markerPrefix(first.Str) + second))
	case "random":
		return fmt.Sprint("v", rand.Float64())
	case "untouched":
		e.done, e.result = true, lent
	case "thrown":
		e.done, e.err = true, &Error{first.Str, second}
	}
	return "u"
}

// lend copies in a small value, and gives a handle to any other.
func (e *evaluation) lend(value *Value, err error) string {
	switch {
	case err != nil:
		return "e" + err.Error()
	case value == nil:
		return "u"
	case value.text != "" && (len(value.text) <= copiedWhole || !value.IsArray() && !value.IsObject()):
		return e.copyIn(value)
	}
	e.lent = append(e.lent, value)
	if value.IsArray() {
		return fmt.Sprintf("h[%d,%d]", len(e.lent)-1, len(value.Items()))
	}
	return "h[" + strconv.Itoa(len(e.lent)-1) + "]"
}

func (e *evaluation) copyIn(value *Value) string {
	text, err := value.Text()
	if err != nil {
		return "e" + err.Error()
	}
	e.integers.note(text)
	return "v" + text
}
