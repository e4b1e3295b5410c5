package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// growth is the most that a cost may be multiplied by, at ten times the size.
type growth float64

const (
	flat   growth = 3
	linear growth = 12
	// Under this much CPU time, a ratio says more about the machine than about the job.
	noticeable = 25 * time.Millisecond
)

// feature is a part of the section scale: it sets up so many units, and times what a user does with them.
type feature struct {
	name  string
	usual int
	unit  string
	time  func(t *trial, size int)
}

// scale prints a table in Markdown, of each act at the usual size and at ten times it.
func scale(ctx context.Context, b *bench) error {
	fmt.Println("\n| Size | Act | Wall, ms | CPU, ms | Peak, MB | CPU grows | Job grows |\n|---|---|--:|--:|--:|--:|---|")
	var failures []error
	for _, f := range features {
		if !slices.ContainsFunc(strings.Split(b.only, ","), func(part string) bool { return strings.Contains(f.name, part) }) {
			continue
		}
		small, err := b.try(ctx, f, f.usual)
		var large []*act
		if err == nil {
			large, err = b.try(ctx, f, 10*f.usual)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", f.name, err))
			continue
		}
		size := fmt.Sprintf("%d / %d %s", f.usual, 10*f.usual, f.unit)
		for i := range small {
			b.printGrowth(size, small[i], large[i])
			size = ""
		}
	}
	return errors.Join(failures...)
}

func (b *bench) printGrowth(size string, small, large *act) {
	byCPU := func(s sample) time.Duration { return s.cpu }
	from, to := median(small.samples, byCPU), median(large.samples, byCPU)
	ratio := to.cpu.Seconds() / from.cpu.Seconds()
	grown := fmt.Sprintf("%.1f", ratio)
	if most := small.allowed; growth(ratio) > most && to.cpu > noticeable || growth(to.peakMB) > most*growth(from.peakMB) {
		grown = "**" + grown + "**"
		b.missed++
	}
	fmt.Printf("| %s | %s | %s / %s | %s / %s | %d / %d | %s | %s |\n", size, small.name,
		milliseconds(from.wall), milliseconds(to.wall), milliseconds(from.cpu), milliseconds(to.cpu), from.peakMB, to.peakMB,
		grown, map[growth]string{flat: "no", linear: "10"}[small.allowed])
}

func milliseconds(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f", 1000*d.Seconds())
	}
	return fmt.Sprint(d.Milliseconds())
}
