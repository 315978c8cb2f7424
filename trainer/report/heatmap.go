package report

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// longestName is how much of a name's end is shown. The ends of paths differ most.
const longestName = 36

// distinctParts drops the folders that all names start with, and the parts of a path that all end with.
func distinctParts(names []string) []string {
	short, folder := slices.Clone(names), sharedFolder(names)
	for i := range short {
		short[i] = short[i][len(folder):]
	}
	for {
		end := string(filepath.Separator) + filepath.Base(short[0])
		if slices.ContainsFunc(short, func(name string) bool { return !strings.HasSuffix(name, end) }) {
			return short
		}
		for i := range short {
			short[i] = strings.TrimSuffix(short[i], end)
		}
	}
}

// HeatMap writes a PNG in which share[i][j], from 0 to 1, is the share of games
// that names[i] won against names[j]. A NaN leaves its cell empty.
func HeatMap(w io.Writer, names []string, share [][]float64) error {
	n := len(names)
	if n == 0 || len(share) != n || slices.ContainsFunc(share, func(row []float64) bool { return len(row) != n }) {
		return fmt.Errorf("a heat map needs at least one name, and a row and a column for each; it has %d names and %d rows", n, len(share))
	}
	p := newPlot(11, color.Gray{30})
	p.Title.Text = "Win share, row against column"
	p.Title.TextStyle.Font = sans(13)
	p.Title.Padding = 10
	var columns, rows plot.ConstantTicks
	var widest vg.Length
	for i, name := range distinctParts(names) {
		label := []rune(strings.Join(strings.Fields(name), " "))
		if len(label) > longestName {
			label = append([]rune("…"), label[len(label)-longestName:]...)
		}
		columns = append(columns, plot.Tick{Value: float64(i) + 0.5, Label: string(label)})
		rows = append(rows, plot.Tick{Value: float64(n-i) - 0.5, Label: string(label)})
		widest = max(widest, p.Y.Tick.Label.Width(string(label)))
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = columns, rows
	p.X.Tick.Label.Rotation = math.Pi / 4
	p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = draw.XRight, draw.YCenter
	p.X.Min, p.X.Max = 0, float64(n)
	p.Y.Min, p.Y.Max = 0, float64(n)
	p.Add(cells(share))
	side, dpi := vg.Length(max(36*n, 260)), 144
	if n > 24 {
		dpi = 72
	}
	canvas := vgimg.NewWith(vgimg.UseWH(side+widest+32, side+0.7*widest+64), vgimg.UseDPI(dpi))
	p.Draw(draw.Crop(draw.New(canvas), 12, -12, 12, -12))
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	return err
}

// cells draws the table of shares, first row on top.
type cells [][]float64

func (table cells) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	text := p.Y.Tick.Label
	text.XAlign, text.YAlign = draw.XCenter, draw.YCenter
	for i, row := range table {
		for j, share := range row {
			box := vg.Rectangle{
				Min: vg.Point{X: x(float64(j)) + 1, Y: y(float64(len(table)-i-1)) + 1},
				Max: vg.Point{X: x(float64(j+1)) - 1, Y: y(float64(len(table)-i)) - 1},
			}
			c.SetColor(shade(share))
			c.Fill(box.Path())
			if math.IsNaN(share) {
				continue
			}
			text.Color = color.Black
			if share > 0.9 {
				text.Color = color.White
			}
			c.FillText(text, box.Min.Add(box.Max).Scale(0.5), fmt.Sprintf("%.0f%%", 100*share))
		}
	}
}

// shade runs from orange for lost through nearly white to blue for won.
func shade(share float64) color.Color {
	if math.IsNaN(share) {
		return color.Gray{218}
	}
	end, strength := colors[0], min(math.Abs(2*share-1), 1)
	if share < 0.5 {
		end = colors[1]
	}
	mix := func(channel uint8) uint8 { return uint8(246 + (float64(channel)-246)*strength) }
	return color.NRGBA{mix(end.R), mix(end.G), mix(end.B), 255}
}
