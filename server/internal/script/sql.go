package script

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/database"
	"headrace/shared/diag"
)

// Querier is a connection on which a SQL script runs its statements.
type Querier interface {
	Query(ctx context.Context, statement string, args ...database.Arg) iter.Seq2[json.RawMessage, error]
	Close() error
}

const databaseParam = "database"

// ConnectionParam is the parameter by which a language's scripts are given what they query, if there is one.
func ConnectionParam(language string) string {
	switch {
	case language == GraphQL:
		return apiParam
	case isSQL(language):
		return databaseParam
	}
	return ""
}

// DatabaseOf returns the path of the resource that a SQL script names in a comment, if it does.
func DatabaseOf(language, code string) string {
	if !isSQL(language) {
		return ""
	}
	return parseSQL(language, code).database
}

func outlineSQL(language, code string) *outline {
	s := parseSQL(language, code)
	var params []param
	if kind := dialects[language].resourceType; kind != "" && s.database == "" {
		params = append(params, param{Name: databaseParam, Schema: schema{Resource: kind}})
	}
	for _, each := range s.params {
		if !slices.ContainsFunc(params, func(other param) bool { return other.Name == each.Name }) {
			params = append(params, each.typed())
		}
	}
	return &outline{Entries: map[string][]param{Main: params}, Errors: s.faults}
}

// typed returns the parameter with its schema, and its default as JSON.
func (p sqlParam) typed() param {
	typed := p.param
	typed.Schema = sqlSchema(strings.ToLower(strings.TrimSpace(p.sqlType)))
	switch text := string(p.Default); {
	case strings.EqualFold(text, "null"):
		typed.Default = json.RawMessage("null")
	case typed.Schema.Type == "boolean":
		typed.Default = validJSON(strings.ToLower(text))
	case p.HasDefault && (typed.Schema.Type == "string" || !json.Valid(p.Default)):
		typed.Default, _ = json.Marshal(unquote(text))
	}
	return typed
}

func sqlSchema(sqlType string) schema {
	if element, ok := strings.CutSuffix(sqlType, "[]"); ok {
		return schema{Type: "array", Items: new(sqlSchema(element))}
	} else if element, ok := strings.CutPrefix(sqlType, "array<"); ok {
		return schema{Type: "array", Items: new(sqlSchema(strings.TrimSuffix(element, ">")))}
	}
	name := strings.TrimRight(sqlType[:strings.IndexAny(sqlType+" ", " (")], "0123456789")
	among := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	switch {
	case among("int integer tinyint smallint mediumint bigint hugeint uint uinteger ubigint serial bigserial smallserial oid"):
		return schema{Type: "integer"}
	case among("float real double numeric decimal number bignumeric money"):
		return schema{Type: "number"}
	case among("bool boolean bit"):
		return schema{Type: "boolean"}
	case among("json jsonb variant object"):
		return schema{Type: "object"}
	case among("date"):
		return schema{Type: "string", Format: "date"}
	case strings.HasPrefix(name, "timestamp") || strings.HasPrefix(name, "datetime"):
		return schema{Type: "string", Format: "date-time"}
	case among("bytea blob bytes binary varbinary"):
		return schema{Type: "string", ContentEncoding: "base64"}
	}
	return schema{Type: "string"}
}

func (s *Session) querySQL(ctx context.Context, job Job) (json.RawMessage, error) {
	parsed := parseSQL(job.Language, job.Code)
	if parsed.faults != nil {
		return nil, parsed.faults[0].failure("SyntaxError", "main.sql")
	}
	var args map[string]json.RawMessage
	if err := json.Unmarshal(job.Args, &args); err != nil {
		return nil, fmt.Errorf("the arguments are not JSON: %w", err)
	}
	conn, err := s.connect(ctx, job, parsed.database, args[databaseParam])
	if err != nil {
		return nil, err
	}
	defer conn.Close()

	all := strings.HasPrefix(parsed.collection, "all_statements") || parsed.collection == "legacy" && len(parsed.statements) > 1
	var results [][]byte
	room := largestResult
	for i, each := range parsed.statements {
		text, bound := parsed.bind(job.Language, job.Code, each, args)
		kept := all || i == len(parsed.statements)-1
		result, err := collect(conn.Query(ctx, text, bound...), parsed.collection, kept, &room)
		if err != nil {
			lead := pattern(`^(?:\s|--.*|/\*(?s:.*?)\*/)*`)().FindString(job.Code[each.start:each.end])
			line, _ := diag.Position(job.Code, each.start+len(lead))
			return nil, fault{Message: err.Error(), Line: line}.failure(ExecutionErr, "main.sql")
		}
		if kept {
			results = append(results, result)
		}
	}
	if all || len(results) == 0 {
		return jsonArray(results), nil
	}
	return results[0], nil
}

func jsonArray(items [][]byte) []byte {
	return slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))
}

// collect reads a statement's rows to their end, and returns what collection asks for, taking its size from room.
func collect(rows iter.Seq2[json.RawMessage, error], collection string, kept bool, room *int) ([]byte, error) {
	firstOnly := strings.Contains(collection, "first_row")
	var items [][]byte
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		if !kept || firstOnly && items != nil {
			continue
		}
		if strings.HasSuffix(collection, "_scalar") {
			row = json.RawMessage(cmp.Or(gjson.GetBytes(row, "@values|0").Raw, "null"))
		}
		if *room -= len(row) + 1; *room < 0 {
			return nil, errResultTooLarge
		}
		items = append(items, slices.Clone(row))
	}
	switch {
	case !firstOnly:
		return jsonArray(items), nil
	case items == nil:
		return []byte("null"), nil
	}
	return items[0], nil
}

// bind returns a statement in its driver's placeholders, and their values. No value ever joins the text.
func (s *sqlScript) bind(language, code string, st statement, given map[string]json.RawMessage) (string, []database.Arg) {
	var text strings.Builder
	var args []database.Arg
	numbers := map[int]int{}
	done := st.start
	for _, each := range st.uses {
		p := s.params[each.param]
		anonymous := language == MySQL || language == SQLite || language == Snowflake
		if anonymous || numbers[each.param] == 0 {
			value := given[p.Name]
			if value == nil || string(value) == "null" {
				value = json.RawMessage(cmp.Or(string(p.typed().Default), "null"))
			}
			args = append(args, database.Arg{Name: p.Name, Type: p.sqlType, Value: value})
			numbers[each.param] = len(args)
		}
		marker := "$" + strconv.Itoa(numbers[each.param])
		switch {
		case anonymous:
			marker = "?"
		case language == SQLServer:
			marker = "@P" + marker[1:]
		case language == BigQuery:
			marker = p.marker
		case language == DuckDB && sqlSchema(strings.ToLower(p.sqlType)).ContentEncoding != "":
			marker = "from_base64(" + marker + ")"
		case language == DuckDB && p.sqlType != "":
			marker = "CAST(" + marker + " AS " + p.sqlType + ")"
		}
		text.WriteString(code[done:each.start] + marker)
		done = each.end
	}
	return text.String() + code[done:st.end], args
}
