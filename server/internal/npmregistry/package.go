package npmregistry

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"headrace/plugins/sdk"
)

const (
	fileBytes        = 6000
	maxUnpackedBytes = 256 << 20
	// unpackTime leaves a call the time for a second package, which holds the types of the first.
	unpackTime = 6 * time.Second
)

// manifest is a version's package.json, as the registry has it.
type manifest struct {
	Name, Version, Description    string
	Types, Typings, Main, Exports any
}

// Package returns the latest version, with as much of its README and types as its archive gives in time.
func (r Registry) Package(ctx context.Context, in sdk.Named) (sdk.Package, error) {
	if !regexp.MustCompile(`^(@[a-zA-Z0-9][\w.-]*/)?[a-zA-Z0-9][\w.-]*$`).MatchString(in.Name) {
		return sdk.Package{}, fmt.Errorf("%.100q is not a package's name", in.Name)
	}
	var latest manifest
	if err := r.getJSON(ctx, url.PathEscape(in.Name)+"/latest", &latest); err != nil {
		return sdk.Package{}, err
	}
	found := sdk.Package{Name: in.Name, Version: latest.Version, Description: latest.Description}
	ctx, cancel := context.WithTimeout(ctx, unpackTime)
	defer cancel()
	// A mirror's document may name the archive's address at the public registry.
	if archive, err := r.get(ctx, in.Name+"/-/"+url.PathEscape(path.Base(in.Name)+"-"+latest.Version+".tgz")); err == nil {
		defer archive.Close()
		found.Readme, found.Types = unpack(archive, latest.typesFile())
	}
	return found, nil
}

// typesFile looks where TypeScript does: at what package.json names, and then beside the main file.
func (m manifest) typesFile() string {
	text := func(value any) string { name, _ := value.(string); return name }
	name := path.Clean(cmp.Or(exportedTypes(m.Exports), text(m.Types), text(m.Typings), text(m.Main), "index"))
	if slices.Contains([]string{".ts", ".mts", ".cts"}, path.Ext(name)) {
		return name
	}
	return strings.TrimSuffix(name, ".js") + ".d.ts"
}

func exportedTypes(exports any) string {
	conditions, _ := exports.(map[string]any)
	if name, ok := conditions["types"].(string); ok || conditions == nil {
		return name
	}
	return cmp.Or(exportedTypes(conditions["."]), exportedTypes(conditions["import"]), exportedTypes(conditions["default"]))
}

func unpack(archive io.Reader, typesFile string) (readme, types string) {
	unpacked, err := gzip.NewReader(archive)
	if err != nil {
		return "", ""
	}
	var index string
	for files := tar.NewReader(io.LimitReader(unpacked, maxUnpackedBytes)); readme == "" || types == ""; {
		file, err := files.Next()
		if err != nil {
			break
		}
		switch _, name, _ := strings.Cut(file.Name, "/"); { // all is in one folder, of any name
		case name == typesFile:
			types = start(files)
		case name == "index.d.ts":
			index = start(files)
		case strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), "readme"):
			readme = start(files)
		}
	}
	return readme, cmp.Or(types, index)
}

func start(file io.Reader) string {
	text, _ := io.ReadAll(io.LimitReader(file, fileBytes+1)) // what came is still of use
	if len(text) > fileBytes {
		return strings.ToValidUTF8(string(text[:fileBytes]), "") + "\n(cut short)"
	}
	return string(text)
}
