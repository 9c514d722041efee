package bitext

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/row/records/recordstest"
	"github.com/corpus/corpus/internal/testkit"
)

var lineNumbers = regexp.MustCompile(`(^|\| )\d+ `)

// readPaths returns the rows of some files, without their line numbers.
func readPaths(r *Reader, paths ...string) (string, error) {
	for _, path := range paths {
		r.Survey(lines.File{Path: path})
	}
	log := &recordstest.Log{Limit: 1000}
	for _, path := range paths {
		source, err := r.Open(lines.File{Path: path})
		if err == nil {
			err = source.Parts[0](log)
		}
		if err != nil {
			return "", err
		}
	}
	return lineNumbers.ReplaceAllString(log.String(), "$1"), nil
}

// read takes a name and a content in turn.
func read(t testing.TB, r *Reader, files ...string) (string, error) {
	folder := t.TempDir()
	var paths []string
	for i := 0; i < len(files); i += 2 {
		paths = append(paths, testkit.Write(t, folder, files[i], files[i+1]))
	}
	return readPaths(r, paths...)
}

func want(t *testing.T, r *Reader, rows string, files ...string) {
	t.Helper()
	if got, err := read(t, r, files...); got != rows || err != nil {
		t.Errorf("%.300s\n got %s, %v\nwant %s", files[1], got, err, rows)
	}
}

func version1(body string) string {
	return `<xliff version="1.2"><file source-language="en-US" target-language="de"><body>` + body + `</body></file></xliff>`
}

func transUnit(attributes, source, state, target string) string {
	return fmt.Sprintf(`<trans-unit %s><source>%s</source><target %s>%s</target></trans-unit>`, attributes, source, state, target)
}

func TestXLIFF1(t *testing.T) {
	for body, rows := range map[string]string{
		transUnit("", "\n A  <g id='1'>b</g><x id='2'/>c<x ctype='lb'/>d\n", "",
			`<bpt>&lt;a t="<sub>no</sub>"></bpt>E<ept>&lt;/a></ept><ph>&lt;br/></ph>f`): //
		`en="A bc d" de="E f"`,
		transUnit(`xml:space="preserve"`, " a\n", "", "<![CDATA[<b> ]]>"):                        `en=" a\n" de="<b> "`,
		`<trans-unit><source>a</source><alt-trans><target>b</target></alt-trans></trans-unit>`:   `!untranslated`,
		transUnit("", "a", `state="needs-translation"`, "a"):                                     `!untranslated`,
		transUnit("", "a", `state="needs-review-translation"`, "b"):                              `!fuzzy`,
		transUnit("", "a", `state-qualifier="mt-suggestion"`, "b"):                               `!fuzzy`,
		transUnit(`approved="no"`, "a", "", "b"):                                                 `!fuzzy`,
		transUnit(`approved="no"`, "a", `state="translated" state-qualifier="fuzzy-match"`, "b"): `en="a" de="b"`,
		transUnit(`mq:status="NotStarted"`, "a", "", "a"):                                        `!untranslated`,
		transUnit(`mq:status="MachineTranslated"`, "a", "", "b"):                                 `!fuzzy`,
		transUnit(`mq:status="ManuallyConfirmed"`, "a", "", "b"):                                 `en="a" de="b"`,
		transUnit("", "<x/>", "", "<x/>"):                                                        `!no_text`,
		transUnit("", "a", "", "&x;"):                                                            `!unknown_entity`,
		transUnit("", strings.Repeat("a", 9000), "", "b") + transUnit("", "c", "", "d"):          `!too_large | en="c" de="d"`,
		`<group translate="no">` + transUnit("", "a", "", "a") + transUnit(`translate="yes"`, "b", "", "c") + `</group>`://
		`!not_translatable | en="b" de="c"`,
		`<trans-unit><source>A. B.</source><seg-source><mrk mtype="seg" mid="1">A.</mrk> <mrk mtype="seg" mid="2">B.</mrk></seg-source>
		<target><mrk mtype="seg" mid="2">b.</mrk> <mrk mtype="seg" mid="1">a.</mrk></target></trans-unit>`: `en="A." de="a." | en="B." de="b."`,
		`<trans-unit><source>A. B.</source><seg-source><mrk mtype="seg" mid="1">A.</mrk> <mrk mtype="seg" mid="2">B.</mrk></seg-source>
		<target>a, b.</target></trans-unit>`: `en="A. B." de="a, b."`,
	} {
		want(t, XLIFF(Options{}), rows, "file", version1(body))
	}
}

