package script

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// quietSettings switch off the tools' telemetry, update checks and downloads of their own.
var quietSettings = []string{
	"DO_NOT_TRACK=1", "NO_COLOR=1", "GOTOOLCHAIN=local", "UV_PYTHON_DOWNLOADS=never", "BUN_RUNTIME_TRANSPILER_CACHE_PATH=0",
	"npm_config_update_notifier=false", "npm_config_audit=false", "npm_config_fund=false",
}

// The only variables of the server's that a script sees.
var (
	certificateVariables = []string{"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "AWS_CA_BUNDLE"}
	inheritedVariables   = []string{
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy",
		"TZ", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "PATHEXT", "COMSPEC",
	}
)

func certificates() []string {
	var paths []string
	for _, name := range certificateVariables {
		paths = append(paths, filepath.SplitList(os.Getenv(name))...)
	}
	return paths
}

// environment returns that of a process of t whose folder is dir.
func (r *Runtime) environment(t *tool, dir string) []string {
	temporary := filepath.Join(dir, "tmp")
	path := append([]string{filepath.Dir(t.path)}, r.sandbox.SearchPath(t.reads)...)
	direct := strings.TrimPrefix(cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))+",localhost,127.0.0.1", ",") // for the server's API
	env := slices.Concat(quietSettings, []string{
		"PATH=" + strings.Join(path, string(filepath.ListSeparator)), "LANG=C.UTF-8", "NO_PROXY=" + direct, "no_proxy=" + direct,
		"GIT_CONFIG_NOSYSTEM=1", // Git stops at a file of settings that it may not read
	})
	for _, name := range []string{"HOME", "TMPDIR", "USERPROFILE", "TEMP", "TMP"} {
		env = append(env, name+"="+temporary)
	}
	for _, name := range slices.Concat(inheritedVariables, certificateVariables) {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// variablesLike returns the server's variables whose names, in capitals, have one of the prefixes.
func variablesLike(prefixes ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(variable), prefix) })
	})
}
