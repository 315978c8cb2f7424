package report_test

import (
	"bytes"
	"fmt"
	"math"

	"github.com/gymkhana/gymkhana/trainer/report"
)

func ExampleHeatMap() {
	var picture bytes.Buffer
	none := math.NaN()
	err := report.HeatMap(&picture, []string{"chaser", "random"}, [][]float64{{none, 0.9}, {0.1, none}})
	fmt.Println(string(picture.Bytes()[1:4]), err)
	// Output: PNG <nil>
}
