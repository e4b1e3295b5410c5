package script

import (
	"encoding/json"
	"slices"
)

// tsModule holds the top-level declarations that a signature may refer to.
type tsModule struct {
	types, values, functions map[string]tokens
	enums                    map[string][]param
	// exported maps each exported name to the local one.
	exported map[string]string
	// open holds the named types being read, which must not be entered again.
	open []string
	// budget bounds the work on types that refer to each other many times over.
	budget int
}

// typeScriptEntries returns the parameters of those entries that code exports.
func typeScriptEntries(code string) map[string][]param {
	m := &tsModule{
		types: map[string]tokens{}, values: map[string]tokens{}, functions: map[string]tokens{},
		enums: map[string][]param{}, exported: map[string]string{}, budget: 10_000,
	}
	top, _ := scanTypeScript(code, 0, 0)
	for i := range top {
		m.declare(top, i)
	}
	entries := map[string][]param{}
	for _, entry := range []string{Main, Preprocessor} {
		if local, ok := m.exported[entry]; ok {
			entries[entry] = m.members(m.functions[local].split(","))
		}
	}
	return entries
}

// declare notes the declaration whose keyword is at top[i], if there is one.
func (m *tsModule) declare(top tokens, i int) {
	name, rest := top.at(i+1), top[min(i+2, len(top)):]
	switch top.at(i) {
	case "export":
		if name == "{" {
			for _, item := range top[i+1].inner.split(",") {
				m.exported[item.at(len(item)-1)] = item.at(0)
			}
		}
		return
	case "function":
		if open := slices.IndexFunc(rest, func(t token) bool { return t.text == "(" }); open >= 0 {
			m.functions[name] = rest[open].inner
		}
	case "const", "let", "var":
		_, value, _ := rest.statement().cut("=")
		m.values[name] = value
		if open := slices.IndexFunc(value, func(t token) bool { return t.text == "(" || t.text == "=>" }); open > 0 && value[open].text == "=>" {
			m.functions[name] = value[open-1 : open]
		} else if open >= 0 {
			m.functions[name] = value[open].inner
		}
	case "type":
		if rest.at(0) == "=" {
			m.types[name] = rest.statement()[1:]
		}
	case "interface":
		if open := slices.IndexFunc(rest, func(t token) bool { return t.text == "{" }); open >= 0 {
			m.types[name] = rest[open : open+1]
		}
	case "enum":
		if rest.at(0) == "{" {
			m.enums[name] = enumMembers(rest[0].inner)
		}
	default:
		return
	}
	if top.at(i-1) == "export" || top.at(i-1) == "async" && top.at(i-2) == "export" {
		m.exported[name] = name
	}
}

// statement returns the tokens up to a semicolon, or to a line that does not go on with the one before.
func (t tokens) statement() tokens {
	joins := []string{"|", "&", "=", ":", ",", "<", ">", "?", ".", "=>", "+"}
	for i, each := range t {
		continues := slices.Contains(joins, each.text) || slices.Contains(joins, t.at(i-1)) && t.at(i-1) != ">"
		if each.text == ";" || i > 0 && each.first && !continues {
			return t[:i]
		}
	}
	return t
}

func enumMembers(body tokens) (members []param) {
	next := 0
	for _, member := range body.split(",") {
		_, value, _ := member.cut("=")
		encoded := value.literal()
		if encoded == nil {
			encoded, _ = json.Marshal(next)
		}
		_ = json.Unmarshal(encoded, &next) // unless it is text
		members, next = append(members, param{Name: member.at(0), Default: encoded}), next+1
	}
	return members
}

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
		found := param{Schema: m.schema(annotation), HasDefault: hasDefault || head.at(1) == "?", Default: m.constant(value)}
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
	case "Resource":
		return schema{Type: "object", Resource: unquote(argument.at(0))}
	case "Record", "Partial", "Pick", "Omit":
		return schema{Type: "object"}
	}
	return schema{}
}

func (m *tsModule) named(name string) schema {
	switch name {
	case "string", "number", "boolean", "object":
		return schema{Type: name}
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
	if !ok || slices.Contains(m.open, name) {
		return schema{Type: "object", Resource: name}
	}
	m.open = append(m.open, name)
	aliased := m.schema(declared)
	m.open = m.open[:len(m.open)-1]
	if aliased.Type == "object" && aliased.Resource == "" {
		aliased.Resource = name
	}
	return aliased
}
