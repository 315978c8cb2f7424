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

// Drivers has a Driver for each seat of a world, whose agents may come and go.
type Drivers struct {
	seed uint64
	all  []*Driver
}

// Reset readies the drivers for the round that follows from seed.
func (d *Drivers) Reset(seed uint64) {
	d.seed = seed
	for _, driver := range d.all {
		if driver != nil {
			driver.Reset(seed)
		}
	}
}

// Of returns the driver of a seat. One that is new to it gets the policy p.
func (d *Drivers) Of(seat *seats.Seat, p Policy) *Driver {
	for len(d.all) <= seat.Index {
		d.all = append(d.all, nil)
	}
	old := d.all[seat.Index]
	if old != nil && old.seat == seat {
		return old
	}
	driver := NewDriver(seat, p, d.seed)
	if old != nil { // a seat's source of chance lasts for the round, as in a Lineup
		driver.state.Rand = old.state.Rand
	}
	d.all[seat.Index] = driver
	return driver
}
