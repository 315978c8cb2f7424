package scenetest

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// profiling keeps parallel tests from sharing the process's memory profile.
var profiling sync.Mutex

// allocatesNothing plays a round twice, so that slices have grown, and profiles the second.
func (s subject) allocatesNothing() *Problem {
	t := s.newTable().play()
	scene := reflect.Indirect(reflect.ValueOf(t.Scene())).Type().PkgPath()
	profiling.Lock()
	defer profiling.Unlock()
	before, rate := allocations(scene), runtime.MemProfileRate
	runtime.MemProfileRate = 1
	t.profiledPlay()
	runtime.MemProfileRate = rate

	var places []string
	after := allocations(scene)
	for _, place := range slices.Sorted(maps.Keys(after)) {
		count := after[place] - before[place]
		if count > 0 {
			places = append(places, fmt.Sprintf("%d at %s", count, place))
		}
	}
	if places == nil {
		return nil
	}
	return &Problem{
		fmt.Sprintf("scene %s allocates as it steps: in %d ticks, %s", s.scene.Name, t.Log().Ticks, strings.Join(places, ", ")),
		"That is fine now and then, as when something spawns. What is made on every tick slows all copies at once: make it in New and reuse it, as in list = list[:0].",
	}
}

// profiledPlay is a name to look for in the profile.
func (t *table) profiledPlay() { t.play() }

// allocations counts those made so far in profiled ticks, by the innermost line of the scene's package or, with none, of any.
func allocations(scenePackage string) map[string]int64 {
	runtime.GC() // which publishes the profile
	var records []runtime.MemProfileRecord
	n, ok := runtime.MemProfile(nil, true)
	for !ok {
		records = make([]runtime.MemProfileRecord, n+100)
		n, ok = runtime.MemProfile(records, true)
	}
	counts := map[string]int64{}
	for _, r := range records[:n] {
		var stack []runtime.Frame
		for frames, more := runtime.CallersFrames(r.Stack()), true; more; {
			var f runtime.Frame
			f, more = frames.Next()
			if !strings.HasPrefix(f.Function, "runtime.") {
				stack = append(stack, f)
			}
		}
		find := func(name string) int {
			return slices.IndexFunc(stack, func(f runtime.Frame) bool { return strings.Contains(f.Function, name) })
		}
		tick := max(find("scenetest.(*table).tick"), find("scenetest.(*table).decide"))
		if tick >= 0 && find("scenetest.(*table).profiledPlay") >= 0 {
			stack = stack[:tick+1]
			at := stack[max(find(scenePackage+"."), 0)]
			counts[fmt.Sprintf("%s:%d", path.Base(at.File), at.Line)] += r.AllocObjects
		}
	}
	return counts
}
