// Package gpu draws a canvas with Ebitengine: a quad for each shape, and one shader for all.
package gpu

import (
	_ "embed"
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/geom"
)

//go:embed shape.kage
var shaderSource []byte

// solid is what the shader is told in place of a shape, for the inside of a polygon.
var solid = [4]float64{1, 1, 0, 0}

// picture is what it is told for an area of a texture.
func picture(area geom.Rect, smooth bool) [4]float64 {
	half := area.Size().Scale(0.5)
	if smooth {
		half.Y = -half.Y
	}
	return [4]float64{area.Center().X, area.Center().Y, -half.X, half.Y}
}

func rectOf(r image.Rectangle) geom.Rect {
	return geom.R(float64(r.Min.X), float64(r.Min.Y), float64(r.Max.X), float64(r.Max.Y))
}

// mostSprites bounds the textures of a scene that makes new sprites as it goes.
const mostSprites = 4096

// Renderer keeps the shader, textures and buffers from frame to frame.
type Renderer struct {
	shader  *ebiten.Shader
	letters *atlas
	sprites map[*canvas.Sprite]*ebiten.Image

	// The batch that has yet to be drawn.
	screen   *ebiten.Image
	clip     geom.Rect
	options  ebiten.DrawTrianglesShaderOptions
	vertices []ebiten.Vertex
	indices  []uint32
	ring     []uint32 // scratch for polygons
}

// New returns a renderer.
func New() (*Renderer, error) {
	shader, err := ebiten.NewShader(shaderSource)
	return &Renderer{shader: shader, letters: newAtlas(), sprites: map[*canvas.Sprite]*ebiten.Image{}}, err
}

// Draw draws the canvas's frame on the screen.
func (r *Renderer) Draw(screen *ebiten.Image, c *canvas.Canvas) {
	r.screen = screen
	shapes := c.Shapes()
	for i := range shapes {
		s, texture := &shapes[i], r.letters.image
		if s.Kind == canvas.SpriteShape {
			texture = r.texture(s.Sprite)
		}
		if s.Clip != r.clip || texture != r.options.Images[0] {
			r.flush()
			r.clip, r.options.Images[0] = s.Clip, texture
		}
		switch s.Kind {
		case canvas.PolygonShape:
			r.polygon(s)
		case canvas.GlyphShape:
			r.glyph(s)
		case canvas.SpriteShape:
			_, area, smooth := s.Sprite.Source()
			r.quad(s, s.Half, rectOf(area), picture(rectOf(area), smooth), s.Color)
		default:
			r.figure(s)
		}
	}
	r.flush()
}

// texture returns that of a sprite's whole sheet, so that a level's tiles are drawn in one batch.
func (r *Renderer) texture(s *canvas.Sprite) *ebiten.Image {
	sheet, _, _ := s.Source()
	if r.sprites[sheet] == nil {
		if len(r.sprites) == mostSprites {
			clear(r.sprites)
		}
		r.sprites[sheet] = ebiten.NewImageFromImage(sheet.Image())
	}
	return r.sprites[sheet]
}

func (r *Renderer) flush() {
	round := func(x float64) int { return int(math.Floor(x + 0.5)) }
	clip := image.Rect(round(r.clip.Min.X), round(r.clip.Min.Y), round(r.clip.Max.X), round(r.clip.Max.Y))
	if len(r.indices) > 0 && clip.Overlaps(r.screen.Bounds()) {
		part := r.screen.RecyclableSubImage(clip)
		part.DrawTrianglesShader32(r.vertices, r.indices, r.shader, &r.options)
		part.Recycle()
	}
	r.vertices, r.indices = r.vertices[:0], r.indices[:0]
}

// figure adds a box or an arc.
func (r *Renderer) figure(s *canvas.Shape) {
	edge := max(s.Blur, 1)
	half, shape := s.Half, [4]float64{s.Half.X / edge, s.Half.Y / edge, s.Radius / edge, s.Stroke / edge}
	if s.Kind == canvas.ArcShape {
		half, shape[3] = geom.V(s.Radius, s.Radius), -s.Stroke
	}
	margin := (s.Stroke + edge) / 2
	half = half.Add(geom.V(margin, margin))
	r.quad(s, half, canvas.Around(geom.Vec{}, half.Scale(2/edge)), shape, s.Color)
}

// quad adds a rectangle about the shape's centre and along its axis, over which the shader's place runs through source.
func (r *Renderer) quad(s *canvas.Shape, half geom.Vec, source geom.Rect, shape [4]float64, color canvas.Color) {
	first := uint32(len(r.vertices))
	for _, sign := range [...]geom.Vec{{X: -1, Y: -1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: 1, Y: 1}} {
		at, tint := s.Center.Add(geom.V(half.X*sign.X, half.Y*sign.Y).Rotate(s.Axis)), color
		if s.Graded {
			bounds := s.Bounds()
			tint = color.Mix(s.Bottom, (at.Y-bounds.Min.Y)/bounds.Size().Y)
		}
		r.vertex(at, source.Center().Add(geom.V(source.Size().X*sign.X, source.Size().Y*sign.Y).Scale(0.5)), shape, tint)
	}
	r.indices = append(r.indices, first, first+1, first+2, first+1, first+2, first+3)
}

func (r *Renderer) vertex(at, source geom.Vec, shape [4]float64, color canvas.Color) {
	red, green, blue := color.Parts()
	alpha := float32(color.Opacity()) / 255
	r.vertices = append(r.vertices, ebiten.Vertex{
		DstX: float32(at.X), DstY: float32(at.Y), SrcX: float32(source.X), SrcY: float32(source.Y),
		ColorR: float32(red) / 255 * alpha, ColorG: float32(green) / 255 * alpha, ColorB: float32(blue) / 255 * alpha, ColorA: alpha,
		Custom0: float32(shape[0]), Custom1: float32(shape[1]), Custom2: float32(shape[2]), Custom3: float32(shape[3]),
	})
}
