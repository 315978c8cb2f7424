package auto

import "cmp"

// recipes holds the settings of each trainer type that has its own. Any other gets plain.
var recipes = map[string]func(task) choice{
	"ppo": ppo, "poca": ppo, "sac": sac, "dqn": dqn, "pqn": pqn,
	"a2c": gradient, "reinforce": gradient, "cem": gradient,
}

// powerOfTwo returns the one nearest below n, within a range.
func powerOfTwo(n int64, least, most int) int {
	size := least
	for size < most && int64(2*size) <= n {
		size *= 2
	}
	return size
}

// width returns that of the hidden layers, for a learner that passes over each step a few times.
func (t task) width() int {
	if t.inputs <= 32 && !t.contest || t.lists || t.pictures {
		return 64
	}
	return 128
}

func ppo(t task) choice {
	c := choice{average: 0.05, patience: 500_000, limit: 30_000_000}
	// About 150 updates are the least that learn much, and buffers beyond this only slow a long run down.
	buffer := 8192
	if t.budget > 0 {
		buffer = powerOfTwo(t.budget/150, 512, 8192)
	}
	c.copies = min(buffer/64, 64) // so that a buffer holds enough of each agent's steps to tell what led to a reward
	h := block{
		"buffer_size": buffer, "batch_size": max(buffer/8, 256), "num_epoch": 2, "optimizer": "soap",
		"learning_rate": 4e-3, "beta": 0.01, "lambd": 0.9, "max_kl": 0.02, "normalize_rewards": true,
	}
	c.network = block{"normalize": true, "hidden_units": t.width()}
	c.reward = block{"gamma": 0.99}
	if buffer <= 2048 || t.costly {
		h["num_epoch"], h["learning_rate"] = 5, 2e-3
	}
	if t.budget > 0 && t.budget < 100*int64(buffer) { // so few updates must each go further
		h["learning_rate"], h["batch_size"] = 4e-3, 128
	}
	if t.axes > 0 {
		h["full_axes"] = true
	}
	if !t.discrete {
		h["beta"] = 0.001
		c.network["deterministic"] = !t.contest // where a rival cannot exploit it, the noise only hurts
	}
	if t.selfPlay {
		c.limit = 15_000_000
		if t.discrete {
			h["beta"] = 0.04 // a varied player meets, and learns to beat, more styles
		}
	}
	if t.costly {
		c.copies, c.patience, c.limit = 32, 300_000, 10_000_000
	}
	if t.pictures {
		h["buffer_size"], h["batch_size"], h["num_epoch"] = min(buffer, 2048), 256, 2
		h["learning_rate"], h["shared_critic"] = 1e-3, true
		c.network["activation"] = "relu"
		c.copies, c.limit = 16, 10_000_000
	}
	c.hyperparameters = h
	return c
}

func pqn(t task) choice {
	c := choice{patience: 1_000_000, limit: 10_000_000}
	length := cmp.Or(t.budget, 2*c.patience)
	buffer := powerOfTwo(length/400, 64, 2048)
	c.copies = min(buffer/16, 32)
	c.hyperparameters = block{
		"buffer_size": buffer, "batch_size": min(buffer/2, 256), "num_epoch": 2, "optimizer": "soap",
		"learning_rate": 3e-3, "normalize_rewards": true,
		"exploration_initial_eps": 0.3, "exploration_final_eps": 0.005, "exploration_steps": max(length*4/5, 1),
	}
	c.network = block{"normalize": true, "hidden_units": t.width(), "layer_norm": true, "activation": "relu"}
	c.reward = block{"gamma": 0.98}
	if t.pictures {
		c.hyperparameters["num_epoch"], c.hyperparameters["learning_rate"] = 1, 1.2e-3
		c.network["hidden_units"], c.network["num_layers"] = 128, 1
	}
	return c
}

// replaying is what the learners with a replay memory share. Where steps are
// costly they learn from each many times, and where they are cheap, fast.
func replaying(t task, stepsPerUpdate float64) choice {
	c := choice{copies: 4, patience: 30_000, limit: mostReplayedSteps}
	length := cmp.Or(t.budget, 5*c.patience)
	h := block{
		"batch_size": 128, "buffer_size": min(max(cmp.Or(t.budget, c.limit), 1000), mostReplayedSteps),
		"buffer_init_steps": min(length/20, 5000), "steps_per_update": stepsPerUpdate,
		"learning_rate": 1e-3, "learning_rate_schedule": "linear", "n_step": 3, "normalize_rewards": true,
		"exploration_steps": max(length/5, 1), "exploration_hold": 64,
	}
	c.network = block{"normalize": true, "hidden_units": 128, "layer_norm": true, "activation": "relu"}
	c.reward = block{"gamma": 0.99}
	if t.inputs > 16 {
		c.network["hidden_units"] = 192
	}
	if !t.costly {
		h["steps_per_update"] = 8
		c.network["hidden_units"] = t.width()
		c.copies, c.patience, c.limit = 16, 100_000, 5_000_000
	}
	if t.pictures {
		h["batch_size"], h["steps_per_update"], h["learning_rate"], h["buffer_size"] = 32, 8, 2.5e-4, 100_000
		c.network["hidden_units"] = 128
	}
	c.hyperparameters = h
	return c
}

func sac(t task) choice {
	// A small budget leaves time for two updates a step.
	c := replaying(t, min(max(float64(cmp.Or(t.budget, 100_000))/20_000, 0.5), 1))
	h := c.hyperparameters
	h["tau"], h["init_entcoef"] = 0.01, 0.01
	// Many axes are the joints of a body, which a push that is held throws on its back.
	h["exploration_hold"] = max(64/max(t.axes*t.axes, 1), 1)
	c.average = 0.03
	if t.budget == 0 || t.budget >= 100_000 {
		// There is time to learn a longer horizon, without which a walker sprints until it falls.
		c.reward["gamma"] = 0.995
		h["exploration_steps"], h["policy_delay"], h["init_entcoef"] = 15_000, 2, 0.05
	}
	c.network["deterministic"] = !t.contest && !t.discrete
	return c
}

func dqn(t task) choice {
	c := replaying(t, 2)
	h := c.hyperparameters
	h["double"], h["dueling"], h["target_update_interval"] = true, true, 100
	return c
}

// gradient is for the plain policy gradients, whose own defaults are kept but for the inputs' scale.
func gradient(t task) choice {
	c := plain(t)
	c.network = block{"normalize": true, "hidden_units": t.width()}
	return c
}

func plain(t task) choice {
	c := choice{hyperparameters: block{}, network: block{}, reward: block{}, copies: 16, patience: 200_000, limit: 5_000_000}
	if t.costly {
		c.patience, c.limit = 50_000, mostReplayedSteps
	}
	return c
}
