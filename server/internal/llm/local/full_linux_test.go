package local_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFullDiskIsNamed(t *testing.T) {
	host, setup := offering(t, nil)
	part := filepath.Join(host.Dir, "models", "tiny-"+host.Models[0].SHA256[:8]+".gguf.part")
	must(t, os.MkdirAll(filepath.Dir(part), 0o755))
	must(t, os.Symlink("/dev/full", part))
	wantError(t, host.Install(t.Context(), setup, quietly), "no space left on device. Make room")
}
