package agent

// HoldsPassword reports whether code has a connection string with a password in it.
func HoldsPassword(code string) bool { return credentials.MatchString(code) }
