// Package spark talks to an Apache Spark cluster over Spark Connect: it runs queries, describes sources and saves results.
package spark

import (
	"cmp"
	"encoding/json"
	"net"
	"net/url"
	"strconv"
	"strings"

	"headrace/server/internal/reach"
)

const (
	// Type is that of a cluster's resource.
	Type = "spark"
	// Scheme starts a cluster's address.
	Scheme      = "sc://"
	defaultPort = 15002
)

// Cluster is how to reach one, as its resource has it.
type Cluster struct {
	Host      string      `json:"host"`
	Port      json.Number `json:"port"`
	TLS       bool        `json:"use_ssl"`
	Token     string      `json:"token"`
	Authority string      `json:"root_certificate_pem"`
	User      string      `json:"user_id"`
	// Folder is where the cluster finds relative paths.
	Folder string `json:"folder"`
	// Headers go with every request, as some gateways need.
	Headers map[string]string `json:"custom_headers"`
}

// FromResource reads a resource's value.
func FromResource(value json.RawMessage) (Cluster, error) {
	var cluster Cluster
	if err := reach.Decode(value, &cluster, "host"); err != nil {
		return cluster, err
	}
	return cluster, reach.Host(cluster.Host)
}

// FromAddress reads Spark's connection string, sc://HOST:PORT/;use_ssl=true;token=..., with a token to use if it has none.
// As in PySpark, a token for another machine turns TLS on, and unknown parameters are headers.
func FromAddress(address, token string) (Cluster, error) {
	place, parameters, _ := strings.Cut(address, "/;")
	parsed, err := url.Parse(place)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil || len(parsed.Path) > 1 {
		return Cluster{}, reach.Errorf(reach.BadSettings, "a cluster's address is written sc://HOST:PORT, with any parameters after /;")
	}
	cluster := Cluster{Host: parsed.Hostname(), Port: json.Number(parsed.Port()), Token: token, Headers: map[string]string{}}
	for parameter := range strings.FieldsFuncSeq(parameters, func(r rune) bool { return r == ';' }) {
		name, escaped, paired := strings.Cut(parameter, "=")
		value, err := url.PathUnescape(escaped)
		switch {
		case err != nil || !paired:
			return Cluster{}, reach.Errorf(reach.BadSettings, "each parameter of a cluster's address is written name=value")
		case name == "token":
			cluster.Token = value
		case name == "use_ssl":
			cluster.TLS = strings.EqualFold(value, "true")
		case name == "user_id":
			cluster.User = value
		default:
			cluster.Headers[name] = value
		}
	}
	cluster.TLS = cluster.TLS || cluster.Token != "" && !cluster.isLoopback()
	return cluster, nil
}

func (c Cluster) isLoopback() bool { return c.Host == "localhost" || net.ParseIP(c.Host).IsLoopback() }

// Address is the host and port, which are no secret.
func (c Cluster) Address() string {
	return net.JoinHostPort(c.Host, cmp.Or(string(c.Port), strconv.Itoa(defaultPort)))
}
