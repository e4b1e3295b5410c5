package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// confinement is what a process does to itself before it becomes the program at Path.
type confinement struct {
	Path                 string
	Tag                  tag
	Read, Write, Private []string
	// Link is the descriptor of a socket to the process that started it.
	Link int
}

var systemPrograms = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"}

// systemFiles names the parts of /etc one by one, since the rest may hold passwords and keys.
var systemFiles = []string{
	"/etc/alternatives", "/etc/ca-certificates", "/etc/crypto-policies", "/etc/fonts", "/etc/gai.conf", "/etc/group",
	"/etc/host.conf", "/etc/hosts", "/etc/ld.so.cache", "/etc/locale.alias", "/etc/localtime", "/etc/mime.types",
	"/etc/nsswitch.conf", "/etc/os-release", "/etc/passwd", "/etc/php", "/etc/php.d", "/etc/php.ini", "/etc/pki/ca-trust",
	"/etc/pki/tls/certs", "/etc/pki/tls/openssl.cnf", "/etc/protocols", "/etc/resolv.conf", "/etc/services",
	"/etc/ssl/cert.pem", "/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/timezone",
	"/dev/random", "/dev/urandom",
	"/proc/self", "/proc/cpuinfo", "/proc/loadavg", "/proc/meminfo", "/proc/stat", "/proc/uptime", "/proc/sys/vm", "/proc/version",
	"/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm/transparent_hugepage",
}

var systemSinks = []string{"/dev/full", "/dev/null", "/dev/zero"}

// SearchPath returns the entries of PATH whose programs can be started, given these further readable paths.
func (s *Sandbox) SearchPath(read []string) []string {
	entries := filepath.SplitList(os.Getenv("PATH"))
	if !Available() {
		return entries
	}
	granted := resolve(slices.Concat(systemPrograms, s.policy.Read, read))
	return slices.DeleteFunc(entries, func(entry string) bool {
		target, err := filepath.EvalSymlinks(entry)
		return err != nil || !slices.ContainsFunc(granted, func(root string) bool { return within(target, root) })
	})
}

// resolve returns the real places of those paths that exist.
func resolve(paths []string) []string {
	var found []string
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil && path != "" {
			found = append(found, target)
		}
	}
	return found
}

// without covers paths but for the private ones. Landlock can only add, so a folder
// that holds something private is replaced by its other entries.
func without(paths, private []string) []string {
	var kept []string
	for _, path := range paths {
		switch {
		case slices.Contains(private, path):
		case !slices.ContainsFunc(private, func(hidden string) bool { return within(hidden, path) }):
			kept = append(kept, path)
		default:
			entries, _ := os.ReadDir(path) // what cannot be listed is not granted
			for _, entry := range entries {
				if entry.Type()&fs.ModeSymlink == 0 {
					kept = append(kept, without([]string{filepath.Join(path, entry.Name())}, private)...)
				}
			}
		}
	}
	return kept
}

func within(path, root string) bool {
	const separator = string(filepath.Separator)
	return path == root || strings.HasPrefix(path, strings.TrimSuffix(root, separator)+separator)
}
