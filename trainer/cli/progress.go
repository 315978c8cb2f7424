package cli

import (
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/gymkhana/gymkhana/trainer"
)

// progress shows how a run is going: as a bar on a terminal, and otherwise as plain lines.
type progress struct {
	out    io.Writer
	width  int // of the terminal; 0 without one
	drawn  bool
	status trainer.Status

	started, shown time.Time
	firstStep      int64
}

func newProgress(out io.Writer) *progress {
	p := &progress{out: out}
	if file, ok := out.(*os.File); ok {
		p.width, _, _ = term.GetSize(int(file.Fd())) // fails without a terminal
	}
	return p
}

func (p *progress) update(status trainer.Status) {
	p.status = status
	now := time.Now()
	if p.started.IsZero() {
		p.started, p.shown = now, now
		p.firstStep = status.Steps
		return
	}
	// Lines come less often as a run goes on, so that a night's log stays short.
	every := min(max(now.Sub(p.started)/10, 2*time.Second), time.Minute)
	if p.width > 0 {
		every = 100 * time.Millisecond
	}
	if now.Sub(p.shown) >= every {
		p.shown = now
		p.show()
	}
}

func (p *progress) show() {
	line := p.position() + "  " + p.figures()
	if p.width == 0 {
		fmt.Fprintln(p.out, line)
		return
	}
	// A line that wrapped could not be drawn over.
	fmt.Fprintf(p.out, "\r%-*.*s", p.width-1, p.width-1, line)
	p.drawn = true
}

// position says how far the run has come.
func (p *progress) position() string {
	s := p.status
	switch {
	case s.OpenEnded:
		return "step " + count(float64(s.Steps))
	case p.width == 0:
		return fmt.Sprintf("step %s of %s", count(float64(s.Steps)), count(float64(s.MaxSteps)))
	}
	// The bar is drawn here, as the libraries for it bring in net/http, a fifth of the time that train takes to compile.
	done := min(float64(s.Steps)/float64(s.MaxSteps), 1)
	cells := min(max(p.width-90, 6), 30)
	return fmt.Sprintf("%3d%% |%-*s|", int(100*done), cells, strings.Repeat("█", int(done*float64(cells))))
}

func (p *progress) figures() string {
	s := p.status
	rate := float64(s.Steps-p.firstStep) / time.Since(p.started).Seconds()
	left := time.Duration(min(float64(max(s.MaxSteps-s.Steps, 0))/max(rate, 1), 1e9)) * time.Second
	parts := []string{fmt.Sprintf("%s steps/s", strings.ReplaceAll(humanize.SIWithDigits(rate, 0, ""), " ", "")), left.String() + " left"}
	if s.OpenEnded {
		parts[1] = "until it stops improving"
	}
	if s.Lessons > 0 {
		parts = append(parts, fmt.Sprintf("lesson %d/%d", s.Lesson, s.Lessons))
	}
	if s.Roles != nil {
		for _, role := range s.Roles {
			parts = append(parts, describeRole(role))
		}
		return strings.Join(parts, "  ")
	}
	if !math.IsNaN(s.Reward) {
		parts = append(parts, fmt.Sprintf("reward %.2f", s.Reward))
	}
	if !math.IsNaN(s.Rating) {
		parts = append(parts, fmt.Sprintf("Elo %.0f", s.Rating))
	}
	if !math.IsNaN(s.BestScore) {
		parts = append(parts, fmt.Sprintf("best score %.2f", s.BestScore))
	}
	return strings.Join(parts, "  ")
}

// describeRole leaves out the Elo rating, which says little of one role while the others gain too.
func describeRole(role trainer.Role) string {
	text := role.Behavior + ":"
	if !math.IsNaN(role.Reward) {
		text += fmt.Sprintf(" reward %.2f", role.Reward)
	}
	if !math.IsNaN(role.Score) {
		text += fmt.Sprintf(" wins %.0f%%", 100*role.Score)
	}
	return text
}

func (p *progress) notice(line string) {
	p.finish()
	fmt.Fprintln(p.out, line)
}

// finish wipes the bar, so that other text can follow.
func (p *progress) finish() {
	if p.drawn {
		fmt.Fprintf(p.out, "\r%*s\r", p.width-1, "")
		p.drawn = false
	}
}

// count writes a number rounded, with its thousands set off.
func count(n float64) string { return humanize.Comma(int64(math.Round(n))) }
