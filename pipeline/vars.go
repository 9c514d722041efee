package pipeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/corpus/corpus/internal/yamlfile"
)

// vars holds a file's variables. A nil *vars substitutes nothing, as suits command-line flags.
type vars struct {
	declared map[string]*yaml.Node
	set      map[string]string
}

const maxExpandedLength = 1 << 20

// weigh returns about how long a value is with its variables substituted, up to just past the limit.
// A variable that refers to itself is past it. Weights holds those already known.
func (v *vars) weigh(node *yaml.Node, weights map[string]int) int {
	weight := 1 + len(node.Value)
	for _, name, rest, found := cutReference(node.Value); found; _, name, rest, found = cutReference(rest) {
		if _, known := weights[name]; !known && v.declared[name] != nil {
			weights[name] = maxExpandedLength + 1
			weights[name] = v.weigh(v.declared[name], weights)
		}
		weight = min(weight+weights[name], maxExpandedLength+1)
	}
	for _, child := range node.Content {
		weight = min(weight+v.weigh(child, weights), maxExpandedLength+1)
	}
	return weight
}

// expansion is a scalar after substitution.
type expansion struct {
	text string
	// fromSet says that the text begins with a value from the command line, so a relative path starts at the current directory.
	fromSet bool
}

func (v *vars) expand(text string) (expansion, error) {
	if v == nil {
		return expansion{text, true}, nil
	}
	var result expansion
	for {
		before, name, after, found := cutReference(text)
		result.text += before
		if !found {
			return result, nil
		}
		value, err := v.value(name)
		if err != nil {
			return result, err
		}
		if result.text == "" {
			result.fromSet = value.fromSet
		}
		if result.text += value.text; len(result.text) > maxExpandedLength {
			return result, fmt.Errorf("variable %q makes this value longer than the limit of 1 MiB", name)
		}
		text = after
	}
}

func (v *vars) value(name string) (expansion, error) {
	node, declared := v.declared[name]
	switch text, set := v.set[name]; {
	case name == "$":
		return expansion{text: "$"}, nil
	case !declared:
		return expansion{}, fmt.Errorf("unknown variable %q (write $$ for a dollar sign)%s", name, yamlfile.Suggest(name, v.names()))
	case set:
		return expansion{text, true}, nil
	case yamlfile.IsNull(node):
		return expansion{}, errReported
	case node.Kind != yaml.ScalarNode:
		return expansion{}, fmt.Errorf("variable %q is a list or mapping, so it must stand alone", name)
	}
	return v.expand(node.Value)
}

func (v *vars) names() []string { return slices.Sorted(maps.Keys(v.declared)) }

// structure returns the list or mapping that a node such as $keys stands for, or else the node.
func (v *vars) structure(node *yaml.Node) *yaml.Node {
	if v == nil || node.Kind != yaml.ScalarNode {
		return node
	}
	before, name, after, found := cutReference(node.Value)
	declared, isDeclared := v.declared[name]
	if !found || before != "" || after != "" || !isDeclared {
		return node
	}
	if _, set := v.set[name]; set || declared.Kind == yaml.ScalarNode {
		return node
	}
	return declared
}

// cutReference finds the first $name, ${name} or $$, for which the name is "$". Any other dollar sign is text.
func cutReference(text string) (before, name, after string, found bool) {
	for at := 0; at+1 < len(text); at++ {
		if text[at] != '$' {
			continue
		}
		rest := text[at+1:]
		if rest[0] == '$' {
			return text[:at], "$", rest[1:], true
		}
		if name, after, closed := strings.Cut(rest[1:], "}"); rest[0] == '{' && closed {
			return text[:at], name, after, true
		}
		end := 0
		for end < len(rest) && isNameByte(rest[end]) {
			end++
		}
		if end > 0 && rest[0] > '9' {
			return text[:at], rest[:end], rest[end:], true
		}
	}
	return text, "", "", false
}
