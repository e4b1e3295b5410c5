package plan

// Source is what a reader was asked to read: its arguments, with those left out unset.
type Source struct {
	Format string `json:"format"`
	Path   string `json:"path"`
}

// Layout is how a source's files turned out to be written.
type Layout struct{}

// Target is where and how a writer saves its input.
type Target struct {
	Format string `json:"format"`
	Path   string `json:"path"`
}
