package agents

// Behavior is a kind of agent: what it can do and how often it decides. Agents
// of one behaviour have the same sensors, and share one network.
type Behavior struct {
	// Name picks the behaviour's settings in a config and its network in a model.
	Name string
	// Branches are the discrete choices. Each decision picks one action from each.
	Branches []Branch
	// Axes are the continuous choices. Each decision sets each from -1 to 1.
	Axes []Axis
	// DecisionPeriod is the number of ticks from one decision to the next, during
	// which the action repeats. Zero means every tick.
	DecisionPeriod int
	// Responsive lets a person's keys change the action on any tick, so that a jump is
	// never late. Models and scripts keep to the period, and so do demonstrations.
	Responsive bool
	// OnDemand turns the period off: an agent decides only after RequestDecision.
	OnDemand bool
}

// Branch is a set of actions that exclude each other. At the keyboard, the
// first action without a Key is taken while no key is down.
type Branch []Action

// Action is one discrete choice.
type Action struct {
	Name string
	// Key is the default key, named by its place on a US keyboard: "W", "Space".
	Key string
}

// Axis is one continuous choice.
type Axis struct {
	Name string
	// Less and More are the default keys for -1 and +1.
	Less, More string
}
