package compatibility

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/corpus/corpus/stages"
)

func TestThePipelineFilesNamesAreAsListed(t *testing.T) {
	var flow schemaNode
	must(t, json.Unmarshal(stages.Catalogue().Schema(), &flow))
	lines := flow.keys("flow")
	for _, spec := range stages.Catalogue() {
		component := string(spec.Kind) + " " + spec.Name
		required := component
		for _, option := range spec.Options() {
			line := fmt.Sprintf("%s %s: %s", component, option.Name, option.Type)
			if option.Default != "" {
				line += ", by default " + option.Default
			}
			lines = append(lines, line)
			for _, choice := range option.Choices {
				lines = append(lines, fmt.Sprintf("%s %s: may be %s", component, option.Name, choice))
			}
			// These share the component's line, since one more would break files that work today.
			if option.Required {
				required += ", needs " + option.Name
			}
		}
		lines = append(lines, required)
	}
	checkListing(t, "pipeline-names.txt", lines)
}

// schemaNode is the part of a JSON Schema that names keys.
type schemaNode struct {
	Properties map[string]schemaNode
	AnyOf      []schemaNode
}

func (n schemaNode) keys(prefix string) (keys []string) {
	for name, property := range n.Properties {
		keys = append(append(keys, prefix+" "+name), property.keys(prefix+" "+name)...)
	}
	for _, form := range n.AnyOf {
		keys = append(keys, form.keys(prefix)...)
	}
	return keys
}
