// Package server serves a scene or a brain to the Python package, whose side is in connection.py.
//
// The server opens with a greeting and a line of JSON that describes what it serves.
// Then it answers requests. A request is a verb and the size of a body, and a reply
// is a status and the size of a body, all as little-endian uint32.
package server

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/gymkhana/gymkhana/internal/buffer"
)

const (
	// greeting lets the client skip what a game printed as it started.
	greeting = "\ngymkhana server\n"
	// version changes with the messages.
	version    = 1
	headerSize = 8
	mostBody   = 1 << 30
)

// The statuses of a reply. The body of a failure is its message, and ends the server.
const (
	done = iota
	failed
)

var errRequest = errors.New("the request is malformed")

// A handler answers one verb. It appends its body to reply.
type handler func(body, reply []byte) ([]byte, error)

// Refuse opens with an error in place of a description.
func Refuse(out io.Writer, reason error) error {
	return greet(out, map[string]any{"error": reason.Error()})
}

func greet(out io.Writer, description map[string]any) error {
	description["version"] = version
	line, err := json.Marshal(description)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s%s\n", greeting, line)
	return err
}

// serve answers until the requests end. The verbs are the places of the handlers.
func serve(in io.Reader, out io.Writer, description map[string]any, handlers ...handler) error {
	if err := greet(out, description); err != nil {
		return err
	}
	requests := bufio.NewReaderSize(in, 64<<10)
	var header [headerSize]byte
	var body, reply []byte
	for {
		if _, err := io.ReadFull(requests, header[:]); err != nil {
			return nil //nolint:nilerr // the client has gone, which is how it says goodbye
		}
		verb, size := binary.LittleEndian.Uint32(header[:]), binary.LittleEndian.Uint32(header[4:])
		if verb >= uint32(len(handlers)) || size > mostBody {
			return errRequest
		}
		body = buffer.Resize(body, int(size))
		if _, err := io.ReadFull(requests, body); err != nil {
			return errRequest
		}
		var failure error
		reply, failure = handlers[verb](body, buffer.Resize(reply, headerSize))
		binary.LittleEndian.PutUint32(header[:], done)
		if failure != nil {
			binary.LittleEndian.PutUint32(header[:], failed)
			reply = append(make([]byte, headerSize), failure.Error()...)
		}
		binary.LittleEndian.PutUint32(header[4:], uint32(len(reply)-headerSize))
		copy(reply, header[:])
		if _, err := out.Write(reply); err != nil || failure != nil {
			return err
		}
	}
}

func readFloats(dst []float32, src []byte) {
	for i := range dst {
		dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:]))
	}
}
