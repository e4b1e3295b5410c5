package lang

func pipelineRoutes() []Route {
	return []Route{
		route("check", "Check a pipeline", sure(Check)),
		route("diff", "Compare two versions of a pipeline", sure(Diff)),
		route("edit", "Make a structured edit to a pipeline's files, without saving it", Edit),
		route("copy", "Write some of a pipeline's steps as code that stands alone", Copy),
		route("pick", "Make a part of an edit, with what it depends on", Pick),
		route("merge", "Find drift, and merge two edits of one pipeline", sure(Merge)),
	}
}
