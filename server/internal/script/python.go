package script

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

type pythonImport struct {
	Module string
	// Level counts the dots of a relative import.
	Level int
	Names []string
	Line  int
}

// distributionOf returns the name on PyPI of what provides a module.
func distributionOf(found pythonImport) string {
	parts := append(strings.Split(found.Module, "."), found.Names...)
	switch top := parts[0]; {
	case len(parts) > 2 && (top == "google" && parts[1] == "cloud" || top == "azure" && slices.Contains([]string{"storage", "keyvault", "mgmt"}, parts[1])):
		return strings.Join(parts[:3], "-")
	case len(parts) > 1 && top == "google" && parts[1] == "protobuf":
		return "protobuf"
	case len(parts) > 1 && top == "google" && parts[1] == "oauth2":
		return "google-auth"
	case len(parts) > 1 && (top == "google" || top == "azure" || top == "snowflake" && parts[1] != "connector" || top == "ruamel"):
		return top + "-" + parts[1]
	}
	const renamed = " attr=attrs bs4=beautifulsoup4 Crypto=pycryptodome cv2=opencv-python-headless dateutil=python-dateutil discord=discord.py" +
		" dns=dnspython docx=python-docx dotenv=python-dotenv fitz=pymupdf git=gitpython github=pygithub gitlab=python-gitlab" +
		" googleapiclient=google-api-python-client jose=python-jose jwt=pyjwt kafka=kafka-python magic=python-magic mysql=mysql-connector-python" +
		" OpenSSL=pyopenssl PIL=pillow pkg_resources=setuptools pptx=python-pptx psycopg=psycopg[binary] psycopg2=psycopg2-binary serial=pyserial" +
		" skimage=scikit-image sklearn=scikit-learn slugify=python-slugify snowflake=snowflake-connector-python telegram=python-telegram-bot" +
		" websocket=websocket-client yaml=pyyaml "
	if _, rest, ok := strings.Cut(renamed, " "+parts[0]+"="); ok {
		return rest[:strings.IndexByte(rest, ' ')]
	}
	return parts[0]
}

// commentBlock returns the comment lines that follow the comment `heading`.
func commentBlock(code, heading string) (entries []string, found bool) {
	for line := range strings.Lines(code) {
		comment, isComment := strings.CutPrefix(line, "#")
		comment = strings.TrimSpace(comment)
		switch {
		case !found:
			found = isComment && comment == heading
		case !isComment || comment == "" || strings.HasSuffix(comment, ":") || strings.HasPrefix(comment, "py:"):
			return entries, true
		default:
			entries = append(entries, comment)
		}
	}
	return entries, found
}

// pythonLinker gathers a script and those that it imports.
type pythonLinker struct {
	runtime *Runtime
	source  Source
	// imported holds code by path.
	imported map[string]string
	wanted   []string
}

func (r *Runtime) linkPython(ctx context.Context, source Source) (map[string]string, []requirement, error) {
	l := &pythonLinker{runtime: r, source: source, imported: map[string]string{}}
	if err := l.add(ctx, source.Path, source.Code, "main.py"); err != nil {
		return nil, nil, err
	}
	if listed, ok := commentBlock(source.Code, "requirements:"); ok {
		l.wanted = listed
	}
	wanted, err := pythonRequirements(l.wanted)
	return l.imported, wanted, err
}

func (l *pythonLinker) add(ctx context.Context, at, code, file string) error {
	extra, _ := commentBlock(code, "extra_requirements:")
	listed, replaced := commentBlock(code, "requirements:")
	l.wanted = slices.Concat(l.wanted, extra, listed)
	if !strings.Contains(code, "import") { // spares a process
		return nil
	}
	found, err := l.runtime.outline(ctx, Python, code)
	if err != nil {
		return err
	}
	if len(found.Errors) > 0 {
		return found.Errors[0].failure("SyntaxError", file)
	}
	lines := strings.Split(code, "\n")
	for _, each := range found.Imports {
		top, _, _ := strings.Cut(each.Module, ".")
		_, pinned, isPinned := strings.Cut(lines[min(each.Line, len(lines))-1], "# pin:")
		switch {
		case each.Level > 0 || top == "f" || top == "u":
			if err := l.follow(ctx, at, each, file); err != nil {
				return err
			}
		case replaced:
		case isPinned:
			l.wanted = append(l.wanted, strings.TrimSpace(pinned))
		default:
			l.wanted = append(l.wanted, distributionOf(each))
		}
	}
	return nil
}

// follow adds the script that an import names: either its module, or each of the names in that folder.
func (l *pythonLinker) follow(ctx context.Context, from string, found pythonImport, file string) error {
	module := strings.ReplaceAll(found.Module, ".", "/")
	if found.Level > 0 {
		module = path.Join(path.Dir(from), strings.Repeat("../", found.Level-1), module)
	}
	missing, err := module, l.load(ctx, module)
	if errors.Is(err, fs.ErrNotExist) {
		for _, name := range found.Names {
			if err = l.load(ctx, path.Join(module, name)); err != nil {
				if found.Module == "" {
					missing = path.Join(module, name)
				}
				break
			}
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fault{Message: "there is no Python script at " + missing, Line: found.Line}.failure("ModuleNotFoundError", file)
	}
	return err
}

func (l *pythonLinker) load(ctx context.Context, at string) error {
	if _, ok := l.imported[at]; ok {
		return nil
	}
	if len(l.imported) == mostImports {
		return fmt.Errorf("the script imports more than %d others", mostImports)
	}
	code, err := l.source.load(ctx, at)
	if err != nil {
		return err
	}
	l.imported[at] = code
	return l.add(ctx, at, code, at+".py")
}

func (r *Runtime) buildPython(ctx context.Context, t *tool, source Source, job Job) (*program, error) {
	imported, wanted, err := r.linkPython(ctx, source)
	if err != nil {
		return nil, err
	}
	p := &program{launch: launch{File: "main.py"}, files: map[string][]byte{}}
	if len(imported) > 0 {
		// A relative import needs a package, which a script outside f/ and u/ does not have.
		top := ""
		if !strings.HasPrefix(source.Path, "f/") && !strings.HasPrefix(source.Path, "u/") {
			top = "scripts"
		}
		p.File = path.Join(top, path.Dir(source.Path), "__main__.py")
		for at, code := range imported {
			for _, name := range []string{at, path.Join(top, at)} {
				p.files[name+".py"] = []byte(code)
				for ; name != "."; name = path.Dir(name) {
					p.Modules = append(p.Modules, strings.ReplaceAll(name, "/", "."))
				}
			}
		}
		file := p.File
		p.locate = func(e *Error) { e.Stack = strings.ReplaceAll(e.Stack, file, "main.py") }
	}
	p.files[p.File] = []byte(source.Code)
	if len(wanted) > 0 {
		p.Packages, err = uv{r}.install(ctx, t, wanted, job)
	}
	return p, err
}
