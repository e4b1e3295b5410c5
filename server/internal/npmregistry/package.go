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
	typesFile, index := latest.typesFile(), ""
	_ = r.unpack(ctx, in.Name, latest.Version, func(name string, file io.Reader) bool {
		switch {
		case name == typesFile:
			found.Types = start(file)
		case name == "index.d.ts":
			index = start(file)
		case strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), "readme"):
			found.Readme = start(file)
		}
		return found.Readme == "" || found.Types == ""
	})
	found.Types = cmp.Or(found.Types, index)
	return found, nil
}

// File returns one file of a package.
func (r Registry) File(ctx context.Context, pkg, version, wanted string) (content []byte, err error) {
	missing := r.unpack(ctx, pkg, version, func(name string, file io.Reader) bool {
		if name == wanted {
			content, err = io.ReadAll(file)
		}
		return name != wanted
	})
	return content, cmp.Or(missing, err)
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

// unpack visits a package's files while it wants more. Running out of them is an error.
func (r Registry) unpack(ctx context.Context, pkg, version string, wantsMore func(name string, file io.Reader) bool) error {
	// A mirror's document may name the archive's address at the public registry.
	archive, err := r.get(ctx, pkg+"/-/"+url.PathEscape(path.Base(pkg)+"-"+version+".tgz"))
	if err != nil {
		return err
	}
	defer archive.Close()
	unpacked, err := gzip.NewReader(archive)
	if err != nil {
		return err
	}
	for files := tar.NewReader(io.LimitReader(unpacked, maxUnpackedBytes)); ; {
		file, err := files.Next()
		if err != nil {
			return err
		}
		if _, name, _ := strings.Cut(file.Name, "/"); !wantsMore(name, files) { // all is in one folder, of any name
			return nil
		}
	}
}

func start(file io.Reader) string {
	text, _ := io.ReadAll(io.LimitReader(file, fileBytes+1)) // what came is still of use
	if len(text) > fileBytes {
		return strings.ToValidUTF8(string(text[:fileBytes]), "") + "\n(cut short)"
	}
	return string(text)
}
