package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"headrace/server/internal/servertest"
)

const ordersTable = `CREATE TABLE orders AS SELECT n::int8 AS id, (n::int8 * 7919 %% 100000)::int4 AS customer,
	(ARRAY['paid', 'open', 'void'])[n %% 3 + 1] AS status, (n %% 99999 / 100.0)::numeric(10,2) AS total, n / 7.0::float8 AS ratio,
	date '2020-01-01' + n %% 1500 AS day, timestamptz '2020-01-01' + n * interval '1 second' AS at, md5(n::text) AS note
	FROM generate_series(1, %d) n`

// loadPostgres times whole processes. Taking the greatest of each column makes the engine read every cell.
func loadPostgres(ctx context.Context, b *bench) error {
	server, err := servertest.Postgres()
	if err != nil {
		return err
	}
	defer server.Stop()
	resource, _ := json.Marshal(server.Resource)
	const read = "import flowfile as ff\norders = ff.read_database('db', table_name='orders')"
	files := map[string]string{
		"db.resource.yaml": string(resource), "load.py": read + ".max()", "save.py": read + ".write_parquet('orders.parquet', compression='snappy')",
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(b.work, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	run := func(program string, args ...string) (sample, error) {
		command := exec.CommandContext(ctx, program, args...)
		command.Dir = b.work
		return measure(command)
	}
	login, _ := server.Value.(map[string]any)
	address := fmt.Sprintf("postgresql://headrace:%s@127.0.0.1:%d/postgres", servertest.Password, login["port"])
	for _, rows := range b.sizes {
		if _, err := run("psql", "-X", address, "-c", "DROP TABLE IF EXISTS orders", "-c", fmt.Sprintf(ordersTable, rows), "-c", "VACUUM ANALYZE orders"); err != nil {
			return err
		}
		ours, saves, theirs := make([]sample, b.repeat), make([]sample, b.repeat), make([]sample, b.repeat)
		for i := range b.repeat {
			if theirs[i], err = run("psql", "-X", address, "-c", `\copy orders TO 'orders.csv' CSV`); err != nil {
				return err
			}
			if ours[i], err = run(b.binary, "run", "load.py"); err != nil {
				return err
			}
			if saves[i], err = run(b.binary, "run", "save.py"); err != nil {
				return err
			}
		}
		wall := func(s sample) time.Duration { return s.wall }
		our, their := median(ours, wall), median(theirs, wall)
		ratio := our.wall.Seconds() / their.wall.Seconds()
		b.target(ratio <= 2, "%s rows: Headrace %.2f s (%.2f s of its own CPU, %d MB), psql %.2f s: %.2fx (target 2x)",
			sizeName(rows), our.wall.Seconds(), our.cpu.Seconds(), our.peakMB, their.wall.Seconds(), ratio)
		fmt.Printf("       and saving them as Parquet: %.2f s\n", median(saves, wall).wall.Seconds())
	}
	return nil
}
