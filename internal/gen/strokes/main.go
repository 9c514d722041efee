// Command strokes writes the built-in stroke table to the file named by its argument.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/corpus/corpus/internal/gen/archive"
)

// The letters that cnchar and StrokeNet give the same strokes. StrokeNet does not tell cnchar's two dots apart.
const (
	cncharLetters    = "jsfkdclreginuyhabmpwzotvxq"
	strokeNetLetters = "etaooinshrdlcumwfgypbvkjxq"
)

func main() {
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(path string) error {
	codes := map[string]string{}
	for _, source := range []struct{ name, digest string }{
		{"order", "98112307108d5815203d6eeafae05fac332f2040433f006782e305e96e729d58"},
		{"trad", "89904ebd94780c89be07f39f67be3c1734314a0fbb08e7f8388e5b3b907231f4"},
	} {
		files, err := archive.NPM("cnchar-"+source.name+"@3.2.6", source.digest)
		if err != nil {
			return err
		}
		// The stroke orders are the script's one JSON object whose values are all lower-case letters.
		object := regexp.MustCompile(`\{("\p{Han}":"[a-z]+",?)+\}`).Find(files["cnchar."+source.name+".min.js"])
		if err := json.Unmarshal(object, &codes); err != nil {
			return fmt.Errorf("cnchar-%s: %w", source.name, err)
		}
	}
	sharing := map[string]int{}
	for char, order := range codes {
		codes[char] = strings.Map(func(r rune) rune { return rune(strokeNetLetters[strings.IndexRune(cncharLetters, r)]) }, order)
		sharing[codes[char]]++
	}
	var table []byte
	numbered := map[string]int{}
	for _, char := range slices.Sorted(maps.Keys(codes)) {
		letters, digit := codes[char], ""
		if sharing[letters] > 1 {
			digit = strconv.Itoa(numbered[letters])
			numbered[letters]++
		}
		table = fmt.Appendf(table, "%s %s%s\n", char, letters, digit)
	}
	return os.WriteFile(path, table, 0o644)
}
