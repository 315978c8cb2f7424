package ui

import (
	"fmt"
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/game/internal/match"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/scenes"
	"github.com/gymkhana/gymkhana/sensors"
)

// vision shows what an agent sees. Its fields are memory that frames reuse.
type vision struct {
	seen    []sensors.Seen
	corners []geom.Vec
}

var tagColors = [...]canvas.Color{canvas.Yellow, canvas.Red, canvas.Steel, canvas.Violet, canvas.Green, canvas.Blue}

func raysOf(s match.Seat) (fans []*sensors.Rays) {
	for _, sensor := range s.Sensors {
		if stack, ok := sensor.(interface{ Unwrap() sensors.Sensor }); ok {
			sensor = stack.Unwrap()
		}
		if rays, ok := sensor.(*sensors.Rays); ok {
			fans = append(fans, rays)
		}
	}
	return fans
}

// tagsOf returns what a seat's rays tell apart. A tag's place picks its colour.
func tagsOf(s match.Seat) (tags []string) {
	for _, rays := range raysOf(s) {
		for _, tag := range rays.Tags {
			if !slices.Contains(tags, tag) {
				tags = append(tags, tag)
			}
		}
	}
	return tags
}

// showSenses draws the colliders and the watched seat's rays, and marks whose they are, through the scene's camera.
func (a *App) showSenses(p *play) {
	v, w, s := &p.vision, p.World, p.Seats[p.watched]
	c, unit, tags := a.c, a.scale*a.c.Pixel(), tagsOf(s)
	for _, body := range append(slices.Clip(w.Physics.Bodies()), w.Physics.Ground) {
		for _, shape := range body.Shapes() {
			if body.Enabled() {
				v.corners = shape.AppendVertices(v.corners[:0])
				outline(c, v.corners, shape.Radius(), 1.2*unit)
			}
		}
	}
	if !s.Present() {
		return
	}
	v.seen = v.seen[:0]
	for _, rays := range raysOf(s) {
		v.seen = rays.AppendSeen(v.seen[:0])
		for _, ray := range v.seen {
			if ray.Shape == nil {
				c.Line(ray.From, ray.To, unit, canvas.Mist.Fade(0.12))
				continue
			}
			color := canvas.Mist
			tag := slices.Index(tags, ray.Shape.Tag)
			if tag >= 0 {
				color = tagColors[tag%len(tagColors)]
			}
			c.Line(ray.From, ray.To, 1.5*unit, color.Fade(0.6))
			c.Ring(ray.To, max(rays.Radius, 3*unit), 1.2*unit, color.Fade(0.6))
			c.Circle(ray.To, 2.5*unit, color)
		}
	}
	label := seatName(p.Match, p.watched) + "'s view"
	if label == "You's view" {
		label = "Your view"
	}
	if p.countdown > 0 { // the people's own marks are there
		return
	}
	if locator, ok := w.Scene().(scenes.Locator); ok {
		a.mark(locator.Locate(&s.Agent), label, canvas.Team(s.Team))
	} else if len(v.seen) > 0 {
		a.mark(v.seen[0].From, label, canvas.Team(s.Team))
	}
}

// outline draws the edge of a physics shape.
func outline(c *canvas.Canvas, corners []geom.Vec, radius, width float64) {
	color := canvas.Green.Fade(0.8)
	for i, from := range corners {
		to := corners[(i+1)%len(corners)]
		if radius > 0 {
			c.Ring(from, radius, width, color)
		}
		if from != to {
			out := from.Sub(to).Unit().Perp().Scale(radius)
			c.Line(from.Add(out), to.Add(out), width, color)
		}
	}
}

const barRow = 19.0

