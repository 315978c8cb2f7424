package main

import (
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/gymkhana/gymkhana/internal/suggest"
	"github.com/gymkhana/gymkhana/trainer/report"
)

// firstAt returns the step at which a curve first reaches threshold, or +Inf.
func firstAt(points []report.Point, threshold float64) float64 {
	for _, p := range points {
		if p.Value >= threshold {
			return float64(p.Step)
		}
	}
	return math.Inf(1)
}

// thousands writes a count, or "never" for +Inf.
func thousands(n float64) string {
	if math.IsInf(n, 1) {
		return "never"
	}
	return humanize.Comma(int64(math.Round(n)))
}

// choose returns the items that were named, in their own order, or all if none was.
func choose[T any](what string, all []T, wanted []string, name func(T) string) (chosen []T, err error) {
	var names []string
	for _, item := range all {
		names = append(names, name(item))
		if len(wanted) == 0 || slices.Contains(wanted, name(item)) {
			chosen = append(chosen, item)
		}
	}
	for _, w := range wanted {
		if !slices.Contains(names, w) {
			return nil, suggest.Unknown(what, w, names)
		}
	}
	return chosen, nil
}
