package nn

import (
	"cmp"
	"fmt"

	"github.com/gymkhana/gymkhana/internal/kernel"
)

// filter is a square convolution without padding.
type filter struct{ channels, size, stride int }

var filters = map[Encoder][]filter{
	Simple:    {{16, 8, 4}, {32, 4, 2}},
	NatureCNN: {{32, 8, 4}, {64, 4, 2}, {64, 3, 1}},
}

// grid is the shape of an image and the distances between its neighbours in memory.
type grid struct {
	height, width, channels   int
	yStep, xStep, channelStep int
}

// convolution is a dense layer applied to each patch of an image. Its products
// gather the patches in place, so they are never copied out.
type convolution struct {
	*dense
	filter
	from, to grid
}

// image is a stack of convolutions and a dense layer, all with leaky ReLU. The
// input has a plane for each channel, so that stacking frames only joins them.
// Later images keep each pixel's channels together, as products write them.
type image struct {
	convolutions []convolution
	last         *dense
}

func (n *Net) addImage(name string, in *Input) (*image, error) {
	encoder := cmp.Or(in.Encoder, Simple)
	stack, ok := filters[encoder]
	if !ok {
		return nil, fmt.Errorf("unknown image encoder %q; choose from %s, %s", encoder, Simple, NatureCNN)
	}
	least := 1
	for i := len(stack) - 1; i >= 0; i-- {
		least = (least-1)*stack[i].stride + stack[i].size
	}
	if len(in.Shape) != 3 || min(in.Shape[1], in.Shape[2]) < least {
		return nil, fmt.Errorf("the %s encoder needs a shape [channels, height, width] of at least %d by %[2]d pixels, not %v",
			encoder, least, in.Shape)
	}
	if err := inRange("the number of hidden units", n.spec.Hidden, 1, maxWidth); err != nil {
		return nil, err
	}
	channels, height, width := in.Shape[0], in.Shape[1], in.Shape[2]
	e, from := &image{}, grid{height, width, channels, width, 1, height * width}
	for i, f := range stack {
		height, width = (height-f.size)/f.stride+1, (width-f.size)/f.stride+1
		to := grid{height, width, f.channels, width * f.channels, f.channels, 1}
		d := n.addDense(fmt.Sprintf("%s.conv.%d", name, i), f.size*f.size*from.channels, f.channels, kernel.LeakyReLU)
		d.shape, d.readsInput = []int{f.size, f.size, from.channels, f.channels}, i == 0
		d.pairable = d.pairable && from.channels%2 == 0 // a pair is two channels of one pixel
		e.convolutions = append(e.convolutions, convolution{d, f, from, to})
		from = to
	}
	e.last = n.addHidden(name+".dense", from.height*from.yStep, kernel.LeakyReLU)
	return e, nil
}

func (e *image) features() int { return e.last.out }

func (c *convolution) pixels() int { return c.to.height * c.to.width }

// offsets lists the places in g of a height × width × channels block whose
// pixels are stride apart.
func (g grid) offsets(a *allocator, height, width, channels, stride int) []int32 {
	if !a.take(height*width, channels) {
		return nil
	}
	list := make([]int32, 0, height*width*channels)
	for y := range height {
		for x := range width {
			for channel := range channels {
				list = append(list, int32((y*g.yStep+x*g.xStep)*stride+channel*g.channelStep))
			}
		}
	}
	return list
}

// paired returns the grid of g's pairs of channels.
func (g grid) paired() grid {
	g.channels /= 2
	if g.channelStep == 1 {
		g.yStep, g.xStep = g.yStep/2, g.xStep/2
	}
	return g
}
