package sspa

import (
	"fmt"
	"slices"
	"strings"
)

// checkAblations reports a name in an option Without that is none of the known ones.
func checkAblations(without []string, known ...string) error {
	for _, name := range without {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no part %q to do without: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return nil
}

// weightUnlessWithout returns the weight of a part of the method, which is 0 if it is switched off.
func weightUnlessWithout(without []string, name string, weight float64) float64 {
	if slices.Contains(without, name) {
		return 0
	}
	return weight
}
