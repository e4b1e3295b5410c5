package eval

// The tests of code need the API's routes, whose package imports this one.
var (
	CodeTasks    = codeTasks
	StepPatience = &stepPatience
)
