// Package npmregistry looks up packages in the operator's npm registry.
package npmregistry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"headrace/plugins/sdk"
)

const (
	publicRegistry   = "https://registry.npmjs.org"
	packagesListed   = 5
	maxDocumentBytes = 4 << 20
)

// Registry has an address with no slash at its end, and perhaps a bearer token.
type Registry struct{ URL, Token string }

// Configured returns the registry that npm's variable or the user's .npmrc names, or else the public one.
func Configured() Registry {
	variable := func(name string) string { return cmp.Or(os.Getenv(name), os.Getenv(strings.ToLower(name))) }
	home, _ := os.UserHomeDir()
	npmrc, _ := os.ReadFile(cmp.Or(variable("NPM_CONFIG_USERCONFIG"), filepath.Join(home, ".npmrc"))) // most have none
	settings := map[string]string{}
	for line := range strings.Lines(string(npmrc)) {
		key, value, _ := strings.Cut(line, "=")
		if value = strings.Trim(value, " \t\r\n\"'"); strings.Contains(value, "${") {
			value = os.ExpandEnv(value)
		}
		settings[strings.TrimSpace(key)] = value
	}
	address := strings.TrimRight(cmp.Or(variable("NPM_CONFIG_REGISTRY"), settings["registry"], publicRegistry), "/")
	_, place, _ := strings.Cut(address, ":")
	return Registry{URL: address, Token: settings[place+"/:_authToken"]}
}

// Host is where queries go.
func (r Registry) Host() string {
	if address, err := url.Parse(r.URL); err == nil {
		return address.Host
	}
	return ""
}

// get keeps the address, which may hold a password, out of its errors.
func (r Registry) get(ctx context.Context, path string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.URL+"/"+path, nil)
	if err != nil {
		return nil, errors.New("the server's setting for the npm registry is not an address")
	}
	if r.Token != "" {
		request.Header.Set("Authorization", "Bearer "+r.Token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s did not answer: %w", r.Host(), errors.Unwrap(err))
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("%s answered %d", r.Host(), response.StatusCode)
	}
	return response.Body, nil
}

func (r Registry) getJSON(ctx context.Context, path string, into any) error {
	body, err := r.get(ctx, path)
	if err != nil {
		return err
	}
	defer body.Close()
	if json.NewDecoder(io.LimitReader(body, maxDocumentBytes)).Decode(into) != nil {
		return fmt.Errorf("%s did not answer as an npm registry does", r.Host())
	}
	return nil
}

// Search returns the best matches, without their files. Many mirrors cannot search.
func (r Registry) Search(ctx context.Context, in sdk.Query) ([]sdk.Package, error) {
	var results struct {
		Objects []struct {
			Package struct{ Name, Version, Description string }
		}
	}
	err := r.getJSON(ctx, fmt.Sprintf("-/v1/search?size=%d&text=%s", packagesListed, url.QueryEscape(in.Query)), &results)
	packages := []sdk.Package{}
	for _, object := range results.Objects[:min(len(results.Objects), packagesListed)] {
		packages = append(packages, sdk.Package{Name: object.Package.Name, Version: object.Package.Version, Description: object.Package.Description})
	}
	return packages, err
}
