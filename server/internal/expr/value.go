package expr

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"headrace/shared/plainjson"
)

// Value is JSON whose parts are found once, however often they are read. It never changes and is safe
// for concurrent use. A nil Value is undefined.
type Value struct {
	text string // empty for an Array or an Object

	names  func() []string
	member func(name string) (*Value, error)

	index   sync.Once
	items   []*Value
	members map[string]*Value
}

// JSON returns the value that valid JSON spells. No text at all is null.
func JSON(text string) *Value { return &Value{text: cmp.Or(strings.TrimSpace(text), "null")} }

// Of returns a Go value that is known to encode.
func Of(value any) *Value { return JSON(string(plainjson.Of(value))) }

// Object returns an object whose members cost nothing until they are read. member returns nil for one that it lacks.
func Object(names func() []string, member func(name string) (*Value, error)) *Value {
	return &Value{names: names, member: member}
}

// Array returns an array of items, which it keeps.
func Array(items []*Value) *Value { return &Value{items: items} }

// IsObject reports whether v is an object.
func (v *Value) IsObject() bool {
	return v != nil && (v.member != nil || strings.HasPrefix(v.text, "{"))
}

// IsArray reports whether v is an array.
func (v *Value) IsArray() bool {
	return v != nil && (v.text == "" && v.member == nil || strings.HasPrefix(v.text, "["))
}

// IsNull reports whether v is null or undefined.
func (v *Value) IsNull() bool { return v == nil || v.text == "null" }

// Truthy reports whether JavaScript takes v for true.
func (v *Value) Truthy() bool {
	if v.IsObject() || v.IsArray() {
		return true
	}
	if v.IsNull() || v.text == "false" || v.text == `""` {
		return false
	}
	n, err := strconv.ParseFloat(v.text, 64)
	return err != nil || n != 0
}

// Text returns v as JSON, in which undefined is null.
func (v *Value) Text() (string, error) {
	switch {
	case v == nil:
		return "null", nil
	case v.text != "":
		return v.text, nil
	case v.member == nil:
		return v.arrayText()
	}
	var members []string
	for _, name := range v.names() {
		member, err := v.member(name)
		if err != nil {
			return "", err
		}
		if member == nil {
			continue
		}
		text, err := member.Text()
		if err != nil {
			return "", err
		}
		members = append(members, Of(name).text+":"+text)
	}
	return "{" + strings.Join(members, ",") + "}", nil
}

func (v *Value) arrayText() (_ string, err error) {
	texts := make([]string, len(v.items))
	for i, item := range v.items {
		if texts[i], err = item.Text(); err != nil {
			return "", err
		}
	}
	return "[" + strings.Join(texts, ",") + "]", nil
}

// Names returns the names of an object's members, in order.
func (v *Value) Names() (names []string) {
	switch {
	case !v.IsObject():
	case v.names != nil:
		return v.names()
	default:
		gjson.Parse(v.text).ForEach(func(name, _ gjson.Result) bool {
			names = append(names, name.Str)
			return true
		})
	}
	return names
}

// Items returns the items of an array.
func (v *Value) Items() []*Value {
	if !v.IsArray() {
		return nil
	}
	v.index.Do(v.findParts)
	return v.items
}

// Member returns a member of an object, or an array's item or length.
func (v *Value) Member(name string) (*Value, error) {
	switch {
	case v.IsArray():
		if name == "length" {
			return JSON(strconv.Itoa(len(v.Items()))), nil
		}
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(v.Items()) && strconv.Itoa(i) == name {
			return v.items[i], nil
		}
	case !v.IsObject():
	case v.member != nil:
		return v.member(name)
	default:
		v.index.Do(v.findParts)
		return v.members[name], nil
	}
	return nil, nil
}

func (v *Value) findParts() {
	if v.IsObject() {
		v.members = map[string]*Value{}
	}
	gjson.Parse(v.text).ForEach(func(name, part gjson.Result) bool {
		if v.members != nil {
			v.members[name.Str] = JSON(part.Raw)
		} else {
			v.items = append(v.items, JSON(part.Raw))
		}
		return true
	})
}
