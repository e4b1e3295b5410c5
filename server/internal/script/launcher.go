package script

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const launcherFlag = "-headrace-launch"

// serveIfLauncher is the worker of Bash, Go and PHP, which cannot start afresh within one process.
// From inside the sandbox it starts a process for each job, which costs far less than a new sandbox.
//
// Go and PHP read the request on standard input, and write R and the result, or E and the error, to the file `outcome`.
func serveIfLauncher() {
	if len(os.Args) != 4 || os.Args[1] != launcherFlag {
		return
	}
	input := os.Stdin
	if os.Args[2] != "0" {
		input = os.NewFile(3, "requests")
	}
	dir, _ := os.Getwd()
	home, err := os.OpenRoot(dir)
	for requests := json.NewDecoder(input); err == nil; {
		var next request
		if requests.Decode(&next) != nil {
			os.Exit(0)
		}
		reply := launchJob(home, next)
		if len(reply) > longestLine || bytes.ContainsRune(reply, '\n') {
			err, reply = home.WriteFile("reply", reply[1:], 0o600), reply[:1]
		}
		fmt.Printf("\x1e%s%s\n", os.Args[3], reply)
	}
	fmt.Println(err)
	os.Exit(1)
}

func launchJob(home *os.Root, next request) []byte {
	run := runReplying
	if next.Positional != nil {
		run = runBash
	}
	reply, err := run(home, next)
	if err == nil {
		return reply
	}
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{Name: ExecutionErr, Message: err.Error()}
	}
	encoded, _ := json.Marshal(wireError{failure, failure.Line})
	return append([]byte{replyError}, encoded...)
}

// execute runs a request's command to its end. It returns what was last said on standard error.
func execute(home *os.Root, next request, stdin []byte, stdout io.Writer) (*tail, error) {
	said := &tail{}
	for {
		command := exec.Command(next.Command[0], next.Command[1:]...)
		command.Dir, command.Env = filepath.Join(home.Name(), "job"), os.Environ()
		for name, value := range next.Env {
			command.Env = append(command.Env, name+"="+value)
		}
		command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(stdin), stdout, io.MultiWriter(os.Stdout, said)
		command.WaitDelay = 500 * time.Millisecond // for a child left in the background
		switch err := command.Run(); {
		case errors.Is(err, syscall.ETXTBSY): // the server forked while it wrote the program, and that child has yet to exec
			time.Sleep(time.Millisecond)
		case errors.Is(err, exec.ErrWaitDelay):
			return said, nil
		default:
			return said, err
		}
	}
}

func runReplying(home *os.Root, next request) ([]byte, error) {
	line, _ := json.Marshal(next)
	said, exit := execute(home, next, line, os.Stdout)
	reply, err := readResult(home, "outcome")
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(reply) < 2 {
		return nil, exitError(exit, said)
	}
	return reply, err
}

func runBash(home *os.Root, next request) ([]byte, error) {
	var args map[string]json.RawMessage
	if err := json.Unmarshal(next.Args, &args); err != nil {
		return nil, err
	}
	for _, name := range next.Positional {
		text := string(args[name])
		if text == "null" {
			text = ""
		}
		_ = json.Unmarshal(args[name], &text) // what is not a string stays JSON
		next.Command = append(next.Command, text)
	}
	next.Env["BASH_ENV"] = "../code/" + bashPrelude
	last := &lastLine{}
	said, exit := execute(home, next, nil, io.MultiWriter(os.Stdout, last))
	failed, _ := readResult(home, "outcome")
	if errors.Is(exit, syscall.E2BIG) {
		return nil, errors.New("an argument is too long for Bash, which takes 128 KiB")
	} else if exit != nil {
		failure := exitError(exit, said)
		failure.Message = strings.ReplaceAll(failure.Message, "../code/", "")
		if line, command, ok := strings.Cut(strings.TrimSpace(string(failed)), " "); ok {
			failure.Line, _ = strconv.Atoi(line)
			failure.Stack = fmt.Sprintf("  at main.sh:%s: %s", line, command)
		}
		return nil, failure
	}
	result, err := readResult(home, filepath.Join("job", "result.json"))
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && len(result) == 0:
		if text, err := readResult(home, filepath.Join("job", "result.out")); err == nil {
			last.text = text
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if len(last.text) > largestResult {
			return nil, errResultTooLarge
		}
		result, err = json.Marshal(string(bytes.TrimSpace(last.text)))
	case err == nil && !json.Valid(result):
		err = errors.New("result.json does not hold JSON")
	}
	return append([]byte{replyResult}, bytes.TrimSpace(result)...), err
}

// lastLine keeps the last line that is not empty.
type lastLine struct {
	text  []byte
	ended bool
}

func (l *lastLine) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		text, ended := bytes.CutSuffix(line, []byte("\n"))
		if l.ended && len(text) > 0 {
			l.text = l.text[:0]
		}
		if l.ended = ended; len(l.text) <= largestResult {
			l.text = append(l.text, text...)
		}
	}
	return len(p), nil
}
