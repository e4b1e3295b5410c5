package grammar

// Bounds on a chain of methods, set above what people write.
const (
	maxTurns   = 3 // methods that change the sort or the number of values
	maxRepeats = 2 // other methods in a row
)

// level is how many values an expression has so far.
type level int

const (
	perRow level = iota
	some         // fewer or more than the rows, so they must yet be reduced
	single
)

type state struct {
	sort  sort
	level level
}

var allStates = func() (states []state) {
	for _, s := range allSorts {
		states = append(states, state{s, perRow}, state{s, some}, state{s, single})
	}
	return states
}()

// after returns the state that a call leads to, if it may be made.
func (from state) after(c *call) (state, bool) {
	switch {
	case from.level == single:
		return state{c.gives, single}, c.takesSingle
	case c.gives == numbers && from.sort != numbers:
		return state{}, false // seldom wanted, and it would double the grammar
	case c.shape == resizes, from.level == some && c.shape == keeps:
		return state{c.gives, some}, c.gives == from.sort
	case c.shape == reduces:
		return state{c.gives, single}, true
	}
	return state{c.gives, from.level}, true
}

// methods matches one method that leads from one state to another. Where the frame has
// columns these are the methods that can take one, and otherwise all, with literals alone.
func (f *frameRules) methods(from, to state, depth int) pattern {
	type key struct {
		from, to state
		depth    int
	}
	return f.once(key{from, to, depth}, func() pattern {
		var options []pattern
		for i := range f.calls.methods[from.sort] {
			c := &f.calls.methods[from.sort][i]
			if next, ok := from.after(c); !ok || next != to {
				continue
			}
			if p := f.call(c, depth); f == f.blank || p != f.blank.call(c, 0) {
				options = append(options, p)
			}
		}
		return f.either(options...)
	})
}

func (f *frameRules) call(c *call, depth int) pattern {
	type key struct {
		c     *call
		depth int
	}
	return f.once(key{c, depth}, func() pattern { return c.pattern(f, depth) })
}

// path matches the methods that lead from a state to a value of sort want, with one value
// for each group if grouped. They take only literals, so all frames share their rules.
func (f *frameRules) path(from state, want sort, grouped bool, turns int) pattern {
	type key struct {
		from    state
		want    sort
		grouped bool
		turns   int
	}
	if from.level != perRow {
		turns = min(turns, 1)
	}
	if want == datetime {
		want = date
	}
	return f.blank.once(key{from, want, grouped, turns}, func() pattern {
		var options []pattern
		whole := from.level == single || from.level == perRow && !grouped
		if whole && from.sort.fits(want) || from.level == some && grouped && want == anySort { // the latter is a list for each group
			options = append(options, nothing)
		}
		var onward []pattern
		for _, to := range allStates {
			if turn := f.blank.methods(from, to, 0); turns > 0 && to != from && turn != never {
				onward = append(onward, seq(turn, f.path(to, want, grouped, turns-1)))
			}
		}
		end := f.either(append(options, seq(dot, f.either(onward...)))...)
		return seq(f.upTo(maxRepeats, seq(dot, f.blank.methods(from, from, 0))), end)
	})
}
