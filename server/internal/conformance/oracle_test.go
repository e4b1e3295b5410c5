package conformance

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// oracle is a Python process that runs programs on real Polars.
type oracle struct {
	python, dir string
	// script answers in place of oracle.py.
	script string

	process *exec.Cmd
	in      io.Writer
	out     *bufio.Reader
}

// answer is Polars' result, unless Dropped says why there is none to compare with.
type answer struct {
	table
	Dropped string `json:"dropped,omitempty"`
}

func (o *oracle) start() error {
	script, err := filepath.Abs(filepath.Join("testdata", cmp.Or(o.script, "oracle.py")))
	if err != nil {
		return err
	}
	process := exec.Command(o.python, script)
	process.Dir, process.Env = o.dir, append(os.Environ(), "POLARS_MAX_THREADS=1", "PYTHONDONTWRITEBYTECODE=1")
	if o.in, err = process.StdinPipe(); err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	o.process, o.out = process, bufio.NewReader(out)
	return nil
}

func (o *oracle) stop() {
	if o.process != nil {
		_ = o.process.Process.Kill()
		_ = o.process.Wait()
		o.process = nil
	}
}

// ask runs a program. With replays it also finds out how much of the result Polars guarantees.
func (o *oracle) ask(program string, replays int) answer {
	if o.process == nil {
		if err := o.start(); err != nil {
			return answer{Dropped: err.Error()}
		}
	}
	process := o.process.Process
	defer time.AfterFunc(patience, func() { _ = process.Kill() }).Stop()

	_, _ = fmt.Fprintln(o.in, encode(map[string]any{"program": program, "replays": replays})) // a failure shows as no reply
	var reply answer
	if line, err := o.out.ReadBytes('\n'); err != nil || decode(line, &reply) != nil {
		o.stop()
		return answer{Dropped: "Python crashed or hung"}
	}
	return reply
}
