package reach

import "testing"

func TestAllowedAddresses(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:80": true, "10.1.2.3:443": true, "[2001:db8::1]:443": true,
		"169.254.1.1:80": false, "[::ffff:169.254.1.1]:80": false, "[fe80::1]:80": false,
	} {
		if got := allowed(address) == nil; got != want {
			t.Errorf("allowed(%s) = %t", address, got)
		}
	}
}
