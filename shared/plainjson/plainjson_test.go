package plainjson

import "testing"

func TestOnlyWhatJSONMustEscapeIsEscaped(t *testing.T) {
	if got, want := string(Append([]byte("["), "a<b & \"c\"\n")), `["a<b & \"c\"\n"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
