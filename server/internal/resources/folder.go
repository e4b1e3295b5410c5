package resources

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"headrace/server/internal/workspace"
)

// InFolder returns a Resolver for a program that runs with no server. It finds PATH.resource.yaml and
// PATH.variable.yaml from dir or a folder above it, as `headrace pull` writes them. An environment
// variable named after the path comes before the file, and counts as a secret.
func InFolder(dir string) *Resolver { return &Resolver{source: folder(dir)} }

type folder string

func (f folder) variable(path string) (value string, secret bool, err error) {
	name := environmentName(path)
	if value, set := os.LookupEnv(name); set {
		return value, true, nil
	}
	file, content, err := f.find(path, variableFile)
	var text variableText
	if err == nil {
		text, err = parseVariable(file, content)
	}
	if isMissing(err) || text.IsSecret {
		return "", false, workspace.Refuse(workspace.NotFound, "The variable %q has no value here; set %s.", path, name)
	}
	return text.Value, false, err
}

func (f folder) resource(path string) (Resource, error) {
	file, content, err := f.find(path, ResourceFile)
	if err != nil {
		return Resource{}, err
	}
	found, _, err := parseResource(file, content)
	return found, err
}

func (f folder) find(path, kindFile string) (file, content string, err error) {
	name := path + "." + kindFile
	dir, err := filepath.Abs(string(f))
	for ; err == nil && filepath.IsLocal(name); dir = filepath.Dir(dir) {
		file = filepath.Join(dir, name)
		if text, err := os.ReadFile(file); !errors.Is(err, fs.ErrNotExist) {
			return file, string(text), err
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return "", "", errors.Join(err, workspace.Refuse(workspace.NotFound, "There is no file %s in the program's folder or above it.", name))
}

// environmentName gives HEADRACE_VAR_F_SHOP_PASSWORD for f/shop/password.
func environmentName(path string) string {
	return "HEADRACE_VAR_" + strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, path)
}
