package rest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"headrace/server/internal/reach"
	"headrace/shared/plan"
)

func serve(t *testing.T, handle http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func read(t *testing.T, resource, address string, request plan.Request) (string, error) {
	t.Helper()
	client, err := Open([]byte(resource))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	var lines strings.Builder
	request.Method, request.Timeout = http.MethodGet, 60
	_, err = client.Read(t.Context(), address, request, &lines)
	return strings.NewReplacer(`{"id":`, "", "}\n", " ").Replace(lines.String()), err
}

func TestPaging(t *testing.T) {
	// It has five records, and gives two at a time whatever size is asked for.
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		start, _ := strconv.Atoi(r.FormValue("offset") + r.FormValue("cursor"))
		if page, err := strconv.Atoi(r.FormValue("page")); err == nil {
			start = 2 * (page - 1)
		}
		var records []string
		for id := start; id < min(start+2, 5); id++ {
			records = append(records, fmt.Sprintf("{\n\"id\": %d}", id))
		}
		next := ""
		if start+2 < 5 {
			next = fmt.Sprintf(`, "cursor": %d, "@odata.next": "?offset=%[1]d"`, start+2)
			w.Header().Set("Link", fmt.Sprintf(`</x>; rel="prev", </v1/items?offset=%d>; rel="next"`, start+2))
			w.Header().Set("X-Next", strconv.Itoa(start+2))
		}
		fmt.Fprintf(w, `{"result": {"data": [%s]}%s}`, strings.Join(records, ","), next)
	})
	const all = "0 1 2 3 4 "
	for _, test := range []struct {
		paging plan.Paging
		want   string
	}{
		{plan.Paging{Type: plan.NoPages}, "0 1 "},
		{plan.Paging{Type: plan.ByPage, PageParam: "page", StartPage: 1, PageSize: 100, LimitParam: "limit"}, all},
		{plan.Paging{Type: plan.ByOffset, OffsetParam: "offset", PageSize: 100}, all},
		{plan.Paging{Type: plan.ByCursor, CursorParam: "cursor", NextPath: "cursor"}, all},
		{plan.Paging{Type: plan.ByCursor, CursorParam: "cursor", NextPath: "X-Next", NextIn: plan.InHeader}, all},
		{plan.Paging{Type: plan.ByNextLink}, all},
		{plan.Paging{Type: plan.ByNextLink, NextPath: "@odata.next"}, all},
		{plan.Paging{Type: plan.ByNextLink, MaxRecords: 3}, "0 1 2 "},
		{plan.Paging{Type: plan.ByNextLink, MaxPages: 2}, "0 1 2 3 "},
		{plan.Paging{Type: plan.ByPage, PageParam: "misspelled"}, "the same page twice"},
		{plan.Paging{Type: plan.ByCursor, CursorParam: "misspelled", NextPath: "cursor"}, "in a circle"},
	} {
		got, err := read(t, `{"base_url": "`+base+`/v1/"}`, "/items", plan.Request{RecordPath: "result.data", Paging: test.paging})
		if err == nil && got != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v gives %q, %v; want %q", test.paging, got, err, test.want)
		}
	}
}

func TestAnErrorIsNotTheLastPage(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, map[string]string{"0": `{"data": [{"id": 1}], "error": null}`, "1": `{"error": {"message": "quota"}}`}[r.FormValue("page")])
	})
	_, err := read(t, `{"base_url": "`+base+`"}`, "", plan.Request{RecordPath: "data", Paging: plan.Paging{Type: plan.ByPage, PageParam: "page"}})
	if err == nil || !strings.Contains(err.Error(), "quota") {
		t.Errorf("got %v", err)
	}
}

func TestRetries(t *testing.T) {
	var calls atomic.Int32
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1)%3 != 0 {
			w.Header().Set("Retry-After", r.FormValue("wait"))
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, `[{"id": 1}]`)
	})
	resource, request := `{"base_url": "`+base+`"}`, plan.Request{Retries: 2, Paging: plan.Paging{Type: plan.NoPages}}
	if got, err := read(t, resource, "?wait=0", request); got != "1 " || calls.Load() != 3 {
		t.Errorf("got %q, %v after %d calls", got, err, calls.Load())
	}
	if _, err := read(t, resource, "?wait=7200", request); err == nil || !strings.Contains(err.Error(), "a wait of 2h") {
		t.Errorf("got %v", err)
	}
}

func TestCredentialsStayAtHome(t *testing.T) {
	secrets := func(r *http.Request) int { return strings.Count(fmt.Sprint(r.Header, r.URL), "SECRET") }
	other := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `{"data": {"id": %d}}`, secrets(r)) })
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, other, http.StatusFound)
			return
		}
		fmt.Fprintf(w, `{"data": {"id": %d}, "next": "%s/?%s"}`, secrets(r), other, r.URL.RawQuery)
	})
	resource := `{"base_url": "` + home + `", "bearer_token": "SECRET", "api_key": "SECRET", "api_key_location": "query", "custom_headers": {"A": "SECRET"}}`
	request := plan.Request{RecordPath: "data", Headers: map[string]string{"B": "SECRET"}, Paging: plan.Paging{Type: plan.ByNextLink, NextPath: "next"}}
	for address, want := range map[string]string{"linked": "4 0 ", "moved": "0 "} {
		if got, err := read(t, resource, address, request); got != want {
			t.Errorf("%s: the requests had %q secrets, %v; want %q", address, got, err, want)
		}
	}
	if _, err := read(t, resource, other, request); reach.ReasonOf(err) != reach.BadSettings {
		t.Errorf("an address on another host gave %v", err)
	}
}
