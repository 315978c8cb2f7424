package cli

import (
	"bytes"
	"cmp"
	"image"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/gymkhana/gymkhana/bridge"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/reel"
	"github.com/gymkhana/gymkhana/trainer/evaluate"
)

const (
	// watchedEpisodes is the default of --episodes with --render or -o.
	watchedEpisodes = 5
	// A GIF shows at most filmSeconds of an episode, in at most filmRate frames a second.
	filmSeconds, filmRate = 60, 30
)

// watchFlags show a Python environment. A scene is shown by play.
type watchFlags struct {
	Render bool   `help:"Show a gym: or pettingzoo: environment in its own window. Plays 5 episodes by default."`
	Output string `short:"o" placeholder:"FILE.gif" help:"Record the first episode of a gym: or pettingzoo: environment. Plays 5 by default."`
}

// watch records a job's first episode, and makes the job show its own, as far as the flags ask.
func (f *watchFlags) watch(a *app, line *kong.Context, job *evaluate.Job) (err error) {
	switch {
	case !f.Render && f.Output == "":
		return nil
	case job.Scene.Connect == nil:
		return fault.Inputf("--render and -o are for gym: and pettingzoo: environments; %s is shown and recorded by play", job.Scene.Name)
	case f.Output != "" && !strings.EqualFold(filepath.Ext(f.Output), ".gif"):
		return fault.Inputf("-o takes a .gif file, not %s", f.Output)
	}
	if !slices.ContainsFunc(line.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "episodes" }) {
		job.Episodes = watchedEpisodes
	}
	if f.Output != "" {
		if err := f.film(a, *job); err != nil {
			return err
		}
	}
	if f.Render {
		a.python.Hosts = 1
		job.OneAtATime = true
		job.Scene, err = bridge.InWindow(job.Scene)
	}
	return err
}

func (f *watchFlags) film(a *app, job evaluate.Job) error {
	game, err := job.Scene.Env()
	if err != nil {
		return err
	}
	rate := cmp.Or(game.TicksPerSecond, filmRate)
	stride := int(math.Ceil(rate / filmRate))
	delay := int(math.Round(100 * float64(stride) / rate))
	var film reel.Reel
	pictures := 0
	job.Scene, err = bridge.Filmed(job.Scene, func(picture *image.RGBA) {
		if pictures%stride == 0 && (film.Len()+1)*len(picture.Pix)/4 <= reel.MostPixels {
			film.Add(picture, delay)
		}
		pictures++
	})
	if err != nil {
		return err
	}
	job.Episodes = 1
	job.MaxDecisions = int(math.Ceil(filmSeconds * rate))
	if _, err := job.PlayContext(a.Context); err != nil {
		return err
	}
	var file bytes.Buffer
	if err := film.Encode(&file); err != nil {
		return err
	}
	if _, err := writeOutput(f.Output, "", ".gif", file.Bytes()); err != nil {
		return err
	}
	a.notice("Wrote " + f.Output)
	return nil
}
