// Package reach holds what all connections to other systems share: their settings, their transport,
// and the reasons why one cannot be made.
package reach

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"syscall"
	"time"
)

// Timeout bounds connecting and signing in.
const Timeout = 15 * time.Second

// Reason says why a connection could not be used. It holds no data, so a model may be told it.
type Reason string

// The reasons.
const (
	BadSettings     Reason = "bad-settings"
	Unreachable     Reason = "unreachable"
	BadCertificate  Reason = "bad-certificate"
	BadLogin        Reason = "bad-login"
	UnknownDatabase Reason = "unknown-database" // or bucket, or dataset
	Refused         Reason = "refused"          // anything else that the other side said
)

// Error gives an error its Reason.
type Error struct {
	Reason Reason
	Err    error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an Error with a formatted message.
func Errorf(reason Reason, format string, args ...any) error {
	return &Error{reason, fmt.Errorf(format, args...)}
}

// ReasonOf classifies any error of a connection.
func ReasonOf(err error) Reason {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Reason
	}
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unverified || unknown {
		return BadCertificate
	}
	if _, ok := errors.AsType[net.Error](err); ok || errors.Is(err, context.DeadlineExceeded) {
		return Unreachable
	}
	return Refused
}

// Decode reads a resource's value into settings, and refuses it if one of the required fields is empty.
func Decode(value json.RawMessage, settings any, required ...string) error {
	var fields map[string]any
	if json.Unmarshal(value, &fields) != nil {
		return Errorf(BadSettings, "the resource's value is not an object")
	}
	for _, name := range required {
		if fields[name] == nil || fields[name] == "" {
			return Errorf(BadSettings, "the resource has no %q", name)
		}
	}
	err := json.Unmarshal(value, settings)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Errorf(BadSettings, "the resource's %q has the wrong type", wrong.Field)
	} else if err != nil {
		return Errorf(BadSettings, "the resource's port is not a number")
	}
	return nil
}

// Host refuses anything but a name or an address. A local socket would sign in as the server's own user.
func Host(host string) error {
	if strings.ContainsAny(host, `/\,@ `) {
		return Errorf(BadSettings, "the resource's host must be one name or IP address")
	}
	return nil
}

// Roots returns the authorities in a PEM text, or nil, which means the system's, if it is empty.
func Roots(pem string) (*x509.CertPool, error) {
	if pem == "" {
		return nil, nil //nolint:nilnil // as tls.Config has it
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM([]byte(pem)) {
		return nil, Errorf(BadSettings, "the resource's certificate is not in PEM form")
	}
	return pool, nil
}

// Transport returns an HTTP transport that trusts the authorities in pem, or else the system's.
func Transport(pem string) (*http.Transport, error) {
	roots, err := Roots(pem)
	dialer := &net.Dialer{Timeout: Timeout, Control: func(_, address string, _ syscall.RawConn) error { return allowed(address) }}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: dialer.DialContext, ForceAttemptHTTP2: true,
		TLSClientConfig: &tls.Config{RootCAs: roots}, TLSHandshakeTimeout: Timeout, IdleConnTimeout: time.Minute,
	}, err
}

// allowed refuses the addresses at which clouds hand out the machine's own credentials.
func allowed(address string) error {
	parsed, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	if ip := parsed.Addr().Unmap(); ip.IsLinkLocalUnicast() || netip.MustParsePrefix("fd00:ec2::/32").Contains(ip) {
		return Errorf(BadSettings, "%s is a link-local or cloud metadata address, which a connection may not use", ip)
	}
	return nil
}
