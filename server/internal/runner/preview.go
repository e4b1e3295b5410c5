package runner

import (
	"context"

	"headrace/shared/plan"
)

// Preview computes some rows of one frame. It writes nothing, and errors in other steps do not stop it.
func (r *Runner) Preview(ctx context.Context, request Request, options View) *Outcome {
	defer r.previews.begin()()
	var page *Page
	j := r.newJob(request)
	j.isPreview = true
	outcome := j.ask(ctx, options.Frame, func(j *job, node *plan.Node) (err error) {
		page, err = j.view(ctx, node, options)
		return err
	})
	if outcome.Record.Failure == nil {
		outcome.Page = page
	}
	return outcome
}
