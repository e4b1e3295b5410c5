package reach

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
)

// PublicTransport is for addresses that no user chose, which must not lead into the server's own network.
// It takes no proxy, since that would hide where a name leads.
func PublicTransport() *http.Transport {
	dialer := &net.Dialer{Timeout: Timeout, Control: func(_, address string, _ syscall.RawConn) error { return public(address) }}
	return &http.Transport{DialContext: dialer.DialContext, TLSHandshakeTimeout: Timeout, DisableKeepAlives: true}
}

// notPublic are the ranges that netip takes for global, though they are a carrier's, are reserved, or wrap an IPv4 address.
var notPublic = []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "::/96", "64:ff9b::/32", "2001::/32", "2002::/16", "fec0::/10"}

func public(address string) error {
	parsed, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	ip := parsed.Addr().Unmap().WithZone("")
	if !ip.IsGlobalUnicast() || ip.IsPrivate() || slices.ContainsFunc(notPublic, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(ip) }) {
		return Errorf(BadSettings, "%s is not a public address", ip)
	}
	return nil
}
