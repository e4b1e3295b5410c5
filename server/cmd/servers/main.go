// Command servers starts PostgreSQL, MariaDB and SeaweedFS on loopback, to try connections against, and prints their resources.
// With -spark it starts a Spark cluster instead.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"headrace/server/internal/servertest"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	spark := flag.Bool("spark", false, "start a Spark master with two workers")
	flag.Parse()
	starts := []func() (*servertest.Server, error){servertest.Postgres, servertest.MariaDB, servertest.S3}
	if *spark {
		cluster, err := servertest.Spark(2)
		if err != nil {
			fmt.Fprintln(os.Stderr, "servers:", err)
			return
		}
		defer cluster.Stop()
		fmt.Printf("HEADRACE_ENGINE='%s'\n", cluster.Address)
		starts = nil
		_ = json.NewEncoder(os.Stdout).Encode(cluster.Resource)
	}
	for _, start := range starts {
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
