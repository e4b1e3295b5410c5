package spark

import "testing"

// FuzzFromAddress holds that no address sends a token to another machine without TLS.
func FuzzFromAddress(f *testing.F) {
	f.Add("sc://spark.example.com:15002/;use_ssl=false;token=a%3Bb;x-team=sales")
	f.Add("sc://[::1]")
	f.Fuzz(func(t *testing.T, address string) {
		if cluster, err := FromAddress(address, "token"); err == nil && (cluster.Host == "" || cluster.Token != "" && !cluster.TLS && !cluster.isLoopback()) {
			t.Fatalf("got %+v", cluster)
		}
	})
}
