package cluster_test

import (
	"context"
	"fmt"
	"os"

	"github.com/gymkhana/gymkhana/scenes/builtin"
	"github.com/gymkhana/gymkhana/trainer/cluster"
)

func ExampleRun() {
	status := cluster.Run(context.Background(), []string{"worker"}, os.Stdout, os.Stdout, builtin.All...)
	fmt.Println(status)
	// Output:
	// cluster: --store is needed: a folder or an s3://BUCKET/PREFIX that every machine can reach
	// 2
}
