package snowflake

import (
	"time"

	"headrace/server/internal/database"
)

// valueOf turns a cell into its JSON form. The driver gives most as text.
func valueOf(field database.Field, value any) any {
	switch v := value.(type) {
	case string:
		switch field.Native {
		case "fixed", "real", "decfloat", "variant", "object", "array":
			return database.Verbatim(v)
		case "boolean":
			return v == "true" || v == "1"
		}
	case time.Time:
		switch field.Native {
		case "date":
			return v.Format(time.DateOnly)
		case "time":
			return v.Format(time.TimeOnly + ".999999999")
		case "timestamp_ntz":
			return v.Format("2006-01-02T15:04:05.999999999")
		}
		return v.UTC().Format(time.RFC3339Nano)
	}
	return value
}
