package main

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// entry is a file of the archive.
type entry struct {
	path    string
	mode    int64
	content []byte
}

// archive packs the binary with its docs, licences, completions and service, in one folder.
func archive(binary string) error {
	build, err := buildinfo.ReadFile(binary)
	if err != nil {
		return err
	}
	var entries []entry
	var failures []error
	add := func(path string, mode int64) func([]byte, error) {
		return func(content []byte, err error) {
			entries, failures = append(entries, entry{filepath.ToSlash(path), mode, content}), append(failures, err)
		}
	}
	add(filepath.Base(binary), 0o755)(os.ReadFile(binary))
	add("headrace.service", 0o644)(os.ReadFile("server/deploy/headrace.service"))
	add("THIRD-PARTY.txt", 0o644)(notices(build))
	docs, _ := filepath.Glob("docs/*.*") // the pattern is good
	for _, path := range append(docs, "README.md", "CHANGELOG.md", "LICENSE") {
		add(path, 0o644)(os.ReadFile(path))
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		add("completions/headrace."+shell, 0o644)(exec.Command(binary, "completion", shell).Output())
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	return pack(filepath.Dir(binary), strings.Join([]string{"headrace", strings.Trim(build.Main.Version, "()"), runtime.GOOS, runtime.GOARCH}, "_"), entries)
}

func pack(folder, name string, entries []entry) error {
	file, err := os.Create(filepath.Join(folder, name+".tar.gz"))
	if err != nil {
		return err
	}
	digest := sha256.New()
	compressed := gzip.NewWriter(io.MultiWriter(file, digest))
	packed := tar.NewWriter(compressed)
	for _, e := range entries {
		headerErr := packed.WriteHeader(&tar.Header{Name: name + "/" + e.path, Mode: e.mode, Size: int64(len(e.content)), ModTime: time.Now()})
		_, writeErr := packed.Write(e.content)
		err = cmp.Or(err, headerErr, writeErr)
	}
	if err := errors.Join(err, packed.Close(), compressed.Close(), file.Close()); err != nil {
		return err
	}
	fmt.Printf("%x  %s\n", digest.Sum(nil), file.Name())
	return nil
}
