package kaz

import (
	"math"
	"slices"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/sensors"
)

// The values of the parameter obs_method.
const (
	vectorMethod = iota
	maskedMethod
	sequenceMethod
	imageMethod
)

// The kinds of row, in the order of the masked methods' one-hot columns.
const (
	zombieRow = iota
	archerRow
	knightRow
	swordRow
	arrowRow
	observerRow
	rowKinds
)

// A row ends with these columns. Row 0 has the observer's own place as x and y.
const (
	distanceColumn = iota
	xColumn
	yColumn
	headingXColumn
	headingYColumn
	columns
)

const imageSide = 512

// view writes one player's table of the things in the hall.
type view struct {
	game     *classic
	observer *player
	masks    int  // one-hot columns
	packed   bool // no empty rows between things
	// The first row of each range.
	swords, arrows, zombies int

	table  *sensors.Table
	origin geom.Vec
}

func (g *classic) sensor(p *player) sensors.Sensor {
	method := int(g.world.Param("obs_method"))
	if method == imageMethod {
		return &sensors.Camera{Name: "surroundings", Width: imageSide, Height: imageSide, Draw: func(c *canvas.Canvas) { g.drawAround(c, p) }}
	}
	v := &view{game: g, observer: p, packed: method == sequenceMethod, swords: 1 + len(g.players)}
	if method != vectorMethod {
		v.masks = rowKinds
	}
	knights := int(g.world.Param("num_knights"))
	v.arrows = v.swords + knights
	v.zombies = v.arrows + g.maxArrows
	heading := [2]int{v.masks + headingXColumn, v.masks + headingYColumn}
	rows := sensors.Rows{Observer: true, Heading: heading, Rotate: []sensors.Pair{
		{X: v.masks + xColumn, Y: v.masks + yColumn, Aspect: float32(width) / height, Bearing: true},
		{X: heading[0], Y: heading[1]},
	}}
	if method == vectorMethod {
		rows.Types = slices.Compact([]int{0, 1, v.swords - knights, v.swords, v.arrows, v.zombies})
	}
	return &sensors.Entities{Name: "things", Max: v.zombies + g.maxZombies, Columns: v.masks + columns, Rows: rows, Fill: v.fill}
}

func (v *view) fill(table *sensors.Table) {
	v.table = table
	v.origin = scaled(&v.observer.thing)
	v.write(observerRow, 0, v.origin, v.observer.heading)
	for i, p := range v.game.players {
		v.seek(1 + i)
		if !p.agent.Present() {
			continue
		}
		if p.knight {
			v.add(knightRow, &p.thing)
		} else {
			v.add(archerRow, &p.thing)
		}
	}
	v.addWeapons(v.swords, swordRow, true)
	v.addWeapons(v.arrows, arrowRow, false)
	v.seek(v.zombies)
	for i := range v.game.zombies {
		v.add(zombieRow, &v.game.zombies[i])
	}
}

func (v *view) seek(row int) {
	if !v.packed {
		v.table.Seek(row)
	}
}

func (v *view) addWeapons(row, kind int, ofKnights bool) {
	v.seek(row)
	for _, p := range v.game.players {
		if p.knight != ofKnights {
			continue
		}
		for i := range p.weapons {
			v.add(kind, &p.weapons[i])
		}
	}
}

func (v *view) add(kind int, t *thing) {
	offset := scaled(t).Sub(v.origin)
	v.write(kind, offset.Len()/math.Sqrt2, offset, t.heading)
}

func (v *view) write(kind int, distance float64, place, heading geom.Vec) {
	row := v.table.Add()
	if v.masks > 0 {
		row[kind] = 1
		row = row[v.masks:]
	}
	row[distanceColumn] = float32(distance)
	row[xColumn] = float32(place.X)
	row[yColumn] = float32(place.Y)
	row[headingXColumn] = float32(heading.X)
	row[headingYColumn] = float32(heading.Y)
}

// scaled returns a thing's top left corner as a share of the hall's size.
func scaled(t *thing) geom.Vec {
	corner := t.corner().vec()
	return geom.V(corner.X/width, corner.Y/height)
}

// drawAround draws the square about a player's top left corner, or nothing once it is dead.
func (g *classic) drawAround(c *canvas.Canvas, p *player) {
	if p.agent.Present() {
		c.CameraDown(canvas.Around(p.corner().vec(), geom.V(imageSide, imageSide)))
		c.Clip(geom.Rect{Min: c.ToPixels(hall.Min), Max: c.ToPixels(hall.Max)})
		g.drawAll(c, 1)
	}
}

// scripts holds "hunter", which knows only what the vector observation shows.
// The first archer aims at the oldest zombie, other archers at the newest, and knights go for the nearest.
func (g *classic) scripts(p *player) map[string]agents.Script {
	offset := func(z *thing) geom.Vec { return z.corner().vec().Sub(p.corner().vec()) }
	return map[string]agents.Script{"hunter": func(d agents.Decision) {
		if len(g.zombies) == 0 {
			d.Action[0] = nothing
			return
		}
		target := offset(&g.zombies[0])
		for i := range g.zombies {
			to := offset(&g.zombies[i])
			nearer := to.Dot(to) < target.Dot(target)
			if p.knight && nearer || !p.knight && p.number > 0 {
				target = to
			}
		}
		d.Action[0] = float32(p.hunt(target, p.heading))
	}}
}

// hunt returns the action that goes after a zombie at the given offset.
// Results are stated against it, so it must never change.
func (f *fighter) hunt(target, heading geom.Vec) int {
	const swordRange = 75
	distance := target.Len()
	tolerance := 16 * geom.Degree
	if !f.knight {
		target.Y += distance / (arrowSpeed / zombieSpeed)
		tolerance = 6 * geom.Degree
	}
	bearing := target.Unrotate(heading).Angle()
	switch {
	case bearing > tolerance:
		return turnRight
	case bearing < -tolerance:
		return turnLeft
	case f.knight && distance >= swordRange:
		return forward
	}
	return attack
}
