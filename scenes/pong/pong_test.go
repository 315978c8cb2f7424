package pong

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/internal/seats"
	"github.com/gymkhana/gymkhana/scenes"
)

// table is a world with one player in every seat.
type table struct {
	*game
	t     testing.TB
	match *scenes.Match
}

func newTable(t testing.TB, d *scenes.Definition, player agents.Player) *table {
	t.Helper()
	described, err := d.Env()
	if err != nil {
		t.Fatal(err)
	}
	m, err := scenes.NewMatch(d, 0, slices.Repeat([]agents.Player{player}, described.Teams)...)
	if err != nil {
		t.Fatal(err)
	}
	return &table{m.World.Scene().(*game), t, m}
}

func (b *table) tick() {
	if err := b.match.Tick(); err != nil {
		b.t.Fatal(err)
	}
}

// mean plays whole games, and returns the first team's mean reward and the mean number of frames.
func (b *table) mean(games int) (reward, frames float64) {
	for seed := range games {
		for _ = b.match.Reset(uint64(seed)); !b.world.Ended(); {
			b.tick()
		}
		reward, frames = reward+b.world.TeamReturn(0), frames+float64(b.world.Ticks())
	}
	return reward / float64(games), frames / float64(games)
}

func TestRandomPlayLosesAsOnAtari(t *testing.T) {
	reward, frames := newTable(t, Pong, agents.Player{}).mean(300)
	t.Logf("%.2f in %.0f steps", reward, frames/4)
	if reward > -20 || frames/4 < 760 || frames/4 > 1100 {
		t.Errorf("random play scores %.2f in %.0f steps; want -20 or less, in 760 to 1,100", reward, frames/4)
	}
}

func TestTheBallAndPaddlesKeepToTheMeasuredRanges(t *testing.T) {
	for _, player := range []agents.Player{{}, {Script: "follower"}} {
		b := newTable(t, Pong, player)
		computer, own := b.paddles[0].body, b.paddles[1].body
		for range 100_000 {
			before, served := computer.Position().Y, b.ball.Enabled()
			b.tick()
			speed, top := b.ballSpeed(), b.ball.Position().Y-2
			whole := geom.V(math.Round(speed.X), math.Round(speed.Y))
			if b.ball.Enabled() && (top < 29.9 || top > 193.1 || speed.Dist(whole) > 1e-6 || whole.X == 0 || math.Abs(whole.Y) > 2) {
				t.Fatalf("the ball's top is at %g and its speed is %v", top, speed)
			}
			if y := math.Round((own.Position().Y-8)*1e6) / 1e6; y < 24 || y > 190 || math.Mod(y, 2) != 0 {
				t.Fatalf("the player's paddle has its top at %g", y)
			}
			if moved := math.Abs(computer.Position().Y - before); served && (moved > 2+1e-9 || moved > 1e-9 && b.world.Ticks()%8 == 0) {
				t.Fatalf("the computer moved %g on frame %d", moved, b.world.Ticks())
			}
			if b.world.Ended() {
				b.world.Next()
			}
		}
	}
}

func TestEachFifthOfThePaddleHasItsSlope(t *testing.T) {
	for offset, slope := range map[float64]float64{-9: -2, -4: -1, 0: 0, 4: 1, 9: 2} {
		for action, speed := range map[float32]float64{nothing: -1, fire: -2} {
			b := newTable(t, Pong, agents.Player{Script: "follower"})
			b.paddles[1].agent.Scripts["follower"] = func(d agents.Decision) { d.Action[0] = action }
			b.ball.SetEnabled(true)
			b.ball.SetPosition(geom.V(135, middleY+offset))
			b.ball.SetVelocity(geom.V(frameRate, 0))
			for range 8 {
				b.tick()
			}
			if got := b.ballSpeed(); got.Dist(geom.V(speed, slope)) > 1e-9 {
				t.Errorf("offset %g, action %g: the ball leaves at %v", offset, action, got)
			}
		}
	}
}

