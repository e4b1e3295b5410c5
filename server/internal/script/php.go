package script

import "context"

var composerBlock = pattern(`(?m)^// ?require:\s*\n//\s*\S`)

const noComposer = "PHP scripts run without Composer packages: remove the `// require:` block"

func (r *Runtime) outlinePHP(ctx context.Context, code string) (*outline, error) {
	found, err := r.askParser(ctx, PHP, "signature.php", code)
	if at := composerBlock().FindStringIndex(code); at != nil && err == nil {
		found.Errors = append(found.Errors, faultAt(code, at[0], noComposer))
	}
	return found, err
}

func buildPHP(t *tool, job Job) (*program, error) {
	if composerBlock().MatchString(job.Code) {
		return nil, &Error{Name: ExecutionErr, Message: noComposer}
	}
	return &program{
		launch: launch{Command: []string{t.path, "-d", "display_errors=stderr", "-d", "log_errors=0", "-d", "memory_limit=-1", "../code/worker.php"}},
		files:  map[string][]byte{"main.php": []byte(job.Code), "worker.php": harness("worker.php")},
	}, nil
}
