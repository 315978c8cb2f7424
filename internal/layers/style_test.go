package layers_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// hidesChange reports whether the statement that opens a header changes anything but err.
func hidesChange(init ast.Stmt) bool {
	switch init := init.(type) {
	case *ast.IncDecStmt:
		return true
	case *ast.AssignStmt:
		if init.Tok != token.ASSIGN {
			return init.Tok != token.DEFINE
		}
		for _, target := range init.Lhs {
			name, ok := target.(*ast.Ident)
			if !ok || name.Name != "err" && name.Name != "_" {
				return true
			}
		}
	}
	return false
}

// hiddenChanges returns the places where the header of an if or a switch hides a change.
func hiddenChanges(t *testing.T, path string, source any) []token.Position {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	var places []token.Position
	ast.Inspect(file, func(n ast.Node) bool {
		var init ast.Stmt
		switch n := n.(type) {
		case *ast.IfStmt:
			init = n.Init
		case *ast.SwitchStmt:
			init = n.Init
		case *ast.TypeSwitchStmt:
			init = n.Init
		}
		if hidesChange(init) {
			places = append(places, positions.Position(n.Pos()))
		}
		return true
	})
	return places
}

func TestNoHeaderHidesAnAssignment(t *testing.T) {
	for _, path := range filesEnding(t, ".go") {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		for _, place := range hiddenChanges(t, path, nil) {
			t.Errorf("%s: give the assignment a line of its own", place)
		}
	}
}

func TestWhichHeadersHideAnAssignment(t *testing.T) {
	for code, want := range map[string]int{
		"if n++; n > 1 {}":                  1,
		"if n += 2; n > 1 {}":               1,
		"if a.n = 2; ok {}":                 1,
		"if n, err = f(); err != nil {}":    1,
		"if ok {} else if n--; n > 1 {}":    1,
		"switch n = 2; n {}":                1,
		"switch n = 2; v.(type) {}":         1,
		"if err = f(); err != nil {}":       0,
		"if _, err = f(); err != nil {}":    0,
		"if v, ok := m[k]; ok {}":           0,
		"switch n := f(); { case n > 1: } ": 0,
	} {
		if got := len(hiddenChanges(t, "", "package p; func _() {"+code+"}")); got != want {
			t.Errorf("%s: found %d, want %d", code, got, want)
		}
	}
}