func Example() {
	for _, d := range []*scenes.Definition{Pong, Pixels} {
		w, _ := scenes.NewWorld(d)
		fmt.Println(seats.Of(w)[0].Layout.Sensors[0])
	}
	// Output:
	// state [9]
	// screen x4 [4 84 84] as image
}

func TestBothSidesSeeTheCourtAlike(t *testing.T) {
	b := newTable(t, Versus, agents.Player{})
	var seen [2][9]float32
	for team, p := range b.paddles {
		p.place(60)
		b.paddles[1-team].place(150)
		b.ball.SetEnabled(true)
		b.ball.SetPosition(geom.V(middleX+30*p.side, 90))
		b.ball.SetVelocity(geom.V(120*p.side, -60))
		if err := seats.Of(b.world)[team].Observe(seen[team][:]); err != nil {
			t.Fatal(err)
		}
	}
	if seen[0] != seen[1] || seen[0][4] <= 0 {
		t.Errorf("left %v, right %v", seen[0], seen[1])
	}
}

func TestAGameForTwoEndsAt21WithAWinner(t *testing.T) {
	b := newTable(t, Versus, agents.Player{})
	b.mean(1)
	winner := b.world.Result().Winner
	if lead := b.paddles[winner].score - b.paddles[1-winner].score; b.paddles[winner].score != 21 ||
		b.world.TeamReturn(winner) != float64(lead) || b.world.TeamReturn(1-winner) != float64(-lead) {
		t.Errorf("team %d wins with %d points and a return of %g", winner, b.paddles[winner].score, b.world.TeamReturn(winner))
	}
}

func TestALongRallyIsDroppedAtACostButScoresNothing(t *testing.T) {
	b := newTable(t, Versus.With(map[string]float64{"max_rally": 2, "miss_penalty": 0.5}), agents.Player{Script: "follower"})
	for b.world.TeamReturn(0) == 0 {
		b.tick()
	}
	if returns := b.returns.Of(0) + b.returns.Of(1); returns != 3 || b.world.TeamReturn(0) != -1.5 || b.paddles[0].score+b.paddles[1].score > 0 {
		t.Errorf("after %g returns the reward is %g", returns, b.world.TeamReturn(0))
	}
}

func TestShapingPaysForTheGapAndTheSlant(t *testing.T) {
	d := Pong.With(map[string]float64{"gap_penalty": frameRate, "slant_reward": 0.25})
	// Over 8 frames, a ball 24 pixels off is one paddle's length out of reach.
	for offset, want := range map[float64]float64{0: 0, 7: 0.25, 24: -8} {
		b := newTable(t, d, agents.Player{Script: "follower"})
		b.paddles[1].agent.Scripts["follower"] = func(agents.Decision) {}
		b.ball.SetEnabled(true)
		b.ball.SetPosition(geom.V(135, middleY+offset))
		b.ball.SetVelocity(geom.V(frameRate, 0))
		for range 8 {
			b.tick()
		}
		if got := b.world.TeamReturn(0); math.Abs(got-want) > 1e-9 {
			t.Errorf("offset %g: the reward is %g, want %g", offset, got, want)
		}
	}
}

func best(t testing.TB, d *scenes.Definition) agents.Player {
	t.Helper()
	model, err := d.Model("best")
	if err != nil {
		t.Fatal(err)
	}
	return agents.Player{Model: model}
}

func TestShippedModelsBeatTheComputer(t *testing.T) {
	for d, least := range map[*scenes.Definition]float64{Pong: 17, Versus: 1} {
		if reward, _ := newTable(t, Pong, best(t, d)).mean(5); reward < least {
			t.Errorf("%s/best scores %.1f", d.Name, reward)
		}
	}
}

// BenchmarkPixelsDecision is four frames of the game, its picture and the shipped model's decision.
func BenchmarkPixelsDecision(b *testing.B) {
	table := newTable(b, Pixels, best(b, Pixels))
	for b.Loop() {
		for range behavior.DecisionPeriod {
			if table.tick(); table.world.Ended() {
				table.world.Next()
			}
		}
	}
}
