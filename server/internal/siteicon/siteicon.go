// Package siteicon fetches the icons of web sites, so that a browser loads nothing from other hosts.
package siteicon

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"headrace/server/internal/reach"
)

const (
	maxBytes = 100 << 10
	timeout  = 5 * time.Second
	// keptSites bounds the memory, at 25 MB.
	keptSites = 256
)

// rasterTypes leaves out SVG, which can hold scripts.
var rasterTypes = []string{"image/x-icon", "image/png", "image/gif", "image/jpeg", "image/webp", "image/bmp"}

// Icon is a small picture.
type Icon struct {
	MediaType string
	Data      []byte
}

// Fetcher remembers what it has fetched, and what it could not. Its zero value is ready, and safe for concurrent use.
type Fetcher struct {
	// Transport is by default one that reaches public addresses alone.
	Transport http.RoundTripper

	mu    sync.Mutex
	sites map[string]func() Icon
}

// Of returns the icon of the site that a page is on. The site learns neither the page nor who asks.
func (f *Fetcher) Of(ctx context.Context, page string) (Icon, bool) {
	address, err := url.Parse(page)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" {
		return Icon{}, false
	}
	source := (&url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/favicon.ico"}).String()
	f.mu.Lock()
	if f.sites == nil || len(f.sites) >= keptSites {
		f.sites = map[string]func() Icon{}
	}
	if f.sites[source] == nil {
		f.sites[source] = sync.OnceValue(func() Icon { return f.fetch(context.WithoutCancel(ctx), source) })
	}
	once := f.sites[source]
	f.mu.Unlock()
	icon := once()
	return icon, icon.Data != nil
}

func (f *Fetcher) fetch(ctx context.Context, source string) Icon {
	client := http.Client{Transport: f.Transport, Timeout: timeout}
	if client.Transport == nil {
		client.Transport = reach.PublicTransport()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return Icon{}
	}
	response, err := client.Do(request)
	if err != nil {
		return Icon{}
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	mediaType := http.DetectContentType(data)
	if err != nil || response.StatusCode != http.StatusOK || len(data) > maxBytes || !slices.Contains(rasterTypes, mediaType) {
		return Icon{}
	}
	return Icon{mediaType, data}
}
