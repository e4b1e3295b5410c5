package flowfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"headrace/server/internal/pycode"
)

// harmless are the settings that cannot change a result: those of Flowfile's editor, and what it works out again.
const harmless = " cache_results flow_id node_id pos_x pos_y group_id is_setup description node_reference user_id is_flow_output " +
	"depending_on_id depending_on_ids fields id name directory status analysis_file_available abs_file_path file_type reference parquet_ref " +
	"original_position position data_type_change join_key is_altered is_available sorted_by output_type perc_unique valid " +
	"auto_generate_selection verify_integrity auto_keep_all auto_keep_left auto_keep_right aggregate_output " +
	"infer_schema_length type_inference union_input auth_mode "

// settings is a mapping in the file. It remembers what has been read, so that nothing is left out unnoticed.
type settings struct {
	values map[string]any
	parts  map[string][]settings // by the keys that were read: the mappings opened below each
	fault  *error                // the first value of the wrong type
}

func newSettings(values map[string]any) settings {
	return settings{values, map[string][]settings{}, new(error)}
}

// value returns what the first of the keys that is set holds, and counts them all as read.
func (s settings) value(keys ...string) (value any) {
	for _, key := range keys {
		if _, read := s.parts[key]; !read {
			s.parts[key] = nil
		}
		if value == nil {
			value = s.values[key]
		}
	}
	return value
}

func (s settings) misfit(key, want string) {
	*s.fault = cmp.Or(*s.fault, fmt.Errorf("%s is not %s", key, want))
}

func (s settings) items(key string) []any {
	switch value := s.value(key).(type) {
	case nil:
		return nil
	case []any:
		return value
	default:
		return []any{value}
	}
}

// list opens a list of mappings.
func (s settings) list(key string) []settings {
	if items := s.items(key); s.parts[key] == nil {
		for _, item := range items {
			values, ok := item.(map[string]any)
			if !ok {
				s.misfit(key, "made of names and values")
			}
			s.parts[key] = append(s.parts[key], settings{values, map[string][]settings{}, s.fault})
		}
	}
	return s.parts[key]
}

// in opens a mapping, which is empty if it is not there.
func (s settings) in(key string) settings {
	if parts := s.list(key); len(parts) > 0 {
		return parts[0]
	}
	return settings{nil, map[string][]settings{}, s.fault}
}

func (s settings) texts(key string) []string {
	return pycode.Map(s.items(key), func(item any) string {
		switch item.(type) {
		case []any, map[string]any, map[any]any:
			s.misfit(key, "text")
		}
		return fmt.Sprint(item)
	})
}

func (s settings) text(key string) string {
	texts := s.texts(key)
	if len(texts) > 1 {
		s.misfit(key, "text")
	}
	return strings.Join(texts, "")
}

// required is text that a node cannot do without.
func (s settings) required(key string) string {
	text := s.text(key)
	if strings.TrimSpace(text) == "" {
		s.misfit(key, "set")
	}
	return text
}

// choice is one of the options, by default the first.
func (s settings) choice(key string, options ...string) string {
	chosen := cmp.Or(s.text(key), options[0])
	if !slices.Contains(options, chosen) {
		*s.fault = cmp.Or(*s.fault, fmt.Errorf("%s %q is not supported", key, chosen))
	}
	return chosen
}

func (s settings) flag(key string, unset bool) bool {
	switch strings.ToLower(s.text(key)) {
	case "":
		return unset
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
	default:
		s.misfit(key, "true or false")
	}
	return false
}

func (s settings) number(key string, unset float64) float64 {
	if s.text(key) == "" {
		return unset
	}
	number, err := strconv.ParseFloat(s.text(key), 64)
	if err != nil || !(math.Abs(number) < 1<<53) {
		s.misfit(key, "a number")
		return unset
	}
	return number
}

func (s settings) whole(key string, unset int) int { return int(s.number(key, float64(unset))) }

func (s settings) wholes(key string) (numbers []int) {
	for _, text := range s.texts(key) {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || number != math.Trunc(number) {
			s.misfit(key, "a whole number")
		}
		numbers = append(numbers, int(number))
	}
	return numbers
}

// unread returns the keys that hold something and that nobody has asked for.
func (s settings) unread() (keys []string) {
	for _, key := range slices.Sorted(maps.Keys(s.values)) {
		parts, read := s.parts[key]
		empty := slices.Contains([]string{"<nil>", "", "false", "0", "[]", "map[]"}, fmt.Sprint(s.values[key]))
		if !read && !empty && !strings.Contains(harmless, " "+key+" ") {
			keys = append(keys, key)
		}
		for _, part := range parts {
			keys = append(keys, part.unread()...)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
