package pipeline

import (
	"reflect"
	"slices"
	"strings"
)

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
