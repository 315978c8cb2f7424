package main

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"log"
	"strings"

	"github.com/gymkhana/gymkhana/geom"
)

// The global IDs of the tiles in art/tiles.tsx and art/lift.tsx.
const (
	grass = 1 + iota
	dirt
	slope
	underSlope
	plank
	spikes
	bush
	flower
	coin
	flag   = 13
	burrow = 15
	lift   = 17

	mirrored = 1 << 31
)

const (
	rows    = 14
	side    = 16 // of a cell, in pixels
	lowest  = 2  // height of the ground, in cells
	highest = 8
)

// level grows from left to right. Heights count from the bottom.
type level struct {
	random        geom.Rand
	ground, decor [][rows]uint32 // by column, then height
	height        int
	fixed, moving strings.Builder // objects, as XML
	objects       int
}

func newLevel(seed uint64) *level {
	l := &level{random: geom.Rand(geom.Mix(seed)), height: 3}
	l.flat(5)
	l.addObject(&l.fixed, 2.5, float64(l.height)+0.5, `type="start"><point/></object>`)
	l.addObject(&l.fixed, -1, rows, fmt.Sprintf(`type="edge" width="%d" height="%d"><properties>%s</properties></object>`, side, rows*side, on("solid")))
	// Each level has each obstacle once, and two more.
	obstacles := []func(){l.pit, l.step, l.hill, l.spikeBed, l.cliff, l.ferry, l.meadow}
	obstacles = append(obstacles, obstacles[l.random.Int(7)], obstacles[l.random.Int(7)])
	geom.Shuffle(&l.random, obstacles)
	for _, add := range obstacles {
		add()
		l.flat(3 + l.random.Int(3))
	}
	l.addTile(&l.fixed, flag, l.width(), l.height, 2, 2)
	l.addObject(&l.fixed, float64(l.width())+0.5, rows, fmt.Sprintf(`type="flag" width="%d" height="%d"><properties>%s</properties></object>`,
		side, rows*side, on("solid")+on("sensor")))
	l.flat(5)
	return l
}

func on(property string) string {
	return `<property name="` + property + `" type="bool" value="true"/>`
}

func (l *level) width() int { return len(l.ground) }

// column adds one of a given height, with a tile on top.
func (l *level) column(height int, top uint32) {
	var cells [rows]uint32
	for y := range height {
		cells[y] = dirt
	}
	if height > 0 {
		cells[height-1] = top
	}
	l.ground, l.decor = append(l.ground, cells), append(l.decor, [rows]uint32{})
}

func (l *level) flat(length int) {
	for range length {
		l.column(l.height, grass)
		l.decor[l.width()-1][l.height] = []uint32{bush, flower, 0, 0, 0, 0}[l.random.Int(6)]
	}
}

func (l *level) gap(length int) {
	for range length {
		l.column(0, 0)
	}
}

func (l *level) pit() {
	length := 2 + l.random.Int(2)
	l.coins(l.width(), l.height+2, length)
	l.gap(length)
	l.height = min(max(l.height+l.random.Int(3)-1, lowest), highest)
}

func (l *level) step() {
	change := 1 + l.random.Int(2)
	if l.height > 4 {
		change = -change - 1
	}
	l.height += change
}

func (l *level) hill() {
	rise := min(2+l.random.Int(2), highest+1-l.height)
	for range rise {
		l.column(l.height+1, slope)
		l.ground[l.width()-1][l.height-1] = underSlope
		l.height++
	}
	l.coins(l.width(), l.height, 2)
	l.flat(2)
	for range min(rise+1, l.height-lowest) {
		l.column(l.height, slope|mirrored)
		l.height--
		l.ground[l.width()-1][l.height-1] = underSlope | mirrored
	}
}

func (l *level) spikeBed() {
	for range 1 + l.random.Int(2) {
		l.column(l.height, grass)
		l.ground[l.width()-1][l.height] = spikes
	}
}

