package script

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"headrace/server/internal/sandbox"
)

// uv manages Python's packages. Its lock is a requirements.txt of exact versions.
type uv struct{ runtime *Runtime }

// pythonRequirement allows no option, path or address, by which a script could reach the operator's settings.
var pythonRequirement = pattern(`^([A-Za-z0-9][\w.-]*)\s*((?:\[[\w., -]*\])?[\w\s<>=!~.,*+]*(?:;[\w\s<>=!~.,'"()*-]*)?)$`)

func pythonRequirements(lines []string) ([]requirement, error) {
	var wanted []requirement
	for _, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		match := pythonRequirement().FindStringSubmatch(line)
		if match == nil {
			return nil, fmt.Errorf("the requirement %q is not a package of the registry with its versions, such as requests>=2.31", line)
		}
		wanted = append(wanted, requirement{strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(match[1])), match[2]})
	}
	return sortedRequirements(wanted), nil
}

func requirementsFile(wanted []requirement, prefix string) string {
	var file strings.Builder
	for _, each := range wanted {
		file.WriteString(prefix + each.name + each.spec + "\n")
	}
	return file.String()
}

const askedPrefix = "# for: "

// covers trusts a lock from elsewhere, which does not say what it was made for, unless an exact version differs.
func (uv) covers(lock string, wanted []requirement) bool {
	pinned, err := pythonRequirements(strings.Split(lock, "\n"))
	ours := strings.Contains(lock, askedPrefix)
	return err == nil && !slices.ContainsFunc(wanted, func(each requirement) bool {
		if ours {
			return !strings.Contains(lock, askedPrefix+each.name+each.spec+"\n")
		}
		return !slices.ContainsFunc(pinned, func(pin requirement) bool {
			return pin.name == each.name && (!strings.HasPrefix(each.spec, "==") || pin.spec == each.spec)
		})
	})
}

func (m uv) resolve(ctx context.Context, wanted []requirement, earlier string, log io.Writer) (string, error) {
	python, err := m.runtime.toolFor(Python)
	if err != nil {
		return "", err
	}
	announce(log, "Finding versions of", wanted)
	preferred, _ := pythonRequirements(strings.Split(earlier, "\n"))
	call := toolCall{
		args:    []string{"pip", "compile", "wanted.in", "--output-file", "lock.txt", "--no-header", "--no-annotate"},
		files:   map[string]string{"wanted.in": requirementsFile(wanted, ""), "lock.txt": requirementsFile(preferred, "")},
		collect: map[string]string{"lock.txt": ""},
	}
	if err := m.run(ctx, python, call); err != nil {
		return "", fmt.Errorf("finding the script's packages: %w", err)
	}
	pinned, err := pythonRequirements(strings.Split(call.collect["lock.txt"], "\n"))
	return "# py: " + minorVersion(python) + "\n" + requirementsFile(wanted, askedPrefix) + requirementsFile(pinned, ""), err
}

func minorVersion(t *tool) string {
	numbers := versionNumbers(t.version)
	return fmt.Sprintf("%d.%d", numbers[0], numbers[1])
}

// install returns the folder of a job's packages.
func (m uv) install(ctx context.Context, python *tool, wanted []requirement, job Job) (string, error) {
	lock, err := m.runtime.lockFor(ctx, m, wanted, job)
	if err != nil {
		return "", err
	}
	pinned, _ := pythonRequirements(strings.Split(lock, "\n")) // covers and resolve have read it
	pins := requirementsFile(pinned, "")
	dir, err := m.runtime.cached(ctx, packagesFolder, "python-"+digest(minorVersion(python), pins), func(dir string) error {
		announce(job.Log, "Installing", wanted)
		return m.run(ctx, python, toolCall{
			args: []string{"pip", "install", "--requirement", "lock.txt", "--target", "site", "--no-deps", "--compile-bytecode"},
			dir:  dir, files: map[string]string{"lock.txt": pins},
		})
	})
	if err != nil {
		return "", fmt.Errorf("installing the script's packages: %w", err)
	}
	return filepath.Join(dir, "site"), nil
}

func (m uv) run(ctx context.Context, python *tool, call toolCall) (err error) {
	if call.program, err = findBeside(python, "uv"); err != nil {
		return errors.New("uv is not installed, and Python's packages need it: install it with `pip install uv`, or from https://docs.astral.sh/uv")
	}
	call.args = append(call.args, "--python", python.path, "--quiet")
	if !m.runtime.config.BuildPackages {
		call.args = append(call.args, "--no-build")
	}
	settings, netrc := operatorFile("XDG_CONFIG_HOME", ".config"), operatorFile("NETRC", ".netrc")
	if index := os.Getenv("PIP_INDEX_URL"); index != "" {
		call.env = []string{"UV_INDEX_URL=" + index}
	}
	call.env = slices.Concat(call.env, variablesLike("UV_"), []string{"XDG_CONFIG_HOME=" + settings, "NETRC=" + netrc, "UV_NO_CACHE=1", "UV_LINK_MODE=copy"})
	call.grant = sandbox.Grant{Read: append(
		strings.Split(os.Getenv("UV_FIND_LINKS"), ","),
		filepath.Join(settings, "uv"), "/etc/uv", os.Getenv("UV_CONFIG_FILE"), os.Getenv("SSL_CLIENT_CERT"), netrc,
	)}
	call.log = io.Discard
	if err = m.runtime.runTool(ctx, python, call); err != nil && strings.Contains(err.Error(), "--no-build") {
		return fmt.Errorf("%w\nThe operator can allow packages that have no wheel with HEADRACE_SCRIPT_BUILDS=1", err)
	}
	return err
}
