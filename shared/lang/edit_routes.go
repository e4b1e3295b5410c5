package lang

func pipelineRoutes() []Route {
	return []Route{
		route("check", "Check a pipeline", sure(Check)),
		route("diff", "Compare two versions of a pipeline", sure(Diff)),
		route("edit", "Make a structured edit to a pipeline's files, without saving it", Edit),
	}
}
