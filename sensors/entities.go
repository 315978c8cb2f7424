package sensors

import "cmp"

// Entities is a list of things whose number varies, such as enemies: ML-Agents'
// buffer sensor. The network pools its rows by attention, so their order does
// not matter, and absent ones cost nothing.
//
// Do not change the fields after handing the sensor to an agent.
type Entities struct {
	// Name is "entities" if empty.
	Name string
	// Max is the most rows, and Columns the numbers in each.
	Max, Columns int
	// Rows tells the network more about them. It may be left out.
	Rows Rows
	// Fill writes the rows. One that stays all zeros is absent.
	Fill func(t *Table)

	table Table
}

// Rows holds what a network may assume about the rows of an EntityList.
type Rows struct {
	// Types lists the first row of each range of rows that holds one type of
	// thing, ascending from 0. The network is told each row's type.
	Types []int `json:"types,omitempty"`
	// Observer says that row 0 is the agent itself. The network sees it beside every row.
	Observer bool `json:"observer,omitempty"`
	// Heading names the columns of row 0 that hold the agent's unit heading.
	Heading [2]int `json:"heading,omitzero"`
	// Rotate lists vectors that the network also sees in the frame of that
	// heading, as ahead and across. It needs Observer.
	Rotate []Pair `json:"rotate,omitempty"`
}

// Pair names two columns that hold a vector.
type Pair struct {
	X int `json:"x"`
	Y int `json:"y"`
	// Aspect multiplies X first, where the axes are scaled unequally; 1 if zero.
	Aspect float32 `json:"aspect,omitempty"`
	// Bearing adds the vector's direction, as a unit vector.
	Bearing bool `json:"bearing,omitempty"`
}

// Table is the rows of one observation, all zeros at first.
type Table struct {
	values, surplus []float32
	next            int
}

// Add returns the next row to fill. Rows past the sensor's Max are dropped.
func (t *Table) Add() []float32 {
	columns := len(t.surplus)
	at := t.next * columns
	t.next++
	if at >= len(t.values) {
		return t.surplus
	}
	return t.values[at : at+columns : at+columns]
}

// Seek makes row the next that Add returns, as at the start of a type's range.
func (t *Table) Seek(row int) { t.next = row }

// Spec describes the output.
func (e *Entities) Spec() Spec {
	return Spec{Name: cmp.Or(e.Name, "entities"), Shape: []int{e.Max, e.Columns}, Kind: EntityList, Rows: e.Rows}
}

// Observe calls Fill.
func (e *Entities) Observe(dst []float32) {
	e.table.values, e.table.next = dst, 0
	if e.table.surplus == nil {
		e.table.surplus = make([]float32, e.Columns)
	}
	e.Fill(&e.table)
}
