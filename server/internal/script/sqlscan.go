package script

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// dialect is how one SQL language spells its parts.
type dialect struct {
	resourceType string // none for DuckDB
	// parts matches the next comment, quoted text, placeholder, word or semicolon.
	parts func() *regexp.Regexp
}

const (
	sqlComments     = `--.*|/\*(?s:.*?)\*/|`
	plainQuotes     = `'[^']*'|"[^"]*"|`
	escapingQuotes  = `'(?:[^'\\]|\\(?s:.))*'|"(?:[^"\\]|\\(?s:.))*"|`
	postgresQuotes  = `[eE]'(?:[^'\\]|\\(?s:.))*'|` + plainQuotes + `\$(?:[A-Za-z_]\w*)?\$|`
	backticks       = "`[^`]*`|"
	wordsAndTheRest = `::|@@\w+|\w[\w$]*|;|'`
)

var dialects = map[string]dialect{
	PostgreSQL: {"postgresql", pattern(sqlComments + postgresQuotes + `\$\d+|` + wordsAndTheRest)},
	DuckDB:     {"", pattern(sqlComments + postgresQuotes + `\$\w+|` + wordsAndTheRest)},
	MySQL:      {"mysql", pattern(sqlComments + `#.*|` + escapingQuotes + backticks + `\?|:\w+|` + wordsAndTheRest)},
	SQLite:     {"sqlite", pattern(sqlComments + plainQuotes + backticks + `\[[^\]]*\]|\?|[:$@]\w+|` + wordsAndTheRest)},
	SQLServer:  {"ms_sql_server", pattern(sqlComments + plainQuotes + `\[[^\]]*\]|[@#]\w+|` + wordsAndTheRest)},
	BigQuery:   {"bigquery", pattern(sqlComments + `#.*|'''(?s:.*?)'''|"""(?s:.*?)"""|` + escapingQuotes + backticks + `@\w+|` + wordsAndTheRest)},
	Snowflake:  {"snowflake", pattern(sqlComments + `//.*|` + escapingQuotes + `\$\$|\?|` + wordsAndTheRest)},
}

func isSQL(language string) bool { return dialects[language].parts != nil }

// sqlScript is a script taken apart.
type sqlScript struct {
	params     []sqlParam
	statements []statement
	// database is the path of a resource, if a comment names one, and collection its result_collection.
	database, collection string
	faults               []fault
}

type sqlParam struct {
	param
	// marker is its placeholder, such as $1, :name or ?.
	marker, sqlType string
}

// statement is a span of the script. Its uses are its placeholders, in order.
type statement struct {
	start, end int
	uses       []use
}

type use struct{ start, end, param int }

var (
	sqlDeclaration = pattern(`^--\s*(?:(\$\d+|\?|@[pP]\d+)\s+|([:$@]))([\pL_]\w*)\s*(?:\(([\w\s,()\[\]<>]+)\))?\s*(?:=\s*(.*?))?\s*$`)
	sqlDirective   = pattern(`^--\s*(?:database\s+(?:\$res:)?((?:[fu]/|datatable://)\S+)|result_collection\s*[= ]\s*(\w+))\s*$`)
	sqlCollection  = pattern(`^(?:(?:last_statement|all_statements)_(?:all_rows|first_row)(?:_scalar)?|legacy)$`)
	postgresCast   = pattern(`^\s*::\s*(\w+(?: precision)?(?:\[\])?)`)
)

func parseSQL(language, code string) *sqlScript {
	s := &sqlScript{}
	var parts [][2]int
	for at := 0; ; {
		span := dialects[language].parts().FindStringIndex(code[at:])
		if span == nil {
			break
		}
		start, end := at+span[0], at+span[1]
		switch text := code[start:end]; {
		case strings.HasPrefix(text, "--"):
			s.readComment(language, code, start, text)
		case strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "//") || text[0] == '#' && language != SQLServer:
		case text == "'" || text[0] == '$' && text[len(text)-1] == '$':
			length := strings.Index(code[end:], text)
			if length < 0 {
				s.faults = append(s.faults, faultAt(code, start, "this %s is never closed", text))
				return s
			}
			end += length + len(text)
			fallthrough
		default:
			parts = append(parts, [2]int{start, end})
		}
		at = end
	}
	s.split(language, code, parts)
	return s
}

