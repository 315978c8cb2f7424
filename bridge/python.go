// Package bridge connects the trainer to Python, in both directions.
//
// This scores random play on one of Gymnasium's environments:
//
//	var python bridge.Python
//	defer python.Close()
//	scene, _ := python.Scene("gym:CartPole-v1")
//	result, err := evaluate.Job{Scene: scene, Episodes: 100}.Play()
//
// A [Python] makes a scene of any Gymnasium or PettingZoo environment, which is
// trained and evaluated like any other. Its copies are stepped by host processes.
//
// It reads these environment variables:
//
//	GYMKHANA_PYTHON   the Python to run; python3 if empty
//	GYMKHANA_TIMEOUT  the seconds that one call of an environment may take; 60 if empty
package bridge

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync"

	"github.com/gymkhana/gymkhana/bridge/internal/host"
	"github.com/gymkhana/gymkhana/env"
	"github.com/gymkhana/gymkhana/internal/fault"
	"github.com/gymkhana/gymkhana/scenes"
)

//go:embed python/gymkhana/host/*.py
var hostFiles embed.FS

// earlyHosts is how many hosts start with the first, so that they import their libraries side by side.
const earlyHosts = 4

// Python runs environments in processes that it starts when they are needed.
// Its zero value is ready, and any goroutine may use it. Close it when done.
type Python struct {
	// Hosts is the most processes to run; one for each core if zero. It never changes a result.
	Hosts int
	// OnNotice, unless nil, is told which teams and behaviours the names of agents were taken to mean.
	OnNotice func(line string)

	describing sync.Mutex
	games      map[string]*game // by name and arguments
	lastNotice string

	mutex  sync.Mutex
	hosts  []*host.Host // nil where none has started
	turn   int          // of the host that gets the next shard
	shards uint32       // how many were ever made
	closed bool
	// A wave is batches that were opened together. unplaced counts those that have yet to get their hosts.
	wave, unplaced int
}

// Scene returns the scene for "gym:ID" or "pettingzoo:MODULE", and false for any
// other name. Using the scene runs the code that the name leads to, so the name
// must be the user's own word, and never come from a model or a replay.
func (p *Python) Scene(name string) (*scenes.Definition, bool) {
	library, target, found := strings.Cut(name, ":")
	library = strings.ToLower(library)
	if library == "gymnasium" {
		library = "gym"
	}
	if !found || library != "gym" && library != "pettingzoo" {
		return nil, false
	}
	name = library + ":" + target
	connect := func(arguments map[string]string) (*env.Env, error) {
		g := p.game(name, arguments)
		if g.err != nil {
			return nil, fault.Inputf("%s: %w", name, g.err)
		}
		return &env.Env{Description: g.description, Open: g.open}, nil
	}
	return &scenes.Definition{Name: name, Connect: connect}, true
}

// Module returns the Python module that the name of a scene would import, or "" if it is a registered id.
func Module(scene string) string {
	library, target, _ := strings.Cut(scene, ":")
	module, _, qualified := strings.Cut(target, ":")
	if qualified || library == "pettingzoo" && !strings.Contains(target, "/") {
		return module
	}
	return ""
}

// Close ends the processes.
func (p *Python) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.closed = true
	var all sync.WaitGroup
	for _, h := range p.hosts {
		if h != nil {
			all.Go(h.Stop)
		}
	}
	all.Wait()
}

// game describes an environment the first time that it is asked for.
func (p *Python) game(name string, arguments map[string]string) *game {
	p.describing.Lock()
	defer p.describing.Unlock()
	key := fmt.Sprintf("%q %q", name, arguments)
	if p.games[key] == nil {
		if p.games == nil {
			p.games = map[string]*game{}
		}
		g := &game{python: p}
		g.err = g.describe(name, arguments)
		p.games[key] = g
	}
	return p.games[key]
}

// notify gives a notice, unless it was the last one. The caller is describing.
func (p *Python) notify(line string) {
	if p.OnNotice != nil && line != p.lastNotice {
		p.OnNotice(line)
	}
	p.lastNotice = line
}

// ask has the first host describe a game, and some others get ready for it.
func (p *Python) ask(order order) (described described, err error) {
	var first *host.Call
	for i := range min(p.limit(), earlyHosts) {
		p.mutex.Lock()
		h, err := p.host(i)
		p.mutex.Unlock()
		if err != nil {
			return described, err
		}
		order.Quiet = i > 0
		call := order.send(h, host.Describe, 0)
		first = cmp.Or(first, call)
	}
	reply, err := first.Wait()
	if err != nil {
		return described, err
	}
	return described, json.Unmarshal(reply, &described)
}

func (p *Python) limit() int { return cmp.Or(p.Hosts, runtime.GOMAXPROCS(0)) }

// host returns a running host, in place of one that has crashed if need be. The caller holds the mutex.
func (p *Python) host(index int) (_ *host.Host, err error) {
	if p.closed {
		return nil, errors.New("the bridge.Python has been closed")
	}
	for len(p.hosts) <= index {
		p.hosts = append(p.hosts, nil)
	}
	if p.hosts[index] == nil || !p.hosts[index].Alive() {
		program, _ := fs.Sub(hostFiles, "python/gymkhana/host") // the path is well formed
		p.hosts[index], err = host.Start(program)
	}
	return p.hosts[index], err
}

// expect counts a batch that will ask for its hosts, or with -1 one that will not after all.
func (p *Python) expect(batches int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.unplaced == 0 {
		p.wave = 0
	}
	p.wave += batches
	p.unplaced += batches
}

// place deals a batch's copies to hosts. Messages cost time, so a batch is
// split only where its wave has too few batches to keep every host busy.
func (p *Python) place(copies int) (shards []*shard, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.unplaced--
	count := min(max(p.limit()/p.wave, 1), copies)
	for i := range count {
		h, err := p.host(p.turn)
		if err != nil {
			return nil, err
		}
		p.turn = (p.turn + 1) % p.limit()
		p.shards++
		shards = append(shards, &shard{host: h, id: p.shards, first: copies * i / count, end: copies * (i + 1) / count, call: host.NewCall()})
	}
	return shards, nil
}
