package layers_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// public returns the source files of each package that a user's program can import.
func public(t *testing.T) map[string][]*ast.File {
	packages := map[string][]*ast.File{}
	for _, line := range list(t, nil, "-f", `{{.Name}} {{.ImportPath}} {{join .GoFiles " "}}`, "./...") {
		words := strings.Fields(line)
		name := strings.TrimPrefix(words[1], module)
		if words[0] == "main" || strings.Contains(name+"/", "internal/") || strings.HasPrefix(name, "examples") {
			continue
		}
		for _, source := range words[2:] {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../..", name, source), nil, parser.ParseComments|parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			packages[name] = append(packages[name], file)
		}
	}
	return packages
}

func TestTheTrainerAndTheGameKeepTheirMachineryIn(t *testing.T) {
	var names []string
	for name := range public(t) {
		if strings.HasPrefix(name, "trainer") || strings.HasPrefix(name, "game") {
			names = append(names, name)
		}
	}
	if len(names) > 13 {
		t.Errorf("users can import %d packages of them: %v", len(names), names)
	}
}

func TestNoExportedSignatureNamesAnInternalType(t *testing.T) {
	for name, files := range public(t) {
		for _, file := range files {
			internal := map[string]bool{}
			for _, spec := range file.Imports {
				imported := strings.Trim(spec.Path.Value, `"`)
				internal[path.Base(imported)] = strings.Contains(imported, "/internal/")
			}
			ast.FileExports(file)
			ast.Inspect(file, func(n ast.Node) bool {
				switch n := n.(type) {
				case *ast.BlockStmt:
					return false
				case *ast.FuncDecl:
					return n.Recv == nil || ast.IsExported(receiver(n.Recv.List[0].Type))
				case *ast.ValueSpec:
					n.Values = nil // a constant's value is no signature
				case *ast.SelectorExpr:
					if from, ok := n.X.(*ast.Ident); ok && internal[from.Name] {
						t.Errorf("%s exports something that names %s.%s", name, from.Name, n.Sel.Name)
					}
				}
				return true
			})
		}
	}
}

func receiver(t ast.Expr) string {
	switch t := t.(type) {
	case *ast.StarExpr:
		return receiver(t.X)
	case *ast.IndexExpr:
		return receiver(t.X)
	}
	return t.(*ast.Ident).Name
}

func TestEachPackagesCommentOpensWithAnExample(t *testing.T) {
	for name, files := range public(t) {
		comment := ""
		for _, file := range files {
			comment += file.Doc.Text()
		}
		paragraphs := strings.SplitN(comment, "\n\n", 4)
		if !strings.Contains(strings.Join(paragraphs[:min(len(paragraphs), 3)], "\n"), "\n\t") {
			t.Errorf("the comment of %s does not open with code", name)
		}
	}
}
