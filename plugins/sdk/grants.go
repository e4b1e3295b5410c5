package sdk

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
)

// Allow returns why a service may not be used, if it may not.
func (g Grants) Allow(service string) error {
	grant, _, _ := strings.Cut(service, ".")
	granted, known := map[string]bool{
		"http": true, // AllowURL names the host that is missing
		"api":  g.API != "", "attachments": g.Attachments, "database": g.Database, "manual": g.Manual, "npm": g.NPM, "store": g.Store,
	}[grant]
	if known && !granted {
		return fmt.Errorf("this tool was not granted %q, which %s needs", grant, service)
	}
	return nil
}

// AllowURL returns why an address may not be fetched, if it may not.
func (g Grants) AllowURL(address *url.URL) error {
	switch {
	case address.Scheme != "http" && address.Scheme != "https":
		return fmt.Errorf("only http and https addresses can be fetched, not %q", address.Redacted())
	case !Covers(g.Hosts, address):
		return fmt.Errorf("this tool was not granted the host %s", address.Host)
	}
	return nil
}

// Covers reports whether one of the hosts, spelled as in Grants, is that of an address.
func Covers(hosts []string, address *url.URL) bool {
	name := strings.ToLower(address.Hostname())
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	for _, host := range hosts {
		granted := url.URL{Host: strings.ToLower(host)}
		domain, isWild := strings.CutPrefix(granted.Hostname(), "*")
		// An IPv6 address can end in any text, as its zone.
		sameName := name == domain || isWild && strings.HasSuffix(name, domain) && !strings.ContainsAny(name, ":%")
		if sameName && (port == granted.Port() || granted.Port() == "" && (port == "80" || port == "443")) {
			return true
		}
	}
	return false
}
