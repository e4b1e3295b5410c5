package script

import (
	"encoding/json"
	"slices"
	"strings"
)

// members reads parameters or fields: name?: type = default.
func (m *tsModule) members(list []tokens) []param {
	params := []param{}
	for _, member := range list {
		if member.at(0) == "readonly" && len(member) > 1 && member.at(1) != ":" {
			member = member[1:]
		}
		declared, value, hasDefault := member.cut("=")
		head, annotation, _ := declared.cut(":")
		if head.at(0) == "..." || head.at(0) == "this" {
			continue
		}
		found := param{Schema: m.schema(annotation), HasDefault: hasDefault || head.at(1) == "?", Default: m.constant(value), Typed: len(annotation) > 0}
		if name := head.at(0); name != "{" && name != "[" {
			found.Name = unquote(name)
		}
		if len(annotation) == 0 && typeOfJSON(found.Default) == "integer" {
			if last := value.at(len(value) - 1); last[len(last)-1] != 'n' || last[0] > '9' {
				found.Schema.Type = "number"
			} else {
				found.Schema.Type = "integer"
			}
		}
		params = append(params, found)
	}
	return params
}

func (m *tsModule) constant(value tokens) json.RawMessage {
	if named, ok := m.values[value.at(0)]; ok && len(value) == 1 {
		return named.literal()
	}
	for _, member := range m.enums[value.at(0)] {
		if len(value) == 3 && member.Name == value.at(2) {
			return member.Default
		}
	}
	return value.literal()
}

// schema reads a type. What JSON Schema has no word for allows any value.
func (m *tsModule) schema(t tokens) schema {
	if m.budget--; m.budget < 0 {
		return schema{}
	}
	var kinds []schema
	nullable := false
	for _, option := range t.split("|") {
		if text := option.at(0); len(option) == 1 && (text == "null" || text == "undefined") {
			nullable = true
		} else {
			kinds = append(kinds, m.single(option))
		}
	}
	var whole schema
	for i, kind := range kinds {
		switch nullable = nullable || kind.Nullable; {
		case i == 0:
			whole = kind
		case whole.Type != kind.Type:
			whole = schema{}
		case whole.Enum != nil && kind.Enum != nil:
			whole.Enum = append(slices.Clip(whole.Enum), kind.Enum...)
		default:
			whole = schema{Type: whole.Type}
		}
	}
	whole.Nullable = nullable
	return whole
}

func (m *tsModule) single(t tokens) schema {
	if t.at(0) == "readonly" && len(t) > 1 {
		t = t[1:]
	}
	last := t[len(t)-1]
	_, _, isFunction := t.cut("=>")
	_, _, isIntersection := t.cut("&")
	switch {
	case isFunction:
		return schema{}
	case isIntersection:
		return schema{Type: "object"}
	case len(t) > 1 && last.text == "[" && len(last.inner) == 0:
		return schema{Type: "array", Items: new(m.single(t[:len(t)-1]))}
	case len(t) > 1 && last.text == "[" && last.inner.at(0) == "number":
		return m.itemOf(t[:len(t)-1])
	case len(t) == 1 && last.text == "[":
		return schema{Type: "array"}
	case len(t) == 1 && last.text == "(":
		return m.schema(last.inner)
	case len(t) == 1 && last.text == "{":
		return m.object(last.inner)
	case t.literal() != nil:
		return choices([]param{{Default: t.literal()}})
	case t.at(1) == ".":
		return m.single(t[min(2, len(t)-1):])
	case t.at(1) == "<" && last.text == ">":
		return m.generic(t.at(0), t[2:len(t)-1])
	case len(t) == 1:
		return m.named(last.text)
	}
	return schema{}
}

// itemOf reads the list in typeof LIST[number].
func (m *tsModule) itemOf(list tokens) schema {
	if len(list) == 1 {
		list = list[0].inner
	}
	var items []json.RawMessage
	_ = json.Unmarshal(m.values[list.at(1)].literal(), &items) // any other list has items of any kind
	members := make([]param, len(items))
	for i, item := range items {
		members[i].Default = item
	}
	return choices(members)
}

func choices(members []param) (s schema) {
	for _, member := range members {
		if s.Type, s.Enum = typeOfJSON(member.Default), append(s.Enum, member.Default); s.Type == "integer" {
			s.Type = "number"
		}
	}
	return s
}

func (m *tsModule) object(body tokens) schema {
	var fields []tokens
	for _, part := range body.split(",", ";") {
		for len(part) > 0 {
			field := part.statement()
			if part = part[max(len(field), 1):]; field.at(0) != "[" && field.at(1) != "(" && len(field) > 0 {
				fields = append(fields, field)
			}
		}
	}
	if fields == nil {
		return schema{Type: "object"}
	}
	return schema{Type: "object", Fields: m.members(fields)}
}

func (m *tsModule) generic(name string, argument tokens) schema {
	switch name {
	case "Array", "ReadonlyArray":
		return schema{Type: "array", Items: new(m.schema(argument))}
	case "Readonly":
		return m.schema(argument)
	case "Resource":
		return schema{Type: "object", Resource: unquote(argument.at(0))}
	case "Record", "Partial", "Pick", "Omit":
		return schema{Type: "object"}
	}
	return schema{}
}

func (m *tsModule) named(name string) schema {
	switch name {
	case "string", "number", "boolean", "object", "String", "Number", "Boolean", "Object":
		return schema{Type: strings.ToLower(name)}
	case "bigint":
		return schema{Type: "integer"}
	case "Date":
		return schema{Type: "string", Format: "date-time"}
	case "Base64":
		return schema{Type: "string", ContentEncoding: "base64"}
	case "Uint8Array", "Buffer":
		return schema{Type: "string", ContentEncoding: "base64", OriginalType: "bytes"}
	case "any", "unknown", "never", "void":
		return schema{}
	}
	if members, ok := m.enums[name]; ok {
		return choices(members)
	}
	declared, ok := m.types[name]
	switch {
	case ok && !slices.Contains(m.open, name):
	case name == "Sql" || name == "Email" || strings.ContainsAny(name[:1], "\"'`"):
		return schema{Type: "string"}
	case strings.HasPrefix(name, "DynSelect_") || strings.HasPrefix(name, "DynMultiselect_"):
		return schema{}
	default:
		return schema{Type: "object", Resource: name}
	}
	m.open = append(m.open, name)
	aliased := m.schema(declared)
	for _, base := range m.bases[name] {
		inherited := slices.DeleteFunc(m.schema(base).Fields, func(field param) bool {
			return slices.ContainsFunc(aliased.Fields, func(own param) bool { return own.Name == field.Name })
		})
		aliased.Fields = append(inherited, aliased.Fields...)
	}
	m.open = m.open[:len(m.open)-1]
	if aliased.Type == "object" && aliased.Resource == "" {
		aliased.Resource = name
	}
	return aliased
}
