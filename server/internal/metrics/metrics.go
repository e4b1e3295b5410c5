// Package metrics counts what a server does, for Prometheus. No label holds a name that a user chose.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const namespace = "headrace"

// Metrics is safe for concurrent use. A nil one counts nothing.
type Metrics struct {
	registry       *prometheus.Registry
	requests, runs *prometheus.HistogramVec
}

// New returns metrics that include those of the process and of Go's runtime.
func New() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.requests = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Namespace: namespace, Name: "request_seconds", Help: "API requests, by their operation and status.",
		Buckets: []float64{.005, .02, .1, .5, 2, 10},
	}, []string{"operation", "status"})
	m.runs = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Namespace: namespace, Name: "run_seconds", Help: "Runs that have ended, by their kind and status.",
		Buckets: []float64{.1, 1, 10, 60, 600, 3600},
	}, []string{"kind", "status"})
	m.registry.MustRegister(m.requests, m.runs, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Answered counts a request.
func (m *Metrics) Answered(operation string, status int, took time.Duration) {
	if m != nil {
		m.requests.WithLabelValues(operation, strconv.Itoa(status)).Observe(took.Seconds())
	}
}

// RunEnded counts a run.
func (m *Metrics) RunEnded(kind, status string, took time.Duration) {
	if m != nil {
		m.runs.WithLabelValues(kind, status).Observe(took.Seconds())
	}
}

// Gauge adds a figure that is read at each scrape.
func (m *Metrics) Gauge(name, help string, read func() float64) {
	if m != nil {
		m.registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help}, read))
	}
}

// Handler answers a scrape.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
