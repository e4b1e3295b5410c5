package plan

// The formats of a Source or a Target that is not made of files.
const (
	Database = "database"
	API      = "api"
)

// What a write does to a table that exists.
const (
	Append  = "append"
	Replace = "replace"
	Upsert  = "upsert"
	Fail    = "fail"
)

// The ways in which an API's answer is cut into pages.
const (
	NoPages    = "none"
	ByOffset   = "offset"
	ByPage     = "page"
	ByCursor   = "cursor"
	ByNextLink = "link"
)

// Where an answer says how to go on.
const (
	InBody   = "body"
	InHeader = "header"
)

// Remote is what a Source or a Target has if it is outside the data folder. The Path beside it
// is then a table's name, an object's key or an address, and for a query is the word "query".
type Remote struct {
	// Connection is the path of a resource. Only an API can do without one.
	Connection string `json:"connection,omitempty"`
	Schema     string `json:"schema,omitempty"`
	Query      string `json:"query,omitempty"`
	// Params are bound to the query's placeholders: bools, numbers, texts and nils.
	Params   []any    `json:"params,omitempty"`
	IfExists string   `json:"if_exists,omitempty"`
	Keys     []string `json:"keys,omitempty"`
	Request  *Request `json:"request,omitempty"`
}

// Request is how an API is asked for its records.
type Request struct {
	Method     string            `json:"method"`
	Headers    map[string]string `json:"headers,omitempty"`
	Params     map[string]string `json:"params,omitempty"`
	Body       any               `json:"body,omitempty"`
	RecordPath string            `json:"record_path,omitempty"`
	Timeout    float64           `json:"timeout"` // in seconds
	Retries    int64             `json:"retries"`
	Paging     Paging            `json:"paging"`
}

// Paging is how an API's next page is asked for.
type Paging struct {
	Type        string `json:"type"`
	OffsetParam string `json:"offset_param,omitempty"`
	LimitParam  string `json:"limit_param,omitempty"`
	PageParam   string `json:"page_param,omitempty"`
	CursorParam string `json:"cursor_param,omitempty"`
	PageSize    int64  `json:"page_size,omitempty"`
	StartPage   int64  `json:"start_page,omitempty"`
	// NextIn and NextPath say where an answer has its cursor or link: a path in the body, or a header's name.
	NextIn      string  `json:"next_in,omitempty"`
	NextPath    string  `json:"next_path,omitempty"`
	FirstCursor string  `json:"first_cursor,omitempty"`
	MaxPages    int64   `json:"max_pages"`
	MaxRecords  int64   `json:"max_records,omitempty"`
	Delay       float64 `json:"delay,omitempty"` // in seconds
}
