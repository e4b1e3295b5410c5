// Package local is on-device AI: it fetches a model and llama.cpp's server, and keeps
// that server running on loopback for as long as it is used.
package local

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// Download is a file on the web whose contents are known beforehand.
type Download struct {
	URL    string
	Size   int64
	SHA256 string
}

// Model is a model that can be fetched by its name.
type Model struct {
	Name, Title, Note string
	Download
}

// Config says what a Host may fetch, and where it keeps it.
type Config struct {
	// Dir is the cache folder, which other processes may use at the same time.
	Dir string
	// Models starts with the default.
	Models []Model
	// Release is llama.cpp's archive for this machine, or empty if it publishes none.
	Release Download
	// Idle is how long a server outlives its last request.
	Idle time.Duration
}

// Build is the release of llama.cpp that is installed.
const Build = "b11146"

// releases holds that build's archives by platform. They use the CPU, and Metal on Apple silicon.
var releases = map[string]Download{
	"linux/amd64":   release("ubuntu-x64.tar.gz", 16_998_357, "c150306eb16b5ab696f76a8bdf810c35fd98a24e82158742e6fa28f420ff8410"),
	"linux/arm64":   release("ubuntu-arm64.tar.gz", 13_598_346, "4aeda6fe68831547e49b7fa87607383ca5352b3d72ca5f70d52ed265f58c131f"),
	"darwin/amd64":  release("macos-x64.tar.gz", 11_237_237, "305f0e3a17d2c01eb205cd0a62128357f1ec3b55329cb084d94e5ec0115d7a3b"),
	"darwin/arm64":  release("macos-arm64.tar.gz", 11_189_714, "1ad3f9eff80edb9dbef4259ad564d1720612ef7eea48fa4afed0e54f5f3d5711"),
	"windows/amd64": release("win-cpu-x64.zip", 18_560_055, "14cf1303ca9ac3abd94816850532f9f9a69ac66fbaca3776fc6f9061c2fac1d1"),
	"windows/arm64": release("win-cpu-arm64.zip", 12_034_624, "1727d241f3bf6d27360e984e851cf013928fd655bf89f8628e70da027f377b7d"),
}

func release(platform string, size int64, sha256 string) Download {
	return Download{URL: "/" + Build + "/llama-" + Build + "-bin-" + platform, Size: size, SHA256: sha256}
}

// Pinned returns the models and the release that Headrace offers, with the cache folder
// and the mirrors that the environment names.
func Pinned(getenv func(string) string) Config {
	mirror := func(variable, usual string) string { return strings.TrimRight(cmp.Or(getenv(variable), usual), "/") }
	hub := mirror("HF_ENDPOINT", "https://huggingface.co")
	config := Config{
		Dir: getenv("HEADRACE_CACHE_DIR"), Idle: 10 * time.Minute,
		Models: []Model{{
			Name: "qwen3.5-4b", Title: "Qwen3.5 4B", Note: "Recommended, for 8 GB of memory or more",
			Download: Download{
				URL:  hub + "/unsloth/Qwen3.5-4B-GGUF/resolve/e87f176479d0855a907a41277aca2f8ee7a09523/Qwen3.5-4B-Q4_K_M.gguf",
				Size: 2_740_937_888, SHA256: "00fe7986ff5f6b463e62455821146049db6f9313603938a70800d1fb69ef11a4",
			},
		}, {
			Name: "qwen3.5-2b", Title: "Qwen3.5 2B", Note: "Half the size, for a slower or smaller machine",
			Download: Download{
				URL:  hub + "/unsloth/Qwen3.5-2B-GGUF/resolve/f6d5376be1edb4d416d56da11e5397a961aca8ae/Qwen3.5-2B-Q4_K_M.gguf",
				Size: 1_280_835_840, SHA256: "aaf42c8b7c3cab2bf3d69c355048d4a0ee9973d48f16c731c0520ee914699223",
			},
		}},
	}
	if archive, found := releases[runtime.GOOS+"/"+runtime.GOARCH]; found {
		archive.URL = mirror("HEADRACE_LLAMA_RELEASES", "https://github.com/ggml-org/llama.cpp/releases/download") + archive.URL
		config.Release = archive
	}
	if cache, err := os.UserCacheDir(); err == nil {
		config.Dir = cmp.Or(config.Dir, filepath.Join(cache, "headrace"))
	}
	return config
}
