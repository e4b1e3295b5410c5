package script

import (
	"fmt"
	"testing"

	"headrace/server/internal/testprog"
)

var fibonacci = map[string]string{
	Python:     "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\ndef main(n: int): return fib(n)",
	TypeScript: "const fib = (n: number): number => n < 2 ? n : fib(n - 1) + fib(n - 2)\nexport function main(n: number) { return fib(n) }",
	Go:         "package inner\nfunc fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }\nfunc main(n int) (int, error) { return fib(n), nil }",
	PHP:        "<?php function fib($n) { return $n < 2 ? $n : fib($n - 1) + fib($n - 2); } function main(int $n) { return fib($n); }",
	Bash:       "n=\"$1\"\necho $((n + 45))",
}

// BenchmarkJob times a job in a process that has run it before, and BenchmarkFirstJob one in a new process.
func BenchmarkJob(b *testing.B)      { benchmarkJobs(b, false) }
func BenchmarkFirstJob(b *testing.B) { benchmarkJobs(b, true) }

func benchmarkJobs(b *testing.B, anew bool) {
	for language, code := range fibonacci {
		b.Run(language, func(b *testing.B) {
			testprog.Need(b, language)
			r := New(Config{CacheDir: b.TempDir()})
			defer r.Close()
			s, job := r.Session(SessionOptions{}), jobOf(language, code, `{"n": 10}`)
			run := func(i int) {
				job.Env = map[string]string{"WM_JOB_ID": fmt.Sprint(i)}
				if got, err := s.Run(b.Context(), job); err != nil || string(got) != "55" && string(got) != `"55"` {
					b.Fatal(string(got), err)
				}
			}
			run(0)
			for i := 1; b.Loop(); i++ {
				if run(i); anew {
					s.Release()
				}
			}
		})
	}
}
