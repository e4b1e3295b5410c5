package script

import (
	"context"
	"io"
	"path/filepath"
)

// IsRegistryPackage reports whether a dependency in a package.json is a name and a version, and no path or address.
func IsRegistryPackage(name, version string) bool {
	return npmName().MatchString(name) && npmSpec().MatchString(version)
}

// InstallForBrowser installs npm packages that are to be bundled, and so runs none of their code, whatever the operator allows scripts.
// It returns the folder that holds node_modules, and the lock: the earlier one if that still fits.
func (r *Runtime) InstallForBrowser(ctx context.Context, dependencies map[string]string, earlier string) (folder, lock string, err error) {
	var wanted []requirement
	for name, spec := range dependencies {
		wanted = append(wanted, requirement{name, spec})
	}
	wanted = sortedRequirements(wanted)
	manager, job := npm{runtime: r, inert: true}, Job{Language: TypeScript, Lock: earlier, Log: io.Discard}
	if job.Lock, err = r.lockFor(ctx, manager, wanted, job); err != nil {
		return "", "", err
	}
	modules, err := manager.install(ctx, wanted, job)
	return filepath.Dir(modules), job.Lock, err
}
