package daemon

import (
	"encoding/json"
	"sync"
	"time"

	"seekd/cache"
	"seekd/daemon/config"
)

// holdOffsState names the cache's record of hold-offs.
const holdOffsState = "holdoffs"

// gates has one gate for each engine, URL and key that has been set up. So a
// hold-off outlives a change of other settings, and ends with one of these.
type gates struct {
	store *cache.Cache
	wall  func() time.Time

	saving sync.Mutex // keeps an older record from overwriting a newer
	mu     sync.Mutex
	byID   map[string]*gate
	saved  map[string]time.Time // hold-offs, by gate ID
}

func newGates(store *cache.Cache, wall func() time.Time) *gates {
	gs := &gates{store: store, wall: wall, byID: map[string]*gate{}, saved: map[string]time.Time{}}
	_ = json.Unmarshal(store.State(holdOffsState), &gs.saved) // there may be none
	return gs
}

func (gs *gates) of(e *config.Engine) *gate {
	id := cache.Namespace(e.Descriptor.ID, e.URL, e.Key.Reveal())
	gs.mu.Lock()
	defer gs.mu.Unlock()
	if gs.byID[id] == nil {
		gs.byID[id] = newGate(e.Descriptor.ID, e.Descriptor.Name, gs.wall)
		gs.byID[id].holdOff(gs.saved[id])
	}
	return gs.byID[id]
}

// save writes down the hold-offs, so that a restart does not end them. If it
// cannot, they still hold until then.
func (gs *gates) save() {
	gs.saving.Lock()
	defer gs.saving.Unlock()
	_ = gs.store.SaveState(holdOffsState, gs.holdOffs())
}

func (gs *gates) holdOffs() []byte {
	gs.mu.Lock()
	defer gs.mu.Unlock()
	for id, g := range gs.byID {
		gs.saved[id] = gs.wall().Add(g.state(pace{}).holdLeft)
	}
	for id, until := range gs.saved {
		if !until.After(gs.wall()) {
			delete(gs.saved, id)
		}
	}
	return appendJSON(nil, gs.saved)
}

// A gateState is a gate at one moment.
type gateState struct {
	calls    int
	rate     float64
	holdLeft time.Duration
	last     contact
}

func (g *gate) state(p pace) gateState {
	g.mu.Lock()
	defer g.mu.Unlock()
	return gateState{g.active + g.queued, g.rate(p), g.holdLeft(), g.last}
}
