package siteicon

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

const gif = "GIF89a"

// site serves one body for every path, and returns its address with what it has been asked for.
func site(t *testing.T, body string) (string, *[]string) {
	var asked []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, r.URL.String()+r.Header.Get("Authorization"))
		w.Header().Set("Content-Type", "image/png")
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL, &asked
}

func TestASiteIsAskedOnceAndLearnsNoPage(t *testing.T) {
	address, asked := site(t, gif)
	fetcher := Fetcher{Transport: http.DefaultTransport}
	for _, page := range []string{address + "/a?q=words", strings.Replace(address, "//", "//user:word@", 1) + "/b"} {
		if icon, found := fetcher.Of(t.Context(), page); !found || icon.MediaType != "image/gif" {
			t.Errorf("%s gave %+v", page, icon)
		}
	}
	if !slices.Equal(*asked, []string{"/favicon.ico"}) {
		t.Errorf("the site was asked for %q", *asked)
	}
}

func TestOnlyASmallRasterIsAnIcon(t *testing.T) {
	fetcher := Fetcher{Transport: http.DefaultTransport}
	for _, body := range []string{`<svg xmlns="http://www.w3.org/2000/svg"/>`, "<html>", "", gif + strings.Repeat("x", maxBytes)} {
		address, _ := site(t, body)
		if _, found := fetcher.Of(t.Context(), address); found {
			t.Errorf("%.20q passed for an icon", body)
		}
	}
}

func TestTheServersOwnNetworkIsNotReached(t *testing.T) {
	address, asked := site(t, gif)
	if _, found := new(Fetcher).Of(t.Context(), address); found || len(*asked) > 0 {
		t.Errorf("a loopback site was asked for %q", *asked)
	}
}
