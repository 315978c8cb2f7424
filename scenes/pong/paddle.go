package pong

import (
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/geom"
	"github.com/gymkhana/gymkhana/physics"
)

const (
	paddleDistance  = 62      // from the middle
	highest, lowest = 32, 198 // for a paddle's centre
	paddleSpeed     = 5.5
	easing          = 0.3 // the share of the gap to the wanted speed that closes each frame
	smashSpeed      = 5   // a paddle moving faster than this speeds the ball up

	computerSpeed = 2
	computerRest  = 8 // it rests on one frame in this many
	aimOffset     = 4 // puts the paddle's top 2 pixels above the ball's
)

var paddleSize = geom.V(4, 16)

// The actions, in the original's order.
const (
	nothing = iota
	fire
	up
	down
	upFire
	downFire
)

var behavior = &agents.Behavior{
	Name: "Pong", DecisionPeriod: 4,
	Branches: []agents.Branch{{
		{Name: "nothing"},
		{Name: "fire", Key: "Space"},
		{Name: "up", Key: "W"},
		{Name: "down", Key: "S"},
		{Name: "up and fire"},
		{Name: "down and fire"},
	}},
}

type paddle struct {
	game  *game
	body  *physics.Body
	side  float64       // -1 on the left, 1 on the right
	agent *agents.Agent // nil for the computer
	team  int           // the computer has the colour of team 1
	score int
	// y is where the paddle is heading on this frame, before rounding to an even pixel.
	y, speed float64
}

func newPaddle(g *game, side float64) *paddle {
	p := &paddle{game: g, body: g.world.Physics.AddKinematicBody(), side: side, team: 1}
	p.body.Data = p
	// The game sends the ball back by its own rule, so the paddle only reports contacts.
	shape := p.body.AddBox(paddleSize.X, paddleSize.Y)
	shape.Sensor = true
	shape.Discrete = true
	shape.Filter.Group = courtGroup
	return p
}

func (p *paddle) place(y float64) {
	p.y = y
	p.body.SetPosition(geom.V(middleX+float64(p.side*paddleDistance), y))
}

func (p *paddle) move() {
	if p.agent == nil {
		p.speed = p.computerStep()
	} else {
		p.speed += float64(easing * (p.wantedSpeed() - p.speed))
		if math.Abs(p.speed) < 0.01 {
			p.speed = 0
		}
	}
	p.y += p.speed
	if p.y < highest || p.y > lowest {
		p.y = min(max(p.y, highest), lowest)
		p.speed = 0
	}
	target := p.y
	if p.agent != nil {
		target = float64(2 * math.Round(p.y/2))
	}
	p.body.SetVelocity(geom.V(0, target-p.body.Position().Y).Scale(frameRate))
}

func (p *paddle) wantedSpeed() float64 {
	switch p.agent.Action() {
	case up, upFire:
		return -paddleSpeed
	case down, downFire:
		return paddleSpeed
	}
	return 0
}

// computerStep is the computer's move. Results are stated against it, so it must never change.
func (p *paddle) computerStep() float64 {
	ball := p.game.ball
	switch {
	case p.game.world.Ticks()%computerRest == 0:
		return 0
	case !ball.Enabled():
		return -computerSpeed
	}
	return min(max(ball.Position().Y+p.game.ballSpeed().Y+aimOffset-p.y, -computerSpeed), computerSpeed)
}

func (p *paddle) smashing() bool {
	if p.agent == nil {
		return false
	}
	action := p.agent.Action()
	return action == fire || action >= upFire || math.Abs(p.speed) > smashSpeed
}

func (p *paddle) reward(amount float64) {
	if p.agent != nil {
		p.agent.AddReward(amount)
	}
}

func (p *paddle) tally(points, reward float64) {
	if p.agent != nil {
		p.agent.AddReward(reward)
		p.game.lead.Add(p.team, points)
	}
}

// follow is the script "follower", which keeps its paddle level with the ball.
func (p *paddle) follow(d agents.Decision) {
	const (
		lookAhead = 6   // frames
		coasting  = 2.3 // how far a paddle glides, in frames of its speed
		slack     = 8   // pixels
	)
	target := middleY
	if ball := p.game.ball; ball.Enabled() {
		target = ball.Position().Y + float64(lookAhead*p.game.ballSpeed().Y)
	}
	gap := target - p.y - float64(coasting*p.speed)
	if gap < -slack {
		d.Action[0] = up
	} else if gap > slack {
		d.Action[0] = down
	}
}
