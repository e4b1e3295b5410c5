package rest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"headrace/server/internal/pause"
	"headrace/shared/plan"
)

// usualMaxPages stops a read that names no max_pages, with an error rather than with some of the records.
const usualMaxPages = 1000

// Read writes an API's records to w, one JSON object to a line, and returns how many there were.
func (c *Client) Read(ctx context.Context, address string, request plan.Request, w io.Writer) (int64, error) {
	first, err := c.address(address)
	if err != nil {
		return 0, err
	}
	var body []byte
	if request.Body != nil {
		if body, err = json.Marshal(request.Body); err != nil {
			return 0, err
		}
	}
	p := &pager{Paging: request.Paging, first: withQuery(first, request.Params), seen: map[[sha256.Size]byte]bool{}}
	caller := c.caller(first, request)
	for next := p.numbered(request.Paging.FirstCursor); ; {
		got, err := caller.call(ctx, next, body)
		switch {
		case err != nil:
			return p.records, err
		case got.status == http.StatusNotFound && p.Type == plan.ByPage && p.pages > 0: // how some say that there are no more
			return p.records, nil
		case got.status/100 != 2:
			return p.records, got.err()
		}
		if next, err = p.take(got, request.RecordPath, w); next == nil || err != nil {
			return p.records, err
		}
		if err := pause.For(ctx, seconds(p.Delay)); err != nil {
			return p.records, err
		}
	}
}

// pager is how far a read has come.
type pager struct {
	plan.Paging
	first          *url.URL
	pages, records int64
	// widest and latest are the sizes of pages so far.
	widest, latest int
	seen           map[[sha256.Size]byte]bool // pages, or for cursors and links their addresses
}

// take writes a page's records, and returns the next page's address, or nil at the end.
func (p *pager) take(got answer, recordPath string, w io.Writer) (*url.URL, error) {
	document := gjson.ParseBytes(bytes.TrimPrefix(got.body, []byte("\uFEFF")))
	if got.status != http.StatusNoContent && !gjson.Valid(document.Raw) {
		return nil, fmt.Errorf("the answer is not JSON, but %s", cmp.Or(got.header.Get("Content-Type"), "of no stated type"))
	}
	found := at(document, recordPath)
	if !found.Exists() && document.Exists() && p.pages == 0 {
		return nil, fmt.Errorf("the answer has nothing at the record_path %q; its keys are %s", recordPath, document.Get("@keys").Raw)
	}
	records, counted := found.Array(), p.Type == plan.ByPage || p.Type == plan.ByOffset
	if len(records) == 0 && reportsError(document) { // which would otherwise pass for the end
		return nil, got.err()
	}
	if counted && len(records) == 0 { // a short page is not the end, since a server may cap the size
		return nil, nil
	}
	if counted && p.repeats(found.Raw) {
		if p.latest < p.widest { // some answer every later page with the last
			return nil, nil
		}
		return nil, errors.New("the API gave the same page twice; check the names of the paging parameters")
	}
	for _, record := range records {
		line := record.Get("@ugly").Raw
		if !record.IsObject() {
			line = `{"value":` + cmp.Or(line, record.Raw) + "}"
		}
		if _, err := io.WriteString(w, line+"\n"); err != nil {
			return nil, err
		}
		if p.records++; p.records == p.MaxRecords {
			return nil, nil
		}
	}
	p.pages, p.latest, p.widest = p.pages+1, len(records), max(p.widest, len(records))
	next, err := p.following(got, document)
	switch {
	case next == nil || err != nil || p.pages == p.MaxPages:
		return nil, err
	case !counted && p.repeats(next.String()):
		if len(records) == 0 { // a feed that stays at its end
			return nil, nil
		}
		return nil, errors.New("the API's pages go round in a circle")
	case p.MaxPages == 0 && p.pages > usualMaxPages:
		return nil, fmt.Errorf("there are more than %d pages; set max_pages or page_size in pagination", usualMaxPages)
	}
	return next, nil
}

// reportsError finds the failures that some APIs, such as GraphQL ones, send with the status 200.
func reportsError(document gjson.Result) bool {
	said := document.Get("error")
	return said.Str != "" || said.Type == gjson.True || len(said.Map()) > 0 || document.Get("errors.#").Int() > 0
}

func (p *pager) repeats(text string) bool {
	digest := sha256.Sum256([]byte(text))
	repeated := p.seen[digest]
	p.seen[digest] = true
	return repeated
}

func (p *pager) following(got answer, document gjson.Result) (*url.URL, error) {
	switch p.Type {
	case plan.NoPages:
		return nil, nil
	case plan.ByPage, plan.ByOffset:
		return p.numbered(""), nil
	}
	var pointer string
	switch found := at(document, p.NextPath); {
	case p.NextPath == "":
		pointer = nextLink(got.header)
	case p.NextIn == plan.InHeader:
		pointer = got.header.Get(p.NextPath)
	case found.Type == gjson.String:
		pointer = found.Str
	case found.Type == gjson.Number:
		pointer = found.Raw
	}
	switch {
	case pointer == "":
		return nil, nil
	case p.Type == plan.ByCursor:
		return p.numbered(pointer), nil
	}
	next, err := got.address.Parse(pointer)
	if err != nil {
		return nil, errors.New("the link to the next page is not an address")
	}
	return next, nil
}

// numbered returns the address of the next page, as far as its parameters tell it.
func (p *pager) numbered(cursor string) *url.URL {
	params := map[string]string{}
	if p.PageSize > 0 && p.LimitParam != "" {
		params[p.LimitParam] = strconv.FormatInt(p.PageSize, 10)
	}
	switch {
	case p.Type == plan.ByOffset:
		params[p.OffsetParam] = strconv.FormatInt(p.records, 10)
	case p.Type == plan.ByPage:
		params[p.PageParam] = strconv.FormatInt(p.StartPage+p.pages, 10)
	case cursor != "":
		params[p.CursorParam] = cursor
	}
	return withQuery(p.first, params)
}

func withQuery(address *url.URL, params map[string]string) *url.URL {
	changed, query := *address, address.Query()
	for name, value := range params {
		query.Set(name, value)
		changed.RawQuery = query.Encode()
	}
	return &changed
}

// at follows a path of keys and positions between dots. A key that itself has dots, such as @odata.nextLink, is tried first.
func at(document gjson.Result, path string) gjson.Result {
	if path == "" {
		return document
	}
	if whole := document.Get(gjson.Escape(path)); whole.Exists() {
		return whole
	}
	for key := range strings.SplitSeq(path, ".") {
		document = document.Get(gjson.Escape(key))
	}
	return document
}

// nextLink reads the Link header of RFC 8288.
func nextLink(header http.Header) string {
	link := regexp.MustCompile(`(?i)<([^>]*)>[^<]*;\s*rel\s*=\s*(?:next\b|"(?:[^"]*\s)?next[\s"])`)
	if found := link.FindStringSubmatch(strings.Join(header.Values("Link"), ", ")); found != nil {
		return found[1]
	}
	return ""
}
