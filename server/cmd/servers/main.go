// Command servers starts PostgreSQL, MariaDB and SeaweedFS on loopback, to try connections against, and prints their resources.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"headrace/server/internal/servertest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for _, start := range []func() (*servertest.Server, error){servertest.Postgres, servertest.MariaDB, servertest.S3} {
		server, err := start()
		if err != nil {
			fmt.Fprintln(os.Stderr, "servers:", err)
			continue
		}
		defer server.Stop()
		_ = json.NewEncoder(os.Stdout).Encode(server.Resource)
	}
	fmt.Fprintln(os.Stderr, "Ctrl-C stops the servers and removes their data.")
	<-ctx.Done()
}
