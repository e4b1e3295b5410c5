package diag

import "testing"

func TestMaskedHidesOnlyData(t *testing.T) {
	inner := Textf("%s and %q", "code", Data("100%s"))
	text := Textf("in %s: %s", 7, inner)
	if got := text.String(); got != `in 7: code and "100%s"` {
		t.Errorf("String() = %s", got)
	}
	if got := text.Masked(func(string) string { return "#" }); got != `in 7: code and "#"` {
		t.Errorf("Masked() = %s", got)
	}
}

func TestNearest(t *testing.T) {
	names := []string{"id", "quantity", "Full Name", "order_date"}
	for word, want := range map[string]int{"quantiy": 1, "quantiyt": 1, "full_name": 2, "OrderDate": 3, "ID": 0, "x": -1, "amount": -1} {
		if got := Nearest(word, names); got != want {
			t.Errorf("Nearest(%q) = %d, want %d", word, got, want)
		}
	}
}

func TestPositionCountsCharacters(t *testing.T) {
	if line, column := Position("a\nå = b", len("a\nå = ")); line != 2 || column != 5 {
		t.Errorf("got %d:%d, want 2:5", line, column)
	}
}
