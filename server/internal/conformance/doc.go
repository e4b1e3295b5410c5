// Package conformance holds the tests that compare Headrace with Polars: a corpus of
// programs with Polars' answers, and a differential test on random programs.
package conformance
