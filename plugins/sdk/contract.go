package sdk

import "encoding/json"

// Contract is the version of the contract between Headrace and a plugin.
const Contract = 1

// The two things that Headrace asks of a plugin.
const (
	OpDescribe = "describe"
	OpCall     = "call"
)

// Request is what a plugin reads on stdin.
type Request struct {
	Contract int             `json:"contract"`
	Op       string          `json:"op"`
	Tool     string          `json:"tool,omitempty"`
	Input    json.RawMessage `json:"input,omitempty"`
}

// Reply answers a call, of a tool or of a host service. It has one of the two.
type Reply struct {
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

// Manifest answers OpDescribe.
type Manifest struct {
	Contract    int        `json:"contract"`
	Name        string     `json:"name"`
	Version     string     `json:"version"`
	Description string     `json:"description,omitempty"`
	Tools       []ToolSpec `json:"tools"`
}

// ToolSpec describes a tool to models, and to the admin who approves it.
type ToolSpec struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// InputSchema is a JSON Schema of an object. The SDK derives it if it is empty.
	InputSchema json.RawMessage `json:"input_schema"`
	// Mutates means that a call changes something, so a user confirms it first.
	Mutates bool `json:"mutates,omitempty"`
	// ReturnsData means that a result may hold a user's records, so a model sees it only if they agree.
	ReturnsData bool   `json:"returns_data,omitempty"`
	Grants      Grants `json:"grants,omitzero"`
}

// Grants are the host services that a tool may use.
type Grants struct {
	// Hosts are for Fetch: "api.example.com", "*.example.com" or "127.0.0.1:8080". With no port, 80 and 443 are meant.
	Hosts   []string `json:"hosts,omitempty"`
	Secrets []Secret `json:"secrets,omitempty"`
	// API is APIRead or APIWrite.
	API         string `json:"api,omitempty"`
	Attachments bool   `json:"attachments,omitempty"`
	Database    bool   `json:"database,omitempty"`
	Manual      bool   `json:"manual,omitempty"`
	NPM         bool   `json:"npm,omitempty"`
	Store       bool   `json:"store,omitempty"`
}

// The levels of Grants.API. A tool that writes must say that it mutates.
const (
	APIRead  = "read"
	APIWrite = "write"
)

// Secret is a value that Headrace adds to each request to some hosts. The plugin never sees it.
type Secret struct {
	Name  string   `json:"name"`
	Hosts []string `json:"hosts"`
	// It goes in either a header or a query parameter, after Prefix, such as "Bearer ".
	Header string `json:"header,omitempty"`
	Query  string `json:"query,omitempty"`
	Prefix string `json:"prefix,omitempty"`
}

// HostCall is what a plugin passes to its one import. A Reply comes back.
type HostCall struct {
	Service string          `json:"service"`
	Input   json.RawMessage `json:"input"`
}
