package drivers_test

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync"

	"headrace/server/internal/database"
	"headrace/server/internal/drivers"
)

// spy notes what each load asks of PostgreSQL.
type spy struct {
	mu    sync.Mutex
	loads []string
}

func (s *spy) open(ctx context.Context, resourceType string, value json.RawMessage, options database.Options) (database.Conn, error) {
	conn, err := drivers.OpenDatabase(ctx, resourceType, value, options)
	if driver, ok := conn.(speller); ok {
		return watched{driver, s}, err
	}
	return conn, err
}

// taken returns the loads since it was last called.
func (s *spy) taken() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	loads := s.loads
	s.loads = nil
	return strings.Join(loads, " | ")
}

type speller interface {
	database.Driver
	database.Speller
}

type watched struct {
	speller
	*spy
}

func (w watched) Spell(ctx context.Context, query string, args []any, fields []database.Field, part database.Part, out io.Writer) error {
	var names []string
	for _, pick := range part.Picks {
		names = append(names, fields[pick].Name)
	}
	_, rest, _ := strings.Cut(query, `FROM "orders"`)
	w.mu.Lock()
	w.loads = append(w.loads, strings.Join(names, ",")+rest)
	w.mu.Unlock()
	return w.speller.Spell(ctx, query, args, fields, part, out)
}