// visionPanel shows a seat's camera, the chance of each action and the value estimate.
func (a *App) visionPanel(p *play, area *geom.Rect) {
	s := p.Seats[p.watched]
	decided := s.Driver != nil && s.Driver.Len() > 0
	var picture []float32
	var shape []int
	if decided {
		picture, shape = cameraImage(s)
	}
	tags, rows := tagsOf(s), s.Layout.Choices()+len(s.Layout.Axes)+1
	height := float64(rows+min(len(tags), 1)) * barRow
	// On a small screen the picture shrinks, and then the last rows are left out.
	room, pictureHeight := area.Size().Y-cardMargins, 0.0
	if picture != nil {
		pictureHeight = min(max(room-height, 70), 134)
	}
	height = min(height+pictureHeight, room)
	if height < max(pictureHeight, barRow) {
		return
	}
	title := "What " + seatName(p.Match, p.watched) + " sees"
	switch {
	case s.Controller != nil:
		title = "What a model would see in your seat"
	case len(p.Seats) == 1 || a.covered:
	case a.in.Touchscreen:
		title += " (tap: next)"
	default:
		title += " (Tab: next)"
	}
	inside := a.card(area, title, height)
	if a.tapped(inside.Grow(14)) || !a.covered && a.hotkey("Tab") {
		p.watched = (p.watched + 1) % len(p.Seats)
	}
	if picture != nil {
		row := cutTop(&inside, pictureHeight-8, 8)
		width := min(row.Size().Y*float64(shape[0])/float64(shape[1]), row.Size().X)
		a.pixelsOf(picture, shape[0], canvas.Around(row.Center(), geom.V(width, row.Size().Y)))
	}
	if len(tags) > 0 {
		at := cutTop(&inside, barRow, 0).Min.Add(geom.V(4, 6))
		for i, tag := range tags {
			if at.X+faint.Width(tag) < inside.Max.X {
				a.c.Circle(at, 4, tagColors[i%len(tagColors)])
				a.c.Write(tag, at.Add(geom.V(9, 0)), faint)
			}
			at.X += faint.Width(tag) + 24
		}
	}
	a.decision(s, decided && s.Network != nil, inside)
}

func (a *App) decision(s match.Seat, thinks bool, area geom.Rect) {
	action, color, first := s.LastAction(), canvas.Team(s.Team), 0
	for b, branch := range s.Layout.Branches {
		for i, name := range branch {
			chosen := int(action[b]) == i
			share, text := float64(sensors.Bit(chosen)), ""
			if thinks {
				share = float64(s.Network.Probabilities(0)[first+i])
				text = fmt.Sprintf("%.0f%%", 100*share)
			}
			a.bar(&area, name, text, 0, share, color, chosen)
		}
		first += len(branch)
	}
	for i, name := range s.Layout.Axes {
		value := float64(action[len(s.Layout.Branches)+i])
		a.bar(&area, name, number(value), 0.5, (1+value)/2, color, true)
	}
	line := "Only a model has chances and a value"
	if thinks {
		line = "This model has no value estimate"
		if value, ok := s.Network.Value(0); ok {
			line = fmt.Sprintf("Value estimate: %+.2f", value)
		}
	}
	if area.Size().Y > barRow-1 {
		a.write(line, area.Min.Add(geom.V(0, 13)), area.Size().X, colored(faint, canvas.Mist))
	}
}

// bar takes a row off the top of area, if there is room for one.
func (a *App) bar(area *geom.Rect, name, value string, from, to float64, color canvas.Color, chosen bool) {
	if area.Size().Y < barRow-1 {
		return
	}
	row := cutTop(area, barRow, 0)
	style, y := faint, row.Center().Y
	if chosen {
		style.Color = canvas.White
	} else {
		color = color.Fade(0.5)
	}
	a.write(name, geom.V(row.Min.X, y), 84, style)
	a.c.Write(value, geom.V(row.Max.X, y), aligned(style, canvas.Right))
	track := geom.R(row.Min.X+88, y-4, row.Max.X-42, y+4)
	a.c.RoundRect(track, 4, canvas.Ink)
	if math.Abs(to-from) > 0.005 {
		a.c.RoundRect(geom.R(track.Min.X+from*track.Size().X, y-4, track.Min.X+to*track.Size().X, y+4), 4, color)
	}
}

// cameraImage returns the newest plane of the seat's first picture, with its width and height.
func cameraImage(s match.Seat) (plane []float32, size []int) {
	observation := s.Driver.Observation(0)
	for _, spec := range s.Layout.Sensors {
		if spec.Kind == sensors.Image {
			shape := spec.Shape
			return observation[spec.Size()-shape[1]*shape[2] : spec.Size()], []int{shape[2], shape[1]}
		}
		observation = observation[spec.Size():]
	}
	return nil, nil
}

// pixelsOf draws a grey picture as a rectangle for each run of equal pixels.
func (a *App) pixelsOf(plane []float32, width int, r geom.Rect) {
	height := len(plane) / width
	stride := (max(width, height) + 127) / 128
	corner := func(x, y int) geom.Vec {
		at := r.Min.Add(geom.V(r.Size().X*float64(min(x, width))/float64(width), r.Size().Y*float64(min(y, height))/float64(height))).Scale(a.scale)
		return geom.V(math.Round(at.X), math.Round(at.Y)).Scale(1 / a.scale)
	}
	for y := 0; y < height; y += stride {
		row, from := plane[y*width:][:width], 0
		for x := stride; from < width; x += stride {
			if x >= width || row[x] != row[from] {
				a.c.Rect(geom.Rect{Min: corner(from, y), Max: corner(x, y+stride)}, canvas.Black.Mix(canvas.White, float64(row[from])))
				from = x
			}
		}
	}
}
