package players

import (
	"github.com/gymkhana/gymkhana/agents"
	"github.com/gymkhana/gymkhana/internal/policy"
	"github.com/gymkhana/gymkhana/internal/seats"
)

// Driver decides for one seat of a world that is played tick by tick, as on
// screen. It makes the same decisions as a Lineup does.
type Driver struct {
	// Batch holds the last decision, in one row.
	*Batch
	seat  *seats.Seat
	state policy.State
}

// NewDriver returns a seat's driver, for the round that follows from seed. Its Policy may change between decisions.
func NewDriver(seat *seats.Seat, p Policy, seed uint64) *Driver {
	d := &Driver{seat: seat}
	d.Batch = newBatch(seat.Layout, p, d)
	d.Reset(seed)
	return d
}

// Reset readies the driver for the round that follows from seed.
func (d *Driver) Reset(seed uint64) { d.state.Rand = randOf(seed, d.seat.Index) }

// Script returns the named script of the driver's seat.
func (d *Driver) Script(_, _ int, name string) agents.Script { return d.seat.Scripts[name] }

// Decide observes, and gives the seat its action, if it is Deciding.
func (d *Driver) Decide() error {
	if !d.seat.Deciding() {
		return nil
	}
	d.clear()
	if _, err := d.seat.AddRow(d.Rows); err != nil {
		return err
	}
	d.attach(&d.state)
	if err := d.decide(); err != nil {
		return err
	}
	d.seat.Act(d.Action(0))
	return nil
}
