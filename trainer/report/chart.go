package report

import (
	"bytes"
	"cmp"
	"fmt"
	"html/template"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/gymkhana/gymkhana/trainer"
)

// colors are Okabe and Ito's, which colour-blind readers can tell apart, without the yellow.
var colors = []color.NRGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

// dashes tell groups apart once the colours run out.
var dashes = [][]vg.Length{nil, {6, 3}, {1.5, 2.5}, {8, 2, 2, 2}}

type style struct {
	color  color.NRGBA
	Dashes []vg.Length
}

func styleOf(group int) style {
	return style{colors[group%len(colors)], dashes[group/len(colors)%len(dashes)]}
}

// Color returns the colour for the page's legend.
func (s style) Color() string { return fmt.Sprintf("#%02x%02x%02x", s.color.R, s.color.G, s.color.B) }

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// newPlot returns a plot whose axes have labels and no lines.
func newPlot(size vg.Length, ink color.Color) *plot.Plot {
	p := plot.New()
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Tick.Label.Font, axis.Tick.Label.Color = sans(size), ink
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = sans(size), ink
		axis.Color, axis.Tick.Color = color.Transparent, color.Transparent
		axis.Tick.Length = 2
		axis.Padding = 3
	}
	return p
}

// chart draws one series of every group. It holds numbers alone, and none of the user's text.
func chart(groups []*group, of series) (template.HTML, error) {
	p, grid := newPlot(10, color.Gray{90}), plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{205}, color.Gray{228}
	p.Add(grid)
	for _, g := range groups {
		p.Add(g.plotters(of)...)
		for _, r := range g.runs {
			p.X.Max = max(p.X.Max, r.steps)
		}
	}
	p.X.Min, p.X.Label.Text = 0, "steps"
	p.X.Tick.Marker = ticks{label: func(x float64) string { return strings.ReplaceAll(humanize.SIWithDigits(x, 3, ""), " ", "") }, least: 1}
	y := ticks{label: func(y float64) string { return strconv.FormatFloat(y, 'g', 7, 64) }}
	if strings.HasPrefix(of.tag, lessonPrefix) {
		y.least = 1
		p.Y.Min, p.Y.Max = 0, max(p.Y.Max, 1)
	}
	margin := (p.Y.Max - p.Y.Min) / 25
	size := math.Abs(p.Y.Max)
	if margin <= size*1e-6 { // a constant
		margin = cmp.Or(size/10, 1)
	}
	p.Y.Min -= margin
	p.Y.Max += margin
	p.Y.Tick.Marker = y
	canvas := vgsvg.New(380, 220)
	p.Draw(draw.Crop(draw.New(canvas), 2, -8, 3, -4))
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return "", err
	}
	return template.HTML(svg.Bytes()[bytes.Index(svg.Bytes(), []byte("<svg")):]), nil
}

// plotters returns the group's part of a chart.
func (g *group) plotters(of series) (parts []plot.Plotter) {
	var curves []curve
	for _, r := range g.runs {
		if c, ok := r.curves[of]; ok {
			curves = append(curves, c)
		}
	}
	if len(curves) == 0 {
		return nil
	}
	pen := draw.LineStyle{Color: g.style.color, Width: 1.4, Dashes: g.style.Dashes}
	if strings.HasPrefix(of.tag, lessonPrefix) { // a mean of lessons would be no lesson
		for _, c := range curves {
			parts = append(parts, &plotter.Line{XYs: plotter.XYs(c), LineStyle: pen, StepStyle: plotter.PostStep})
		}
		return parts
	}
	mean, low, high := band(curves)
	if len(curves) > 1 {
		wash := g.style.color
		wash.A = 50
		slices.Reverse(high)
		parts = append(parts, &plotter.Polygon{XYs: []plotter.XYs{plotter.XYs(append(low, high...))}, Color: wash})
	}
	var dots curve
	switch {
	case len(mean) == 1:
		dots = mean
	case of.tag == trainer.RewardTag:
		for _, r := range g.runs {
			for _, step := range r.lessonSteps(of.behavior) {
				dots = append(dots, point{X: step, Y: mean.at(step)})
			}
		}
	}
	return append(parts, &plotter.Line{XYs: plotter.XYs(mean), LineStyle: pen},
		&plotter.Scatter{XYs: plotter.XYs(dots), GlyphStyle: draw.GlyphStyle{Color: pen.Color, Radius: 2.6, Shape: draw.CircleGlyph{}}})
}

// ticks marks round numbers that are at least least apart.
type ticks struct {
	label func(float64) string
	least float64
}

func (t ticks) Ticks(from, to float64) (marks []plot.Tick) {
	const most = 6
	gap := math.Pow(10, math.Floor(math.Log10((to-from)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (to-from)/gap > most {
			gap *= factor
		}
	}
	gap = max(gap, t.least)
	for i := math.Ceil(from / gap); i*gap <= to && len(marks) <= most; i++ {
		value := i*gap + 0 // the sum turns -0 into 0
		marks = append(marks, plot.Tick{Value: value, Label: t.label(value)})
	}
	return marks
}
