package llm

import (
	"regexp"
	"sync"
)

// Option is a part of a request that a server may refuse, and that the request can do without.
// Options combine as a set.
type Option uint

// The options.
const (
	OptStreaming Option = 1 << iota
	OptUsage
	OptSearch
	OptLongContext
	OptCache
	OptSummary
	OptInclude // asking for a search's sources, and for reasoning in a form that can be sent back
	OptReplay  // sending it back
	OptImages
	OptGrammar
	OptTemplate
	OptTemperature
	OptStore
	OptStrict
	OptEffort
	OptReasoning
	OptLimit
)

// optionNames lists how servers name each option, the most telling first.
var optionNames = []struct {
	option Option
	named  func(string) bool
}{
	{OptStreaming, says(`streaming mode|support streaming`)},
	{OptUsage, says(`stream_options|include_usage`)},
	{OptSearch, says(`web.?search`)},
	{OptLongContext, says(`context-1m|long context|anthropic-beta`)},
	{OptCache, says(`cache|caching`)},
	{OptSummary, says(`summar(y|ies)|include_?thoughts|\bdisplay\b`)},
	{OptInclude, says(`\binclude\b|encrypted content is not supported`)},
	{OptReplay, says(`different conversation|signature|encrypted.content|reasoning_(content|details)|server_tool_use|\brs_\w|thinking. blocks`)},
	{OptImages, says(`image|\bvision|multi.?modal|mmproj|content\b.{0,40}\bstring`)},
	{OptGrammar, says(`grammar`)},
	{OptTemplate, says(`chat_template_kwargs|enable_thinking`)},
	{OptTemperature, says(`temperature`)},
	{OptStore, says(`\bstore\b`)},
	{OptStrict, says(`\bstrict\b`)},
	{OptEffort, says(`effort|output_config|thinking.?(level|budget)`)},
	{OptReasoning, says(`reasoning|thinking`)},
	{OptLimit, says(`max(imum)?.?(completion|output)?.?tokens`)},
	{OptSearch, says(`\btools?\b`)}, // from a server that knows only functions, or no tool at all
}

// namedIn returns the first option of the set that a server's words name.
func (set Option) namedIn(words string) Option {
	for _, candidate := range optionNames {
		if set&candidate.option != 0 && candidate.named(words) {
			return candidate.option
		}
	}
	return 0
}

// says matches without case. It compiles on first use, since every engine process runs this package's start-up.
func says(pattern string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}
