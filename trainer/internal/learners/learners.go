// Package learners lists the learning methods. To add one, write a package that
// has a [learn.Method], and add its line to All.
package learners

import (
	"slices"

	"github.com/gymkhana/gymkhana/trainer/internal/learners/dqn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/gradient"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/learn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/poca"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/ppo"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/pqn"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/sac"
	"github.com/gymkhana/gymkhana/trainer/internal/learners/tabular"
)

// All holds every method, in the order in which messages list their hyperparameters.
var All = []learn.Method{
	ppo.Method,
	poca.Method,
	sac.Method,
	dqn.Method,
	pqn.Method,
	gradient.A2C,
	gradient.Reinforce,
	gradient.CrossEntropy,
	tabular.MonteCarlo,
	tabular.QLearning,
	tabular.DoubleQ,
	tabular.SARSA,
}

// Find returns the method of a trainer_type.
func Find(name string) (learn.Method, bool) {
	for _, method := range All {
		if method.Name == name {
			return method, true
		}
	}
	return learn.Method{}, false
}

// Names returns those of the methods that suit, or of all if suits is nil, in alphabetical order.
func Names(suits func(learn.Method) bool) []string {
	var names []string
	for _, method := range All {
		if suits == nil || suits(method) {
			names = append(names, method.Name)
		}
	}
	slices.Sort(names)
	return names
}
