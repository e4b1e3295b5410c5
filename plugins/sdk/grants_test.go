package sdk

import (
	"net/url"
	"testing"
)

func TestAWildcardCoversOnlyNames(t *testing.T) {
	for host, want := range map[string]bool{"a.example.com": true, "notexample.com": false, "a.example.com:81": false, "[::1%.example.com]": false} {
		if Covers([]string{"*.example.com"}, &url.URL{Scheme: "http", Host: host}) != want {
			t.Errorf("%s: want %v", host, want)
		}
	}
}
