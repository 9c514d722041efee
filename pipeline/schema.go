package pipeline

import (
	"encoding/json"
	"reflect"
	"strconv"
)

type object = map[string]any

// Schema returns a JSON Schema for one flow of a pipeline file, for editors.
func (c Catalogue) Schema() []byte {
	flow := fieldsSchema(fieldsOf(reflect.ValueOf(defaultSettings())))
	properties := flow["properties"].(object)
	properties["vars"] = object{"type": []string{"object", "null"}, "description": "Variables, which --set overrides. One with no value must be given."}
	for _, list := range flowLists {
		components, bare := object{}, []string{}
		for _, spec := range c {
			if spec.Kind != list.kind {
				continue
			}
			options := fieldsSchema(spec.optionFields())
			if options["description"] = spec.Summary; options["required"] == nil {
				options["type"], bare = []string{"object", "null"}, append(bare, spec.Name)
			}
			components[spec.Name] = options
		}
		forms := []any{object{"type": "object", "properties": components, "additionalProperties": false, "minProperties": 1, "maxProperties": 1}}
		if len(bare) > 0 {
			forms = append(forms, object{"enum": bare})
		}
		properties[list.key] = object{"type": []string{"array", "null"}, "items": object{"anyOf": forms}}
	}
	flow["$schema"], flow["title"], flow["required"] = "http://json-schema.org/draft-07/schema#", "corpus pipeline", []string{"read"}
	flow["definitions"] = object{"variable": object{"type": []string{"string", "null"}, "pattern": `^$|\$[A-Za-z_{]`}}
	encoded, _ := json.MarshalIndent(flow, "", "  ")
	return append(encoded, '\n')
}

func fieldsSchema(fields []optionField) object {
	properties := object{}
	var required []string
	for _, field := range fields {
		property := object{"anyOf": valueForms(field.value.Type(), field.tag), "description": field.tag.Get("help")}
		if !field.value.IsZero() {
			property["default"] = plainValue(field.value)
		}
		if properties[field.name] = property; field.required() {
			required = append(required, field.name)
		}
	}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	if required != nil {
		schema["required"] = required
	}
	return schema
}

// valueForms lists the ways in which a value may be written. A variable can stand for any.
func valueForms(t reflect.Type, tag reflect.StructTag) []any {
	var form object
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return valueForms(t.Elem(), tag)
	case isOrdered(t), kind == reflect.Map:
		form = object{"type": "object", "additionalProperties": object{"anyOf": valueForms(valueType(t), tag)}}
	case kind == reflect.Slice:
		items := valueForms(t.Elem(), tag)
		return append([]any{object{"type": "array", "items": object{"anyOf": items}}}, items...)
	case kind == reflect.Struct:
		form = fieldsSchema(fieldsOf(reflect.Zero(t)))
	case choicesOf(tag) != nil:
		form = object{"enum": choicesOf(tag)}
	case kind == reflect.String, is[Size](t):
		form = object{"type": []string{"string", "number", "boolean"}}
	default:
		form = object{"type": describeType(t)}
		for name, keyword := range map[string]string{"min": "minimum", "max": "maximum"} {
			if bound, err := strconv.ParseFloat(tag.Get(name), 64); err == nil {
				form[keyword] = bound
			}
		}
	}
	return []any{form, object{"$ref": "#/definitions/variable"}}
}
