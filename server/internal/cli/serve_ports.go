package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// shutdownGrace is how long requests may take to finish once the server is told to stop.
	shutdownGrace = 5 * time.Second
)

// listenFlags say where a server is reached.
type listenFlags struct {
	addr, publicURL  string
	certFile, tlsKey string
	hosts, proxies   []string
}

func (f *listenFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.addr, "addr", "127.0.0.1:7480", "`host:port` to listen on; port 0 picks a free one")
	flags.StringVar(&f.publicURL, "public-url", os.Getenv("HEADRACE_PUBLIC_URL"),
		"the `address` at which people reach the server, such as https://example.com/headrace (HEADRACE_PUBLIC_URL)")
	flags.StringSliceVar(&f.hosts, "host", nil, "another `name` by which the server is reached; may be repeated")
	flags.StringSliceVar(&f.proxies, "trusted-proxy", nil, "the `address` or network, such as 10.0.0.0/8, of a proxy whose X-Forwarded-For is believed; may be repeated")
	flags.StringVar(&f.certFile, "tls-cert", "", "serve HTTPS with the certificate chain in this PEM `file`")
	flags.StringVar(&f.tlsKey, "tls-key", "", "the PEM `file` of that certificate's key")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
}

func (f listenFlags) trustedProxies() (networks []netip.Prefix, _ error) {
	for _, text := range f.proxies {
		network, err := netip.ParsePrefix(text)
		if single, singleErr := netip.ParseAddr(text); singleErr == nil {
			network = netip.PrefixFrom(single, single.BitLen())
		} else if err != nil {
			return nil, usagef("--trusted-proxy must be an IP address or a network such as 10.0.0.0/8, not %q", text)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

// ports are what a server listens on.
type ports struct {
	main net.Listener
	// local is plain HTTP on loopback, for scripts and commands on this machine. It is main where that is so too.
	local          net.Listener
	tls            *tls.Config
	url, publicURL string
}

func (f listenFlags) listen() (p *ports, err error) {
	host, port, err := net.SplitHostPort(f.addr)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return nil, usagef("--addr must be a host and a port, such as 127.0.0.1:7480, not %q", f.addr)
	}
	if f.publicURL != "" && !isPlainAddress(f.publicURL) {
		return nil, usagef("--public-url must be an address such as https://example.com/headrace, not %q", f.publicURL)
	}
	p = &ports{publicURL: strings.TrimRight(f.publicURL, "/")}
	scheme := "http://"
	if f.certFile != "" {
		pair := &keyPair{certFile: f.certFile, keyFile: f.tlsKey}
		if _, err := pair.current(nil); err != nil {
			return nil, fmt.Errorf("loading --tls-cert and --tls-key: %w", err)
		}
		scheme, p.tls = "https://", &tls.Config{GetCertificate: pair.current}
	}
	if p.main, err = net.Listen("tcp", f.addr); errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is already in use; stop the program that has it, or choose another port with --addr", f.addr)
	} else if err != nil {
		return nil, err
	}
	bound := p.main.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	p.url, p.local = scheme+net.JoinHostPort(host, strconv.Itoa(bound.Port)), p.main
	if p.tls != nil || p.beyondLoopback() {
		if p.local, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			return nil, errors.Join(err, p.main.Close())
		}
	}
	return p, nil
}

func isPlainAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Host != "" &&
		address.User == nil && !strings.ContainsAny(text, "?#{} ") && !strings.Contains(address.Path, "//")
}

func (p *ports) beyondLoopback() bool { return !p.main.Addr().(*net.TCPAddr).IP.IsLoopback() }

func (p *ports) localURL() string { return "http://" + p.local.Addr().String() }

func (p *ports) close() {
	p.main.Close()
	p.local.Close()
}

// serveUntilDone lets the requests under way finish, for a while, once ctx ends.
func (p *ports) serveUntilDone(ctx context.Context, handler http.Handler) error {
	requests, endRequests := context.WithCancel(context.WithoutCancel(ctx))
	defer endRequests()
	server := &http.Server{
		Handler: handler, TLSConfig: p.tls, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		BaseContext: func(net.Listener) context.Context { return requests },
		ErrorLog:    slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	defer server.Close()
	failed := make(chan error, 2)
	go func() { failed <- server.Serve(p.local) }()
	if p.tls != nil {
		go func() { failed <- server.ServeTLS(p.main, "", "") }()
	} else if p.main != p.local {
		go func() { failed <- server.Serve(p.main) }()
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(requests, shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		slog.Warn("stopping with requests under way", "waited", shutdownGrace)
	}
	return nil
}
