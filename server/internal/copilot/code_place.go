package copilot

import (
	"strings"

	"headrace/server/internal/script"
)

// fenceLabel is what Markdown calls a language of scripts. Any other name stays as it is.
func fenceLabel(name string) string {
	language, known := script.LanguageNamed(name)
	switch {
	case !known:
		return name
	case strings.HasSuffix(language.Extension, "sql"):
		return "sql"
	}
	return strings.ToLower(language.Title)
}
