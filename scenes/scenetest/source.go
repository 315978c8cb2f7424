package scenetest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/gymkhana/gymkhana/scenes"
)

// mostUses is how many a message names.
const mostUses = 5

// outsideUses lists the lines of a scene's package that take chance from
// math/rand or time from the clock, as in "rand.Intn at game.go:42".
func outsideUses(d *scenes.Definition) (uses []string) {
	pc := reflect.ValueOf(d.New).Pointer()
	own, _ := runtime.FuncForPC(pc).FileLine(pc)
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(own), "*.go"))
	positions := token.NewFileSet()
	for _, source := range paths {
		if strings.HasSuffix(source, "_test.go") && source != own {
			continue
		}
		file, err := parser.ParseFile(positions, source, nil, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		ast.Inspect(file, func(n ast.Node) bool {
			if name, ok := outsideCall(file, n); ok {
				uses = append(uses, fmt.Sprintf("%s at %s:%d", name, filepath.Base(source), positions.Position(n.Pos()).Line))
			}
			return true
		})
	}
	return uses[:min(len(uses), mostUses)]
}

// outsideCall names a call of the global source of chance, or of the clock.
func outsideCall(file *ast.File, n ast.Node) (name string, ok bool) {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return "", false
	}
	function, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return "", false
	}
	switch importOf(file, function.X) {
	case "math/rand", "math/rand/v2":
		return "math/rand's " + function.Sel.Name, !strings.HasPrefix(function.Sel.Name, "New")
	case "time":
		return "the clock's time." + function.Sel.Name, slices.Contains([]string{"Now", "Since", "Until"}, function.Sel.Name)
	}
	return "", false
}

// importOf returns the path of the package that an expression names, if it names one.
func importOf(file *ast.File, x ast.Expr) string {
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		name := path.Base(strings.TrimSuffix(imported, "/v2"))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if ident, ok := x.(*ast.Ident); ok && ident.Name == name {
			return imported
		}
	}
	return ""
}
