package drivers_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"headrace/server/internal/bucket"
	"headrace/server/internal/connector"
	"headrace/server/internal/database"
	"headrace/server/internal/database/bigquery"
	"headrace/server/internal/database/mysql"
	"headrace/server/internal/database/postgres"
	"headrace/server/internal/database/snowflake"
	"headrace/server/internal/database/sqlite"
	"headrace/server/internal/database/sqlserver"
	"headrace/server/internal/resources"
	"headrace/server/internal/rest"
	"headrace/server/internal/spark"
)

func TestFormsHaveTheDriversFields(t *testing.T) {
	settings := map[string]any{
		database.PostgreSQL: postgres.Settings{}, database.MySQL: mysql.Settings{}, database.SQLServer: sqlserver.Settings{}, database.SQLite: sqlite.Settings{},
		database.Snowflake: snowflake.Settings{}, database.BigQuery: bigquery.Settings{}, connector.S3: bucket.Settings{}, rest.Type: rest.Settings{},
		spark.Type: spark.Cluster{},
	}
	seldomSet := []string{"endpoint", "private_key_id", "token_uri"}
	for _, form := range resources.Types() {
		if !connector.IsConnection(form.Name) {
			continue
		}
		var read, shown []string
		for field := range reflect.TypeOf(settings[form.Name]).Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !slices.Contains(seldomSet, name) {
				read = append(read, name)
			}
		}
		for _, field := range form.Fields {
			shown = append(shown, field.Name)
		}
		slices.Sort(read)
		if slices.Sort(shown); !slices.Equal(read, shown) {
			t.Errorf("the %s driver reads %v, and its form has %v", form.Name, read, shown)
		}
	}
}
