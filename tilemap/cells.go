package tilemap

import (
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strings"
	"unicode"

	"github.com/klauspost/compress/zstd"
)

// readCells reads a tile layer, which in an infinite map comes in chunks.
func (r *reader) readCells(e *element, l *Layer, sets []numberedSet) {
	chunks := e.all("chunk")
	if chunks == nil && strings.TrimSpace(e.content) != "" {
		chunks = []*element{e}
	}
	areas, filled := make([]image.Rectangle, len(chunks)), 0
	for i, chunk := range chunks {
		corner := image.Pt(r.whole(chunk, "x", 0, -furthest, furthest), r.whole(chunk, "y", 0, -furthest, furthest))
		areas[i] = image.Rectangle{corner, corner.Add(image.Pt(r.size(chunk, "width", 0), r.size(chunk, "height", 0)))}
		l.area = l.area.Union(areas[i])
		filled += areas[i].Dx() * areas[i].Dy()
	}
	if !r.spend(e, &r.cells, max(l.area.Dx()*l.area.Dy(), filled), mostCells, "cells") {
		return
	}
	l.cells = make([]uint32, l.area.Dx()*l.area.Dy())
	for i, chunk := range chunks {
		ids, err := decodeCells(chunk.content, e.text("encoding"), e.text("compression"), areas[i].Dx()*areas[i].Dy())
		if err != nil {
			r.fail(chunk, "layer %.40q: %w", l.Name, err)
			return
		}
		corner := areas[i].Min.Sub(l.area.Min)
		for j, id := range ids {
			if id&^flips != 0 && r.err == nil {
				at := corner.Add(image.Pt(j%areas[i].Dx(), j/areas[i].Dx()))
				l.cells[at.Y*l.area.Dx()+at.X] = r.placeOf(chunk, l.in, sets, id&^flips) | id&flips
			}
		}
	}
}

// placeOf returns the place of a tile in the map's list, to which it adds one that is new.
func (r *reader) placeOf(user *element, m *Map, sets []numberedSet, globalID uint32) uint32 {
	place := r.places[globalID]
	if place == 0 {
		tile := r.tile(user, sets, globalID)
		if tile == nil {
			return 0
		}
		place = uint32(len(m.tiles))
		r.places[globalID], m.tiles = place, append(m.tiles, tile)
	}
	r.spend(user, &r.corners, m.tiles[place].corners(), mostCorners, "corners in its shapes")
	return place
}

// decodeCells returns exactly count global IDs.
func decodeCells(text, encoding, compression string, count int) ([]uint32, error) {
	var ids []uint32
	var err error
	switch encoding {
	case "", "csv":
		ids, err = decodeCSV(text, count)
	case "base64":
		ids, err = decodeBase64(text, compression, count)
	default:
		err = fmt.Errorf("the encoding is %.40q; it must be csv or base64", encoding)
	}
	switch {
	case err != nil:
		return nil, err
	case len(ids) > count:
		return nil, fmt.Errorf("it has more than the %d cells of its width and height", count)
	case len(ids) < count:
		return nil, fmt.Errorf("it has %d cells, but its width and height make %d", len(ids), count)
	}
	return ids, nil
}

// decodeCSV stops once it has more than count IDs, and so does decodeBase64.
func decodeCSV(text string, count int) ([]uint32, error) {
	var ids []uint32
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		id, ok := parseID(field)
		if !ok {
			return nil, fmt.Errorf("cell %d is %.40q, which is no tile's number", len(ids)+1, field)
		}
		ids = append(ids, id)
		if len(ids) > count {
			break
		}
	}
	return ids, nil
}

// parseID reads a global ID, which a script may have written as 3.0.
func parseID(text string) (uint32, bool) {
	number, ok := parseNumber(text)
	if !ok || number < 0 || number > math.MaxUint32 || number != math.Trunc(number) {
		return 0, false
	}
	return uint32(number), true
}

func decodeBase64(text, compression string, count int) ([]uint32, error) {
	packed := base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.Join(strings.Fields(text), "")))
	source, err := decompress(packed, compression)
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(source, int64(4*count+4)))
		err = errors.Join(err, source.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("its cells cannot be unpacked: %w", err)
	}
	ids := make([]uint32, len(data)/4)
	for i := range ids {
		ids[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return ids, nil
}

func decompress(packed io.Reader, compression string) (io.ReadCloser, error) {
	switch compression {
	case "":
		return io.NopCloser(packed), nil
	case "zlib":
		return zlib.NewReader(packed)
	case "gzip":
		return gzip.NewReader(packed)
	case "zstd":
		decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(4*mostCells))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return nil, fmt.Errorf("the compression is %.40q; it must be zlib, gzip or zstd", compression)
}
