package ops

import (
	"slices"

	"headrace/shared/plan"
	"headrace/shared/types"
)

const workingDays = "week_mask: bools = None, holidays: any = None"

// firstMonday is 5 January 1970. Here days are counted from it.
const firstMonday = 4

// calendar says which days are business days.
type calendar struct {
	*Call
	weekdays []int64 // that are worked, with Monday as 0
	holidays []int64 // that fall on those, in order
}

func (c *Call) calendar() calendar {
	days := calendar{Call: c, weekdays: []int64{0, 1, 2, 3, 4}}
	if c.Has("week_mask") {
		mask := arguments[bool](c, "week_mask")
		if len(mask) != 7 || !slices.Contains(mask, true) {
			c.Fail("week_mask", "argument-value", "week_mask needs seven values, from Monday on, of which at least one is True")
		}
		days.weekdays = slices.DeleteFunc([]int64{0, 1, 2, 3, 4, 5, 6}, func(day int64) bool { return !mask[day] })
	}
	for _, item := range c.Arg("holidays").Items() {
		holiday := c.one(item, false)
		day, fixed := holiday.Value.(int64)
		if !fixed || !holiday.Type.Is(types.Date) {
			c.FailAt(item.Span, "argument-type", "holidays needs fixed dates, such as date(2024, 12, 25)")
		}
		if day -= firstMonday; slices.Contains(days.weekdays, weekdayOf(day)) {
			days.holidays = append(days.holidays, day)
		}
	}
	slices.Sort(days.holidays)
	days.holidays = slices.Compact(days.holidays)
	return days
}

func weekdayOf(day int64) int64 { return (day%7 + 7) % 7 }

// dayOf counts the days from the first Monday to a date, or to a datetime's local date.
func (c calendar) dayOf(e *plan.Expr) *plan.Expr {
	return c.SQL(intType, "{0} - {1}", c.physical(c.Cast(e, dateType)), Literal(int64(firstMonday)))
}

// countBelow counts the fixed numbers that are below n.
func (c calendar) countBelow(numbers []int64, n *plan.Expr) *plan.Expr {
	if len(numbers) == 0 {
		return Literal(int64(0))
	}
	return c.SQL(intType, "len(list_filter({0}, lambda number: number < {1}))", literalList(intType, numbers), n)
}

// before counts the business days from the first Monday up to a day.
func (c calendar) before(day *plan.Expr) *plan.Expr {
	week := Literal(int64(7))
	return c.SQL(intType, "{0} * {1} + {2} - {3}", c.floorDivide(day, week), Literal(int64(len(c.weekdays))),
		c.countBelow(c.weekdays, c.remainder(day, week)), c.countBelow(c.holidays, day))
}

// through is before, with the day itself counted too.
func (c calendar) through(day *plan.Expr) *plan.Expr {
	return c.before(c.SQL(intType, "{0} + 1", day))
}

// nth finds the business day that has n others before it.
func (c calendar) nth(n *plan.Expr) *plan.Expr {
	perWeek := int64(len(c.weekdays))
	lastBefore := make([]int64, len(c.holidays)) // the n of the business day before each holiday
	for i, day := range c.holidays {
		weekday := weekdayOf(day)
		lastBefore[i] = (day-weekday)/7*perWeek + int64(slices.Index(c.weekdays, weekday)-i-1)
	}
	n = c.SQL(intType, "{0} + {1}", n, c.countBelow(lastBefore, n))
	return c.SQL(intType, "{0} * 7 + {1}[{2} + 1]", c.floorDivide(n, Literal(perWeek)), literalList(intType, c.weekdays), c.remainder(n, Literal(perWeek)))
}

func isBusinessDay(c *Call) *plan.Expr {
	days := c.calendar()
	day := days.dayOf(c.Expr(Self))
	return c.compare("<", days.before(day), days.through(day))
}

// countBusinessDays counts the start but not the end, in either direction.
func countBusinessDays(c *Call) *plan.Expr {
	days := c.calendar()
	start, end := days.dayOf(c.Expr("start")), days.dayOf(c.Expr("end"))
	return c.SQL(types.Of(types.Int32), "CASE WHEN {0} <= {1} THEN {3} - {2} ELSE {5} - {4} END",
		start, end, days.before(start), days.before(end), days.through(start), days.through(end))
}

func addBusinessDays(c *Call) *plan.Expr {
	days, self, zero := c.calendar(), c.Expr(Self), Literal(int64(0))
	day := days.dayOf(self)
	starts := map[string]string{
		"forward": "{0}", "backward": "{1} - 1",
		"raise": "CASE WHEN {0} = {1} AND {2} IS NOT NULL THEN error({fault:day-off} || {3}::VARCHAR) ELSE {0} END",
	}
	target := c.SQL(intType, starts[c.Text("roll")]+" + {2}", days.before(day), days.through(day), c.Cast(c.Expr("n"), intType), c.Cast(self, dateType))
	return c.moved(self, zero, c.SQL(intType, "{0} - {1}", days.nth(target), day), zero)
}
