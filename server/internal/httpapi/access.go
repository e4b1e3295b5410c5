package httpapi

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const signInPath = "/signin"

// Access says who may use the server, and by which names.
type Access struct {
	// LinkToken is the secret in the sign-in link.
	LinkToken string
	// BearerToken is an admin's token for scripts. Empty means that there is none.
	BearerToken string
	// LocalToken is an admin's token for commands that are given the data folder.
	LocalToken string
	// Hosts are the names, besides loopback's, by which the server is reached.
	Hosts []string
	// AnyIP also allows every IP address, for a server that listens beyond loopback.
	// It is a name that another site can point at this server, never an address.
	AnyIP bool
	// Proxies are those, besides one on this machine, whose X-Forwarded-For is believed.
	Proxies []netip.Prefix
}

// SignInLink returns the address that signs a browser in to the server at base.
func (a Access) SignInLink(base string) string { return base + signInPath + "?token=" + a.LinkToken }

func (a Access) listed(name string) bool {
	return slices.ContainsFunc(a.Hosts, func(host string) bool { return strings.EqualFold(host, name) })
}

func (a Access) knowsHost(name string) bool {
	if ip, err := netip.ParseAddr(name); err == nil && (a.AnyIP || ip.IsLoopback()) {
		return true
	}
	return strings.EqualFold(name, "localhost") || a.listed(name)
}

// clientOf follows a request back through trusted proxies, each of which adds its own client last to X-Forwarded-For.
func (a Access) clientOf(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	client := peer.Addr()
	trusted := client.IsLoopback()
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		trusted = trusted || slices.ContainsFunc(a.Proxies, func(proxy netip.Prefix) bool { return proxy.Contains(client.Unmap()) })
		earlier, err := netip.ParseAddr(strings.TrimSpace(hop))
		if !trusted || err != nil {
			break
		}
		client, trusted = earlier, false
	}
	return client
}

// fromOwnPage refuses what a page of any other origin sends, one on another port of this machine
// included. A program sends neither header.
func fromOwnPage(r *http.Request) bool {
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "same-origin", "none":
	default:
		return false
	}
	origin := r.Header.Get("Origin")
	parsed, err := url.Parse(origin)
	return origin == "" || err == nil && strings.EqualFold(parsed.Host, r.Host)
}

// requireKnownHost stops DNS rebinding, where another site's name is pointed at this server.
func (s *server) requireKnownHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name := (&url.URL{Host: r.Host}).Hostname(); !s.Access.knowsHost(name) {
			writeError(w, refuse(http.StatusForbidden, "This server does not answer to the name %q. If it should, start it with --host.", name))
			return
		}
		next.ServeHTTP(w, r)
	})
}
