package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"headrace/server/internal/httpapi"
	"headrace/server/internal/instance"
	"headrace/web"
)

type serveOptions struct {
	dataFlags
	listenFlags
	runFlags
	smallModel          string
	logFormat, logLevel string
	model               *modelFlags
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
	options.dataFlags.addTo(command)
	options.listenFlags.addTo(command)
	options.runFlags.addTo(command)
	flags := command.Flags()
	flags.StringVar(&options.logFormat, "log-format", "text", "the log's `format`: text or json")
	flags.StringVar(&options.logLevel, "log-level", "info", "the least `level` that is logged: debug, which has every request, info, warn or error")
	flags.StringVar(&options.smallModel, "small-model", os.Getenv("HEADRACE_SMALL_MODEL"), "a cheaper model for small tasks, as `PROVIDER/NAME` (HEADRACE_SMALL_MODEL)")
	options.model = addModelFlags(command)
	return command
}

func (a *app) serve(ctx context.Context, options serveOptions) error {
	if err := a.startLog(options.logFormat, options.logLevel); err != nil {
		return err
	}
	model, models, err := options.model.serverModels(options.smallModel)
	if err != nil {
		return err
	}
	proxies, err := options.trustedProxies()
	if err != nil {
		return err
	}
	ports, err := options.listen()
	if err != nil {
		return err
	}
	defer ports.close()
	config := instance.Config{
		Dir: options.dir, KeyFile: options.keyFile, PublicURL: cmp.Or(ports.publicURL, ports.url), LocalURL: ports.localURL(),
		Runner: a.runnerConfig(), Model: model, Models: models,
	}
	config.Runner.KeepSpare = true
	if err := options.applyTo(&config); err != nil {
		return err
	}
	services, err := instance.Open(config)
	if err != nil {
		return err
	}
	defer services.Close()
	if err := a.fetchModels(ctx, options.model, model, models.Small); err != nil {
		return err
	}

	access := httpapi.Access{
		LinkToken: rand.Text(), LocalToken: rand.Text(), BearerToken: os.Getenv("HEADRACE_TOKEN"),
		Hosts: options.hosts, AnyIP: ports.beyondLoopback(), Proxies: proxies,
	}
	for _, address := range []string{ports.url, ports.publicURL} {
		if parsed, err := url.Parse(address); err == nil && address != "" {
			access.Hosts = append(access.Hosts, parsed.Hostname())
		}
	}
	handler := httpapi.New(httpapi.Config{Instance: services, UI: web.Files(), Access: access})
	withdraw, err := contact{URL: config.LocalURL, Token: access.LocalToken}.leaveIn(services.Store)
	if err != nil {
		return err
	}
	defer withdraw()
	if err := a.announce(ports, access.SignInLink(config.PublicURL), services.Store.Path()); err != nil {
		return err
	}
	go unmapProgram()
	return ports.serveUntilDone(ctx, handler)
}

func (a *app) startLog(format, level string) error {
	var least slog.Level
	if least.UnmarshalText([]byte(level)) != nil {
		return usagef("--log-level must be debug, info, warn or error, not %q", level)
	}
	options := &slog.HandlerOptions{Level: least}
	switch format {
	case "text":
		slog.SetDefault(slog.New(slog.NewTextHandler(a.stderr, options)))
	case "json":
		slog.SetDefault(slog.New(slog.NewJSONHandler(a.stderr, options)))
	default:
		return usagef("--log-format must be text or json, not %q", format)
	}
	return nil
}

func (a *app) announce(ports *ports, link, dir string) error {
	if ports.beyondLoopback() && ports.tls == nil {
		slog.Warn("other machines can reach this server over plain HTTP; give it --tls-cert and --tls-key, or put a proxy with TLS in front of it")
	}
	hasUI := httpapi.HasUI(web.Files())
	if !hasUI {
		fmt.Fprintln(a.stderr, httpapi.NoUI)
	}
	if a.json {
		return a.printJSON(fields{"url": ports.url, "sign_in": link, "dir": dir})
	}
	_, err := fmt.Fprintf(a.stdout, "Headrace is running, with its data in %s\nOpen this link to sign in:\n\n    %s\n\n"+
		"Then run the sample pipeline, or drop your own files on the page. Ctrl-C stops the server.\n", printable(dir), link)
	return err
}
