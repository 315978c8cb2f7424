package host

import (
	"encoding/binary"
	"io"

	"github.com/gymkhana/gymkhana/internal/buffer"
)

// Verb is what a call asks for. A request is a verb, a shard's number and the
// size of a body; a reply is a status and the size of a body. All are little-endian uint32.
type Verb uint32

// The verbs. A shard is some copies of one game.
const (
	// Describe takes a game as JSON, and gives its agents and spaces as JSON.
	Describe Verb = iota
	// Open takes a game and a number of copies as JSON, and makes the shard.
	Open
	// Close keeps the shard's environments for the next Open.
	Close
	// Reset takes a copy and a seed, as uint32, for each copy to reset. It gives a report.
	Reset
	// Step takes float32s. For each kind of agent: a count, and that many rows of
	// an action, a copy and a seat. It gives a report: a uint32 count of events, five
	// float64 for each, and then, for each kind that has observations, those of
	// each sensor, a byte that says whether masks follow, and a byte for each action allowed or not.
	Step
	// Frame gives the first copy's picture: a uint32 width and height, and RGB bytes.
	Frame
)

// The statuses of a reply. The body of a failure is its message.
const (
	done    = iota
	_       // the call failed
	working // no reply, but a sign of life
	unable  // the host cannot start
)

const headerSize = 12

// Call is a request and its reply. It keeps its memory from one use to the next.
type Call struct {
	// Request is for the caller to append the body to, after Begin.
	Request []byte

	reply []byte
	done  chan error
}

// NewCall returns a call to Begin.
func NewCall() *Call { return &Call{done: make(chan error, 1)} }

// Begin starts a request with an empty body.
func (c *Call) Begin(verb Verb, shard uint32) {
	c.Request = buffer.Resize(c.Request, headerSize)
	binary.LittleEndian.PutUint32(c.Request, uint32(verb))
	binary.LittleEndian.PutUint32(c.Request[4:], shard)
}

// Wait returns the reply's body, which is valid until the call is sent again.
func (c *Call) Wait() ([]byte, error) {
	if err := <-c.done; err != nil {
		return nil, err
	}
	return c.reply, nil
}

func (c *Call) message() []byte {
	binary.LittleEndian.PutUint32(c.Request[8:], uint32(len(c.Request)-headerSize))
	return c.Request
}

func (c *Call) read(from io.Reader, size int) error {
	c.reply = buffer.Resize(c.reply, size)
	_, err := io.ReadFull(from, c.reply)
	return err
}
