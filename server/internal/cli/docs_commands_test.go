package cli

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"headrace/server/internal/testprog"
)

// TestDocsNameRealCommands covers the commands that are not run, in blocks and within sentences.
func TestDocsNameRealCommands(t *testing.T) {
	bash := testprog.Need(t, "bash")
	tasks := string(must(os.ReadFile(repository + "/Taskfile.yml")))
	for _, file := range pages() {
		text := string(must(os.ReadFile(file)))
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(text, -1) {
			if said, err := exec.Command(bash, "-n", "-c", block[1]).CombinedOutput(); err != nil {
				t.Errorf("%s: %s", file, said)
			}
		}
		for _, task := range regexp.MustCompile("(?m)(?:^|`|^go run \\S+/)task(?:@\\S+)? ([a-z:]+)").FindAllStringSubmatch(text, -1) {
			if !strings.Contains(tasks, "\n  "+task[1]+":\n") {
				t.Errorf("%s: there is no task %s", file, task[1])
			}
		}
		for _, call := range regexp.MustCompile("(?m)(?:^|`|^bin/|^\\$ )headrace ([^`#|\n]+)").FindAllStringSubmatch(text, -1) {
			if fault := faultOfCall(call[1]); fault != "" {
				t.Errorf("%s: headrace %s: %s", file, call[1], fault)
			}
		}
	}
}

func faultOfCall(arguments string) string {
	root := (&app{stdout: io.Discard, stderr: io.Discard}).rootCommand()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	command, _, err := root.Find(strings.Fields(arguments))
	if err != nil {
		return err.Error()
	}
	command.InitDefaultHelpFlag()
	for _, flag := range regexp.MustCompile(`--([a-z-]+)`).FindAllStringSubmatch(arguments, -1) {
		if command.Flag(flag[1]) == nil {
			return "there is no flag " + flag[0]
		}
	}
	return ""
}
