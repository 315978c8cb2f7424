package input_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/game/internal/input"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/players"
	"github.com/gymkhana/gymkhana/internal/seats"
)

var walker = &agents.Behavior{
	Branches: []agents.Branch{{{Name: "forward", Key: "W"}, {Name: "left", Key: "a"}, {Name: "nothing"}, {Name: "attack", Key: "Space"}}},
	Axes:     []agents.Axis{{Name: "aim", Less: "Q", More: "E"}},
}

// person is a controller in a seat.
type person struct {
	*input.Controller
	seat *seats.Seat
}

func seated(b *agents.Behavior, index, people int) person {
	c, err := input.NewController(b, index, people, false)
	if err != nil {
		panic(err)
	}
	return person{c, seats.New(b, 0)}
}

func (p person) tap(keys ...string) {
	p.Read(&input.Frame{Pressed: keys}, nil)
	p.Read(&input.Frame{}, nil)
}

// decisions returns the first branch's next actions.
func (p person) decisions(count int) (names []string) {
	for range count {
		p.seat.Clear()
		p.seat.RequestDecision()
		p.seat.Settle(agents.NotEnded)
		if err := players.NewDriver(p.seat, p.Policy(p.seat), 0).Decide(); err != nil {
			panic(err)
		}
		names = append(names, p.seat.Layout.Branches[0][p.seat.Action()])
	}
	return names
}

func (p person) want(t *testing.T, names ...string) {
	t.Helper()
	if got := p.decisions(len(names)); !slices.Equal(got, names) {
		t.Errorf("decided %v, want %v", got, names)
	}
}

func Example() {
	p := seated(walker, 0, 1)
	p.Read(&input.Frame{Held: []string{"W", "ArrowLeft"}}, nil)
	fmt.Println(p.decisions(4))
	// Output: [forward left forward left]
}

func TestEachTapCountsOnce(t *testing.T) {
	p := seated(walker, 0, 1)
	p.tap("ArrowUp", "Space", "Q")
	p.want(t, "forward")
	if p.seat.Axis(0) != -1 {
		t.Errorf("the axis is %g", p.seat.Axis(0))
	}
	p.want(t, "attack", "nothing")
	if p.seat.Axis(0) != 0 {
		t.Errorf("the axis stays at %g", p.seat.Axis(0))
	}
	p.tap("W")
	p.Release()
	p.want(t, "nothing")
}

func TestTwoPeopleShareAKeyboard(t *testing.T) {
	first, second := seated(walker, 0, 2), seated(walker, 1, 2)
	for key, want := range map[string][2]string{
		"W": {"forward", "nothing"}, "ArrowUp": {"nothing", "forward"}, "Space": {"attack", "nothing"}, "Enter": {"nothing", "attack"},
		input.PadKey(0, "A"): {"attack", "nothing"}, input.PadKey(1, "Left"): {"nothing", "left"},
	} {
		first.tap(key)
		second.tap(key)
		first.want(t, want[0])
		second.want(t, want[1])
	}
}

func TestTurnsWaitForAnAllowedMove(t *testing.T) {
	p := seated(&agents.Behavior{OnDemand: true, Branches: []agents.Branch{{{Name: "one", Key: "1"}, {Name: "two", Key: "2"}}}}, 0, 1)
	p.seat.Allowed = func(_, action int) bool { return action == 1 }
	p.Pick(0, 7)
	p.tap("Digit1")
	if p.Ready(p.seat) {
		t.Error("ready after a forbidden move")
	}
	p.tap("Digit2")
	if !p.Ready(p.seat) {
		t.Error("not ready after an allowed move")
	}
	p.want(t, "two")
	if p.Ready(p.seat) {
		t.Error("one tap made two moves")
	}
}

func TestNoKeysEverBreakAMask(t *testing.T) {
	r, p, keys := geom.Rand(1), seated(walker, 0, 1), []string{"W", "A", "Space"}
	for range 2000 {
		mask := 1 + r.Int(15)
		p.seat.Allowed = func(_, action int) bool { return mask>>action&1 == 1 }
		geom.Shuffle(&r, keys)
		p.Read(&input.Frame{Held: keys[:r.Int(4)], Pressed: keys[r.Int(4):]}, nil)
		p.decisions(1)
		if !p.seat.Allowed(0, p.seat.Action()) {
			t.Fatalf("took action %d under the mask %04b", p.seat.Action(), mask)
		}
	}
}

func TestADragIsNoTap(t *testing.T) {
	var f input.Frame
	f.Track([]input.Contact{{ID: 1, At: geom.V(5, 5)}, {ID: 2, At: geom.V(90, 90)}}, 10)
	f.Track([]input.Contact{{ID: 1, At: geom.V(6, 6)}, {ID: 2, At: geom.V(90, 60)}}, 10)
	f.Track(nil, 10)
	if !slices.Equal(f.Taps, []geom.Vec{{X: 6, Y: 6}}) || f.Scroll != 30 {
		t.Errorf("taps %v and scroll %g", f.Taps, f.Scroll)
	}
}

func TestACancelledTouchLetsGoWithoutATap(t *testing.T) {
	var f input.Frame
	f.Track([]input.Contact{{ID: 1}}, 10)
	f.Next()
	f.Track([]input.Contact{{ID: 1, Cancelled: true}}, 10)
	f.Track(nil, 10)
	if len(f.Taps)+len(f.Touches) > 0 {
		t.Errorf("taps %v and touches %v", f.Taps, f.Touches)
	}
}

func TestAMisspeltKeyIsAnError(t *testing.T) {
	b := &agents.Behavior{Name: "Hero", Branches: []agents.Branch{{{Name: "jump", Key: "Spacebar"}}}}
	_, err := input.NewController(b, 0, 1, false)
	if err == nil || !strings.Contains(err.Error(), `Hero, action "jump": unknown key "Spacebar"; did you mean "Space"`) {
		t.Errorf("got %v", err)
	}
}

func TestSticksAreAnalogue(t *testing.T) {
	p := seated(&agents.Behavior{
		Branches: []agents.Branch{{{Name: "nothing"}}},
		Axes:     []agents.Axis{{Name: "x", Less: "A", More: "D"}, {Name: "y", Less: "S", More: "W"}, {Name: "aim"}},
	}, 0, 1)
	half := (1 + input.DeadZone) / 2
	for _, c := range []struct {
		left, right geom.Vec
		held        []string
		want        [3]float64
	}{
		{left: geom.V(0.1, -0.1)},
		{left: geom.V(half, 0), held: []string{input.PadKey(0, "Right")}, want: [3]float64{0.5, 0, 0}},
		{left: geom.V(-0.6, -0.8), right: geom.V(-half, 0), want: [3]float64{-0.6, 0.8, -0.5}},
		{held: []string{"S"}, want: [3]float64{0, -1, 0}},
	} {
		f := input.Frame{Held: c.held}
		f.Sticks[0] = [2]geom.Vec{c.left, c.right}
		p.Read(&f, nil)
		p.decisions(1)
		for i, want := range c.want {
			if math.Abs(p.seat.Axis(i)-want) > 1e-6 {
				t.Errorf("%+v: axis %d is %g", c, i, p.seat.Axis(i))
			}
		}
	}
}
