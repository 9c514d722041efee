package compatibility

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
)

const module = "github.com/corpus/corpus"

func TestThePublicAPIIsAsListed(t *testing.T) {
	var lines []string
	for _, public := range publicPackages(t) {
		l := &apiLister{t: t, own: public}
		for _, name := range public.Scope().Names() {
			if object := public.Scope().Lookup(name); object.Exported() {
				l.object(object)
			}
		}
		lines = append(lines, l.lines...)
	}
	checkListing(t, "api.txt", lines)
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// publicPackages loads every package that another module can import, from the compiler's export data.
func publicPackages(t *testing.T) (packages []*types.Package) {
	paths := strings.Fields(goCommand(t, testkit.Root(), "list", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./..."))
	paths = slices.DeleteFunc(paths, isInternal)
	exports := map[string]string{}
	for line := range strings.Lines(goCommand(t, testkit.Root(), append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range paths {
		loaded, err := loader.Import(path)
		must(t, err)
		packages = append(packages, loaded)
	}
	return packages
}

// apiLister gives a line for each name, field and method, so that an addition changes no line that is there.
// An interface is one line, since a new method would break those who implement it.
type apiLister struct {
	t     *testing.T
	own   *types.Package
	name  string // of the object being listed
	lines []string
}

func (l *apiLister) add(format string, args ...any) {
	l.lines = append(l.lines, l.own.Name()+"."+l.name+fmt.Sprintf(format, args...))
}

func (l *apiLister) object(object types.Object) {
	l.name = object.Name()
	switch object := object.(type) {
	case *types.Const:
		l.add(" const %s = %s", l.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		l.add(" var %s", l.spell(object.Type()))
	case *types.Func:
		l.add("%s %s", l.typeParameters(object.Signature().TypeParams()), l.spell(object.Type()))
	case *types.TypeName:
		if object.IsAlias() {
			l.add(" = %s", l.spell(types.Unalias(object.Type())))
		} else {
			l.named(object.Type().(*types.Named))
		}
	}
}

func (l *apiLister) named(named *types.Named) {
	parameters := l.typeParameters(named.TypeParams())
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		l.add("%s type struct", parameters)
		l.fields(underlying)
	case *types.Interface:
		var methods []string
		for method := range underlying.Methods() {
			if method.Exported() {
				methods = append(methods, method.Name()+strings.TrimPrefix(l.spell(method.Type()), "func"))
			} else {
				methods = append(methods, "unexported")
			}
		}
		l.add("%s type interface{%s}", parameters, strings.Join(methods, "; "))
	default:
		l.add("%s type %s", parameters, l.spell(underlying))
	}
	ofValue := types.NewMethodSet(named)
	for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		if method := selection.Obj(); method.Exported() && ofValue.Lookup(nil, method.Name()) != nil {
			l.add(".%s method %s", method.Name(), l.spell(method.Type()))
		} else if method.Exported() {
			l.add(".%s pointer method %s", method.Name(), l.spell(method.Type()))
		}
	}
}

func (l *apiLister) fields(structure *types.Struct) {
	for i := range structure.NumFields() {
		field := structure.Field(i)
		inner := field.Type().Underlying()
		if pointer, isPointer := inner.(*types.Pointer); isPointer {
			inner = pointer.Elem().Underlying()
		}
		lender, isStruct := inner.(*types.Struct)
		switch key, _, _ := strings.Cut(reflect.StructTag(structure.Tag(i)).Get("json"), ","); {
		case field.Embedded() && field.Exported():
			l.add(".%s embedded %s", field.Name(), l.spell(field.Type()))
		case field.Embedded() && isStruct:
			l.fields(lender)
		case field.Exported() && key != "":
			l.add(".%s field %s, %q in JSON", field.Name(), l.spell(field.Type()), key)
		case field.Exported():
			l.add(".%s field %s", field.Name(), l.spell(field.Type()))
		}
	}
}

func (l *apiLister) typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var parameters []string
	for parameter := range list.TypeParams() {
		parameters = append(parameters, parameter.String()+" "+l.spell(parameter.Constraint()))
	}
	return "[" + strings.Join(parameters, ", ") + "]"
}

// spell writes a type, and fails the test if it is one that we cannot promise.
func (l *apiLister) spell(t types.Type) string {
	return types.TypeString(withoutParameterNames(t), func(from *types.Package) string {
		host, _, _ := strings.Cut(from.Path(), "/")
		if isInternal(from.Path()) || strings.Contains(host, ".") && !strings.HasPrefix(from.Path()+"/", module+"/") {
			l.t.Errorf("%s.%s exposes a type of %s", l.own.Name(), l.name, from.Path())
		}
		if from == l.own {
			return ""
		}
		return from.Name()
	})
}

// withoutParameterNames drops what a release is free to change.
func withoutParameterNames(t types.Type) types.Type {
	signature, isFunction := t.(*types.Signature)
	if !isFunction {
		return t
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for variable := range tuple.Variables() {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", withoutParameterNames(variable.Type())))
		}
		return types.NewTuple(variables...)
	}
	return types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
}
