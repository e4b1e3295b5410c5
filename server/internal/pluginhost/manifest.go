package pluginhost

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"headrace/plugins/sdk"
)

const (
	maxTools            = 200
	maxDescriptionBytes = 1000
)

// The spellings. A tool's name is one that every provider takes.
const (
	pluginName = `^[a-z][a-z0-9_-]{0,39}$`
	toolName   = `^[a-zA-Z][a-zA-Z0-9_-]{0,63}$`
	version    = `^[\w.+-]{1,40}$`
	hostName   = `^(\*\.([a-z0-9_-]+\.)+|([a-z0-9_-]+\.)*)[a-z][a-z0-9-]*$`
)

func matches(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }

// CheckManifest says how a manifest breaks the contract, if it does.
func CheckManifest(manifest sdk.Manifest) error {
	switch {
	case manifest.Contract != sdk.Contract:
		return fmt.Errorf("it is written for contract %d, and this Headrace speaks contract %d", manifest.Contract, sdk.Contract)
	case !matches(pluginName, manifest.Name):
		return fmt.Errorf("its name %.50q must be up to 40 lower-case letters, digits, - and _, with a letter first", manifest.Name)
	case !matches(version, manifest.Version):
		return fmt.Errorf("its version %.50q must be like 1.2.0", manifest.Version)
	case len(manifest.Description) > maxDescriptionBytes:
		return fmt.Errorf("its description is longer than %d characters", maxDescriptionBytes)
	case len(manifest.Tools) == 0 || len(manifest.Tools) > maxTools:
		return fmt.Errorf("it has %d tools, and must have 1 to %d", len(manifest.Tools), maxTools)
	}
	for i, tool := range manifest.Tools {
		if slices.ContainsFunc(manifest.Tools[:i], func(other sdk.ToolSpec) bool { return other.Name == tool.Name }) {
			return fmt.Errorf("it has two tools named %s", tool.Name)
		}
		if err := checkTool(tool); err != nil {
			return fmt.Errorf("its tool %.70q %w", tool.Name, err)
		}
	}
	return nil
}

func checkTool(tool sdk.ToolSpec) error {
	switch grants := tool.Grants; {
	case !matches(toolName, tool.Name):
		return errors.New("needs a name of up to 64 letters, digits, - and _, with a letter first")
	case tool.Description == "" || len(tool.Description) > maxDescriptionBytes:
		return fmt.Errorf("needs a description of up to %d characters", maxDescriptionBytes)
	case !slices.Contains([]string{"", sdk.APIRead, sdk.APIWrite}, grants.API):
		return fmt.Errorf(`asks for the API as %.20q, which is neither "read" nor "write"`, grants.API)
	case grants.API == sdk.APIWrite && !tool.Mutates:
		return errors.New("asks to write through the API, but does not say that it mutates")
	}
	if _, err := resolveSchema(tool.InputSchema); err != nil {
		return fmt.Errorf("has an input_schema that cannot be used: %w", err)
	}
	for _, host := range tool.Grants.Hosts {
		if !isHost(host) {
			return fmt.Errorf("asks for the host %.100q, which is not like api.example.com, *.example.com or 10.0.0.5:8080", host)
		}
	}
	for _, secret := range tool.Grants.Secrets {
		switch {
		case !matches(toolName, secret.Name):
			return fmt.Errorf("asks for a secret named %.70q, which is not a name", secret.Name)
		case (secret.Header == "") == (secret.Query == ""):
			return fmt.Errorf("must name either a header or a query parameter for the secret %s", secret.Name)
		case len(secret.Hosts) == 0 || slices.ContainsFunc(secret.Hosts, func(host string) bool { return !slices.Contains(tool.Grants.Hosts, host) }):
			return fmt.Errorf("must name some of its own hosts for the secret %s", secret.Name)
		}
	}
	return nil
}

func isHost(host string) bool {
	parsed, err := url.Parse("//" + host)
	if err != nil || parsed.Host != host || strings.HasSuffix(host, ":") {
		return false
	}
	_, err = netip.ParseAddr(parsed.Hostname())
	return err == nil || matches(hostName, parsed.Hostname())
}
