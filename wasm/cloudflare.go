//go:build js && wasm && cloudflare

// Command wasm, with the cloudflare tag, is the language service as a Cloudflare Worker. Each request
// gets an instance of its own, so nothing of one caller's code outlives its request.
package main

import (
	"github.com/syumai/workers"

	"headrace/shared/lang"
)

func main() { workers.Serve(lang.Handler()) }
