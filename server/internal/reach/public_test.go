package reach

import "testing"

func TestPublicAddresses(t *testing.T) {
	for address, want := range map[string]bool{
		"192.0.2.1:443": true, "[2001:db8::1]:443": true,
		"127.0.0.1:80": false, "[::1]:80": false, "0.0.0.0:80": false, "10.1.2.3:443": false, "[::ffff:192.168.1.1]:80": false,
		"169.254.1.1:80": false, "100.64.0.1:80": false, "[fd00::1]:80": false, "[64:ff9b::a01:203]:80": false, "224.0.0.1:80": false,
	} {
		if got := public(address) == nil; got != want {
			t.Errorf("public(%s) = %t", address, got)
		}
	}
}
