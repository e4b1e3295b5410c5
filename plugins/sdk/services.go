package sdk

import (
	"encoding/json"
	"errors"
)

// Service is something that Headrace does for a plugin.
type Service[In, Out any] string

// Call asks Headrace. It fails if the tool lacks the grant.
func (s Service[In, Out]) Call(input In) (output Out, err error) {
	encoded, err := json.Marshal(input)
	if err != nil {
		return output, err
	}
	reply := callHost(HostCall{Service: string(s), Input: encoded})
	if reply.Error != "" {
		return output, errors.New(reply.Error)
	}
	err = json.Unmarshal(reply.Result, &output)
	return output, err
}

// Fetch makes an HTTP request. It needs Grants.Hosts. Any status is a result, not an error.
const Fetch Service[HTTPRequest, HTTPResponse] = "http.fetch"

// These read the files attached to the chat. They need Grants.Attachments.
const (
	ListFiles   Service[struct{}, []Attached] = "attachments.list"
	ReadFile    Service[FileRange, Excerpt]   = "attachments.read"
	SearchFiles Service[FileQuery, Matches]   = "attachments.search"
)

// These reach Headrace's API as the calling user. They need Grants.API.
const (
	SearchAPI   Service[Query, Endpoints]        = "api.search"
	DescribeAPI Service[Named, json.RawMessage]  = "api.describe"
	CallAPI     Service[APIRequest, APIResponse] = "api.call"
)

// DatabaseSchema lists the tables of a database resource. It needs Grants.Database.
const DatabaseSchema Service[SchemaQuery, Tables] = "database.schema"

// SearchManual finds sections of Headrace's manual. It needs Grants.Manual.
const SearchManual Service[Query, []Passage] = "manual.search"

// These ask the npm registry that the server uses. They need Grants.NPM.
const (
	SearchNPM  Service[Query, []Package] = "npm.search"
	NPMPackage Service[Named, Package]   = "npm.package"
)

// NextTimes says when a schedule would be due, in RFC 3339. It needs no grant.
const NextTimes Service[Cron, []string] = "cron.next"

// These keep values between calls, apart for each plugin and user. They need Grants.Store.
// StoreGet gives null for a key that is not there, and setting null removes a key.
const (
	StoreGet  Service[Key, json.RawMessage] = "store.get"
	StoreSet  Service[Entry, struct{}]      = "store.set"
	StoreKeys Service[struct{}, []string]   = "store.keys"
)

// HTTPRequest is a GET unless it says otherwise.
type HTTPRequest struct {
	Method  string            `json:"method,omitempty"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body,omitempty"`
	// Bytes is the body if it is not text.
	Bytes []byte `json:"bytes,omitempty"`
	// MaxBytes, if set, cuts the response's body short.
	MaxBytes int `json:"max_bytes,omitempty"`
}

// HTTPResponse has a Body if that is UTF-8, and Bytes if not. The names of its headers are in lower case.
type HTTPResponse struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
	Bytes   []byte            `json:"bytes,omitempty"`
	Cut     bool              `json:"cut,omitempty"`
}

// Attached is a file that the user gave to the chat.
type Attached struct {
	Name  string `json:"name"`
	Bytes int    `json:"bytes"`
}

// FileRange names some lines of a file.
type FileRange struct {
	Name   string `json:"name" doc:"The attached file's name."`
	Line   int    `json:"line,omitempty" doc:"The first line to read, from 1."`
	Column int    `json:"column,omitempty" doc:"Where in that line to begin, as an earlier result gave it."`
	Lines  int    `json:"lines,omitempty" doc:"How many lines to read; 200 by default."`
}

// Excerpt is a part of a file.
type Excerpt struct {
	TotalLines int `json:"total_lines"`
	// Next is where to go on, unless the file has ended.
	Next *FileRange `json:"next,omitempty"`
	Text string     `json:"text"`
}

// FileQuery asks for the lines that match.
type FileQuery struct {
	Pattern string `json:"pattern" doc:"A regular expression; letter case is ignored."`
	Name    string `json:"name,omitempty" doc:"Only this file."`
}

// Matches are the first of Total lines.
type Matches struct {
	Matches []Match `json:"matches"`
	Total   int     `json:"total"`
}

// Match is a line, or the part of a long one around what was found.
type Match struct {
	Name string `json:"name"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Query is a search by words.
type Query struct {
	Query string `json:"query" doc:"A few keywords."`
}

// Named names an endpoint or a package.
type Named struct {
	Name string `json:"name"`
}

// Endpoints are those that match a query, and the categories of all.
type Endpoints struct {
	Endpoints  []Endpoint `json:"endpoints"`
	Categories []string   `json:"categories"`
}

// Endpoint is a route of the API.
type Endpoint struct {
	Name       string   `json:"name"`
	Method     string   `json:"method"`
	Summary    string   `json:"summary"`
	Parameters []string `json:"parameters,omitempty"`
	Body       []string `json:"body,omitempty"`
	// Data means that the answer may hold rows, results or logs.
	Data bool `json:"data,omitempty"`
	// Refusal says what to do instead, for a route that no tool may call.
	Refusal string `json:"refusal,omitempty"`
}

// APIRequest calls an endpoint. Parameters are those of its path and query.
type APIRequest struct {
	Name       string                     `json:"name"`
	Parameters map[string]json.RawMessage `json:"parameters,omitempty"`
	Body       json.RawMessage            `json:"body,omitempty"`
}

// APIResponse is an endpoint's answer. A body that is not JSON comes as a string.
type APIResponse struct {
	Status int             `json:"status"`
	Body   json.RawMessage `json:"body,omitempty"`
}

// SchemaQuery names a database.
type SchemaQuery struct {
	Resource string `json:"resource" doc:"The path of a database resource, such as f/sales/warehouse."`
	Table    string `json:"table,omitempty" doc:"Only the tables whose names contain this."`
}

// Tables are the first tables of a database with their columns, then more by name, of Total.
type Tables struct {
	Tables []Table `json:"tables"`
	Total  int     `json:"total"`
}

// Table is a table or a view.
type Table struct {
	Name    string   `json:"name"`
	Columns []Column `json:"columns,omitempty"`
}

// Column has its type as the database spells it.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Passage is a section of the manual. Link opens it when written in a chat.
type Passage struct {
	Title string `json:"title"`
	Link  string `json:"link"`
	Text  string `json:"text"`
}

// Package is one on npm. NPMPackage adds the start of its README and of its type definitions.
type Package struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description,omitempty"`
	Readme      string `json:"readme,omitempty"`
	Types       string `json:"types,omitempty"`
}

// Key names a stored value.
type Key struct {
	Key string `json:"key"`
}

// Entry is a stored value.
type Entry struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

// Cron is an expression in a time zone.
type Cron struct {
	Expression string `json:"expression" doc:"Five fields, or six with seconds first."`
	Timezone   string `json:"timezone,omitempty" doc:"Such as Europe/Paris; UTC by default."`
	Count      int    `json:"count,omitempty" doc:"How many times to list; 5 by default."`
}