func (s *sqlScript) readComment(language, code string, offset int, comment string) {
	if match := sqlDirective().FindStringSubmatch(comment); match != nil {
		s.database, s.collection = cmp.Or(s.database, match[1]), cmp.Or(s.collection, match[2])
		if match[2] != "" && !sqlCollection().MatchString(match[2]) {
			s.faults = append(s.faults, faultAt(code, offset, "result_collection is last_statement or all_statements, then _all_rows or _first_row, then perhaps _scalar"))
		}
	} else if match := sqlDeclaration().FindStringSubmatch(comment); match != nil {
		declared := sqlParam{param{Name: match[3], HasDefault: match[5] != ""}, cmp.Or(match[1], match[2]+match[3]), match[4]}
		if declared.HasDefault {
			declared.Default = []byte(match[5]) // as it is written, until its type is known
		}
		if dialects[language].parts().FindString(declared.marker) == declared.marker {
			s.params = append(s.params, declared)
		}
	}
}

// split finds the statements and their placeholders.
func (s *sqlScript) split(language, code string, parts [][2]int) {
	word := func(i int) string {
		if i < 0 || i >= len(parts) {
			return ""
		}
		return strings.ToUpper(code[parts[i][0]:parts[i][1]])
	}
	// Variables and temporary tables live only as long as one batch.
	oneBatch := language == BigQuery
	for i := range parts {
		oneBatch = oneBatch || language == SQLServer && (word(i)[0] == '#' || slices.Contains([]string{"DECLARE", "BEGIN", "ELSE"}, word(i)))
	}
	current, first, blocks, anonymous := statement{}, 0, 0, 0
	for i, part := range parts {
		switch text := word(i); {
		case text == ";" && blocks <= 0 && !oneBatch:
			if current.end = part[0]; i > first {
				s.statements = append(s.statements, current)
			}
			current, first, blocks = statement{start: part[1]}, i+1, 0
		case word(first) == "CREATE" && (text == "BEGIN" || text == "CASE" && word(i-1) != "END"): // the body of a trigger or a procedure
			blocks++
		case text == "END" && !slices.Contains([]string{"IF", "LOOP", "WHILE", "REPEAT"}, word(i+1)):
			blocks--
		case strings.ContainsRune("$?:@", rune(text[0])):
			if index := s.paramAt(language, code, part, &anonymous); index >= 0 {
				current.uses = append(current.uses, use{part[0], part[1], index})
			}
		}
	}
	if current.end = len(code); first < len(parts) {
		s.statements = append(s.statements, current)
	}
}

// paramAt returns the index of the parameter that a part stands for, or -1. anonymous is where to look for the next `?`.
func (s *sqlScript) paramAt(language, code string, part [2]int, anonymous *int) int {
	marker, from := code[part[0]:part[1]], 0
	if marker == "?" {
		from = *anonymous
	}
	index := slices.IndexFunc(s.params[from:], func(p sqlParam) bool { return strings.EqualFold(p.marker, marker) })
	switch {
	case index >= 0:
		index += from
	case marker == "?":
		s.faults = append(s.faults, faultAt(code, part[0], "this ? needs a comment that names it, such as `-- ? name (int)`"))
		return -1
	case language == PostgreSQL && strings.Trim(marker[1:], "0123456789") == "":
		index, s.params = len(s.params), append(s.params, sqlParam{param: param{Name: marker}, marker: marker})
	default:
		return -1
	}
	if marker == "?" {
		*anonymous = index + 1
	}
	if cast := postgresCast().FindStringSubmatch(code[part[1]:]); cast != nil && s.params[index].sqlType == "" {
		s.params[index].sqlType = cast[1]
	}
	return index
}
