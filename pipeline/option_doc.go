package pipeline

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// OptionDoc describes one option of a component, for help and flags.
type OptionDoc struct {
	Name, Help string
	// Type is in words, such as "list of integer".
	Type string
	// Default is "" where the default is to be unset, empty, zero or false.
	Default  string
	Required bool
	Choices  []string
}

// Options lists the component's options, with the engine's own last.
func (s Spec) Options() []OptionDoc {
	var options []OptionDoc
	for _, field := range s.optionFields() {
		options = append(options, OptionDoc{Name: field.name, Help: field.tag.Get("help"), Type: describeType(field.value.Type()),
			Default: describeValue(field.value), Required: field.required(), Choices: choicesOf(field.tag)})
	}
	return options
}

func describeType(t reflect.Type) string {
	switch {
	case is[Columns](t):
		return "columns"
	case is[ColumnName](t):
		return "column"
	case is[Input](t):
		return "file"
	case is[Inputs](t):
		return "files"
	case is[Folder](t):
		return "folder"
	case is[Output](t):
		return "path"
	case is[Pattern](t):
		return "pattern"
	case is[Size](t):
		return "size"
	case isOrdered(t), t.Kind() == reflect.Map:
		return "mapping to " + describeType(valueType(t))
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describeType(t.Elem())
	case reflect.Slice:
		return "list of " + describeType(t.Elem())
	case reflect.Struct:
		return "mapping of " + strings.Join(fieldNames(fieldsOf(reflect.Zero(t))), ", ")
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "boolean"
	case reflect.Float32, reflect.Float64:
		return "number"
	}
	return "integer"
}

func describeValue(v reflect.Value) string {
	if v.IsZero() {
		return ""
	}
	if is[Size](v.Type()) {
		return strings.ReplaceAll(strings.Replace(humanize.IBytes(uint64(v.Int())), ".0", "", 1), " ", "")
	}
	return flowYAML(plainValue(v))
}

func flowYAML(value any) string {
	var parts []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			parts = append(parts, flowYAML(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for key, item := range value {
			parts = append(parts, key+": "+flowYAML(item))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}
