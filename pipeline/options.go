package pipeline

import (
	"fmt"
	"path/filepath"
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

func (s Spec) optionFields() []optionField {
	return append(fieldsOf(s.defaults), commonFields(s.Kind, &commonOptions{})...)
}

func (s Spec) plainDefaults() map[string]any { return plainFields(s.optionFields()) }

// commonOptions are carried out by the engine for every reader or stage.
type commonOptions struct {
	Split  string   `yaml:"split" help:"The split of these rows. By default a stored split is kept, and other rows are train."`
	Origin string   `yaml:"origin" help:"Text for a column named origin."`
	Splits []string `yaml:"splits" commas:"true" help:"The splits to work on, or all. By default filters, augmentation and whole-corpus stages work on train, and other stages on all."`
}

func commonFields(kind Kind, common *commonOptions) []optionField {
	fields := fieldsOf(reflect.ValueOf(common).Elem())
	switch kind {
	case KindReader:
		return fields[:2]
	case KindStage:
		return fields[2:]
	}
	return nil
}

type optionField struct {
	name  string
	tag   reflect.StructTag
	value reflect.Value
}

func (f optionField) required() bool { return f.tag.Get("required") == "true" }

func fieldsOf(options reflect.Value) []optionField {
	var fields []optionField
	for _, field := range reflect.VisibleFields(options.Type()) {
		if name := field.Tag.Get("yaml"); name != "" {
			fields = append(fields, optionField{name, field.Tag, options.FieldByIndex(field.Index)})
		}
	}
	return fields
}

func findField(fields []optionField, name string) (optionField, bool) {
	if i := slices.IndexFunc(fields, func(field optionField) bool { return field.name == name }); i >= 0 {
		return fields[i], true
	}
	return optionField{}, false
}

func fieldNames(fields []optionField) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.name
	}
	return names
}

func choicesOf(tag reflect.StructTag) []string  { return listTag(tag, "choices") }
func keywordsOf(tag reflect.StructTag) []string { return listTag(tag, "keywords") }

func listTag(tag reflect.StructTag, name string) []string {
	if list := tag.Get(name); list != "" {
		return strings.Split(list, ",")
	}
	return nil
}

func is[T any](t reflect.Type) bool { return t == reflect.TypeFor[T]() }

func isOrdered(t reflect.Type) bool { return t.Implements(reflect.TypeFor[ordered]()) }

// valueType returns the type of a map's or an Ordered's values.
func valueType(t reflect.Type) reflect.Type {
	if isOrdered(t) {
		return t.Elem().Field(1).Type
	}
	return t.Elem()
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

// plainValue turns options into maps, lists and scalars under their YAML names.
// An Ordered becomes a list of one-key maps, since its order is part of its meaning.
func plainValue(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return plainValue(v.Elem())
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			if item := v.Index(i); isOrdered(v.Type()) {
				items[i] = map[string]any{item.Field(0).String(): plainValue(item.Field(1))}
			} else {
				items[i] = plainValue(item)
			}
		}
		return items
	case reflect.Map:
		entries := map[string]any{}
		for key, value := range v.Seq2() {
			entries[key.String()] = plainValue(value)
		}
		return entries
	case reflect.Struct:
		return plainFields(fieldsOf(v))
	}
	return v.Interface()
}

func plainFields(fields []optionField) map[string]any {
	entries := map[string]any{}
	for _, field := range fields {
		entries[field.name] = plainValue(field.value)
	}
	return entries
}

// withoutPaths returns a plain value with its paths blanked.
func withoutPaths(value any) any {
	switch value := value.(type) {
	case Input, Folder, Output:
		if filepath.IsAbs(fmt.Sprint(value)) {
			return nil
		}
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withoutPaths(item)
		}
		return items
	case map[string]any:
		entries := map[string]any{}
		for key, item := range value {
			entries[key] = withoutPaths(item)
		}
		return entries
	}
	return value
}
