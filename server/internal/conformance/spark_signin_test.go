//go:build spark

package conformance

import (
	"context"
	"crypto/tls"
	"io"
	"maps"
	"net"
	"strings"
	"testing"

	"headrace/server/internal/runner"
	"headrace/server/internal/servertest"
	"headrace/server/internal/spark"
)

// relay passes connections on to an address until it is cut. With a config, they come over TLS.
func relay(t *testing.T, address string, config *tls.Config) (port int, cut func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	ctx, cancel := context.WithCancel(t.Context())
	context.AfterFunc(ctx, func() { listener.Close() })
	pass := func(to, from net.Conn) {
		context.AfterFunc(ctx, func() { from.Close() })
		_, _ = io.Copy(to, from)
		to.Close()
	}
	go func() {
		for outer, err := listener.Accept(); err == nil; outer, err = listener.Accept() {
			if inner, err := net.Dial("tcp", address); err == nil {
				go pass(inner, outer)
				go pass(outer, inner)
			}
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port, cancel
}

// behindTLS puts a gateway in front of the cluster, as is usual: Spark Connect has no TLS of its own.
func behindTLS(t *testing.T, address string) (port int, authority string) {
	own := servertest.NewCertificate()
	pair, err := tls.X509KeyPair([]byte(own.Public), []byte(own.Key))
	if err != nil {
		t.Fatal(err)
	}
	port, _ = relay(t, address, &tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2"}})
	return port, own.Public
}

func TestSparkSignIn(t *testing.T) {
	if sparkCluster == nil {
		t.Skip("the cluster is not this test's own")
	}
	cluster, _ := spark.FromAddress(defaultEngine, "")
	port, authority := behindTLS(t, cluster.Address())
	for want, changes := range map[string]map[string]any{
		"":                       {},
		"Invalid authentication": {"token": "another"},
		"unknown authority":      {"root_certificate_pem": ""},
	} {
		value := map[string]any{"host": "127.0.0.1", "port": port, "use_ssl": true, "token": servertest.Password, "root_certificate_pem": authority}
		maps.Copy(value, changes)
		request := newWorkbench(t).request("", "__engine__ = \"f/team/spark\"\n"+mixedRows)
		request.Resources = servertest.Resources{"f/team/spark": {Type: spark.Type, Value: value}}
		failure := pipelines.Run(t.Context(), request, runner.RunOptions{}).Record.Failure
		if (failure == nil) != (want == "") || failure != nil && (failure.Class != runner.ClassConnection || !strings.Contains(failure.Error(), want)) {
			t.Errorf("with %v: got %v, want %q", changes, failure, want)
		}
	}
	if err := spark.Ping(t.Context(), cluster); err != nil {
		t.Error(err)
	}
}