// cliff is too high for one jump, so it has a plank half-way up.
func (l *level) cliff() {
	if l.height > highest-4 {
		l.height = lowest + l.random.Int(3)
		l.flat(2)
	}
	l.coins(l.width()+1, l.height+2, 2)
	l.flat(4)
	for x := l.width() - 3; x < l.width(); x++ {
		l.ground[x][l.height+1] = plank
	}
	l.height += 4
}

// ferry is a gap too wide for one jump, with a lift that crosses it.
func (l *level) ferry() {
	length := 7 + l.random.Int(2)
	l.addObject(&l.moving, float64(l.width()), float64(l.height)-0.5, fmt.Sprintf(`gid="%d" width="%d" height="%d">`, lift, 3*side, side/2)+
		fmt.Sprintf(`<properties><property name="travel" type="float" value="%d"/></properties></object>`, length-3))
	l.coins(l.width()+length/2-1, l.height+1, 2)
	l.gap(length)
}

func (l *level) meadow() {
	l.coins(l.width()+2, l.height+2, 3)
	l.flat(8)
	l.decor[l.width()-1][l.height] = 0
	l.addTile(&l.fixed, burrow, l.width()-1, l.height, 1, 1)
}

func (l *level) coins(x, y, count int) {
	for i := range count {
		l.addTile(&l.moving, coin, x+i, y, 1, 1)
	}
}

// addTile adds a tile object by its lower left corner.
func (l *level) addTile(layer *strings.Builder, tile, x, y, width, height int) {
	l.addObject(layer, float64(x), float64(y), fmt.Sprintf(`gid="%d" width="%d" height="%d"/>`, tile, width*side, height*side))
}

func (l *level) addObject(layer *strings.Builder, x, y float64, rest string) {
	l.objects++
	fmt.Fprintf(layer, "  <object id=\"%d\" x=\"%g\" y=\"%g\" %s\n", l.objects, x*side, (rows-y)*side, rest)
}

const mapForm = `<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" renderorder="right-down" width="%[1]d" height="%[2]d" tilewidth="16" tileheight="16" backgroundcolor="#b8e4f5" nextlayerid="8" nextobjectid="%[3]d">
 <tileset firstgid="1" source="../art/tiles.tsx"/>
 <tileset firstgid="17" source="../art/lift.tsx"/>
 <imagelayer id="1" name="clouds" parallaxx="0.1" repeatx="1"><image source="../art/clouds.png"/></imagelayer>
 <imagelayer id="2" name="far" parallaxx="0.25" repeatx="1"><image source="../art/far.png"/></imagelayer>
 <imagelayer id="3" name="near" parallaxx="0.5" repeatx="1"><image source="../art/near.png"/></imagelayer>
 <layer id="4" name="decor" width="%[1]d" height="%[2]d">
  <data encoding="base64" compression="zlib">%[4]s</data>
 </layer>
 <layer id="5" name="ground" width="%[1]d" height="%[2]d">
  <properties><property name="solid" type="bool" value="true"/></properties>
  <data encoding="base64" compression="zlib">%[5]s</data>
 </layer>
 <objectgroup id="6" name="fixed">
%[6]s </objectgroup>
 <objectgroup id="7" name="moving">
%[7]s </objectgroup>
</map>
`

func (l *level) tmx() []byte {
	return fmt.Appendf(nil, mapForm, l.width(), rows, l.objects+1, pack(l.decor), pack(l.ground), l.fixed.String(), l.moving.String())
}

func pack(columns [][rows]uint32) string {
	var cells []byte
	for y := rows - 1; y >= 0; y-- {
		for _, column := range columns {
			cells = binary.LittleEndian.AppendUint32(cells, column[y])
		}
	}
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	if _, err := w.Write(cells); err != nil || w.Close() != nil {
		log.Fatal("cannot pack a layer")
	}
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}
