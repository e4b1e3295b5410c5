package workflow

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"headrace/server/internal/expr"
)

// origin is where a secret comes from: a marker, and the members that lead to it in what that stands for.
type origin struct {
	Marker string
	Path   []string `json:",omitempty"`
}

// splice is a place in stored text where a marker stands for a secret.
type splice struct {
	At int
	origin
}

type secret struct {
	text string
	origin
}

// secrets resolves a run's markers, and keeps what they stood for out of all that is stored.
type secrets struct {
	session Session
	mu      sync.Mutex
	seen    []secret
}

// lookup returns what a marker stands for, and whether any of that is secret.
func (s *secrets) lookup(marker string) (value *expr.Value, isSecret bool, err error) {
	resolved, err := s.session.Resolve(json.RawMessage(quote(marker)))
	if err != nil {
		return nil, false, err
	}
	return expr.JSON(string(resolved)), s.note(gjson.ParseBytes(resolved), origin{Marker: marker}), nil
}

func (s *secrets) note(value gjson.Result, from origin) (found bool) {
	if value.Type == gjson.JSON {
		value.ForEach(func(name, part gjson.Result) bool {
			found = s.note(part, origin{from.Marker, append(slices.Clip(from.Path), name.String())}) || found
			return true
		})
		return found
	}
	if s.session.Mask(value.Str) == value.Str {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.seen, func(other secret) bool { return other.text == value.Str }) {
		s.seen = append(s.seen, secret{value.Str, from})
	}
	return true
}

// resolve replaces the trusted markers in JSON. It also returns one of them that held a secret, if any did.
func (s *secrets) resolve(text string, trusted []string) (resolved, secretMarker string, err error) {
	var out strings.Builder
	done := 0
	for start, end := range markers(text) {
		marker := gjson.Parse(text[start:end]).Str
		if !slices.Contains(trusted, marker) {
			continue
		}
		value, isSecret, err := s.lookup(marker)
		if err != nil {
			return "", "", err
		}
		if isSecret {
			secretMarker = marker
		}
		out.WriteString(text[done:start] + textOf(value))
		done = end
	}
	return out.String() + text[done:], secretMarker, nil
}

// conceal puts markers in place of the secrets in JSON, and says where, so that reveal can undo it.
func (s *secrets) conceal(text string) (string, []splice) {
	s.mu.Lock()
	seen := s.seen
	s.mu.Unlock()
	if len(seen) == 0 {
		return text, nil
	}
	var out strings.Builder
	var splices []splice
	done := 0
	for start, end := range stringLiterals(text) {
		rest := gjson.Parse(text[start:end]).Str
		at, found := firstSecret(rest, seen)
		if at < 0 {
			continue
		}
		out.WriteString(text[done : start+1])
		for ; at >= 0; at, found = firstSecret(rest, seen) {
			out.WriteString(escape(rest[:at]))
			splices = append(splices, splice{out.Len(), found.origin})
			out.WriteString(escape(found.Marker))
			rest = rest[at+len(found.text):]
		}
		out.WriteString(escape(rest))
		done = end - 1
	}
	return out.String() + text[done:], splices
}

// firstSecret finds the earliest secret in text, and of those that start there the longest.
func firstSecret(text string, seen []secret) (first int, found secret) {
	first = -1
	for _, s := range seen {
		if at := strings.Index(text, s.text); at >= 0 && (first < 0 || at < first || at == first && len(s.text) > len(found.text)) {
			first, found = at, s
		}
	}
	return first, found
}

func (s *secrets) reveal(text string, splices []splice) (string, error) {
	var out strings.Builder
	done := 0
	values := map[string]*expr.Value{}
	for _, place := range splices {
		if values[place.Marker] == nil {
			value, _, err := s.lookup(place.Marker)
			if err != nil {
				return "", err
			}
			values[place.Marker] = value
		}
		out.WriteString(text[done:place.At] + escape(gjson.Parse(textOf(member(values[place.Marker], place.Path...))).Str))
		done = place.At + len(escape(place.Marker))
	}
	return out.String() + text[done:], nil
}

// markers yields the start and end of each value in JSON that is a marker.
func markers(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if !strings.Contains(text, `"$`) {
			return
		}
		for start, end := range stringLiterals(text) {
			kind, _, _ := strings.Cut(text[start:end], ":")
			isKey := strings.HasPrefix(strings.TrimSpace(text[end:]), ":")
			if (kind == `"$var` || kind == `"$res` || kind == `"$jsonvar`) && !isKey && !yield(start, end) {
				return
			}
		}
	}
}

// stringLiterals yields the start and end of each string in valid JSON, quotes included.
func stringLiterals(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at, start := 0, -1; at < len(text); at++ {
			switch {
			case text[at] == '\\':
				at++
			case text[at] != '"':
			case start < 0:
				start = at
			case !yield(start, at+1):
				return
			default:
				start = -1
			}
		}
	}
}

func quote(text string) string { return textOf(expr.Of(text)) }

func escape(text string) string {
	quoted := quote(text)
	return quoted[1 : len(quoted)-1]
}

// Conceal keeps the secrets behind a marker out of a run's records, when one of its steps has fetched them itself.
func (e *Engine) Conceal(run, marker string) error {
	r := e.running(run)
	if r == nil {
		return nil
	}
	_, _, err := r.secrets.lookup(marker)
	return err
}
