package segment

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/testkit"
)

var mosesLines = flag.Int("moses.lines", 1500, "random lines to compare with each Perl script")

// laterMosesChanges brings the scripts of PyPI's mosestokenizer 1.2.1 up to the
// behaviour of current Moses. Each pair is a passage and its replacement.
var laterMosesChanges = map[string][][2]string{
	"normalize-punctuation.perl": {
		{`s/‘/\"/g;`, `s/‘/'/g;`},
		{`s/‚/\"/g;`, `s/‚/'/g;`},
	},
	"tokenizer-v1.1.perl": {
		{`$text =~ s/([^\p{IsAlnum}\s\.\'\` + "`" + `\,\-])/ $1 /g;`, `
			my $joiner = {fi => ":", sv => ":", ca => "\x{B7}", tdt => "'"}->{$language} // "";
			$text =~ s/([^\p{IsAlnum}\s.'\x60,$joiner\-])/ $1 /g;
			$text =~ s/($joiner)(?!\p{Ll})/ $1 /g if $joiner;`},
		{`# separate , pre and post number`, `$text =~ s/(\p{IsN}),$/$1 ,/;`},
		{`elsif (($language eq "fr") or ($language eq "it"))`, `elsif ($language =~ /^(fr|it|ga|ca|so|tdt)$/)`},
		{`([\p{IsAlpha}])/$1' $2/g;`, `([\p{IsAlpha}])/$1' $2/g unless $language =~ /so|tdt/;`},
		{`if (($pre =~ /\./`, `if ($i == $#words) { $word = "$pre ." } elsif (($pre =~ /\./`},
		{`# restore protected`, `$text =~ s/\.'$/ . ' /;`},
	},
	"detokenizer.perl": {
		{`&endsWithCJKChar($words[$i-1])`, `&endsWithCJKChar($words[$i-1]) && $language ne "ko"`},
	},
}

// mosesScripts returns a folder with the updated scripts. They read the prefixes
// from our own table, since the package has older lists for fewer languages.
func mosesScripts(t *testing.T) string {
	t.Helper()
	const locate = "import importlib.util as u; print(u.find_spec('mosestokenizer').submodule_search_locations[0])"
	source, err := exec.Command(testkit.Python(t), "-c", locate).Output()
	if err != nil {
		t.Fatalf("finding mosestokenizer: %v", err)
	}
	dir := t.TempDir()
	for name, changes := range laterMosesChanges {
		script := string(testkit.Read(t, filepath.Join(strings.TrimSpace(string(source)), name)))
		for _, change := range changes {
			if !strings.Contains(script, change[0]) {
				t.Fatalf("%s lacks %q", name, change[0])
			}
			script = strings.Replace(script, change[0], change[1], 1)
		}
		testkit.Write(t, dir, name, script)
	}
	for line := range strings.Lines(mosesPrefixTable) {
		fields := strings.Split(line, "\t")
		file := strings.ReplaceAll(fields[1], " ", "\n") + "\n"
		for word := range strings.FieldsSeq(fields[2]) {
			file += word + " #NUMERIC_ONLY#\n"
		}
		testkit.Write(t, dir, "nonbreaking_prefixes/nonbreaking_prefix."+fields[0], file)
	}
	return dir
}

// awkwardLines strings pieces together. Each line draws on a few of them, so that rare neighbours meet often.
func awkwardLines(seed uint64, count int, pieces []string) []string {
	random := rand.New(rand.NewPCG(seed, 1))
	lines := make([]string, count)
	for i := range lines {
		few := make([]string, 2+random.IntN(8))
		for j := range few {
			few[j] = pieces[random.IntN(len(pieces))]
		}
		for range random.IntN(14) {
			lines[i] += few[random.IntN(len(few))]
		}
	}
	return lines
}

var (
	punctuationPieces = strings.Split("a|B|é|1|2| | | |\u00a0|\u00a0|\t|\r|(|)|.|.|,|!|?|:|;|%|'|`|\"|\"|<|„|“|”|–|—|´|‘|’|’|‚|…|«|»|nº|ºC|cm|中|€|\u2003", "|")
	tokenPieces       = append(strings.Split("a|s|B|É|ß|ª|ǅ|Mr|No|U.S|1|2|٣|Ⅷ|²| | | | |\t|\u00a0|\u3000|\u2028|\u0085|\x01|\x1f|\x7f|.|.|.|,|,|'|'|'|'|`|-|-|:|·|&|<|\"|]|$|中|。|я|\u0301|ि|्|😀|\U00020BB7|\U00011F04|ჼ", "|"), "|")
	detokenPieces     = strings.Split("a |s |B|1 |2 | | |\t|. |, |? |: |% |) |( |$ |€|¿ |' |'|'s |l' |\" |` |`` |'' |„ |“ |” |- |– |li |Mail |je - li |@-@ |&amp;|&apos; |&quot; |&#91; |&ket; |&bar;|lt; |&lt;|<|>|中 |한 |。|EU: |Ssa |Än|kin |nsa", "|")
)

func TestMosesMatchesThePerlScripts(t *testing.T) {
	scripts := mosesScripts(t)
	var news []string
	for _, name := range []string{"src.eng", "ref.jpn", "ref.zho-TW"} {
		lines := testkit.Lines(t, testkit.Shared(t, "data/zh/ntrex/newstest2019-"+name+".txt"))
		news = append(news, lines[:min(len(lines), *mosesLines/30)]...)
	}
	for _, c := range []struct {
		script, languages string
		flags             []string
		pieces            []string
		rewrite           func(m *Moses, dst, line []byte) []byte
	}{
		{"normalize-punctuation.perl", "en de cs zh", nil, punctuationPieces, (*Moses).AppendNormalized},
		{"tokenizer-v1.1.perl", "en fr it ca ga de es cs fi sv so tdt zh ja", []string{"-q"}, tokenPieces, (*Moses).AppendTokenized},
		{"tokenizer-v1.1.perl", "en fr", []string{"-q", "-a", "-no-escape"}, tokenPieces, (*Moses).AppendTokenized},
		{"detokenizer.perl", "en fr it cs fi ko zh", []string{"-q"}, detokenPieces, (*Moses).AppendDetokenized},
	} {
		for i, lang := range strings.Fields(c.languages) {
			t.Run(fmt.Sprint(c.script, "/", lang, c.flags), func(t *testing.T) {
				lines := append(awkwardLines(uint64(i), *mosesLines, c.pieces), news...)
				want := runPerl(t, lines, append([]string{filepath.Join(scripts, c.script), "-l", lang}, c.flags...))
				variant := slices.Contains(c.flags, "-a")
				m := newMoses(t, MosesOptions{Lang: lang, AggressiveHyphens: variant, NoEscape: variant})
				compareLines(t, lines, want, func(dst, line []byte) []byte { return c.rewrite(m, dst, line) })
			})
		}
	}
}

func runPerl(t *testing.T, lines, arguments []string) []string {
	t.Helper()
	var complaints bytes.Buffer
	perl := exec.Command("perl", arguments...)
	perl.Env = append(os.Environ(), "LC_ALL=C")
	perl.Stdin, perl.Stderr = strings.NewReader(strings.Join(lines, "\n")+"\n"), &complaints
	out, err := perl.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &complaints)
	}
	return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
}
