package clip

import "testing"

func TestOnlyWhatIsTooLongIsCutAndNoCharacterIsSplit(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Runes("größe", 5), "größe"},
		{Runes("größe", 3), "grö…"},
		{Bytes("größe", 7), "größe"},
		{Bytes("größe", 3), "gr…"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