func TestXLIFF2(t *testing.T) {
	const file = `<xliff version="2.0" srcLang="en" trgLang="de"><file id="f"><unit id="u" name="title">
	<mtc:matches><mtc:match><source>no</source><target>nein</target></mtc:match></mtc:matches>
	<notes><note>Short.</note></notes><originalData><data id="d">&lt;br/></data><data id="e">%s</data></originalData>
	<segment><source>A<ph dataRef="d"/>b<ph dataRef="e"/><pc>c</pc><cp hex="0001"/></source>
	<target order="3">D<ph subType="xlf:lb"/>e</target></segment>
	<ignorable><source> </source></ignorable>
	<segment state="initial"><source>f</source><target order="1">g</target></segment><segment><source>h</source></segment></unit>
	<unit translate="no"><segment><source>i</source></segment></unit></file></xliff>`
	want(t, XLIFF(Options{}), `en="A bc\x01" de="D e" | !fuzzy | !untranslated | !not_translatable`, "file", file)
	want(t, XLIFF(Options{KeepFuzzy: true, Languages: []string{"de"}, Props: PropNames}),
		`de="D e" source_id="u" context="title" note="Short." | `+
			`de="g" source_id="u" context="title" note="Short." state="initial" | !untranslated | !not_translatable`, "file", file)
}

func TestSDLXLIFF(t *testing.T) {
	want(t, XLIFF(Options{}), `en="One two." de="Eins zwei." | !fuzzy | !untranslated | !untranslated`, "file",
		`<xliff version="1.2"><file source-language="en-US" target-language="de-DE">
		<header><reference><internal-file>UEsD</internal-file></reference>
		<tag-defs><tag id="1">
		<ph name="br">&lt;br/&gt;</ph></tag><tag id="2">
		<ph name="bookmark">&lt;mark/&gt;</ph></tag></tag-defs></header><body>
		<trans-unit translate="no"><source><x id="0"/></source></trans-unit><group><trans-unit><source>All.</source>
		<seg-source><g id="3"><mrk mtype="seg" mid="1">One<x id="1"/>tw<x id="2"/>o.</mrk></g><mrk mtype="seg" mid="2_x0020_a">Three.</mrk>
		<mrk mtype="seg" mid="3">Four.</mrk><mrk mtype="seg" mid="4">Five.</mrk></seg-source>
		<target><g id="3"><mrk mtype="seg" mid="1">Eins <mrk mtype="x-sdl-deleted">zwo</mrk><mrk mtype="x-sdl-added">zwei</mrk>.</mrk></g>
		<mrk mtype="seg" mid="2_x0020_a">Drei.</mrk><mrk mtype="seg" mid="3"/><mrk mtype="seg" mid="4">Five.</mrk></target>
		<sdl:seg-defs><sdl:seg id="1" conf="Translated"><sdl:value>x</sdl:value></sdl:seg><sdl:seg id="2 a" conf="Draft"/>
		<sdl:seg id="3"/><sdl:seg id="4"/></sdl:seg-defs></trans-unit></group></body></file></xliff>`)
}

func catalogue(header, entries string) string {
	return "# Title\n#, fuzzy\nmsgid \"\"\nmsgstr \"" + header + "\\n\"\n" + entries
}

const oneEntry = "\nmsgid \"a\"\nmsgstr \"b\"\n"

func TestPO(t *testing.T) {
	want(t, PO(Options{Props: PropNames}), `en="A \"b\"\n" de="C\tä\\q" source_id="a.c:1 a.c:2" context="menu" note="Short." | `+
		`!fuzzy | !untranslated | !obsolete | !too_large | en="j" de="k"`, "file", strings.ReplaceAll(catalogue("Language: de", `
#. Short.
#: a.c:1
#: a.c:2
#, c-format
msgctxt "menu"
msgid ""
"A \"b\"" "\n"
msgstr "C\t\303\xa4\q"

#, no-wrap, fuzzy
#| msgid "old"
msgid "d"
msgstr "e"
msgid "f"
msgstr ""

#, fuzzy
#~| msgid "older"
#~ msgid "g"
#~ msgstr "h"

msgid "i"
msgstr "`+strings.Repeat("x", 2000)+`"
  msgid"j"
  msgstr "k"`), "\n", "\r\n"))
	want(t, PO(Options{}), `en="a" ja="表"`, "file",
		catalogue(`Language: ja\nContent-Type: text/plain; charset=Shift_JIS`, "msgid \"a\"\nmsgstr \"\x95\\\""))
}

func TestPluralsFollowTheFormula(t *testing.T) {
	const forms = "msgid \"one\"\nmsgid_plural \"many\"\nmsgstr[0] \"0\"\n"
	const more = "msgstr[1] \"1\"\nmsgstr[2] \"2\"\n"
	for _, c := range []struct{ formula, entry, rows string }{
		{"nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);", forms + more,
			`en="one" ar="0" | en="many" ar="1" | en="many" ar="2"`},
		{"nplurals=3; plural=n==0 ? 0 : !(n*2-2) ? 1 : 2;", forms + more, `en="many" ar="0" | en="one" ar="1" | en="many" ar="2"`},
		{"nplurals=1; plural=0;", forms, `en="one" ar="0" | en="many" ar="0"`},
		{"nplurals=INTEGER; plural=EXPRESSION;", forms + "msgstr[1] \"\"", `en="one" ar="0" | !untranslated`},
	} {
		want(t, PO(Options{}), c.rows, "ar.po", catalogue("Plural-Forms: "+c.formula, c.entry))
	}
}

