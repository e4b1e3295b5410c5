package jobs

import (
	"bytes"
	"encoding/json"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"headrace/server/internal/schemas"
	"headrace/server/internal/workspace"
)

// Event is a request from outside, as a preprocessor gets it.
type Event struct {
	Kind    string            `json:"kind"`
	Body    workspace.Inputs  `json:"body"`
	Raw     *string           `json:"raw_string"`
	Query   map[string]string `json:"query"`
	Headers map[string]string `json:"headers"`
}

// credentialNames are left out of an event, which is kept with its run.
var credentialNames = []string{"token", "authorization", "proxy-authorization", "cookie"}

// NewEvent reads a request. The members of a JSON object and the fields of a form are its inputs;
// other JSON is the input body, and other text raw_string.
func NewEvent(contentType string, content []byte, query url.Values, header http.Header) (*Event, error) {
	if !utf8.Valid(content) {
		return nil, workspace.Refuse(workspace.Invalid, "The body must be UTF-8 text; send a file as base64, or upload it first.")
	}
	event := &Event{Kind: "webhook", Body: workspace.Inputs{}, Raw: new(string(content)), Query: map[string]string{}, Headers: map[string]string{}}
	for name := range query {
		if !slices.Contains(credentialNames, name) {
			event.Query[name] = query.Get(name)
		}
	}
	for name, values := range header {
		if name = strings.ToLower(name); !slices.Contains(credentialNames, name) {
			event.Headers[name] = strings.Join(values, ", ")
		}
	}
	mediaType, _, _ := mime.ParseMediaType(contentType)
	isForm := mediaType == "application/x-www-form-urlencoded"
	content = bytes.TrimSpace(content)
	switch valid := json.Valid(content); {
	case len(content) == 0:
	case valid && content[0] == '{': // whatever its type, since curl -d calls it a form
		return event, json.Unmarshal(content, &event.Body)
	case strings.HasSuffix(mediaType, "json") && valid:
		event.Body["body"] = content
	case strings.HasSuffix(mediaType, "json"), isForm && content[0] == '{':
		return nil, workspace.Refuse(workspace.Invalid, "The body is not valid JSON.")
	case isForm:
		fields, err := url.ParseQuery(string(content))
		if err != nil {
			return nil, workspace.Refuse(workspace.Invalid, "The body is not a valid form: %s.", err)
		}
		for name, values := range fields {
			if event.Body[name], _ = json.Marshal(values[0]); len(values) > 1 {
				event.Body[name], _ = json.Marshal(values)
			}
		}
	default:
		event.Body["raw_string"], _ = json.Marshal(event.Raw)
	}
	return event, nil
}

// Reply is what a synchronous caller is answered with.
type Reply struct {
	Status      int
	ContentType string
	Body        []byte
}

// ReplyOf returns a run's value, or its error. A value can choose its own status and type, by Windmill's convention.
func ReplyOf(run workspace.Run) Reply {
	value, ok := Outcome(run)
	reply := Reply{Status: http.StatusOK, ContentType: "application/json", Body: value}
	if !ok {
		reply.Status = http.StatusInternalServerError
	}
	var chosen struct {
		Status      int             `json:"windmill_status_code"`
		ContentType string          `json:"windmill_content_type"`
		Result      json.RawMessage `json:"result"`
	}
	if json.Unmarshal(value, &chosen) != nil || chosen.Status == 0 && chosen.ContentType == "" {
		return reply
	}
	if reply.Body = chosen.Result; chosen.Status >= http.StatusOK && chosen.Status < 600 {
		reply.Status = chosen.Status
	}
	if chosen.ContentType != "" {
		reply.ContentType = chosen.ContentType
		if text, isText := schemas.Decode(chosen.Result).(string); isText {
			reply.Body = []byte(text)
		}
	}
	return reply
}
