// Command opencc writes the tables that simplify Chinese characters to the file named by its argument.
//
// Each line holds a table's name, a text and its replacement, separated by tabs.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/corpus/corpus/internal/gen/archive"
)

func main() {
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// A dictionary gives each text its replacements, best first.
type dictionary map[string][]string

func generate(path string) error {
	files, err := archive.NPM("opencc-data@1.4.1", "c01f50b330e21b15b2c3242b697338a80836dc24128373523b2a34a63613982f")
	if err != nil {
		return err
	}
	// Of several files, the first that has an entry wins.
	read := func(names ...string) dictionary {
		d := dictionary{}
		for _, name := range slices.Backward(names) {
			for line := range strings.Lines(string(files["data/"+name+".txt"])) {
				if fields := strings.Fields(line); len(fields) > 1 && !strings.HasPrefix(line, "#") {
					d[fields[0]] = fields[1:]
				}
			}
		}
		return d
	}
	tables := map[string]dictionary{
		"unify": read("CJK_Compatibility_Ideographs"),
		"t":     read("TSPhrases", "TSCharactersExt", "TSCharacters"),
		"tw":    read("TWVariantsRevPhrases", "TWVariantsRev"),
		"hk":    read("HKVariantsRevPhrases", "HKVariantsRev"),
		"ja":    kanji(read("JPShinjitaiCharacters"), read("TSCharacters")),
	}
	var out []byte
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		for _, from := range slices.Sorted(maps.Keys(tables[name])) {
			out = fmt.Appendf(out, "%s\t%s\t%s\n", name, from, tables[name][from][0])
		}
	}
	return os.WriteFile(path, out, 0o644)
}

// kanji maps each kanji to a simplified form by way of its old form. Some old forms lead nowhere (並 to 竝),
// so the first candidate in everyday mainland use wins, and failing that the direct simplification.
func kanji(old, simplified dictionary) dictionary {
	simplify := func(char string) string {
		if forms := simplified[char]; forms != nil {
			return forms[0]
		}
		return char
	}
	d := dictionary{}
	for _, char := range slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(simplified))) {
		best := simplify(char)
		if i := slices.IndexFunc(old[char], func(form string) bool { return inGB2312(simplify(form)) }); i >= 0 {
			best = simplify(old[char][i])
		}
		if best != char {
			d[char] = []string{best}
		}
	}
	for pair := range strings.FieldsSeq(kanjiVariants) {
		chars := strings.Split(pair, "")
		d[chars[0]] = chars[1:]
	}
	return d
}

// kanjiVariants is a model-written list of common kanji, each with its mainland form, that OpenCC does not connect.
const kanjiVariants = "窓窗 鉱矿 砿矿 砲炮 娯娱 喩喻 菓果 駄驮 頬颊 頚颈 脇胁 欝郁 廻回 潅灌 諌谏 袴裤 讃赞 讐仇 賎贱 疎疏 壷壶 " +
	"妬妒 嶋岛 呑吞 嚢囊 蝿蝇 毘毗 冨富 雰氛 侭尽 篭笼 椀碗 楕椭 瑠琉 篠筱 鴬莺 薗园 韮韭"

func inGB2312(char string) bool {
	code, err := simplifiedchinese.GBK.NewEncoder().String(char)
	return err == nil && code[0] >= 0xB0 && code[0] <= 0xF7 && code[1] >= 0xA1
}