func TestLanguages(t *testing.T) {
	in := func(language string) string { return catalogue("Language: "+language, oneEntry) }
	want(t, PO(Options{}), `en="a" zh-CN="b" | en="a" zh-TW="b" | en="a" pt="b"`, "1", in("zh_CN"), "2", in("zh_TW"), "3", in("pt_BR"))
	want(t, PO(Options{}), `en="a" sr="b" | en="a" sr-Latn="b"`, "1", in("sr"), "2", in("sr@latin"))
	want(t, PO(Options{}), `en="a" en-GB="b"`, "1", in("en_GB"))
	want(t, PO(Options{}), `en="a" fr="b" | en="a" target="b"`, "fr/LC_MESSAGES/de.po", oneEntry, "man.po", in("LANGUAGE"))
	want(t, PO(Options{Languages: []string{"de", "en"}}),
		`!other_language | de="b" en="a" | de="b" en="a"`, "1", in("fr"), "2", in("de_AT"), "3", in(""))
	want(t, PO(Options{Source: "bo"}), `bo="a" ind="b"`, "1", in("id"))
}

func TestRefusalsNameTheCause(t *testing.T) {
	whole, babel := version1(transUnit("", "a", "", "b")), "<xliff>"
	for n := range 1001 {
		babel += fmt.Sprintf(`<file source-language="en" target-language="de-x-%d">%s</file>`+"\n", n, transUnit("", "a", "", "b"))
	}
	for _, c := range []struct {
		reader        func(Options) *Reader
		content, want string
	}{
		{XLIFF, "<tmx/>", "file:1: this is not XLIFF"},
		{XLIFF, "", "not XLIFF"},
		{XLIFF, whole[:len(whole)-20], "truncated"},
		{XLIFF, version1("\n" + transUnit("", "<g>", "", "")), "file:2: <g> is closed by </source>"},
		{XLIFF, `<!DOCTYPE xliff [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>` + whole, "declares an entity"},
		{XLIFF, `<!DOCTYPE xliff [<!ENTITY a SYSTEM "other.txt">]>` + whole, "declares an entity"},
		{XLIFF, strings.ReplaceAll(whole, `"de"`, `"fr"`), "has no units in en and de, only from en-US to fr"},
		{XLIFF, babel + "</xliff>", "file:1001: the file has more than the limit of 1000 pairs of languages"},
		{PO, oneEntry + "msgid \"a\nmsgstr \"\"", "file:4: a string has no closing quote"},
		{PO, `msgid "a "b" c"`, "outside the quotes"},
		{PO, oneEntry + `msgid "a"`, "line 4 has no msgstr"},
		{PO, "msgid \"a\"" + oneEntry, "line 1 has no msgstr"},
		{PO, "Just text.", "not expected here"},
		{PO, catalogue("Content-Type: text/plain; charset=klingon", oneEntry), "unknown encoding"},
	} {
		_, err := read(t, c.reader(Options{Languages: []string{"en", "de"}}), "file", c.content)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func TestFilesReadAsTheLibrariesThatWroteThemReadThem(t *testing.T) {
	folder := t.TempDir()
	output, err := exec.CommandContext(t.Context(), testkit.Python(t), "testdata/write_files.py", folder).Output()
	var files map[string][][]string
	if err != nil || json.Unmarshal(output, &files) != nil || len(files) != 5 {
		t.Fatalf("%s, %v", output, err)
	}
	for name, units := range files {
		var rows []string
		for _, unit := range units {
			if len(unit) == 1 {
				rows = append(rows, "!"+unit[0])
			} else {
				rows = append(rows, fmt.Sprintf("en=%q de=%q", unit[0], unit[1]))
			}
		}
		reader := XLIFF(Options{})
		if strings.HasSuffix(name, ".po") {
			reader = PO(Options{})
		}
		if got, err := readPaths(reader, filepath.Join(folder, name)); got != strings.Join(rows, " | ") || err != nil {
			t.Errorf("%s:\n got %s, %v\nwant %s", name, got, err, strings.Join(rows, " | "))
		}
	}
}

func FuzzReaders(f *testing.F) {
	f.Add(transUnit("", `<mrk mtype="seg"><mrk mtype="seg">a</mrk></mrk><cp hex="z"/>`, "", "<note>b</note>"))
	f.Add(catalogue("Plural-Forms: plural=(n/0?", "#~ msgid \"\\x\"\n#~ msgstr[0] \"\\7\""))
	f.Fuzz(func(t *testing.T, content string) {
		for reader, file := range map[*Reader]string{XLIFF(Options{}): version1(content), PO(Options{}): content} {
			if rows, _ := read(t, reader, "file", file); len(rows) > 100*len(content) {
				t.Fatalf("%q gave %s", content, rows)
			}
		}
	})
}
