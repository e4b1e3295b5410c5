package ops

import (
	"slices"
	"strings"

	"headrace/shared/diag"
	"headrace/shared/plan"
)

var pagingTypes = []string{plan.NoPages, plan.ByPage, plan.ByOffset, plan.ByCursor, plan.ByNextLink}

func readAPI(c *Call) *plan.Node {
	if c.Has("auth") {
		c.Fail("auth", "unsupported", "credentials stay out of the code: put them in a rest resource, and pass its path as connection_name")
	}
	if c.Float("timeout_seconds") <= 0 {
		c.Fail("timeout_seconds", "argument-value", "timeout_seconds must be above 0")
	}
	source := plan.Source{
		Format: plan.API, Path: c.filled("url"), Remote: c.remote(),
		Schema: c.declaredColumns("schema"), Overrides: c.declaredColumns("schema_overrides"),
	}
	source.Remote.Request = &plan.Request{
		Method: c.Text("method"), Headers: c.namedTexts("headers"), Params: c.namedTexts("params"), Body: c.plainData(c.Arg("json_body")),
		RecordPath: c.Text("record_path"), Timeout: c.Float("timeout_seconds"), Retries: c.count("max_retries", 0), Paging: c.paging(),
	}
	return c.scan(source)
}

func (c *Call) namedTexts(param string) map[string]string {
	pairs := map[string]string{}
	for _, entry := range c.Dict(param) {
		if !entry.Value.IsPlain() {
			c.FailAt(entry.Value.Span, "argument-type", "%s takes texts and numbers, not %s", param, entry.Value.Describe())
		}
		text := PythonText(entry.Value.Data)
		if _, isBool := entry.Value.Data.(bool); isBool {
			text = strings.ToLower(text)
		}
		if entry.Value.Data != nil {
			pairs[As[string](c, entry.Key, "a name")] = text
		}
	}
	return pairs
}

// plainData returns a value as encoding/json takes it.
func (c *Call) plainData(value Value) any {
	switch data := value.Data.(type) {
	case List:
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = c.plainData(item)
		}
		return items
	case Dict:
		object := map[string]any{}
		for _, entry := range data {
			object[As[string](c, entry.Key, "a name")] = c.plainData(entry.Value)
		}
		return object
	}
	if !value.IsPlain() {
		c.FailAt(value.Span, "argument-type", "JSON cannot hold %s", value.Describe())
	}
	return value.Data
}

func (c *Call) paging() plan.Paging {
	p := plan.Paging{Type: plan.NoPages, OffsetParam: "offset", LimitParam: "limit", PageParam: "page", CursorParam: "cursor", StartPage: 1, NextIn: plan.InBody}
	settings := []struct {
		name  string
		field any
	}{
		{"pagination_type", &p.Type}, {"page_size", &p.PageSize}, {"max_pages", &p.MaxPages}, {"max_records", &p.MaxRecords},
		{"offset_param", &p.OffsetParam}, {"limit_param", &p.LimitParam}, {"page_param", &p.PageParam}, {"start_page", &p.StartPage},
		{"cursor_param", &p.CursorParam}, {"cursor_location", &p.NextIn}, {"cursor_response_path", &p.NextPath},
		{"initial_cursor", &p.FirstCursor}, {"next_link_path", &p.NextPath}, {"page_delay_seconds", &p.Delay},
	}
	var names []string
	for _, setting := range settings {
		names = append(names, setting.name)
	}
	for _, entry := range c.Dict("pagination") {
		name := As[string](c, entry.Key, "a name")
		at := slices.Index(names, name)
		if at < 0 {
			c.Abort(diag.Diagnostic{
				Code: "unknown-argument", Span: entry.Key.Span, Message: diag.Textf("pagination has no setting %q", name),
				Hint: diag.Textf("it takes %s", strings.Join(names, ", ")),
			})
		}
		if entry.Value.Data != nil {
			c.setPaging(settings[at].field, entry.Value)
		}
	}
	switch {
	case !slices.Contains(pagingTypes, p.Type):
		c.Fail("pagination", "unknown-choice", "pagination_type is one of %s", strings.Join(pagingTypes, ", "))
	case p.NextIn != plan.InBody && p.NextIn != plan.InHeader:
		c.Fail("pagination", "unknown-choice", "cursor_location is body or header")
	case p.Type == plan.ByCursor && p.NextPath == "":
		c.Fail("pagination", "missing-argument", "paging by cursor needs cursor_response_path, which says where an answer has the next cursor")
	case p.PageSize == 0 && (p.Type == plan.ByPage || p.Type == plan.ByOffset):
		p.PageSize = 100
	}
	return p
}

func (c *Call) setPaging(field any, value Value) {
	whole, isWhole := value.Data.(int64)
	if whole < 0 {
		c.FailAt(value.Span, "argument-value", "this setting cannot be negative")
	}
	switch field := field.(type) {
	case *string:
		*field = As[string](c, value, "text")
	case *int64:
		*field = As[int64](c, value, "an integer")
	case *float64:
		if *field = float64(whole); !isWhole {
			*field = As[float64](c, value, "a number")
		}
	}
}
