package study_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer/study"
)

func Example() {
	s, err := study.Load("testdata/rates.yaml", builtin.All, study.Overrides{})
	if err != nil {
		log.Fatal(err)
	}
	results, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(results)
	summary, err := s.Run(context.Background(), builtin.All, study.Options{ResultsDir: results})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Trials, "trials, and the best has", summary.Rows[0].Settings)
	// Output: 2 trials, and the best has [hyperparameters.learning_rate=0.003]
}
