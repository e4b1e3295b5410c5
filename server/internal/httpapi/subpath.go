package httpapi

import (
	"net/http"
	"net/url"
)

// underSubPath also answers at the path of the server's public address, for a proxy that does not strip it.
func underSubPath(publicURL string, next http.Handler) http.Handler {
	public, err := url.Parse(publicURL)
	if err != nil || public.Path == "" {
		return next
	}
	both := http.NewServeMux()
	both.Handle(public.EscapedPath()+"/", http.StripPrefix(public.Path, next))
	both.Handle("/", next)
	return both
}
