package store

import (
	"slices"
	"strings"
)

// OptionalPaging is Paging for a list that comes whole unless a limit is given.
type OptionalPaging struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" doc:"Without it, the whole list."`
	Cursor string `query:"cursor" doc:"The \"next\" of the page before."`
}

// PageOf returns a page of a list that is in memory. Pages are in order of name, which no two may share.
func PageOf[T any](list []T, asked OptionalPaging, name func(T) string) (page []T, next string, err error) {
	if asked == (OptionalPaging{}) {
		return list, "", nil
	}
	paging := Paging(asked)
	past, err := paging.Past("")
	list = slices.DeleteFunc(list, func(record T) bool { return Key(name(record)) <= past })
	slices.SortFunc(list, func(a, b T) int { return strings.Compare(name(a), name(b)) })
	if size := paging.Size(); len(list) > size {
		list, next = list[:size], CursorAt("", Key(name(list[size-1])))
	}
	return list, next, err
}
