package server

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"math"

	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/canvas"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/internal/parallel"
	"github.com/gymkhana/gymkhana/scenes"
)

const (
	// groupSize is how many copies a thread steps together.
	groupSize = 16
	// pictureSide is the longer side of a picture, in pixels.
	pictureSide = 640
)

// Everyone is the Team of a client that plays all teams.
const Everyone = -1

// Scene says what to serve.
type Scene struct {
	Definition      *scenes.Definition
	Copies, Threads int
	// Team is the client's, or Everyone. Opponent fills the others.
	Team     int
	Opponent agents.Player
	// Alone says that the client plays one agent, with whose episode a copy's is over.
	Alone bool
	// Shared, unless zero, is the descriptor of a file in which an Alone client finds the observations.
	Shared int
}

// session is a scene being served.
type session struct {
	Scene
	game        *env.Env
	pool        *parallel.Pool
	groups      []*group
	errs        []error
	params      []float64
	served      []int // the described seats that are the client's
	table       table
	pictureSize image.Point // once there has been one
	// The longest of the client's observations, masks and actions.
	observationSize, choices, actionSize int
}

// Serve answers these verbs:
//
//	0 reset       an int64 for each copy: a seed, or -1 for the next episode. Gives the table.
//	1 step        an action for each slot, as float32. A copy that has ended starts its next episode instead. Gives the table.
//	2 parameters  a float64 for each, from the next episode on.
//	3 picture     a copy, as uint32. Gives a uint32 width and height, and RGBA bytes.
func (s Scene) Serve(in io.Reader, out io.Writer) error {
	session := &session{Scene: s, pool: parallel.New(s.Threads)}
	defer session.pool.Close()
	if err := session.open(); err != nil {
		return Refuse(out, err)
	}
	in = eagerly(in, min(session.pool.Workers(), len(session.groups)))
	return serve(in, out, session.describe(), session.reset, session.step, session.setParams, session.picture)
}

func (s *session) open() (err error) {
	s.game, err = s.Definition.Env()
	if err != nil {
		return err
	}
	s.params = s.game.Defaults()
	for i, seat := range s.game.Seats {
		if !s.serves(seat.Team) {
			continue
		}
		s.served = append(s.served, i)
		layout := s.game.Behaviors[seat.Behavior].Layout
		s.observationSize = max(s.observationSize, layout.ObservationSize())
		s.choices = max(s.choices, layout.Choices())
		s.actionSize = max(s.actionSize, layout.ActionSize())
	}
	if s.Alone && len(s.served) != 1 {
		return fmt.Errorf("a team of %s has %d agents, and a Gymnasium environment has one; use parallel_env", s.game.Name, len(s.served))
	}
	if !s.Alone && s.Copies != 1 {
		return errors.New("several agents are served in one copy only")
	}
	s.table = table{copies: s.Copies, observationSize: s.observationSize, choices: s.choices}
	if s.Alone && s.Shared != 0 {
		s.table.shared = true
		s.table.observations, err = share(s.Shared, s.Copies*s.observationSize)
		if err != nil {
			return fmt.Errorf("cannot share memory with Python: %w", err)
		}
	}
	s.table.widen(len(s.served))
	for first := 0; first < s.Copies; first += groupSize {
		g, err := newGroup(s, first, min(groupSize, s.Copies-first))
		if err != nil {
			return err
		}
		s.groups = append(s.groups, g)
	}
	s.errs = make([]error, len(s.groups))
	return nil
}

func (s *session) serves(team int) bool { return s.Team == Everyone || team == s.Team }

func (s *session) describe() map[string]any {
	var seats []env.Seat
	for _, i := range s.served {
		seats = append(seats, s.game.Seats[i])
	}
	return map[string]any{
		"name": s.game.Name, "behaviors": s.game.Behaviors, "seats": seats, "teams": s.game.Teams, "parameters": s.game.Params,
		"observation_size": s.observationSize, "choices": s.choices, "action_size": s.actionSize,
		"steps_per_second": s.groups[0].stepsPerSecond(),
	}
}

// forEachGroup runs a task for each group, and appends the table.
func (s *session) forEachGroup(reply []byte, task func(g *group) error) ([]byte, error) {
	s.pool.Run(len(s.groups), func(i, _ int) { s.errs[i] = task(s.groups[i]) })
	if err := cmp.Or(s.errs...); err != nil {
		return nil, err
	}
	return s.table.appendTo(reply), nil
}

func (s *session) reset(body, reply []byte) ([]byte, error) {
	if len(body) != 8*s.Copies {
		return nil, errRequest
	}
	return s.forEachGroup(reply, func(g *group) error { return g.reset(body[8*g.first:]) })
}

func (s *session) step(body, reply []byte) ([]byte, error) {
	stride := 4 * s.actionSize * s.table.slots
	if len(body) != stride*s.Copies {
		return nil, errRequest
	}
	return s.forEachGroup(reply, func(g *group) error { return g.step(body[stride*g.first:]) })
}

func (s *session) setParams(body, reply []byte) ([]byte, error) {
	if len(body) != 8*len(s.params) {
		return nil, errRequest
	}
	for i := range s.params {
		s.params[i] = math.Float64frombits(binary.LittleEndian.Uint64(body[8*i:]))
	}
	return reply, nil
}

func (s *session) picture(body, reply []byte) (_ []byte, err error) {
	if len(body) != 4 || binary.LittleEndian.Uint32(body) >= uint32(s.Copies) {
		return nil, errRequest
	}
	index := int(binary.LittleEndian.Uint32(body))
	world := s.groups[index/groupSize].worlds.World(index % groupSize)
	defer func() {
		if r := recover(); r != nil {
			err = world.Blame(fault.Panicked(r))
		}
	}()
	var c canvas.Canvas
	if s.pictureSize == (image.Point{}) {
		// The scene's camera says what shape it has.
		c.Begin(pictureSide, pictureSide)
		world.Draw(&c, 1)
		shown := c.Shown().Size()
		s.pictureSize = image.Pt(max(int(math.Round(shown.X)), 1), max(int(math.Round(shown.Y)), 1))
	}
	picture := image.NewRGBA(image.Rectangle{Max: s.pictureSize})
	c.Begin(float64(s.pictureSize.X), float64(s.pictureSize.Y))
	c.Clear(canvas.Ink)
	world.Draw(&c, 1)
	c.Paint(picture)
	reply = binary.LittleEndian.AppendUint32(reply, uint32(s.pictureSize.X))
	reply = binary.LittleEndian.AppendUint32(reply, uint32(s.pictureSize.Y))
	return append(reply, picture.Pix...), nil
}
