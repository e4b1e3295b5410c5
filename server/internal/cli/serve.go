package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"headrace/server/internal/httpapi"
	"headrace/server/internal/instance"
	"headrace/web"
)

const (
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
	// shutdownGrace is how long requests may take to finish once the server is told to stop.
	shutdownGrace = 3 * time.Second
)

type serveOptions struct {
	addr, dir  string
	smallModel string
	hosts      []string
	model      *modelFlags
}

func serveCommand(a *app) *cobra.Command {
	var options serveOptions
	command := &cobra.Command{
		Use:   "serve",
		Short: "Start the UI and the API",
		Long: "Start the UI and the API, and print the link that signs a browser in.\n" +
			"If HEADRACE_TOKEN is set, scripts can send it as an admin's bearer token.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), options) },
	}
	flags := command.Flags()
	flags.StringVar(&options.addr, "addr", "127.0.0.1:7480", "`host:port` to listen on; port 0 picks a free one")
	flags.StringVar(&options.dir, "dir", "headrace-data", "data `folder`, which is created if it is missing")
	flags.StringSliceVar(&options.hosts, "host", nil, "a `name` by which the server is reached, besides localhost; may be repeated")
	flags.StringVar(&options.smallModel, "small-model", os.Getenv("HEADRACE_SMALL_MODEL"), "a cheaper model for small tasks, as `PROVIDER/NAME` (HEADRACE_SMALL_MODEL)")
	options.model = addModelFlags(command)
	return command
}

func (a *app) serve(ctx context.Context, options serveOptions) error {
	model, models, err := options.model.serverModels(options.smallModel)
	if err != nil {
		return err
	}
	listener, err := listen(options.addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	config := instance.Config{Dir: options.dir, Runner: a.runnerConfig(), Model: model, Models: models}
	config.Runner.KeepSpare = true
	services, err := instance.Open(config)
	if err != nil {
		return err
	}
	defer services.Close()
	if err := a.fetchModels(ctx, options.model, model, models.Small); err != nil {
		return err
	}

	access, address := reach(listener.Addr().(*net.TCPAddr), options)
	if err := a.announce(address, access, services.Store.Path()); err != nil {
		return err
	}
	return serveUntilDone(ctx, listener, httpapi.New(httpapi.Config{Instance: services, UI: web.Files(), Access: access}))
}

func listen(addr string) (net.Listener, error) {
	if _, port, err := net.SplitHostPort(addr); err != nil || !isPort(port) {
		return nil, usagef("--addr must be a host and a port, such as 127.0.0.1:7480, not %q", addr)
	}
	listener, err := net.Listen("tcp", addr)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is already in use; stop the program that has it, or choose another port with --addr", addr)
	}
	return listener, err
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

// reach returns who may use a server that is bound to an address, and where a browser finds it.
func reach(bound *net.TCPAddr, options serveOptions) (httpapi.Access, string) {
	access := httpapi.Access{
		LinkToken: rand.Text(), BearerToken: os.Getenv("HEADRACE_TOKEN"), Hosts: options.hosts, AnyIP: !bound.IP.IsLoopback(),
	}
	host, _, _ := net.SplitHostPort(options.addr)
	if bound.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	access.Hosts = append(access.Hosts, host)
	return access, "http://" + net.JoinHostPort(host, strconv.Itoa(bound.Port))
}

func (a *app) announce(address string, access httpapi.Access, dir string) error {
	if access.AnyIP {
		fmt.Fprintln(a.stderr, "Other machines can reach this server, and it speaks plain HTTP: put a proxy with TLS in front of it.")
	}
	link := access.SignInLink(address)
	if a.json {
		return a.printJSON(fields{"url": address, "sign_in": link, "dir": dir})
	}
	_, err := fmt.Fprintf(a.stdout, "Headrace is running, with its data in %s\nOpen this link to sign in:\n\n    %s\n\n"+
		"Then run the sample pipeline, or drop your own files on the page. Ctrl-C stops the server.\n", printable(dir), link)
	return err
}

func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		BaseContext: func(net.Listener) context.Context { return ctx }, // so that previews stop with the server
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
